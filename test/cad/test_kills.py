"""SIGKILL, in a fork of this process, at chosen operations on files."""

import random
import shutil
import tempfile
from zlib import crc32

import mujoco
import pytest
from cad_support import bare_export, needs_exporter, one_finger_hand

from support import contents, killed, refusal, replace_in, slow, succeeds
from tendon_hand import Hand
from tendon_hand.cad import reexport as reexporting
from tendon_hand.cad.model_folder import ModelFolder
from tendon_hand.cad.uncommitted_files import uncommitted_files
from tendon_hand.cad.verify import Verification
from tendon_hand.spec.hand_spec import load_spec

pytestmark = needs_exporter


class Round:
    """From a one-finger hand to one with two longer phalanges."""

    def __init__(self, folder):
        self.folder, self.spec = one_finger_hand(folder), folder / "hand" / "hand.yaml"
        self.model = folder / "hand" / "model"
        replace_in(folder / "export" / "dimensions.yaml", "[44, 26, 24]", "[48, 29, 24]")
        bare_export(folder / "export")
        shutil.copytree(self.model, folder / "old")
        old = self.geometry()
        self.run()
        self.ages, self.finished = {old: "old", self.geometry(): "new"}, contents(self.model)

    def run(self):
        assert reexporting.reexport(self.spec, source=self.folder / "export").accepted

    def restore(self):
        shutil.rmtree(self.model)
        shutil.copytree(self.folder / "old", self.model)

    def geometry(self):
        models = Hand.load(self.spec).model, mujoco.MjModel.from_xml_path(str(self.model / "scene.xml"))
        return crc32(b"".join(model.mesh_vert.tobytes() + model.body_pos.tobytes() for model in models))

    def age(self):
        """Of the model that loads. Meshes of one age with bodies of the other is a failure."""
        assert not ModelFolder(load_spec(self.spec)).edits
        return self.ages[self.geometry()]


@pytest.fixture(scope="module")
def round_(tmp_path_factory):
    return Round(tmp_path_factory.mktemp("kills"))


@pytest.mark.parametrize("kills", [8, slow(50)])
def test_kills_at_random_moments_leave_whole_models(round_, kills, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))  # a kill leaves its stage behind
    # The sweeps touch no file, and take most of the time.
    monkeypatch.setattr(reexporting, "verify_export", lambda *_: Verification([]))
    dice, bound, ages = random.Random(3), 200, []
    while len(ages) < kills or len(set(ages)) < 2:
        round_.restore()
        if killed(round_.run, round_.model, moment := dice.randrange(bound)):
            ages.append(round_.age())
        else:
            bound = moment
        assert len(ages) < 200, "every kill came on one side of the swap"


def test_a_kill_at_each_step_of_the_swap_leaves_a_whole_model_and_nothing_in_the_way(round_, monkeypatch):
    swap_in, ages = reexporting.swap_in, []

    def swap_many_times(*arguments):
        while killed(lambda: swap_in(*arguments), round_.model, len(ages)):
            ages.append(round_.age())
            assert not uncommitted_files(round_.model)
            round_.restore()
        round_.restore()
        killed(lambda: swap_in(*arguments), round_.model, ages.index("new") + 2)

    round_.restore()
    with monkeypatch.context() as patch:
        patch.setattr(reexporting, "swap_in", swap_many_times)
        round_.run()
    assert ages == sorted(ages, reverse=True) and ages.count("old") > 5 and ages.count("new") > 15
    assert contents(round_.model) != round_.finished
    assert "cut short" in succeeds("verify", "--spec", round_.spec)
    assert "cut short" in refusal("reexport", "--spec", round_.spec, "--from", round_.model)
    round_.run()
    assert contents(round_.model) == round_.finished
