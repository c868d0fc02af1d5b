"""Any implementation of the hand protocol as the page's backend."""

import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from threading import RLock

from tendon_hand.description.hand_description import ideal_of, plan_of
from tendon_hand.description.protocol import HandProtocol
from tendon_hand.description.state import HandState
from tendon_hand.errors import HardwareError, TendonHandError
from tendon_hand.hardware.emulator.emulator import Emulator
from tendon_hand.hardware.faults import describe
from tendon_hand.hardware.real_hand import RealHand
from tendon_hand.view.frame import Frame
from tendon_hand.view.live.backend import Alert, Backend, Capabilities, Status, Verb, motor_ranges
from tendon_hand.view.live.remote_hand import RemoteHandView
from tendon_hand.view.torque_notice import is_stopped, torque_notice

SILENCE = 2.0
"""Seconds with no new state after which a hand counts as gone."""
_LEAST_REST = 0.001  # s, in which another thread can take the lock


class HandBackend(Backend):
    """For a hand whose time this process does not control.

    Attributes:
        lock: Held while the hand is used.
    """

    def __init__(self, hand: HandProtocol) -> None:
        self.lock = RLock()
        self._hand = hand
        description = hand.description
        # A state does not hold the shape of a rod, so its route is drawn.
        self._view = RemoteHandView(ideal_of(description) if plan_of(description).rods else description)
        motors = motor_ranges(description) if hasattr(hand, "move") else {}
        self._capabilities = replace(self._view.capabilities, controls_time=False, motors=motors)
        self._time: float | None = None
        self._changed_at = time.monotonic()
        self._problem = ""

    def wait(self, seconds: float) -> None:
        """Let the hand's time pass, and as much of the wall clock's."""
        end = time.monotonic() + seconds
        try:
            with self.lock:
                self._hand.advance(seconds)
            self._problem = ""
        except TendonHandError as error:
            self._problem = str(error)
        time.sleep(max(end - time.monotonic(), _LEAST_REST))

    def snapshot(self) -> tuple[Capabilities, Status, Frame | None]:
        try:
            state = self._state()
        except TendonHandError as error:
            return self._capabilities, Status(stale=str(error)), None
        return self._capabilities, Status(time=state.time, motors=state.angles), self._view.frame(state)

    def command(self, verb: Verb, values: Mapping[str, float]) -> None:
        with self.lock:
            getattr(self._hand, verb)(values)

    def reset(self) -> None:
        with self.lock:
            self._hand.reset()

    def _state(self) -> HandState:
        if self._problem:
            raise TendonHandError(self._problem)
        with self.lock:
            state = self._hand.state()
        if state.time != self._time:
            self._time = state.time
            self._changed_at = time.monotonic()
        if time.monotonic() - self._changed_at > SILENCE:
            raise TendonHandError("the hand's time stands still.")
        if missing := [joint for joint in self._view.description.joints if joint not in state.angles]:
            raise TendonHandError(f"the hand reports no angle for {', '.join(missing)}.")
        return state


class RealHandBackend(HandBackend):
    """A real hand stays in view while it is stopped, and is shown beside the pose that it was commanded."""

    def __init__(self, hand: RealHand) -> None:
        super().__init__(hand)
        self._real = hand
        self._view = RemoteHandView(hand.description)
        self._capabilities = replace(self._capabilities, can_stop=True, motors={})

    def wait(self, seconds: float) -> None:
        time.sleep(seconds)

    def snapshot(self) -> tuple[Capabilities, Status, Frame | None]:
        state = self._real.state()
        alerts = [
            Alert("danger" if state.unconfirmed else "fault", torque_notice(state)),
            Alert("fault", describe(state.diagnoses)),
            *(Alert("warning", warning) for warning in state.warnings.values()),
        ]
        status = Status(
            activity="stopped" if is_stopped(state) else "real hand",
            time=state.time,
            alerts=tuple(alerts),
            takes_commands=not is_stopped(state),
            temperatures=state.temperatures,
        )
        return self._capabilities, status, self._view.frame(state, goals=state.goals)

    def reset(self) -> None:
        with self.lock:
            self._real.reset(wait=False)

    def stop(self) -> None:
        with suppress(HardwareError):  # the state names the servos that have not confirmed it
            self._real.stop()  # without the lock, which the user's program may hold


class EmulatorBackend(Backend):
    """An emulated hand, which takes commands only through its port."""

    def __init__(self, emulator: Emulator) -> None:
        self.lock = RLock()
        self._emulator = emulator
        self._view = RemoteHandView(emulator.description)
        self._capabilities = Capabilities(self._view.capabilities.viewpoint, controls_time=False)

    def snapshot(self) -> tuple[Capabilities, Status, Frame | None]:
        try:
            state = self._emulator.state()
        except TendonHandError as error:
            return self._capabilities, Status(stale=str(error)), None
        return self._capabilities, Status(time=state.time), self._view.frame(state)

    def reset(self) -> None:
        self._emulator.clear_faults()
