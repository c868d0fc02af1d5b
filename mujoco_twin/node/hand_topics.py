"""One hand with all of its topics. A reload replaces it whole."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial

from sensor_msgs.msg import JointState

from mujoco_twin.interface import STOPPED_TOPIC
from mujoco_twin.node.camera_publisher import CameraPublisher
from mujoco_twin.node.command_subscriber import CommandSubscriber
from mujoco_twin.node.diagnostics import Diagnostics
from mujoco_twin.node.endpoints import Endpoints
from mujoco_twin.node.hardware_publisher import HardwarePublisher
from mujoco_twin.node.marker_publisher import MarkerPublisher
from mujoco_twin.node.mirror_subscriber import MirrorSubscriber
from mujoco_twin.node.object_topics import ObjectTopics
from mujoco_twin.node.parameters import Settings
from mujoco_twin.node.recording import Recording
from mujoco_twin.node.sensor_publisher import SensorPublisher
from mujoco_twin.node.state_publisher import StatePublisher
from mujoco_twin.rclpy_internals import LATCHED
from tendon_hand import Hand, HandProtocol, RealHand
from tendon_hand.estimation.faults import Tolerances
from tendon_hand.estimation.mirror import Mirror


class HandTopics:
    """Any hand has the command and state topics. A simulated one adds markers, objects, sensors and cameras.

    Attributes:
        step: Takes a number of engine steps, with any trajectory, recording or mirroring.
        timestep: Of those [s].
    """

    def __init__(
        self,
        hand: HandProtocol,
        endpoints: Endpoints,
        states: StatePublisher,
        diagnostics: Diagnostics,
        settings: Settings,
    ) -> None:
        self.hand = hand
        self.timestep = hand.description.plan.timestep
        self._states = states
        mirror = Mirror(hand) if isinstance(hand, Hand) and settings.mirror else None
        step = mirror.step if mirror else _stepper(hand)
        self.recording = Recording(endpoints.node, hand, settings, step, self.timestep) if settings.record else None
        self.step: Callable[[int], None] = self.recording.step if self.recording else step
        self.subscriber: CommandSubscriber | MirrorSubscriber
        if mirror:
            self.subscriber = MirrorSubscriber(endpoints, mirror, self.recording, diagnostics)
        else:
            self.subscriber = CommandSubscriber(endpoints, hand, self.recording, self.step, states)
            self.step = self.subscriber.step
        states.set_names(hand.state())
        self._publishers: list[Callable[[], None]] = []
        self._stopped_topic = endpoints.publisher(JointState, STOPPED_TOPIC, LATCHED)
        self._stopped: tuple[str, ...] | None = None
        self._cameras = None
        self._hardware = None
        if isinstance(hand, RealHand):
            self._hardware = HardwarePublisher(endpoints, hand, diagnostics, states.stamp)
        self._mirror = mirror = hand.mirror if isinstance(hand, RealHand) else mirror
        if twin := mirror.hand if mirror else hand if isinstance(hand, Hand) else None:
            if twin.objects:
                place = hand.place if isinstance(hand, RealHand) else partial(twin.place, pinned=bool(mirror) or None)
                objects = ObjectTopics(endpoints, twin, states.stamp, place, self.recording)
                self._publishers.append(objects.publish)
                self.subscriber.take_poses(twin.objects, objects.set_pose)
            if twin is hand:
                self._publishers.append(SensorPublisher(endpoints, twin, states.stamp).publish)
                self._cameras = CameraPublisher(endpoints, twin, states.stamp, diagnostics)
            # Last, since the view pairs them with the states.
            self._publishers.append(MarkerPublisher(endpoints, twin, states.stamp, mirror).publish)

    @property
    def is_stopped(self) -> bool:
        """Whether `~/stop` is in force."""
        return isinstance(self.subscriber, CommandSubscriber) and self.subscriber.is_stopped

    def publish(self, settings: Settings, hand_time: int) -> None:
        """`hand_time` is in nanoseconds."""
        hand = self.hand
        stopped = hand.description.drives if self.is_stopped else ()
        if self._hardware and isinstance(hand, RealHand):
            hand.mirror.tolerances = Tolerances(load=settings.mirror_load_tolerance)
            self._states.publish(state := hand.state(), hand_time)
            self._hardware.publish(state)
            stopped = stopped or state.stopped
        else:
            self._states.publish((self._mirror or hand).state(), hand_time)
        if stopped != self._stopped:
            self._stopped = stopped
            fingers = [finger for finger, drives in hand.description.closers.items() if set(drives) & set(stopped)]
            self._stopped_topic.publish(JointState(name=list(dict.fromkeys([*fingers, *stopped]))))
        with self._mirror.lock if self._mirror else nullcontext():
            for publish in self._publishers:
                publish()
        if self._cameras:
            self._cameras.publish(settings.camera_rate)

    def reset(self) -> None:
        self.subscriber.clear()
        if isinstance(self.hand, RealHand):
            self.hand.reset(wait=False)
        else:
            self.hand.reset()
        if self.recording:
            self.recording.note_reset()

    def close(self) -> None:
        if isinstance(self.hand, RealHand):
            self.hand.close()
        if self._cameras:
            self._cameras.close()


def _stepper(hand: HandProtocol) -> Callable[[int], None]:
    if isinstance(hand, RealHand):  # whose `advance` only waits, and raises while it is stopped
        return lambda _: None
    return hand.step if isinstance(hand, Hand) else lambda _: hand.advance(0.0)
