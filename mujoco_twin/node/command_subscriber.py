"""Commands from topics to the hand."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from operator import itemgetter

from geometry_msgs.msg import PoseStamped
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64
from trajectory_msgs.msg import JointTrajectory

from mujoco_twin.interface import TARGET_TOPICS, UNATTENDED, pull_topics
from mujoco_twin.node.command_topic import CommandTopic
from mujoco_twin.node.commanders import ACTION_STATUS, Commanders
from mujoco_twin.node.endpoints import Endpoints
from mujoco_twin.node.goals import ActionGoal, GoalTolerances, Outcome, TrajectoryGoal
from mujoco_twin.node.joint_targets import JointTargets, positions_by_name
from mujoco_twin.node.parameters import Settings
from mujoco_twin.node.recording import Recording
from mujoco_twin.node.state_publisher import StatePublisher
from tendon_hand import Hand, HandProtocol, RealHand
from tendon_hand.description.scopes import Scopes
from tendon_hand.errors import HardwareError, InputError, finite
from tendon_hand.logs.log import give
from tendon_hand.logs.trajectory import SAMPLE_PERIOD, ErrorCode, Trajectory, TrajectoryError
from tendon_hand.world.steps import steps_in

WARNING_PERIOD = 2.0

_Handler = Callable[[bytes], None]
_Sender = tuple[str, frozenset[bytes]]  # a topic, and the ids of its publishers at that time


class CommandSubscriber:
    """Passes the messages of every command topic to a hand, and relaxes the drives whose commands time out.

    While only some of a real hand's drives are off, the others take their part of each command.

    Attributes:
        counts: Of the messages that were accepted, dropped, or had a negative pull.
        is_stopped: While true, every message is dropped.
        goal: An action's, while it runs.
    """

    def __init__(
        self,
        endpoints: Endpoints,
        hand: HandProtocol,
        recording: Recording | None,
        step: Callable[[int], None],
        states: StatePublisher,
    ) -> None:
        """`step` takes engine steps."""
        self.counts = Counter(accepted=0, dropped=0, negative=0)
        self.is_stopped = False
        self.goal: ActionGoal | None = None
        self._trajectory: Trajectory | None = None
        self._commanders = Commanders(endpoints.node, hand) if isinstance(hand, RealHand) else None
        self._sender: _Sender = ("", frozenset())  # of the command that is being handled
        self._motion_sender = self._sender  # of the trajectory or goal
        self._endpoints = endpoints
        self._hand = hand
        self._scopes = Scopes(hand.description)
        self._targets = JointTargets(hand.description, self._scopes)
        self._recording = recording
        self._step = step
        self._states = states
        self._timestep = hand.description.plan.timestep
        self._steps = 0
        self._log = endpoints.node.get_logger()
        self._commanded_at: dict[str, float] = {}  # by drive
        self._held: dict[str, float] = {}  # by each name that holds a position: its target
        self._topics: list[tuple[CommandTopic, _Handler]] = []
        for verb, topic in TARGET_TOPICS.items():
            self._listen(JointState, topic, partial(self._set_targets, verb))
        for topic, name in pull_topics(hand.description).items():
            self._listen(Float64, topic, partial(self._pull, name))
        self._listen(JointState, "joint_commands", self._set_joints)
        self._listen(
            JointTrajectory, "joint_trajectory", lambda raw: self.follow(deserialize_message(raw, JointTrajectory))
        )

    def take_poses(self, objects: Iterable[str], set_pose: Callable[[str, bytes], None]) -> None:
        """Also listen to `objects/<name>/set_pose`."""
        for name in objects:
            self._listen(PoseStamped, f"objects/{name}/set_pose", partial(set_pose, name))

    def update(self, settings: Settings) -> None:
        """Apply the waiting commands in order, then `command_timeout`."""
        for _, topic, handle, message in self._take():
            try:
                self.check_running()
                self._note_sender(topic)
                handle(message)
            except (InputError, HardwareError) as error:
                self.counts["dropped"] += 1
                self._log.warning(f"dropped a message on {topic}: {error}", throttle_duration_sec=WARNING_PERIOD)
            else:
                self.counts["accepted"] += 1
        if timeout := settings.command_timeout:
            for drive in [drive for drive, then in self._commanded_at.items() if self._now - then >= timeout - 1e-9]:
                self._send("pull", {drive: 0.0})
                self._commanded_at.pop(drive, None)
        if self._commanders:
            self._commanders.check()

    def step(self, n: int) -> None:
        """Take engine steps, and follow the trajectory or the goal meanwhile."""
        while (self._trajectory or self.goal) and n:
            self._sender = self._motion_sender
            steps = min(n, steps_in(SAMPLE_PERIOD, self._timestep, at_least=1)) if isinstance(self._hand, Hand) else n
            self._steps += steps
            if self._trajectory:
                self._sample(self._trajectory)
            self._step(steps)
            if self.goal:
                self._update_goal(self.goal)
            n -= steps
        self._steps += n
        self._step(n)

    def check_running(self) -> None:
        if self.is_stopped:
            raise InputError("the hand is stopped. Call ~/reset.")

    def command(self, by_verb: dict[str, dict[str, float]]) -> None:
        """Send commands, and take what they command out of the trajectory. That ends a goal."""
        refusals = [self._send(verb, values) for verb, values in by_verb.items()]
        if self._trajectory or self.goal:
            taken = set().union(*(self._targets.taken_over(verb, values) for verb, values in by_verb.items()))
            if self._trajectory:
                self._trajectory.release(taken)
            if self.goal and (shared := taken.intersection(self.goal.names)):
                self._end_goal(Outcome(ErrorCode.INVALID_GOAL, f"another command took over {min(shared)}"))
        if refusal := next(filter(None, refusals), None):
            raise refusal

    def follow(self, message: JointTrajectory) -> None:
        """Replace the trajectory; with no points, end it. A bad one raises `InputError`, and changes nothing."""
        self._targets.check(message.joint_names)
        trajectory = None
        if message.points:
            # From its targets, since setting off from where a loaded arm or finger is would let go of the load.
            present = self._targets.present(self._hand.state()) | self._held
            start = self._now + self._states.seconds_until(message.header.stamp)
            trajectory = Trajectory(message, present, self._now, start)
        self.abandon(Outcome(ErrorCode.INVALID_GOAL, "a newer trajectory replaced it"))
        self._trajectory = trajectory
        self._motion_sender = self._sender

    def pursue_trajectory(self, message: JointTrajectory, tolerances: GoalTolerances, action: str) -> ActionGoal | None:
        """As `follow`, with a goal that judges it, if it has points."""
        self.check_running()
        if strangers := {*tolerances.path, *tolerances.goal} - set(message.joint_names):
            raise TrajectoryError(
                ErrorCode.INVALID_JOINTS, f"{min(strangers)!r} has a tolerance, and is not in joint_names."
            )
        self._note_sender(action + ACTION_STATUS)
        self.follow(message)
        if self._trajectory:
            self.goal = TrajectoryGoal(self._hand.description, self._trajectory, tolerances)
        return self.goal

    def pursue(self, goal: ActionGoal, action: str) -> ActionGoal:
        """Replace the trajectory with a goal that sends its own commands."""
        self.check_running()
        self._note_sender(action + ACTION_STATUS)
        self.abandon(Outcome(ErrorCode.INVALID_GOAL, "a newer goal replaced it"))
        self._motion_sender = self._sender
        self.goal = goal
        return goal

    def abandon(self, outcome: Outcome) -> None:
        """End the trajectory and the goal. Their last commands hold."""
        self._trajectory = None
        self._end_goal(outcome)

    def clear(self) -> None:
        """Forget every command, those that are still waiting too."""
        self._take()
        self._commanded_at.clear()
        self._held.clear()
        self.abandon(Outcome(ErrorCode.INVALID_GOAL, "the hand was stopped, reset or reloaded"))

    @property
    def _now(self) -> float:
        return self._steps * self._timestep

    def _listen(self, kind: type, topic: str, handle: _Handler) -> None:
        self._topics.append((self._endpoints.command_topic(kind, topic), handle))

    def _take(self) -> list[tuple[int, str, _Handler, bytes]]:
        """The waiting messages, oldest first. Those of one topic keep their order, whatever their senders' clocks."""
        queues = [
            [(when, topic.name, handle, raw) for when, raw in messages]
            for topic, handle in self._topics
            if (messages := topic.take())
        ]
        return list(heapq.merge(*queues, key=itemgetter(0))) if queues else []

    def _note_sender(self, topic: str) -> None:
        if self._commanders:
            self._sender = (topic, self._commanders.present(topic))

    def _sample(self, trajectory: Trajectory) -> None:
        try:
            for verb, values in self._targets.commands(trajectory.at(self._now)).items():
                self._send_for_goal(verb, values)
        except InputError as error:  # a real hand refuses a joint that its bus does not drive
            self._log.warning(f"ended a trajectory: {error}", throttle_duration_sec=WARNING_PERIOD)
            self.abandon(Outcome(ErrorCode.INVALID_JOINTS, str(error)))
        if self._now >= trajectory.end:
            self._trajectory = None

    def _update_goal(self, goal: ActionGoal) -> None:
        try:
            outcome = goal.update(self._now, self._hand.state(), self._send_for_goal)
        except InputError as error:  # a hand that cannot feel refuses to grip
            outcome = Outcome(ErrorCode.INVALID_GOAL, str(error))
        if outcome:
            self.abandon(outcome)
        elif goal is self.goal:
            goal.on_progress()

    def _send_for_goal(self, verb: str, values: dict[str, float]) -> None:
        if refusal := self._send(verb, values):
            self._end_goal(Outcome(ErrorCode.PATH_TOLERANCE_VIOLATED, f"a servo is off: {refusal}"))

    def _end_goal(self, outcome: Outcome) -> None:
        if goal := self.goal:
            self.goal = None
            goal.on_end(outcome)

    def _send(self, verb: str, values: dict[str, float]) -> HardwareError | None:
        """Give the hand one command. Returns its refusal if some of these drives are off; the others have taken it."""
        refusal = None
        drives = self._scopes.engaged_by(verb, values)
        try:
            give(self._hand, verb, values)
        except HardwareError as error:
            stopped = set(self._hand.measure().stopped if isinstance(self._hand, RealHand) else drives)
            refusal = error if stopped & drives else None
            drives -= stopped
            values = {name: value for name, value in values.items() if not self._scopes.channels(verb, name) & stopped}
        for name in self._targets.taken_over(verb, values) if self._held else ():
            self._held.pop(name, None)
        if verb != "pull":
            self._held |= self._targets.positions(verb, values)
        self._restart_timeouts(drives)
        if self._commanders:
            self._commanders.note(drives, *self._sender)
        if self._recording:
            self._recording.note(verb, values)
        return refusal

    def _restart_timeouts(self, channels: set[str]) -> None:
        """A joint's motor never times out."""
        self._commanded_at |= dict.fromkeys(channels.intersection(self._hand.description.drives), self._now)

    def _pull(self, name: str, raw: bytes) -> None:
        tension = deserialize_message(raw, Float64).data
        if finite(tension, "a tension") < 0:
            self.counts["negative"] += 1
            self._log.warning(
                f"a pull of {tension:g} N on {name} counts as 0. Tension is positive, since a cord cannot push. "
                "Only inside the MJCF does a negative ctrl pull.",
                throttle_duration_sec=WARNING_PERIOD,
            )
        self.command({"pull": {name: tension}})

    def _set_targets(self, verb: str, raw: bytes) -> None:
        message = deserialize_message(raw, JointState)
        values = positions_of(message)
        if message.header.frame_id == UNATTENDED and isinstance(self._hand, RealHand):
            drives = self._scopes.engaged_by(verb, values)
            if wired := drives - (set(self._hand.description.motors) - self._hand.measure().goals.keys()):
                self._hand.unattended(*wired)
            self._restart_timeouts(drives)
        else:
            self.command({verb: values})

    def _set_joints(self, raw: bytes) -> None:
        positions = self._targets.positions_in(deserialize_message(raw, JointState))
        self.command(self._targets.commands(positions))


def positions_of(message: JointState) -> dict[str, float]:
    return positions_by_name(list(message.name), list(message.position))
