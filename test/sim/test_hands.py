import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from synthetic_hands import CORDS, MOTORS, TWO, adopted, model

from support import overlay, slow
from tendon_hand import Hand, Hands, InputError

VARY = {
    "joints.<knuckle>.stiffness": (0.03, 0.06),
    "joints.index_*.frictionloss": (0, 0.004),
    "cords.tendon_flex_*.slack": (0, 0.003),
}


def alone(spec, hands, number, **options):
    """The same hand, loaded with the values that it drew."""
    return Hand.load(spec, overrides={path: column[number] for path, column in hands.values.items()}, **options)


@pytest.mark.parametrize("drive", ["force", "servo"])
@pytest.mark.parametrize("fidelity", ["linear", "spatial"])
def test_each_hand_does_what_a_hand_with_its_values_does(spec, fidelity, drive):
    vary = VARY | ({"cords.tendon_flex_ring.capstan": (0, 0.2)} if fidelity == "spatial" else {})
    hands = Hands.load(spec, count=3, vary=vary, seed=4, fidelity=fidelity, drive=drive)
    one = alone(spec, hands, 2, fidelity=fidelity, drive=drive)
    hands.pull([[1], [2], [3]])
    hands.reel(index=[0, 0.01, 0.02])
    hands.flex({"thumb": 0.4})
    one.pull(dict.fromkeys(one.fingers, 3))
    one.reel(index=0.02)
    one.flex(thumb=0.4)
    for each in (hands, one):
        each.advance(0.6)
    state = one.state()
    assert dict(zip(hands.joints, hands.angles[2], strict=True)) == pytest.approx(state.angles, abs=2e-3)
    assert hands.speeds[2] == pytest.approx(list(state.speeds.values()), abs=0.02)
    assert hands.closures[2] == pytest.approx(list(state.closures.values()), abs=1e-3)
    assert dict(zip(hands.cords, hands.tensions[2], strict=True)) == pytest.approx(state.tensions, abs=0.05)
    np.testing.assert_allclose(hands.fingertips[2], list(state.fingertips.values()), atol=3e-4)
    assert hands.times == pytest.approx([0.6] * 3) and hands.closures[0, 2] < hands.closures[2, 2]


def test_a_horn_that_the_cad_lacks_can_have_any_radius(tmp_path):
    adopted(tmp_path, model(TWO, CORDS, MOTORS))
    spec = tmp_path / "out" / "hand.yaml"
    hands = Hands.load(spec, count=2, drive="servo", vary={"servos.pull_<finger>.radius": (0.02, 0.03)})
    one = alone(spec, hands, 1, drive="servo")
    for each in (hands, one):
        each.flex(alpha=0.4)
        each.advance(0.4)
    assert hands.angles[1] == pytest.approx(list(one.state().angles.values()), abs=2e-3)


def test_a_held_joint_keeps_its_hold(spec):
    held = overlay(spec, "joints: {thumb_cmc: {hold: 1, hold_deg: 20}}")
    hands = Hands.load(held, count=1, vary={"joints.thumb_*.stiffness": (0.03, 0.04)})
    assert list(hands.values) == ["joints.thumb_ip.stiffness", "joints.thumb_mp.stiffness"]
    hands = Hands.load(held, count=1, vary={"joints.thumb_cmc.stiffness": (1, 1)})
    hands.advance(1)
    # Two equal springs, wound to 20° and to -6°, rest half way; less what gravity and the cords' springs take.
    assert np.degrees(hands.angles[0, hands.joints.index("thumb_cmc")]) == pytest.approx(7, abs=0.3)


