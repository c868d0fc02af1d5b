"""Every implementation of the hand protocol, and `Hands` behind the same face."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from routed_hands import one_finger, spooled_finger

from support import slow
from tendon_hand import Hand, Hands, HandState

SIMULATED = [(fidelity, drive) for fidelity in ("linear", "spatial", "rod") for drive in ("force", "servo")]


class OneOfHands:
    """The second hand of a batch. The first is given the same commands."""

    def __init__(self, hands):
        self.description = hands.description
        self.pull, self.reel, self.flex, self.turn = hands.pull, hands.reel, hands.flex, hands.turn
        self.move, self.reach, self.cocontract = hands.move, hands.reach, hands.cocontract
        self.grip, self.advance, self.reset = hands.grip, hands.advance, hands.reset
        self._hands = hands

    def state(self):
        hands = self._hands

        def row(names, table):
            return dict(zip(names, table[1], strict=True))

        return HandState(
            time=hands.times[1],
            angles=row(hands.joints, hands.angles),
            speeds=row(hands.joints, hands.speeds),
            closures=row(hands.fingers, hands.closures),
            tensions=row(hands.cords, hands.tensions),
            fingertips=row(hands.fingers, hands.fingertips),
        )


def simulated(fidelity, drive, spec=None):
    yield Hand.load(spec, fidelity={"index": fidelity}, drive=drive)


def batched(fidelity, drive, spec=None):
    yield OneOfHands(Hands.load(spec, count=2, fidelity={"index": fidelity}, drive=drive, threads=1))


def over_ros(fidelity, drive, spec=None):
    pytest.importorskip("rclpy", reason="no ROS is sourced, and the `ros` extra is not installed")
    from ros_support import PATIENCE, Peer

    from mujoco_twin.client.hand_client import HandClient

    with Peer() as peer:
        peer.twin(
            fidelity=f"index={fidelity}",
            drive=drive,
            publish_clock="true",
            real_time_factor=4,
            **({"spec": spec} if spec else {}),
        )
        with HandClient(peer.namespace, timeout=PATIENCE) as client:
            yield client


def on_the_emulator(kind):
    from hardware_support import connected, wired

    with TemporaryDirectory() as folder, connected(wired(Path(folder), kind)) as (_, real):
        yield real


# To add a kind of hand: a generator that yields the shipped hand as that kind, and then cleans up; and its arguments.
IMPLEMENTATIONS = [
    *((simulated, kind) for kind in SIMULATED),
    *((batched, kind) for kind in [("linear", "force"), ("spatial", "force"), ("spatial", "servo")]),
    *((over_ros, kind) for kind in [("spatial", "force"), ("linear", "servo")]),
    *((on_the_emulator, (kind,)) for kind in ["dynamixel"]),
]
SLOW = [(simulated, ("rod", "servo")), (over_ros, ("linear", "servo"))]
CASES = [slow(each) if each in SLOW else each for each in IMPLEMENTATIONS]


@pytest.fixture(scope="module", params=CASES, ids=lambda each: "-".join([each[0].__name__, *each[1]]))
def implementation(request):
    make, arguments = request.param
    yield from make(*arguments)


ROUTED = [
    *((simulated, routing, drive) for routing in (one_finger, spooled_finger) for drive in ("force", "servo")),
    (batched, one_finger, "servo"),
    (batched, spooled_finger, "force"),
    (over_ros, one_finger, "force"),
    slow((over_ros, spooled_finger, "servo")),
]


@pytest.fixture(scope="module", params=ROUTED, ids=lambda each: f"{each[0].__name__}-{each[1].__name__}-{each[2]}")
def routed_implementation(request, tmp_path_factory):
    """A finger of two joints with no springs, on three cords or on two spools."""
    make, routing, drive = request.param
    yield from make("linear", drive, routing(tmp_path_factory.mktemp("routed")))


@pytest.fixture
def routed(routed_implementation):
    routed_implementation.reset()
    return routed_implementation


@pytest.fixture
def hand(implementation):
    implementation.reset()
    return implementation
