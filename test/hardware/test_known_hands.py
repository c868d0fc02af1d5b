"""The Aero Hand and the ORCA Hand, from their makers' models."""

import json
import threading

import pytest
from hardware_support import emulated
from ruamel.yaml import YAML

from support import OUTSIDE_HANDS, needs_outside_hands
from tendon_hand import HandDescription, RealHand, adopt, commission

pytestmark = [pytest.mark.slow, needs_outside_hands]


def adopted(name, folder):
    adopt(OUTSIDE_HANDS / name / "right_hand.xml", out=folder / name)
    spec = folder / f"{name}.yaml"
    spec.write_text(json.dumps({"version": 2, "extends": f"{name}/hand.yaml", "hardware": {"rate": 50}}))
    return spec


@pytest.fixture(scope="module")
def aero(tmp_path_factory):
    pytest.importorskip("aero_open_sdk")
    return adopted("aero_hand", tmp_path_factory.mktemp("aero"))


def test_an_aero_hand_s_thumb_is_commissioned_with_no_questions_and_opposes(aero, tmp_path):
    with emulated(aero, bus="aero") as emulator:
        found = commission(aero, bus="aero", port=emulator.port, out=tmp_path / "mine.yaml")
        assert found.ok and [each.id for each in found.servos.values()] == [3, 4, 5, 6, 1, 2, 0]
        with RealHand.connect(found.out) as real:
            real.flex(thumb=0.4)
            real.move(right_thumb_cmc_abd=1.0)
            real.advance(2)
            assert emulator.state().closures["thumb"] == pytest.approx(0.4, abs=0.07)
            assert emulator.state().angles["right_thumb_cmc_abd"] == pytest.approx(1.0, abs=0.02)
            assert set(real.state().diagnoses.values()) == {"ok"}


def test_the_aero_sdk_homes_the_hand_so_that_the_top_of_a_finger_s_range_is_its_stop(aero):
    from aero_open_sdk.aero_hand import AeroHand

    with emulated(aero, bus="aero", overrides={"cords.if_tendon0.slack": 0.008}) as emulator:
        hand = AeroHand(emulator.port)
        hand.ser.write_timeout = 5
        answers = []
        homing = threading.Thread(target=lambda: answers.append(hand.send_homing()))
        homing.start()
        while homing.is_alive():
            emulator.time.sleep(0.1)
        assert answers == [True] and emulator.time.now() > 5
        hand.set_actuations([0, 0, 0, 288, 288, 0, 0])
        emulator.time.sleep(1.5)
        closures = emulator.state().closures
        assert closures["index"] == pytest.approx(closures["middle"], abs=0.02) and closures["index"] > 0.9
        hand.close()


def test_an_orca_s_ring_finger_is_commissioned_with_its_neighbours_out_of_the_way(tmp_path):
    pytest.importorskip("dynamixel_sdk")
    orca = adopted("orca_hand", tmp_path)
    joints = HandDescription.load(orca).movable
    servos = {joint: {"id": id, "reversed": id % 3 == 0} for id, joint in enumerate(joints, 1)}
    (known := tmp_path / "known.yaml").write_text(json.dumps({"version": 2, "extends": orca.name, "servos": servos}))
    radii = {"right_ring_abd": 0.0061, "right_ring_mcp": 0.008}
    with emulated(known, bus="dynamixel", overrides={f"servos.{j}.radius": r for j, r in radii.items()}) as emulator:
        found = commission(known, bus="dynamixel", port=emulator.port, fingers=list(radii), out=tmp_path / "mine.yaml")
    assert found.ok and found.baud == 3_000_000
    written = YAML().load(found.out)["servos"]
    assert {joint: written[joint]["radius"] for joint in written} == pytest.approx(radii, rel=0.05)
