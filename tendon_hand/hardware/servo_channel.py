"""One real servo under control: its goal and its limit in each cycle, and what it reports."""

import math
from collections import deque
from typing import NamedTuple

import numpy as np

from tendon_hand.errors import HardwareError
from tendon_hand.hardware.buses.base import Bus, Feedback, Goal, Limiter
from tendon_hand.hardware.clock import Timer
from tendon_hand.hardware.connection import stored_range_cure
from tendon_hand.hardware.force_control import DroopTrim, GearAllowance, LoadLoop, TensionGoal, duty_limit
from tendon_hand.hardware.servo_guard import ServoGuard
from tendon_hand.hardware.turns import TurnCounter
from tendon_hand.hardware.wiring import COMMISSION, Wiring
from tendon_hand.spec.schema import Hardware

_SILENT_SECONDS = 0.5
_SILENT_READS = 5
_OUTAGE_SECONDS = 0.15  # of silence, and at least two readings
_SPEED_WINDOW = 0.019  # s
_CREEP_WINDOW = 0.099  # s, for a horn that turns too slowly to show in the first
_FLICKER = 1.5  # steps
_FINEST_STEP = math.tau / 4096  # an Aero Hand's board counts finer than its servos measure
_STEADY_SPEED = 0.3  # rad/s; below it, a servo's effort is mostly its cord's pull
_STEADY_SECONDS = 0.1
_SHORT_OF_GOAL = math.radians(1)
_OPENING = math.radians(2)  # past its goal
_BLOCKED = math.radians(5)  # short of its goal
_STILL = math.radians(0.05)  # between two readings: less than an encoder's step
_MIN_EFFORT = 0.01
_AT_LIMIT = 0.97
_NOISE = 0.004  # of the stall torque, in a reading of the effort
_SAG = math.radians(2)  # outside the travel; a servo this near is held at its end
_FAR_OUTSIDE = math.radians(30)
_IDLE_MARGIN = 1.5  # times the tension that holds the twin's free finger, plus the next
_IDLE_TENSION = 1.0  # N


class Target(NamedTuple):
    """A command to one servo.

    Attributes:
        angle: From the horn's start [rad].
        effort: The most that it may take, as a share of the stall torque.
        holds_effort: The effort is what was asked for, and the angle is only where the free finger has it.
        speed: The most that the servo itself is to turn at [rad/s], if it is to be told.
    """

    angle: float
    effort: float = 1.0
    holds_effort: bool = False
    speed: float | None = None


def pull_target(wiring: Wiring, tension: float) -> Target:
    """What `pull` asks of a servo. `tension` is in newtons."""
    if tension <= 0:
        return Target(wiring.home, wiring.flex_effort)
    effort = min(tension, wiring.max_load) / wiring.stall_load
    return Target(wiring.free_angle(effort), effort, holds_effort=True)


class Measurement(NamedTuple):
    """A servo's reading. All is positive towards closing, and what is not known is NaN.

    Attributes:
        time: On the loop's clock [s].
        angle: From the horn's start [rad].
        speed: [rad/s].
        effort: Its duty or its current, as a share of that at the spec's stall torque.
        load: The share of the stall torque that goes into its cord, give or take its gears' friction. It is known only
            while the horn is steady.
        current: [A].
        temperature: [°C].
        is_blocked: It pulls as hard as it may, and stands short of the angle that it was told.
    """

    time: float
    angle: float
    speed: float = 0.0
    effort: float = math.nan
    load: float = math.nan
    current: float = math.nan
    temperature: float = math.nan
    is_blocked: bool = False


class _Speedometer:
    """A horn's mean speed over a `window` [s], or 0 if it has turned by no more than its encoder's `flicker` [rad]."""

    def __init__(self, window: float, flicker: float) -> None:
        self._window = window
        self._flicker = flicker
        self._recent: deque[Measurement] = deque()

    def update(self, last: Measurement, angle: float, now: float) -> float:
        recent = self._recent
        recent.append(last)
        while len(recent) > 1 and now - recent[1].time >= self._window:
            recent.popleft()
        first = recent[0]
        if abs(angle - first.angle) < self._flicker or now == first.time or math.isnan(first.effort):
            return 0.0
        return (angle - first.angle) / (now - first.time)


