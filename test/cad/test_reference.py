import os
import subprocess
import sys

import numpy as np
import pytest

from support import FINGERS
from tendon_hand import Hand
from tendon_hand.cad.build import build
from tendon_hand.cad.reference.export import prepare_export


def test_the_committed_model_is_what_the_real_exporter_makes_of_the_table(spec, hand):
    pytest.importorskip("onshape_to_robot", reason="the `cad` extra is not installed")
    model = spec.parent / "model"
    (model / "robot.xml").unlink()
    prepare_export(model)
    exporter = [sys.executable, "-c", "from onshape_to_robot.export import main; main()", model, "--convert"]
    subprocess.run(exporter, check=True, capture_output=True, env=os.environ | {"PYTHONHASHSEED": "0"})
    assert "spec:stamp" not in (model / "robot.xml").read_text()
    build(spec)
    exported = Hand.load(spec).model
    for field in ("body_pos", "body_mass", "body_inertia", "site_pos", "jnt_range", "geom_size", "tendon_length0"):
        np.testing.assert_allclose(getattr(exported, field), getattr(hand.model, field), rtol=1e-4, atol=1e-7)


def test_it_has_the_published_masses_and_leaves_room_for_hobby_servos(hand):
    assert hand.model.body_mass.sum() == pytest.approx(0.398, abs=0.001)
    for finger in FINGERS:
        assert 0.035 < hand.statics.travel(finger, 1.0) <= 0.045
        for cord in ("flex", "ext"):
            assert np.linalg.norm(hand.model.site(f"horn_{cord}_{finger}").pos) == pytest.approx(0.017)
