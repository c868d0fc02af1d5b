"""Exports for tests of the CAD round: the real exporter's, and ones changed as a CAD edit would change them."""

import importlib.util
import os
import shutil
import subprocess
import sys
import xml.etree.ElementTree as ET

import pytest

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