class ServoChannel:
    """All but `target` and `leave_unattended` belongs to the servo loop's thread.

    Attributes:
        target: The last command. With none, the servo holds where it was when its torque went on, gently.
        setpoint: Where its goal has come to [rad]. It follows the target at no more than the wiring's speed.
        latest: The last measurement. A servo that reports nothing is taken to be at its setpoint.
        fault: Why this servo alone was switched off, or None.
        may_have_torque: It has not confirmed that its torque is off.
        missed: It has answered again, after a reading was lost.
        dropped_out: Likewise, after a silence as long as a restart.
        is_gripping: A grip sets its tension. That closes slowly, so the servo does not let go when it meets something.
    """

    def __init__(self, name: str, wiring: Wiring, limits: Hardware, bus: Bus, now: float) -> None:
        self.name = name
        self.wiring = wiring
        self.servo = servo = bus.servos[wiring.id]
        self.guard = ServoGuard(str(self), wiring, limits)
        self.target: Target | None = None
        self.setpoint = wiring.home
        self.latest = Measurement(now, wiring.home)
        self.fault: str | None = None
        self.may_have_torque = True
        self.missed = False
        self.dropped_out = False
        self.is_gripping = False
        self.has_feedback = servo.limiter is not Limiter.NONE
        self._stall_seconds = limits.stall_seconds
        self._supply = wiring.supply(servo)
        self._steps_per_radian = wiring.direction * bus.steps_per_radian(wiring.id)
        self._ends = sorted((end - wiring.open_position) / self._steps_per_radian for end in servo.goals)
        self.travel = min(wiring.travel, self._ends[1])
        self._turns = None
        if servo.counts_turns:
            self.travel = min(self.travel, wiring.reach)  # which may leave it less than a turn, and so easy to place
            home = wiring.home if limits.starts_open else None
            self._turns = TurnCounter(wiring.direction, self.travel, wiring.no_load_speed, home)
            if wiring.is_on_bench:
                self._turns.assume(now, wiring.home)
        self._followed: Target | None = None
        self._unattended: tuple[Target | None, float] = (None, math.inf)  # which command, and since when
        flicker = _FLICKER * max(1 / abs(self._steps_per_radian), _FINEST_STEP)
        self._fastest_creep = flicker / _SPEED_WINDOW
        self._speedometers = [_Speedometer(window, flicker) for window in (_SPEED_WINDOW, _CREEP_WINDOW)]
        self._misses = 0
        self._steady = Timer()
        self._polarity = 0.0
        self._idle_effort = 0.0
        self._effort = self._limit = 0.0  # as last sent, without and with the allowance for speed
        self._goal = wiring.home  # as last sent
        self._asked = 0.0  # the effort before any allowance
        self._allowance = GearAllowance(wiring.gears, wiring.max_effort, wiring.max_load / wiring.stall_load)
        self._straining = Timer()
        self._trim = DroopTrim()
        self._tension_goal = TensionGoal()
        self._load_loop = self._new_load_loop()

    def __str__(self) -> str:
        return f"servo {self.wiring.id} ({self.name})"

    @property
    def aim(self) -> float:
        """The angle at which the setpoint will come to rest [rad]."""
        if (target := self.target) is None:
            return self.setpoint
        advance = self._tension_goal.advance if target.holds_effort else 0.0
        return self.wiring.home if self._is_released else min(max(target.angle + advance, 0.0), self.travel)

    @property
    def warning(self) -> str:
        """What is amiss, short of a fault; or ""."""
        if self._is_released:
            return f"{self} was opened: its commander has gone, and it cannot report a stall or its heat."
        return self.guard.warning

    @property
    def is_answering(self) -> bool:
        return not self._misses

    def is_silent(self, now: float) -> bool:
        return self._misses >= _SILENT_READS and now - self.latest.time > _SILENT_SECONDS

    def position_at(self, angle: float) -> int:
        """In the servo's steps, as the spec counts them."""
        return self.wiring.open_position + round(angle * self._steps_per_radian)

    def leave_unattended(self, now: float) -> None:
        """Whoever gave the present command has gone."""
        if (
            not self.has_feedback
            and (target := self.target) is not self._unattended[0]
            and self.aim != self.wiring.home
        ):
            self._unattended = (target, now)

    def hold(self) -> None:
        """Drop the command, and take the present angle as the goal. Raises `HardwareError` if that is not safe."""
        self.start_here()
        self.guard.rearm()
        self.target = None
        wiring = self.wiring
        self._idle_effort = wiring.flex_effort if wiring.is_two_way else wiring.max_effort
        if wiring.free_angles:  # a grip that another program left is not kept up
            free = np.interp(self.setpoint, wiring.free_angles, wiring.free_efforts)
            self._idle_effort = min(_IDLE_MARGIN * free + _IDLE_TENSION / wiring.stall_load, wiring.flex_effort)

    def start_here(self) -> None:
        """Let the setpoint start again from the present angle. Raises `HardwareError` if that is not safe."""
        if self._turns and self._turns.is_lost:
            raise HardwareError(self._lost_message())
        angle = self.latest.angle if self.has_feedback else self.wiring.home
        within = min(max(angle, 0.0), self.travel)
        is_beyond_ends = not self._ends[0] - _SAG <= angle <= self._ends[1] + _SAG
        if is_beyond_ends and self.servo.stored_range:
            cure = stored_range_cure(self.wiring.id, self.servo)
            raise HardwareError(f"{self} is at {self.position_at(angle)}. {cure}")
        if is_beyond_ends or abs(angle - within) > _FAR_OUTSIDE:
            raise HardwareError(
                f"{self} is at {self.position_at(angle)}, far outside its travel from {self.position_at(0)} to "
                f"{self.position_at(self.travel)}. Turn it back by hand; or, if its horn has moved, run {COMMISSION}."
            )
        self._followed = None
        self._trim = DroopTrim()
        self._load_loop = self._new_load_loop()
        self.missed = self.dropped_out = False
        self.setpoint = within if abs(angle - within) < _SAG else min(max(angle, self._ends[0]), self._ends[1])

    def next_goal(self, seconds: float) -> Goal | None:
        """Move the setpoint on. There is no goal for a servo whose position is unknown, until it is commanded."""
        wiring = self.wiring
        target = self.target
        if (target is None and not self.has_feedback) or (self._turns and self._misses):  # it may have lost its turns
            return None
        if target:
            self._follow(target, wiring.max_speed * seconds)
        goal = max(min(self.setpoint, self._load_loop.ceiling), min(self.setpoint, 0.0))
        effort = target.effort if target else self._idle_effort
        if target and not wiring.is_two_way and goal < self.latest.angle - _OPENING:  # which cannot tighten the cord
            effort = max(effort, wiring.flex_effort)
        self._asked = effort = min(effort, wiring.max_effort)
        effort = self._allowance.motor_effort(effort) if target else min(effort, self._allowance.max_at_rest)
        self._limit = self._effort = min(effort, wiring.max_effort, self.guard.max_effort)
        if self.servo.limiter is Limiter.DUTY and not self._misses:
            towards_goal = math.copysign(1, goal - self.latest.angle) * self.latest.speed / wiring.no_load_speed
            # Never past max_tension, since this limit stays if the program is killed.
            self._limit = min(duty_limit(self._effort, towards_goal), wiring.max_effort)
        if self._trim.offset:
            goal = min(max(goal + self._trim.offset, min(goal, 0.0)), max(goal, self.travel))
        self._goal = goal
        position = self.position_at(goal) + (self._turns.shift if self._turns else 0)
        return Goal(
            position, min(self._limit / self._supply, self.servo.max_effort, 1.0), target.speed if target else None
        )

    def take(self, feedback: Feedback | None, now: float, has_torque: bool) -> None:
        """Note a reading, or that none came. With torque on, it may set `fault`."""
        if feedback is None:
            self._misses += 1
            return
        self.missed |= self._misses > 0
        self.dropped_out |= self._misses > 1 and now - self.latest.time > _OUTAGE_SECONDS
        was_silent = self._misses > 0
        self._misses = 0
        fault = self.guard.check_health(feedback.temperature, feedback.alarm)
        if not self.has_feedback:
            self.latest = Measurement(now, self.setpoint)
        else:
            self.latest = latest = self._measurement(feedback, now, has_torque, was_silent)
            if has_torque and self._turns and self._turns.is_lost:
                fault = self._lost_message()
            elif has_torque:
                error = self.setpoint - latest.angle
                is_still = latest.speed == 0
                effort = abs(latest.effort)
                fault = fault or self.guard.check_motion(now, latest.angle, error, effort, self._effort, is_still)
                onwards = latest.speed * math.copysign(1, self.aim - latest.angle)
                may_have_struck = effort > self._at_limit and not self.is_gripping
                self._allowance.update(now, onwards, may_have_struck, self.aim, self._asked)
                self._update_trim(latest, effort > self._at_limit)
                if self.servo.limiter is Limiter.DRIVER:
                    load = effort - abs(latest.speed) / self.wiring.no_load_speed
                    self._load_loop.update(now, load, self._effort, latest.angle, self.setpoint)
        if has_torque:
            self.fault = self.fault or fault

    @property
    def _is_released(self) -> bool:
        target, since = self._unattended
        return target is self.target and self.latest.time - since > self._stall_seconds

    @property
    def _at_limit(self) -> float:
        """A reading of over this effort shows that the servo is at its limit."""
        return _AT_LIMIT * min(self._effort, self.servo.max_effort * self._supply) - _NOISE

    def _lost_message(self) -> str:
        return (
            f"{self} forgets its whole turns when its power goes, and its stroke is longer than a turn, so it could be "
            "in any of them. Open the hand by hand, and set hardware.starts_open to true to say that you do."
        )

    def _update_trim(self, latest: Measurement, is_straining: bool) -> None:
        target = self.target
        if not target or target.holds_effort or target.speed or self.servo.limiter is Limiter.DRIVER:
            self._trim.offset = 0.0
        elif self.setpoint == self.aim:
            error = self.setpoint - latest.angle - latest.effort * self.wiring.droop
            self._trim.update(latest.time, error, latest.speed, is_straining)

    def _new_load_loop(self) -> LoadLoop:
        return LoadLoop(self.wiring.compliance, self.wiring.no_load_speed, 1 / abs(self._steps_per_radian))

    def _follow(self, target: Target, max_step: float) -> None:
        last = self._followed
        if target is not last and self.has_feedback:
            self._followed = target
            self._tension_goal.follow(target.effort * target.holds_effort)
            # A setpoint that ran on ahead of a blocked or pulling servo would jerk it.
            here = min(max(self.latest.angle, 0.0), self.travel)
            if last and last.holds_effort and not target.holds_effort:
                self.setpoint = here
            elif last:
                self.setpoint = min(max(self.setpoint, min(here, self.aim)), max(here, self.aim))
        is_below_limit = abs(self.latest.effort) < self._at_limit + self._limit - self._effort
        if self.servo.limiter is Limiter.DRIVER:  # nothing else stops it, and a moving horn's load says little
            is_below_limit = self.latest.load < _AT_LIMIT * self._effort
        has_arrived = self.setpoint == self.aim < min(self.travel, self._load_loop.ceiling)
        if target.holds_effort and is_below_limit and has_arrived and self.latest.angle <= self.setpoint + _SAG:
            self._tension_goal.push_on(max_step)
        aim = self.aim
        self.setpoint = min(max(aim, self.setpoint - max_step), self.setpoint + max_step)

    def _measurement(self, feedback: Feedback, now: float, has_torque: bool, was_silent: bool) -> Measurement:
        wiring = self.wiring
        angle = (feedback.position - wiring.open_position) / self._steps_per_radian
        if self._turns:
            angle = self._turns.place(now, angle, was_silent)
        is_pushing = has_torque and abs(angle - self.latest.angle) < _STILL and abs(feedback.effort) > _MIN_EFFORT
        if is_pushing and not wiring.is_on_bench:  # commissioning needs one sign throughout, whichever it is
            self._learn_polarity(feedback.effort, self._goal - angle)
        sign = -wiring.direction if self._polarity < -1 else wiring.direction
        effort = sign * feedback.effort * self._supply
        speed, creep = (each.update(self.latest, angle, now) for each in self._speedometers)
        speed = speed or min(max(creep, -self._fastest_creep), self._fastest_creep)
        load = math.nan
        if self._steady.lasted(has_torque and abs(speed) < _STEADY_SPEED, now) >= _STEADY_SECONDS:
            load = effort - speed / wiring.no_load_speed * (self.servo.limiter is not Limiter.CURRENT)
            if self.target and abs(effort) > self._at_limit:  # it has pushed the gears as far as it could
                load = math.copysign(max(wiring.gears.lifted_by(abs(load)), 0.0), load)
        is_straining = has_torque and speed == 0 and abs(effort) > self._at_limit and abs(self.aim - angle) > _BLOCKED
        is_blocked = self._straining.lasted(is_straining, now) > _STEADY_SECONDS
        is_blocked &= bool(self.target and not self.target.holds_effort)
        return Measurement(now, angle, speed, effort, load, sign * feedback.current, feedback.temperature, is_blocked)

    def _learn_polarity(self, effort: float, error: float) -> None:
        """Makers do not say which way a positive load pushes. A still horn pushes to its goal, or against its cord.

        A moving one tells nothing, since it may be braking; nor does an effort that its gears' friction could explain.
        """
        pulls_cord = not self.wiring.is_two_way and abs(effort) > 2 * self.wiring.gears.to_lift(0)
        pushes = math.copysign(1, error) if abs(error) > _SHORT_OF_GOAL else pulls_cord
        self._polarity += pushes * self.wiring.direction * effort
