"""Estimates against the emulator's true state."""

import csv
import warnings

import numpy as np
import pytest
from grasp_scenes import BALL, BAR, close_slowly, overlay, scene, wander
from hardware_support import connected, emulated, wired

from support import FINGERS
from tendon_hand import HandDescription, InputError, RealHand, play, replay
from tendon_hand.estimation.from_log import write_estimates
from tendon_hand.hardware import estimator
from tendon_hand.view.live.remote_hand import RemoteHandView

LONG = FINGERS[1:]


def errors_of(estimate, truth, real):
    pressed = [finger for finger in LONG if truth.contact_forces[finger] > 0.5]
    knuckles = [joint for finger in pressed for joint in real.description.knuckles[finger]]
    return pressed, {joint: estimate.angles[joint] - truth.angles[joint] for joint in knuckles}


def rms_deg(errors):
    return np.degrees(np.sqrt(np.mean(np.square(list(errors.values())))))


@pytest.mark.parametrize(("is_known", "bound"), [(False, 6), (True, 2)])
def test_a_grasp_is_estimated_and_is_no_error(tmp_path, is_known, bound):
    spec = wired(tmp_path)
    truth = overlay(spec, objects={"ball": BALL})
    with emulated(truth) as emulator, RealHand.connect(truth if is_known else spec, port=emulator.port) as real:
        close_slowly(real, LONG)
        estimate, true = real.state(), emulator.state()
    pressed, errors = errors_of(estimate, true, real)
    assert len(pressed) > 1 and all(estimate.touching[finger] for finger in pressed) and not estimate.touching["thumb"]
    assert rms_deg(errors) < bound
    assert np.mean([abs(error) < 2 * estimate.angle_doubts[joint] for joint, error in errors.items()]) > 0.85
    # The outer fingers press on the ball sideways, which their cords feel only in part.
    assert 0.5 < sum(map(estimate.contact_forces.get, pressed)) / sum(map(true.contact_forces.get, pressed)) < 1.4
    assert estimate.tensions["tendon_flex_middle"] == pytest.approx(true.tensions["tendon_flex_middle"], rel=0.15)
    assert {estimate.diagnoses[finger] for finger in pressed} == {"ok"}
    hardest = max(estimate.contacts["middle"], key=lambda contact: np.linalg.norm(contact.force))
    towards = BALL["position"] - hardest.position
    assert np.linalg.norm(towards) < 0.055 and towards @ hardest.force > 0
    assert "middle:touch" in RemoteHandView(real.description).frame(estimate).cords


def test_a_fingertip_that_drags_over_a_box_is_followed(tmp_path):
    """It presses far more lightly than a link that stops the finger at the same load."""
    spec = wired(tmp_path)
    truth, thing = scene(spec, np.random.default_rng([7, 107]))
    with emulated(truth) as emulator, RealHand.connect(spec, port=emulator.port) as real:
        close_slowly(real, LONG)
        estimate, true = real.state(), emulator.state()
    pressed, errors = errors_of(estimate, true, real)
    assert thing["shape"] == "box" and len(pressed) > 2 and rms_deg(errors) < 12
    assert min(estimate.contact_forces[finger] / true.contact_forces[finger] for finger in pressed) < 2


def test_knuckle_sensors_sharpen_the_estimate(tmp_path):
    spec = wired(tmp_path)
    with (
        emulated(overlay(spec, objects={"ball": BALL})) as emulator,
        RealHand.connect(spec, port=emulator.port) as real,
    ):
        knuckles = real.description.knuckles["index"]
        close_slowly(
            real, ["index"], 1.0, lambda: real.observe({name: emulator.state().angles[name] for name in knuckles})
        )
        assert rms_deg(errors_of(real.state(), emulator.state(), real)[1]) < 3
        with pytest.raises(InputError, match="unknown knuckle"):
            real.observe(index=1)