@pytest.mark.parametrize(
    ("options", "vary"),
    [
        ({}, {"guides.proximal_flex_index.offset[0]": (0.001, 0.003), "joints.index_pip.damping": (0.01, 0.03)}),
        slow({}, {"drives.pull_index.flex_tension": (2, 3), "cords.tendon_ext_index.stiffness": (30, 60)}),
        slow({}, {"cords.tendon_flex_index.frictionloss": (0, 3), "contacts.friction": (0.3, 0.5)}),
        slow(
            {"drive": "servo"}, {"servos.pull_index.stall_torque": (0.04, 0.06), "drives.pull_index.delay": (0, 0.05)}
        ),
    ],
)
def test_a_value_outside_the_table_varies_by_recompiling(spec, options, vary):
    spec = overlay(spec, "guides: {proximal_flex_index: {offset: [0, 0, 0]}}")
    hands = Hands.load(spec, count=2, vary=vary, **options)
    ones = [alone(spec, hands, number, **options) for number in range(2)]
    spreads = []
    for verb, value in [("pull", 4), ("flex", 0.8)]:
        for each in (hands, *ones):
            getattr(each, verb)(index=value)
            each.advance(0.3)
        states = [one.state() for one in ones]
        assert hands.angles == pytest.approx(np.array([list(state.angles.values()) for state in states]), abs=2e-3)
        assert hands.tensions == pytest.approx(np.array([list(state.tensions.values()) for state in states]), abs=0.05)
        spreads.append(np.ptp(hands.angles, axis=0).max())
    assert max(spreads) > 0.01, "the hands must differ by more than the tolerance"


@pytest.mark.parametrize("drive", ["force", "servo"])
@pytest.mark.parametrize(("before", "after"), [("reel", "pull"), ("pull", "reel"), ("reel", "reel"), ("pull", "pull")])
def test_a_hand_that_is_reset_alone_is_a_new_hand_and_the_others_go_on(drive, before, after):
    values = {"pull": 8.0, "reel": 0.02}
    options = {"drive": drive, "overrides": {"drives.pull_<finger>.delay": 0.05}}
    hands, new, old = Hands.load(count=2, **options), Hand.load(**options), Hand.load(**options)
    for each in (hands, old):
        getattr(each, before)(index=values[before] / 2)
        each.step(70)
    hands.reset([0])
    for each in (hands, new, old):
        each.step(5)
        getattr(each, after)(index=values[after])
        each.step(70)
    assert hands.angles == pytest.approx(np.array([list(one.state().angles.values()) for one in (new, old)]), abs=1e-9)


def test_too_many_hands_for_the_memory_are_refused_with_the_cure():
    program = """
import resource, psutil
from tendon_hand import Hands, InputError
Hands.load(count=1, threads=1)
resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + 2**29,) * 2)
try:
    Hands.load(count=1_000_000, threads=1)
except InputError as error:
    print(isinstance(error, MemoryError), error)
"""
    said = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert said.startswith("True there is not enough memory for 1,000,000 hands") and "Lower `count`" in said


def test_the_more_exact_pattern_wins():
    names = {"index_pip": 0.03, "<finger>_pip": 0.02, "*": 0.01}
    hands = Hands.load(count=1, vary={f"joints.{name}.damping": (value, value) for name, value in names.items()})
    drawn = [hands.values[f"joints.{name}.damping"][0] for name in ("index_pip", "ring_pip", "ring_dip")]
    assert drawn == list(names.values())


@given(seed=st.integers(0, 2**32))
def test_values_are_seeded_and_within_their_ranges(seed):
    from tendon_hand.sim.parameters import Parameter
    from tendon_hand.sim.randomization import draw

    parameters = [Parameter("a", 1, 1, 1, 2), Parameter("b", 0, 0, -3, -3)]
    few, many = (draw(parameters, count, np.random.default_rng(seed)) for count in (5, 50))
    assert (few == many[:5]).all() and (many[:, 1] == -3).all()
    assert many[:, 0].min() >= 1 and many[:, 0].max() <= 2 and len(set(many[:, 0])) == 50


def test_results_do_not_depend_on_the_threads_or_on_readings():
    ends = []
    for threads in (1, 2, 5):
        hands = Hands.load(count=11, vary=VARY, threads=threads)
        for tensions in np.random.default_rng(0).uniform(0, 15, (6, 11, 5)):
            hands.pull(tensions)
            hands.step(40)
            assert threads == 1 or (hands.tensions[:, :5] >= tensions).all()
        ends.append(hands.angles.tobytes())
    assert len(set(ends)) == 1


