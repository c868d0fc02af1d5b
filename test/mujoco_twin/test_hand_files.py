import shutil

import numpy as np
import pytest

from mujoco_twin.hand_files import pack_hand, unpack_hand
from support import ROOT, overlay
from tendon_hand import Hand, HandDescription, InputError


def test_a_packed_hand_loads_the_same_once_its_files_are_gone(spec):
    shutil.copy(ROOT / "examples/arm/arm.xml", spec.parent)
    lab = overlay(spec, "mount: {model: arm.xml, body: flange}")
    description = HandDescription.load(lab, drive="servo", overrides={"joints.index_pip.stiffness": 0.123})
    content = pack_hand(description)
    sent = Hand(description).model
    shutil.rmtree(spec.parent)
    received = Hand(unpack_hand(content)).model
    assert received.joint("index_pip").stiffness == 0.123 and received.names == sent.names
    assert all(np.array_equal(getattr(received, part), getattr(sent, part)) for part in ("body_pos", "mesh_vert"))


def test_what_is_no_packed_hand_is_refused():
    with pytest.raises(InputError, match="same release"):
        unpack_hand(b"hand")