def test_a_push_from_outside_is_felt_until_it_ends(tmp_path):
    with connected(wired(tmp_path)) as (emulator, real):
        real.flex(index=0.4)
        real.advance(0.8)
        with emulator.editing() as hand:
            push = hand.data.xfrc_applied[hand.model.joint("index_dip").bodyid[0], :3]
        curve = [hand.description.fingertips(dict.fromkeys(hand.knuckles["index"], at))["index"] for at in (0.6, 0.59)]
        push[:] = 2.5 * (curve[1] - curve[0]) / np.linalg.norm(curve[1] - curve[0])
        real.advance(0.8)
        assert real.state().touching["index"]
        push[:] = 0
        real.flex(index=0.1)
        real.advance(0.8)
        assert not real.state().touching["index"]


@pytest.mark.parametrize("closure", [0, 0.3])
def test_a_jam_is_an_error(tmp_path, closure):
    with connected(wired(tmp_path)) as (emulator, real):
        real.flex(dict.fromkeys(LONG, closure))
        real.advance(0.7)
        for finger in LONG:
            emulator.add_fault("blocked", finger)
        real.flex(dict.fromkeys(LONG, 0.8))
        real.advance(0.8)
        assert real.state().diagnoses == dict.fromkeys(LONG, "blocked") | {"thumb": "ok"}


def test_a_finger_that_jams_on_its_way_is_an_error_when_it_is_next_pulled(tmp_path):
    with connected(wired(tmp_path)) as (emulator, real):
        real.flex(index=1)
        real.advance(0.2)
        emulator.add_fault("blocked", "index")
        real.advance(0.6)
        assert real.state().touching["index"] and real.state().diagnoses["index"] == "ok"
        real.flex(index=0)
        real.advance(1)
        close_slowly(real, ["index"])
        assert real.state().diagnoses["index"] == "blocked"


@pytest.mark.parametrize("springs", [0.7, 1.35])
def test_springs_that_differ_from_the_spec_are_no_touch_and_hide_none(tmp_path, springs):
    spec = wired(tmp_path)
    truth = overlay(spec, joints={"*_*p": {"stiffness": 0.042 * springs}}, objects={"bar": BAR})
    pairs = []
    with emulated(truth) as emulator, RealHand.connect(spec, port=emulator.port) as real:
        close_slowly(real, LONG[:3], 2, lambda: pairs.append((real.state(), emulator.state())))
        pressed, errors = errors_of(*pairs[-1], real)
    assert len(pressed) > 2 and rms_deg(errors) < 12
    for finger in pressed:
        felt, met = (next(at for at, pair in enumerate(pairs) if pair[side].touching[finger]) for side in (0, 1))
        assert 0 <= felt - met < 25


def test_free_motion_is_no_touch(tmp_path):
    seen = []
    with connected(wired(tmp_path)) as (_, real):
        wander(real, LONG, np.random.default_rng(0), 4, lambda: seen.append(real.state().touching))
    assert seen and all(each == dict.fromkeys(FINGERS, False) for each in seen)


def test_a_servo_that_reports_nothing_claims_nothing(tmp_path):
    with connected(wired(tmp_path, "firmata")) as (_, real):
        real.advance(0.1)
        assert real.state().touching == real.state().least_forces == {}
        with pytest.raises(InputError, match="report no load"):
            real.grip(index=2)


def test_a_log_gives_the_estimates_within_their_doubts_though_nobody_asked_meanwhile(tmp_path):
    spec = wired(tmp_path)
    commands = tmp_path / "close.csv"
    commands.write_text("time,flex_middle\n" + "".join(f"{step / 50},{step / 50}\n" for step in range(51)))
    with emulated(overlay(spec, objects={"ball": BALL})) as emulator:
        live = play(commands, spec=spec, port=emulator.port, record=tmp_path / "log.csv", seconds=2).state
    with warnings.catch_warnings(action="ignore"):
        states = replay(tmp_path / "log.csv", spec=spec).estimates
    assert states[-1].touching == live.touching == dict.fromkeys(FINGERS, False) | {"middle": True}
    assert all(
        abs(states[-1].angles[joint] - live.angles[joint]) < 2 * doubt for joint, doubt in live.angle_doubts.items()
    )
    write_estimates(tmp_path / "estimates.csv", states)
    *_, last = csv.DictReader((tmp_path / "estimates.csv").read_text().splitlines())
    doubt = max(live.force_doubts["middle"], states[-1].force_doubts["middle"])
    assert float(last["contact_force_middle"]) == pytest.approx(live.contact_forces["middle"], abs=2 * doubt)


