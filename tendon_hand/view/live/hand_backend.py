"""The page's backend for a hand whose time the page does not control."""

import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from threading import RLock

from tendon_hand.description.protocol import HandProtocol
from tendon_hand.description.state import HandState
from tendon_hand.errors import HardwareError, TendonHandError
from tendon_hand.estimation.faults import describe
from tendon_hand.hardware.emulator.emulator import Emulator
from tendon_hand.hardware.real_hand import RealHand
from tendon_hand.hardware.real_state import RealHandState
from tendon_hand.sim.hand import Hand
from tendon_hand.view.frame import Frame
from tendon_hand.view.live.backend import Alert, Backend, Capabilities, Status, Verb
from tendon_hand.view.live.remote_hand import RemoteHandView
from tendon_hand.view.stepper import Stepper
from tendon_hand.view.torque_notice import is_stopped, torque_notice

SILENCE = 2.0
"""Seconds with no new state after which a hand counts as gone."""
_MIN_REST = 0.001  # s, in which another thread can take the lock


class HandBackend(Backend):
    """Shows any hand of the protocol, or an emulator, whose Reset clears its faults.

    A real hand stays in view while it is stopped, and is shown beside the pose that it was commanded.

    Args:
        hand: What to show.
        driver: The lock of a program that drives the hand. The page then offers nothing but a real hand's Stop.

    Attributes:
        lock: Held while the hand is used.
        activity: The first words of the status line, unless the hand is stopped.
    """

    def __init__(self, hand: HandProtocol | Emulator, driver: "RLock | None" = None) -> None:
        self.lock = driver or RLock()
        self.activity = "real hand" if isinstance(hand, RealHand) else ""
        self._hand = hand
        self._time: float | None = None
        self._changed_at = time.monotonic()
        self._problem = ""
        self._view: Stepper | RemoteHandView
        description = hand.description
        if isinstance(hand, Hand):
            self._view = Stepper(hand)
            offered = Capabilities(self._view.viewpoint)
        else:  # a state does not hold the shape of a rod, so its route is drawn
            has_rods = description.plan.rods and not isinstance(hand, RealHand | Emulator)
            self._view = RemoteHandView(description.ideal if has_rods else description)
            offered = self._view.capabilities
        if isinstance(hand, RealHand):
            offered = offered.of_real_hand(description)
        if driver or isinstance(hand, Emulator):
            offered = Capabilities(offered.viewpoint, can_reset=not driver, can_stop=offered.can_stop)
        self._capabilities = replace(offered, controls_time=False)

    def wait(self, seconds: float) -> None:
        """Let the hand's time pass, and as much of the wall clock's."""
        end = time.monotonic() + seconds
        if not isinstance(self._hand, RealHand | Emulator):  # which run by themselves
            try:
                with self.lock:
                    self._hand.advance(seconds)
                self._problem = ""
            except TendonHandError as error:
                self._problem = str(error)
        time.sleep(max(end - time.monotonic(), _MIN_REST))

    def snapshot(self) -> tuple[Capabilities, Status, Frame | None]:
        try:
            if isinstance(self._view, Stepper):
                with self.lock:
                    frame = self._view.frame()
                return self._capabilities, Status(self.activity, time=frame.time), frame
            state = self._state()
        except TendonHandError as error:
            return self._capabilities, Status(stale=str(error)), None
        status = Status(self.activity, time=state.time, angles=state.angles)
        if isinstance(state, RealHandState):
            return self._capabilities, _with_servos(status, state), self._view.frame(state, goals=state.goals)
        return self._capabilities, status, self._view.frame(state)

    def command(self, verb: Verb, values: Mapping[str, float]) -> None:
        with self.lock:
            getattr(self._hand, verb)(values)

    def reset(self) -> None:
        with self.lock:
            if isinstance(self._hand, Emulator):
                self._hand.clear_faults()
            elif isinstance(self._hand, RealHand):
                self._hand.reset(wait=False)
            else:
                self._hand.reset()

    def stop(self) -> None:
        assert isinstance(self._hand, RealHand)
        with suppress(HardwareError):  # the state names the servos that have not confirmed it
            self._hand.stop()  # without the lock, which the user's program may hold

    def _state(self) -> HandState:
        if isinstance(self._hand, RealHand | Emulator):  # which need no lock, and report their own faults
            return self._hand.state()
        if self._problem:
            raise TendonHandError(self._problem)
        with self.lock:
            state = self._hand.state()
        if state.time != self._time:
            self._time = state.time
            self._changed_at = time.monotonic()
        if time.monotonic() - self._changed_at > SILENCE:
            raise TendonHandError("the hand's time stands still.")
        if missing := [joint for joint in self._hand.description.joints if joint not in state.angles]:
            raise TendonHandError(f"the hand reports no angle for {', '.join(missing)}.")
        return state


def _with_servos(status: Status, state: RealHandState) -> Status:
    alerts = (
        Alert("danger" if state.unconfirmed else "fault", torque_notice(state)),
        Alert("fault", describe(state.diagnoses)),
        *(Alert("warning", warning) for warning in state.warnings.values()),
    )
    status = replace(status, alerts=alerts, temperatures=state.temperatures)
    return replace(status, activity="stopped", takes_commands=False) if is_stopped(state) else status
