"""Playing timed commands on any hand: simulated, real, remote, or a batch."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from tendon_hand.description.protocol import HandProtocol
from tendon_hand.description.state import HandState
from tendon_hand.logs.active_commands import ActiveCommands
from tendon_hand.logs.log import Command, Log, give
from tendon_hand.sim.hand import Hand
from tendon_hand.sim.rollouts import Rollouts
from tendon_hand.world.steps import steps_in

_TOLERANCE = 1e-9  # s


class Player:
    """Gives a hand its commands at their times. Time 0 is the hand's last reset."""

    def __init__(
        self,
        hand: HandProtocol | Rollouts,
        commands: Iterable[Command],
        timestep: float | None = None,
        read: Callable[[], HandState] | None = None,
        resets: Iterable[float] = (),
    ) -> None:
        """Nothing is sent yet.

        Args:
            hand: It gets the commands, and `advance`.
            commands: In order of time. They are read as they are needed.
            timestep: A simulation's [s]. Every time is then rounded to a whole step, so that a run repeats exactly.
                Without it the hand's own clock, `state().time`, says how long to wait, so delays do not add up.
            read: Takes the place of the hand's `state`.
            resets: The times at which a simulated hand is reset, in order.
        """
        self._hand = hand
        self._timestep = timestep
        self._read = read
        self._waiting = iter(commands)
        self._next = next(self._waiting, None)
        self._now = 0.0
        self._resets = deque(resets)

    @property
    def next_time(self) -> float:
        """When the next command is due [s]; infinite if there is none."""
        return self.rounded(self._next.time) if self._next else math.inf

    def rounded(self, time: float) -> float:
        """`time`, at the nearest whole step if there are steps."""
        return steps_in(time, self._timestep) * self._timestep if self._timestep else time

    def send_due(self, time: float) -> list[Command]:
        """Send the commands that are due by `time` [s], and return them. For a caller that runs the hand itself."""
        return self._send_due(time, math.inf)

    def advance_to(self, time: float) -> list[Command]:
        """Run the hand until `time` [s]. Returns the commands that it got on the way, and those due at `time`."""
        time = self.rounded(time)
        sent = []
        while self._resets and self.rounded(self._resets[0]) <= time + _TOLERANCE:
            reset = self._resets.popleft()
            sent += self._run_until(self.rounded(reset), before=reset - _TOLERANCE)
            self._hand.reset()
        return sent + self._run_until(time)

    def _send_due(self, time: float, before: float) -> list[Command]:
        due = []
        while self._next and self.next_time <= time + _TOLERANCE and self._next.time < before:
            due.append(self._next)
            self._next = next(self._waiting, None)
        for call in calls_of(due):
            give(self._hand, call[0].verb, {command.target: command.value for command in call})
        return due

    def _run_until(self, time: float, before: float = math.inf) -> list[Command]:
        sent = []
        while self._next and self._next.time < before and (due := self.next_time) <= time + _TOLERANCE:
            self._wait_until(due)
            sent += self._send_due(due, before)
        self._wait_until(time)
        return sent

    def _wait_until(self, time: float) -> None:
        if not self._timestep and not isinstance(self._hand, Rollouts):
            self._now = (self._read or self._hand.state)().time
        if time > self._now:
            self._hand.advance(time - self._now)
            self._now = time


def set_objects(hand: Hand | Rollouts, log: Log, since: float, until: float) -> None:
    """Put the objects where the log placed them between two times [s], and pin or free each as it was at the later."""
    for name, (times, poses) in log.placed.items():
        for pose in poses[slice(*np.searchsorted(times, (since, until)))][-1:]:
            if isinstance(hand, Hand):
                hand.place(name, pose[:3], pose[3:])
            else:
                hand.objects.place(name, pose[:3], pose[3:], slice(None))
    for name, (times, values) in log.pinned.items():
        for value in values[: np.searchsorted(times, until)][-1:]:
            if not isinstance(hand, Hand):
                hand.objects.pin(name, bool(value), slice(None))
            elif bool(value) != hand.world.bodies[name].pinned:
                hand.place(name, pinned=bool(value))


def calls_of(commands: Iterable[Command]) -> list[list[Command]]:
    """Commands that follow each other, with one time and verb, are one call: the joints that it names come first."""
    return [list(call) for _, call in groupby(commands, lambda command: (command.time, command.verb))]


class PlaybackSample(NamedTuple):
    """A hand's state at `time` [s], and the commands in force from then on."""

    time: float
    state: HandState
    commands: list[Command]


def play(
    hand: HandProtocol,
    commands: Iterable[Command],
    seconds: float,
    period: float,
    timestep: float | None = None,
    read: Callable[[], HandState] | None = None,
) -> Iterator[PlaybackSample]:
    """Reset a hand, and run it for `seconds`. Samples come every `period` [s], at each command, and at the end.

    `commands`, `timestep` and `read` are as `Player` takes them. On a hand's own clock, samples that are overdue are
    left out, so a slow caller does not stretch the run. Calls of one instant whose order matters get a sample each.
    """
    player = Player(hand, commands, timestep, read)
    end = player.rounded(seconds)
    period = max(player.rounded(period), timestep or _TOLERANCE)
    in_force = ActiveCommands(hand.description)
    hand.reset()
    time = 0.0
    while True:
        earlier = [row for call in calls_of(player.advance_to(time)) if (row := in_force.note(call))]
        state = (read or hand.state)()
        yield from (PlaybackSample(time, state, row) for row in (*earlier, in_force.row()))
        if time >= end - _TOLERANCE:
            return
        now = time if timestep else max(time, state.time)
        next_sample = player.rounded((math.floor((now + _TOLERANCE) / period) + 1) * period)
        time = min(end, next_sample, player.next_time)
