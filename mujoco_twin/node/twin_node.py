"""A hand as a ROS node: its clock, its services, and its life from one reload to the next."""

import gc
import time
import warnings
from array import array
from collections.abc import Callable
from functools import partial
from threading import Lock

from builtin_interfaces.msg import Time
from rclpy.exceptions import InvalidParameterTypeException
from rclpy.node import Node
from std_msgs.msg import String, UInt8MultiArray
from std_srvs.srv import SetBool, Trigger

from mujoco_twin.hand_files import pack_hand
from mujoco_twin.interface import FILES_TOPIC, PULL_PREFIX, load_description
from mujoco_twin.node.command_subscriber import WARNING_PERIOD, CommandSubscriber
from mujoco_twin.node.diagnostics import Diagnostics
from mujoco_twin.node.endpoints import Endpoints
from mujoco_twin.node.hand_topics import HandTopics
from mujoco_twin.node.parameters import Parameters, Settings
from mujoco_twin.node.state_publisher import StatePublisher
from mujoco_twin.rclpy_internals import LATCHED
from tendon_hand import (
    Hand,
    HandDescription,
    HandProtocol,
    HardwareError,
    InputError,
    RealHand,
    SimulationError,
    TendonHandError,
)
from tendon_hand.cad.urdf import urdf
from tendon_hand.world.pacer import Pacer


def _planned_notes(description: HandDescription) -> tuple[str, ...]:
    return description.plan.notes + description.plan.omissions


