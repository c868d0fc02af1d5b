"""Exports for tests of the CAD round: the real exporter's, and ones changed as a CAD edit would change them."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
import xml.etree.ElementTree as ET

import pytest

from support import contents, refusal
from tendon_hand.cad.build import build
from tendon_hand.cad.project import init
from tendon_hand.cad.reference.export import prepare_export

needs_exporter = pytest.mark.skipif(
    not importlib.util.find_spec("onshape_to_robot"), reason="the `cad` extra is not installed"
)


def bare_export(model, seed=0):
    """Run the real exporter in place, offline."""
    pickle = prepare_export(model)
    command = [sys.executable, "-m", "onshape_to_robot.export", model, "--convert"]
    subprocess.run(command, check=True, capture_output=True, env=os.environ | {"PYTHONHASHSEED": str(seed)})
    pickle.unlink()


def one_finger_hand(folder):
    """`folder`/hand is the reference hand with its index alone, which is quick. `folder`/export is its bare export."""
    spec = init(folder / "hand")
    model = spec.parent / "model"
    text = spec.read_text().replace("  thumb:\n    knuckles: [thumb_cmc, thumb_mp, thumb_ip]\n", "")
    spec.write_text(text.replace("  middle:\n  ring:\n  pinky:\n", ""))
    table = (model / "dimensions.yaml").read_text()
    index = table[table.index("  index:") : table.index("  middle:")]
    (model / "dimensions.yaml").write_text(table[: table.index("  thumb:")] + index)
    shutil.rmtree(model / "assets")
    (model / "tendons.xml").write_text("")
    bare_export(model)
    shutil.copytree(model, folder / "export")
    build(spec)
    return folder


def rewrite(path, change):
    tree = ET.parse(path)
    change(tree.getroot())
    tree.write(path)


def named(root, tag, name):
    return root.find(f".//{tag}[@name='{name}']")


def setting(tag, element, /, **attributes):
    """A change that sets attributes of one element."""
    return lambda root: named(root, tag, element).attrib.update(attributes)


def stiffness(model, cord):
    return model.tendon_stiffness[model.tendon(cord).id]


class Bench:
    def __init__(self, folder):
        self.folder, self.spec, self.model = folder, folder / "hand" / "hand.yaml", folder / "hand" / "model"
        self.export = folder / "export"

    def taking(self, change=lambda root: None):
        """The words that take the bare export, once changed."""
        rewrite(self.export / "robot.xml", change)
        return "reexport", "--spec", self.spec, "--from", self.export

    def refuses(self, *words):
        before = contents(self.spec.parent)
        message = refusal(*(words or ("reexport", "--spec", self.spec)))
        assert contents(self.spec.parent) == before
        return message

    def program(self, name, script):
        path = self.folder / "bin" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    def stand_in(self, script="", **config):
        """An exporter that needs no network: it copies the bare export, then runs `script`."""
        self.program("onshape-to-robot", f'cp "{self.export}/robot.xml" "$1"\n{script}')
        (self.model / "dimensions.yaml").unlink(missing_ok=True)
        config = {"document_id": "stand-in", "output_format": "mujoco", **config}
        (self.model / "config.json").write_text(f"// mine\n{json.dumps(config)[:-1]},\n}}")

    def git(self, *words):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
        subprocess.run(["git", *identity, *words], cwd=self.folder, check=True, capture_output=True)