@pytest.mark.parametrize(("thing", "most"), [(BAR, 1.25), (BALL, 1.8)], ids=["bar", "ball, met sideways"])
def test_a_real_grip_presses_as_asked_until_the_next_command(tmp_path, thing, most):
    spec = wired(tmp_path)
    with (
        emulated(overlay(spec, objects={"thing": thing})) as emulator,
        RealHand.connect(spec, port=emulator.port) as real,
    ):
        real.grip(index=3, middle=3, ring=3)
        real.advance(4)
        assert 0.7 < sum(emulator.state().contact_forces.values()) / 9 < most
        real.flex(index=0)
        real.advance(1)
        assert emulator.state().closures["index"] < 0.1


def test_a_grip_does_not_tighten_on_stale_estimates_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(estimator, "_FRESH", -1)
    with connected(wired(tmp_path)) as (emulator, real):
        real.grip(index=2)
        with pytest.warns(UserWarning, match="too busy.*a grip waits"):
            real.advance(1.2)
        assert emulator.state().tensions["tendon_flex_index"] < 1
        real.flex(index=0.5)
        assert not real.servo_loop.channels["pull_index"].is_gripping


def test_an_estimator_that_was_held_up_catches_up_in_fewer_samples(tmp_path, monkeypatch):
    with connected(wired(tmp_path)) as (emulator, real):
        advances, advance = [], real.mirror.advance
        monkeypatch.setattr(real.mirror, "advance", lambda seconds: (advances.append(seconds), advance(seconds)))
        held = emulator.time._repeats.pop()
        real.flex(index=0.5)
        real.advance(0.9)
        assert real.state().estimate_age > 0.8
        held[2]()
        assert sum(advances) == pytest.approx(0.9, abs=0.05) and len(advances) < 22
        assert real.state().closures["index"] == pytest.approx(emulator.state().closures["index"], abs=0.03)
        assert not real.state().touching["index"]
        emulator.time._repeats.append(held)


def test_a_cord_that_has_lengthened_is_allowed_for_reported_and_saved(tmp_path):
    spec = wired(tmp_path)
    truth = overlay(spec, cords={"tendon_flex_index": {"slack": 0.003}})
    with emulated(truth) as emulator, RealHand.connect(spec, port=emulator.port) as real:
        with pytest.warns(UserWarning, match="pull_index has lengthened.*Tighten"):
            for closure in np.tile(np.r_[0:0.6:60j, 0.6:0:60j], 3):
                real.flex(index=closure, middle=closure)
                real.advance(0.02)
        real.flex(index=0.5, middle=0.5)
        real.advance(1)
        assert emulator.state().closures["index"] == pytest.approx(0.5, abs=0.03)
        assert real.state().closures["index"] == pytest.approx(0.5, abs=0.03)
        real.save_calibration(tmp_path / "worn.yaml")
    drives = HandDescription.load(tmp_path / "worn.yaml").drive_params
    assert drives["pull_index"].slack == pytest.approx(0.003, abs=0.0006)
    assert drives["pull_middle"].slack == pytest.approx(0.001, abs=0.0006)


def test_the_estimator_ends_with_the_servo_loop_which_is_all_that_an_exit_closes(tmp_path):
    with connected(wired(tmp_path)) as (emulator, real):
        running = len(emulator.time._repeats)
        real.servo_loop.close()
        assert len(emulator.time._repeats) == running - 2