class TwinNode(Node):
    """Connects any `HandProtocol` to the command topics, the state topics, `~/reset`, `~/stop` and diagnostics.

    A simulated `Hand` is also stepped, and gets `~/pause`, `~/step`, `~/reload` and mirror mode. Any other hand keeps
    its own time: each tick calls its `advance(0)`, which must not block.

    Args:
        make_hand: Makes the hand, from the description that the node's parameters select. With the parameter `port`,
            the hand is a `RealHand` instead.

    Attributes:
        lock: Held by each tick, and by whatever changes the hand from a service's thread.
        topics: The present hand, with its topics.
        paused: Whether simulated time stands still.
    """

    def __init__(self, make_hand: Callable[[HandDescription], HandProtocol] = Hand) -> None:
        try:
            super().__init__("mujoco_twin", automatically_declare_parameters_from_overrides=True)
        except (RuntimeError, InvalidParameterTypeException) as error:
            raise InputError(f"the node cannot be made: {str(error).split(', at ')[0]}") from None
        self._declared = Parameters(self)
        settings = self.settings
        if settings.port and (settings.mirror or settings.start_paused or settings.drive != "servo"):
            raise InputError("with the parameter port, leave out mirror, start_paused and drive.")
        self._make_hand = partial(RealHand, port=settings.port) if settings.port else make_hand
        hand = self._load_hand()
        self._is_simulated = isinstance(hand, Hand)
        if not self._is_simulated and (settings.mirror or settings.start_paused):
            raise InputError("the parameters mirror and start_paused are for a simulated hand. Leave them out.")
        self.paused = settings.start_paused
        self.lock = Lock()
        self._endpoints = Endpoints(self)
        self._pacer = Pacer(lambda _: None, 1.0)
        self._diagnostics = Diagnostics(self, self._pacer)
        self._states = StatePublisher(self._endpoints, settings.publish_clock)
        self._connect(hand, urdf(hand.description), pack_hand(hand.description))
        self.create_service(Trigger, "~/stop", self._stop)
        self.create_service(Trigger, "~/reset", lambda *_: self.reset())
        self.create_service(Trigger, "~/reload", self._reload)
        if self._is_simulated:
            self.create_service(SetBool, "~/pause", self._pause)
            self.create_service(Trigger, "~/step", lambda *_: self.step())
        self._warned_at: dict[str, float] = {}
        warnings.showwarning = self._log_warning  # type: ignore[assignment]
        warnings.filterwarnings("always", ".*the hand cannot hold")
        self._pacer.restart()

    @property
    def settings(self) -> Settings:
        return self._declared.settings

    def stamp(self) -> Time:
        """The stamp of the latest state."""
        return self._states.stamp()

    def tick(self) -> None:
        """Apply the waiting commands, bring the hand up to the present, and publish."""
        with self.lock:
            self._update(self._follow_the_clock)
            topics = self.topics
            if topics.recording:
                topics.recording.report_to(self._diagnostics)
            if self._diagnostics.is_due:
                self._diagnostics.publish(
                    self.stamp(), self.paused, topics.is_stopped, self._factor, topics.subscriber.counts
                )

    def finish_starting(self, is_ending: Callable[[], bool]) -> None:
        """Do the start-up work that the first state need not wait for. Call it once, from another thread than ticks."""
        settings = self.settings
        hand = self.topics.hand
        self._log_notes(hand.description)
        topics = ", ".join(PULL_PREFIX + finger for finger in hand.description.fingers)
        task = "mirroring hardware/joint_states" if settings.mirror else f"send newtons to {topics}"
        doing = f"driving the hand on {settings.port}" if settings.port else "paused" if self.paused else "running"
        self.get_logger().info(f"{doing}; {task}")
        self._solve_statics(hand, is_ending)
        gc.freeze()  # searching all that is loaded for garbage would later stall a tick

    def pause(self, paused: bool) -> SetBool.Response:
        with self.lock:
            if self.paused != paused:
                self.paused = paused
                self._pacer.restart()
        return SetBool.Response(success=True, message="paused" if paused else "running")

    def step(self) -> Trigger.Response:
        with self.lock:
            if not self.paused:
                return Trigger.Response(success=False, message="the twin is running. Call ~/pause with true first.")
            duration = self.settings.step
            fault = self._update(lambda: self._pacer.advance(duration))
        return Trigger.Response(success=fault is None, message=fault or f"advanced by {duration} ns")

    def reset(self) -> Trigger.Response:
        with self.lock:
            try:
                self._reset_hand()
            except HardwareError as error:
                return Trigger.Response(success=False, message=str(error))
            if isinstance(self.topics.subscriber, CommandSubscriber):
                self.topics.subscriber.is_stopped = False
            self._diagnostics.report_soon()
            self.topics.publish(self.settings, self._pacer.time)
        return Trigger.Response(success=True, message="torque is on" if self.settings.port else "open and at rest")

    def destroy_node(self) -> None:
        self.topics.close()
        super().destroy_node()

    @property
    def _factor(self) -> float:
        return self.settings.real_time_factor if self._is_simulated else 1.0

    def _follow_the_clock(self) -> None:
        if not self._is_simulated:  # its time goes on through a stall
            self._pacer.keep_up()
        elif not self.paused:
            self._pacer.follow(self._factor, self.settings.period)

    def _load_hand(self) -> HandProtocol:
        return self._make_hand(load_description(self.settings.spec, self.settings.fidelity, self.settings.drive))

    def _log_notes(self, description: HandDescription) -> None:
        from tendon_hand.cad.build import notices

        for note in _planned_notes(description):
            self.get_logger().info(note)
        for notice in notices(description):
            self.get_logger().warning(notice)

    def _solve_statics(self, hand: HandProtocol, is_ending: Callable[[], bool] = lambda: False) -> None:
        """Solve the closing curves now, so that no `flex` stalls a tick. Then log the notes that needed them."""
        description = hand.description
        for finger in description.fingers:
            if is_ending():
                return
            description.statics.travel(finger, 0.0)
        notes = hand.notes if isinstance(hand, Hand) else description.notes
        for note in notes[len(_planned_notes(description)) :]:
            self.get_logger().info(note)

    def _connect(self, hand: HandProtocol, robot_description: str, files: bytes) -> None:
        endpoints = self._endpoints
        self.topics = HandTopics(hand, endpoints, self._states, self._diagnostics, self.settings)
        self._pacer.switch_to(self.topics.step, self.topics.timestep)
        for name in hand.objects if isinstance(hand, Hand) else ():
            endpoints.service(SetBool, f"objects/{name}/pin", partial(self._pin, name))
        endpoints.publisher(String, "robot_description", LATCHED).publish(String(data=robot_description))
        endpoints.publisher(UInt8MultiArray, FILES_TOPIC, LATCHED).publish(UInt8MultiArray(data=array("B", files)))
        endpoints.close_unwanted()

    def _log_warning(self, message: Warning | str, *_: object) -> None:
        """Each text at most once in `WARNING_PERIOD`, since a stream of commands may raise it at every tick."""
        now = time.monotonic()
        self._warned_at = {text: then for text, then in self._warned_at.items() if now - then < WARNING_PERIOD}
        if str(message) not in self._warned_at:
            self._warned_at[str(message)] = now
            self.get_logger().warning(str(message))

    def _update(self, advance: Callable[[], None]) -> str | None:
        """Apply the commands, `advance`, and publish. Returns the error if the simulation diverged."""
        self.topics.subscriber.update(self.settings)
        fault = None
        try:
            advance()
        except SimulationError as error:
            fault = f"{error} The hand has been reset."
            self.get_logger().error(fault, throttle_duration_sec=2.0)
            self._diagnostics.note_divergence(fault)
            self._reset_hand()
        self.topics.publish(self.settings, self._pacer.time)
        return fault

    def _reset_hand(self) -> None:
        self.topics.reset()
        self._pacer.restart()

    def _reload(self, *_: object) -> Trigger.Response:
        if self.settings.port or self.settings.record:
            reason = "a real hand's wiring must not change under it" if self.settings.port else "a log is of one hand"
            return Trigger.Response(success=False, message=f"{reason}. Restart the node instead.")
        try:  # the old hand runs on meanwhile
            hand = self._load_hand()
            robot_description = urdf(hand.description)
            files = pack_hand(hand.description)
            self._log_notes(hand.description)
            self._solve_statics(hand)
        except TendonHandError as error:
            self.get_logger().error(f"not reloaded: {error}")
            return Trigger.Response(success=False, message=str(error))
        old = self.topics
        with self.lock:
            old.subscriber.clear()
            self._connect(hand, robot_description, files)
            self.topics.subscriber.counts = old.subscriber.counts
            if isinstance(old.subscriber, CommandSubscriber) and isinstance(self.topics.subscriber, CommandSubscriber):
                self.topics.subscriber.is_stopped = old.subscriber.is_stopped
        old.close()
        del old
        gc.collect()  # a model is small to Python's collector, which would let many pile up
        return Trigger.Response(success=True, message="reloaded; open and at rest")

    def _pause(self, request: SetBool.Request, _: SetBool.Response) -> SetBool.Response:
        return self.pause(request.data)

    def _pin(self, name: str, request: SetBool.Request, _: SetBool.Response) -> SetBool.Response:
        with self.lock:
            hand = self.topics.hand
            assert isinstance(hand, Hand)
            try:
                hand.place(name, pinned=request.data)
            except InputError as error:
                return SetBool.Response(success=False, message=str(error))
        return SetBool.Response(success=True, message="pinned" if request.data else "let go")

    def _stop(self, *_: object) -> Trigger.Response:
        topics = self.topics
        if not isinstance(topics.subscriber, CommandSubscriber):
            return Trigger.Response(success=False, message="mirror mode commands nothing. Stop the hand's own driver.")
        response = Trigger.Response(success=True, message="stopped until ~/reset")
        if isinstance(topics.hand, RealHand):  # at once, and not after a tick
            try:
                topics.hand.stop()
            except HardwareError as error:
                response = Trigger.Response(success=False, message=str(error))
        with self.lock:
            self._diagnostics.report_soon()
            topics.subscriber.clear()
            topics.subscriber.is_stopped = True
            released = dict.fromkeys(topics.hand.description.drives, 0.0)
            if not isinstance(topics.hand, RealHand):
                topics.hand.pull(released)
            if topics.recording:
                topics.recording.note("pull", released)
        return response
