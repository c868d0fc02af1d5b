import numpy as np
import pytest
from calibration_support import Hardware, wandering
from grasp_scenes import BALL

from support import FINGERS, ROOT
from tendon_hand import Hand, InputError, World
from tendon_hand.estimation.mirror import Mirror

ALL_OK = dict.fromkeys(FINGERS, "ok")


@pytest.fixture
def mirror():
    return Mirror(Hand.load(drive="servo"))


def follow(mirror, hardware, seconds, every=1):
    """The verdicts after each tick, and the RMS error in degrees."""
    verdicts, errors = [], []
    for tick in range(round(seconds / 0.01)):
        hardware.advance(0.01)
        if not tick % every:
            mirror.update(*hardware.reading())
        mirror.step(10)
        verdicts.append(mirror.verdicts)
        real, twin = hardware.hand.state().angles, mirror.hand.state().angles
        errors += [twin[name] - real[name] for name in real if not name.startswith("servo")]
    return verdicts, np.degrees(np.sqrt(np.mean(np.square(errors))))


@pytest.mark.parametrize(("every", "bound"), [(1, 0.5), (3, 2), (25, 20)])
def test_free_motion_is_tracked_with_no_alarm(mirror, every, bound):
    verdicts, error = follow(mirror, Hardware(wandering(FINGERS, 3, 6, ["turn"]), knuckles=True), 6, every)
    assert error < bound
    assert all(each == ALL_OK for each in verdicts)


@pytest.mark.parametrize(
    ("fault", "verdict", "sensors", "seconds"),
    [
        ("block", "blocked", {}, 0.5),
        ("cut", "cord broken", {}, 0.5),
        ("loosen", "gone slack", {}, 0.5),
        ("loosen", "gone slack", {"loads": False, "knuckles": True}, 0.6),
        ("cut", "cord broken", {"loads": False, "knuckles": True}, 1.2),
    ],
)
def test_a_fault_is_named_with_its_finger(mirror, fault, verdict, sensors, seconds):
    hardware = Hardware(**sensors)
    hardware.hand.turn(ring=1.3, index=1.0)
    assert follow(mirror, hardware, 0.9)[0][-1] == ALL_OK
    getattr(hardware, fault)("ring")
    assert follow(mirror, hardware, seconds)[0][-1] == ALL_OK | {"ring": verdict}


def test_a_held_knuckle_is_a_touch_that_knuckle_sensors_alone_show(mirror):
    hardware = Hardware(loads=False, knuckles=True)
    hardware.hand.turn(ring=1.3)
    follow(mirror, hardware, 0.6)
    hardware.hold_a_knuckle("ring")
    assert follow(mirror, hardware, 0.5)[0][-1] == ALL_OK
    assert mirror.state().touching == dict.fromkeys(FINGERS, False) | {"ring": True}


@pytest.mark.parametrize("seed", range(6))
def test_faults_from_before_the_first_reading_are_named_however_the_readings_are_timed(mirror, seed):
    hardware = Hardware()
    hardware.hand.turn(index=1.5)
    hardware.cut("index")
    hardware.block("ring")
    hardware.advance(1)
    reading, random = hardware.reading(), np.random.default_rng(seed)
    mirror.step(300 * seed)
    for _ in range(40):
        mirror.update(*reading)
        for steps in random.integers(5, 20, random.integers(1, 9)).tolist():
            mirror.step(steps)
    assert mirror.verdicts == ALL_OK | {"index": "cord broken", "ring": "blocked"}


def test_a_verdict_clears_once_the_finger_is_free(mirror):
    hardware = Hardware()
    hardware.block("ring")
    assert follow(mirror, hardware, 0.5)[0][-1]["ring"] == "blocked"
    hardware.hand.turn(ring=0)
    assert follow(mirror, hardware, 0.5)[0][-1] == ALL_OK


def test_opening_the_hand_does_not_mend_a_cord(mirror):
    hardware = Hardware()
    hardware.hand.turn(ring=1.3, index=1)
    hardware.cut("ring")
    follow(mirror, hardware, 0.6)
    hardware.hand.turn(ring=0)
    assert follow(mirror, hardware, 0.8)[0][-1]["ring"] == "cord broken"


@pytest.mark.parametrize("unknown", [3.4028234663852886e38, -3.4028234663852886e38, 1.7976931348623157e308])
def test_the_largest_float_is_no_reading(mirror, unknown):
    for _ in range(80):
        reading = mirror.update({"ring": 1.3, "index": 1.0, "thumb": unknown}, {"ring": unknown, "index": 0.0})
        mirror.step(10)
    assert mirror.verdicts == ALL_OK
    assert (reading.positions.keys(), reading.loads) == ({"pull_ring", "pull_index"}, {})