@pytest.mark.parametrize("drive", ["force", "servo"])
def test_a_hand_that_diverges_is_flagged_spoils_no_other_and_can_be_reset_alone(drive):
    hands, sound = (Hands.load(count=4, drive=drive) for _ in range(2))
    hands.rollouts.batch.bind("qvel")[1] = 1e12
    for each in (hands, sound):
        each.reel(index=0.02)
        each.pull(ring=4)
        each.advance(0.2)
    assert hands.diverged.tolist() == [False, True, False, False] and np.isnan(hands.angles[1]).all()
    hands.reset(hands.diverged)
    for each in (hands, sound):
        each.advance(0.2)
    assert not hands.diverged.any() and hands.times[1] == pytest.approx(0.2)
    assert np.abs(hands.closures[1]).max() < 1e-3
    assert (hands.angles[[0, 2, 3]] == sound.angles[[0, 2, 3]]).all()


def test_values_can_come_from_a_calibrations_intervals(spec):
    intervals = "calibration: {intervals: {joints: {ring_pip: {stiffness: [0.05, 0.052]}}}}"
    hands = Hands.load(overlay(spec, intervals), count=40, vary="calibration")
    (drawn,) = hands.values.values()
    assert 0.05 <= drawn.min() < 0.0505 and 0.0515 < drawn.max() <= 0.052


def test_objects_fall_in_every_hands_world(spec):
    hands = Hands.load(overlay(spec, "objects: {ball: {radius: 0.01, position: [1, 0, 1]}}"), count=2)
    hands.step(200)
    np.testing.assert_allclose(hands.objects["ball"], [[1, 0, 1 - 9.81 * 0.2 * 0.201 / 2]] * 2)


def test_a_bad_command_changes_nothing():
    hands = Hands.load(count=3)
    for bad, said in [({"ring": [1, np.nan, 1]}, "hand 1"), ({"ring": [1, 2]}, r"\(3,\)"), ({"rng": 1}, "'ring'")]:
        with pytest.raises(InputError, match=said):
            hands.pull(index=9, **bad)
    for call in (lambda: hands.pull(np.ones((5, 3))), lambda: hands.turn(1), lambda: hands.reset([7])):
        with pytest.raises(InputError):
            call()
    hands.advance(0.1)
    assert np.abs(hands.closures).max() < 1e-3


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"count": 0}, "count must be"),
        ({"vary": {"timestep": (0.001, 0.002)}}, "cannot differ in this"),
        ({"vary": {"servos.*.backlash_deg": (0, 0)}, "drive": "servo"}, "has other parts"),
        ({"vary": "calibration"}, "has no calibration"),
        ({"vary": {"joints.stiffness": (0, 1)}}, "write joints.NAME.KEY"),
        ({"vary": {"servos.*.radius": (0.01, 0.02)}}, "has no servos"),
        ({"vary": {"joints.*.stifness": (0, 1)}}, "Did you mean 'stiffness'"),
        ({"vary": {"joints.indx_pip.damping": (0, 1)}}, "Did you mean 'index_pip'"),
        ({"vary": {"joints.*.damping": (-1, 1)}}, "greater than or equal to 0"),
        ({"vary": {"joints.*.damping": (2, 1)}}, "least, most"),
        ({"vary": {"cords.*.capstan": (0, 1)}, "fidelity": "linear"}, "cannot express"),
    ],
)
def test_a_bad_batch_is_refused(options, said):
    with pytest.raises(InputError, match=said):
        Hands.load(**{"count": 2} | options)


def test_one_hand_of_a_batch_can_be_read_as_a_hand():
    hands = Hands.load(count=3, vary=VARY)
    hands.reel(index=[0.0, 0.01, 0.02])
    hands.advance(0.2)
    for number in (2, 1):
        state = hands.rollouts.as_hand(number).state()
        assert list(state.angles.values()) == hands.angles[number].tolist()
        assert (
            list(state.tensions.values()) == pytest.approx(hands.tensions[number]) and max(state.tensions.values()) > 1
        )