def test_efforts_of_zero_are_no_loads(mirror):
    for _ in range(80):
        mirror.update({"index": 1.5}, {"index": 0.0})
        mirror.step(10)
    assert mirror.verdicts == ALL_OK
    assert mirror.hand.state().angles["servo_index"] == pytest.approx(1.5, abs=1e-4)


@pytest.mark.parametrize(
    ("positions", "said"), [({"index": 90}, "degrees"), ({"m1": 0}, "unknown servo"), ({"ring": np.inf}, "finite")]
)
def test_a_bad_reading_is_refused(mirror, positions, said):
    with pytest.raises(InputError, match=said):
        mirror.update(positions, {})


def test_a_knuckle_sensor_that_falls_silent_raises_no_alarm(mirror):
    mirror.update({"index_mcp": 0.0}, {})
    for tick in range(100):
        mirror.update({"index": tick / 50}, {})
        mirror.step(10)
    assert mirror.verdicts["index"] == "ok"


def test_a_knuckle_in_degrees_is_refused(mirror):
    with pytest.raises(InputError, match=r"index_mcp is at 45.*not degrees"):
        mirror.update({"index": 1.0, "index_mcp": 45.0}, {})


@pytest.mark.parametrize("change", ["edited", "restored", "mounted"])
def test_it_keeps_tracking_when_its_world_changes(change):
    hand = Hand.load(drive="servo")
    if change == "mounted":
        world = World(timestep=hand.world.timestep, gravity=hand.model.opt.gravity)
        hand.mount(world, prefix="left_", position=(0, 1, 0))
        hand = hand.mount(world, prefix="right_")
    mirror = Mirror(hand)
    hardware = Hardware(wandering(["index", "ring"], 3, 2, ["turn"]))
    mark = hand.world.checkpoint()
    hand.world.add_sphere("first", radius=0.01, mass=0.1, position=(1, 1, 1))
    if change == "restored":
        hand.world.restore(mark)
    for name in ("second", "third"):
        verdicts, error = follow(mirror, hardware, 0.7)
        assert error < 0.5 and all(each == ALL_OK for each in verdicts)
        hand.world.add_sphere(name, radius=0.01, mass=0.1, position=(2, len(name), 1))
    hardware.hand.turn(ring=1.0)
    follow(mirror, hardware, 0.5)
    hardware.cut("ring")
    assert follow(mirror, hardware, 0.5)[0][-1]["ring"] == "cord broken"


def feed(mirror, truth, seconds, command):
    for tick in range(round(seconds / 0.02)):
        command(0.02 * tick)
        truth.advance(0.02)
        state = truth.state()
        horns = [name for name in state.angles if name.startswith("servo")]
        mirror.update({name: state.angles[name] for name in horns}, {name: state.torques[name] for name in horns})
        mirror.advance(0.02)
    return mirror.state()


def test_a_mounted_hand_s_contacts_are_in_the_world_frame():
    truth = Hand.load(drive="servo", overrides={f"objects.ball.{key}": value for key, value in BALL.items()})
    world = World(timestep=truth.world.timestep, gravity=truth.model.opt.gravity)
    twin = Hand.load(drive="servo").mount(world, prefix="left_", position=(0, 1, 0), orientation=(0, 0, 0, 1))
    contacts = feed(Mirror(twin), truth, 1.3, lambda time: truth.flex(middle=min(time, 1))).contacts["middle"]
    hardest = max(contacts, key=lambda contact: np.linalg.norm(contact.force))
    towards = np.multiply(BALL["position"], (-1, -1, 1)) + (0, 1, 0) - hardest.position
    assert np.linalg.norm(towards) < 0.055 and towards @ hardest.force > 0


@pytest.mark.parametrize("newtons", [-2, 2])
def test_a_push_on_a_finger_with_antagonists_is_a_touch_and_no_fault(newtons):
    truth, twin = (Hand.load(ROOT / "examples/routings/pairs.yaml", drive="servo") for _ in range(2))
    mirror = Mirror(twin)
    truth.cocontract(index=5.0)
    feed(mirror, truth, 0.5, lambda time: truth.flex(index=min(time, 0.2)))
    state = feed(mirror, truth, 0.8, lambda time: truth.press(index=[newtons * min(4 * time, 1), 0, 0]))
    assert state.touching["index"] and state.diagnoses["index"] == "ok"
