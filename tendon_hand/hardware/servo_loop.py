"""The loop that writes and reads a real hand's servos, and switches their torque off when anything is wrong."""

from collections import deque
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import Future
from contextlib import suppress
from itertools import cycle

from tendon_hand.errors import HardwareError
from tendon_hand.hardware import clock, shutdown
from tendon_hand.hardware.buses.base import PORT_ERRORS, Bus, Goal
from tendon_hand.hardware.connection import Line, connect, lost_port
from tendon_hand.hardware.servo_channel import Measurement, ServoChannel
from tendon_hand.hardware.wiring import Wiring
from tendon_hand.spec.schema import Hardware

HISTORY_SECONDS = 1.0
_MAX_TICK = 0.1  # s that a setpoint moves on by, however late the tick
_MAX_TICK_GAP = 0.15  # s; after a longer gap, the servos are read before they are written
_RECONNECT_SECONDS = 0.5
_AUDIT_SECONDS = 0.1  # between two looks at a servo's settings, each servo in its turn
_REBOOT_SECONDS = 3.0  # at most
_CONFIRM_SECONDS = 0.3  # that a stop waits for each servo to confirm it, or `_CONFIRM_TICKS` if that is longer
_CONFIRM_TICKS = 5
_STOP_SECONDS = 5.0  # at most, however slow the ticks
_FIRST_READS = 3  # before torque goes on, so that filtered positions and alarms are up to date
_FIRST_TRIES = 15


class ServoLoop:
    """Writes and reads the servos at a steady rate. Once it runs, only its own thread touches the bus, so a signal or
    an exception never cuts a packet short.

    It starts with each servo holding where it stands. A servo's own trouble switches off that servo alone. Whatever
    leaves a servo out of the loop's control, such as silence or a lost port, switches off all of them.

    Attributes:
        channels: By drive.
        history: The latest ticks' times, each with the channels' measurements.
        ticks: How many times the loop has run.
        on_close: Called once it has ended, also at the program's exit.
    """

    def __init__(self, line: Line, wiring: Mapping[str, Wiring], limits: Hardware) -> None:
        self.clock = clock.CLOCK
        self.line = line
        self.history: deque[tuple[float, list[Measurement]]] = deque(maxlen=round(HISTORY_SECONDS * limits.rate))
        self.ticks = 0
        self.on_close: list[Callable[[], None]] = []
        self._wiring = wiring
        self._period = 1 / limits.rate
        self._bus: Bus | None = connect(line, wiring)
        self._hand_fault: str | None = "not yet started."
        self._is_closed = False
        self._stops = 0
        self._requests: deque[tuple[Callable[[Bus], None], Future[None]]] = deque()
        self._ticked_at = self._audited_at = self.clock.now()
        self._reconnect_at = 0.0
        self.channels = {
            drive: ServoChannel(drive, each, limits, self._bus, self._ticked_at) for drive, each in wiring.items()
        }
        self._audits = cycle(self.channels.values())
        try:
            self._enable(self._bus)
        except BaseException as error:
            self._bus.close()  # the SDK may be in the middle of a packet
            with suppress(HardwareError, *PORT_ERRORS):
                self._bus = connect(line, wiring)
                self._disable(self._bus)
            self._release_port()
            if isinstance(error, PORT_ERRORS):
                raise lost_port(line.port) from None
            raise
        self._end_ticks = self.clock.repeat(self._tick, self._period)
        shutdown.watch(self)

    @property
    def fault(self) -> str | None:
        """Why any servo's torque is off, or None while all have it."""
        faults = [*(channel.fault for channel in self.channels.values()), self._hand_fault]
        return " ".join(filter(None, faults)) or None

    @property
    def stopped(self) -> list[ServoChannel]:
        """The servos that are meant to have no torque."""
        return [channel for channel in self.channels.values() if self._hand_fault or channel.fault]

    @property
    def unconfirmed(self) -> list[ServoChannel]:
        """The stopped servos that may still have torque."""
        return [channel for channel in self.stopped if channel.may_have_torque]

    def check(self, whole_hand_only: bool = False) -> None:
        """Raise `HardwareError` if any servo's torque is off."""
        if self._is_closed:
            raise HardwareError("this hand has been closed. Connect again.")
        if fault := self.fault:
            if len(self.stopped) == len(self.channels):
                raise HardwareError(f"{fault} The hand is stopped until it is reset.")
            if not whole_hand_only:
                raise HardwareError(f"{fault} Its torque is off until the hand is reset. The other servos hold on.")

    def wait(self, seconds: float) -> None:
        """Sleep, and raise `HardwareError` as soon as torque goes off."""
        end = self.clock.now() + seconds
        self.check()
        while (left := end - self.clock.now()) > 1e-9:
            self.clock.sleep(min(left, _MAX_TICK))
            self.check()

    def stop(self, reason: str) -> bool:
        """Switch torque off. Returns whether every servo has confirmed it. Safe in a signal handler."""
        self._stops += 1
        self._hand_fault = self._hand_fault or reason
        start = self.clock.now()
        ticks = self.ticks + _CONFIRM_TICKS

        def is_over() -> bool:
            waited = self.clock.now() - start
            return not (self.unconfirmed and self._bus) or (self.ticks >= ticks and waited > _CONFIRM_SECONDS)

        self._wait_until(is_over, _STOP_SECONDS)
        return not self.unconfirmed

    def restart(self) -> None:
        """After a fault, switch torque on again, with each stopped servo holding where it stands."""
        if self._is_closed:
            self.check()
        rebooted: list[ServoChannel] = []
        self._in_loop(lambda bus: rebooted.extend(c for c in self.stopped if c.guard.alarm and bus.reboot(c.wiring.id)))
        self._wait_until(lambda: not any(channel.guard.alarm for channel in rebooted), _REBOOT_SECONDS)
        self._in_loop(self._enable)

    def close(self) -> bool:
        """Stop, and end the thread. Returns False if this call left a servo that may still have torque."""
        if self._is_closed:
            return True
        is_off = self.stop("the hand was closed.")
        self._is_closed = True
        self._end_ticks()
        self._release_port()
        shutdown.forget(self)
        for end in self.on_close:
            end()
        return is_off

    def _wait_until(self, is_done: Callable[[], bool], seconds: float = float("inf")) -> None:
        deadline = self.clock.now() + seconds
        while not is_done() and self.clock.now() < deadline:
            self.clock.sleep(self._period)

    def _in_loop(self, work: Callable[[Bus], None]) -> None:
        done: Future[None] = Future()
        self._requests.append((work, done))
        self._wait_until(done.done)
        done.result()

    def _tick(self) -> None:
        work, done = self._requests.popleft() if self._requests else (None, Future[None]())
        try:
            if self._bus is None and (work or self.clock.now() > self._reconnect_at):
                self._reconnect_at = self.clock.now() + _RECONNECT_SECONDS
                self._bus = connect(self.line, self._wiring)
            if self._bus and work:
                try:
                    work(self._bus)
                    done.set_result(None)
                except HardwareError as refusal:  # which is no reason to stop the servos that still run
                    done.set_exception(refusal)
            if self._bus:
                self._exchange(self._bus)
        except Exception as error:
            if isinstance(error, PORT_ERRORS):
                self._drop_bus()
                error = lost_port(self.line.port)
            reason = str(error) if isinstance(error, HardwareError) else f"{error!r} in the driver."
            self._hand_fault = self._hand_fault or reason
            if not done.done():
                done.set_exception(error)
        self.ticks += 1

    def _exchange(self, bus: Bus) -> None:
        now = self.clock.now()
        elapsed = now - self._ticked_at
        self._ticked_at = now
        self._disable(bus)
        if elapsed > _MAX_TICK_GAP:  # a servo may have restarted meanwhile, and lost its turns
            self._read(bus)
        if running := [channel for channel in self.channels.values() if not (self._hand_fault or channel.fault)]:
            if elapsed > 0.8 * bus.WATCHDOG_SECONDS:  # this process was held up, and the watchdogs may have fired
                bus.enable(_goals(running, 0.0))
                self._ticked_at = self.clock.now()
            else:
                self._audit(bus, running, now)
                bus.write(_goals(running, min(elapsed, _MAX_TICK)))
        self._read(bus)

    def _audit(self, bus: Bus, running: Collection[ServoChannel], now: float) -> None:
        """Check in turn that each servo still has its settings, since a dip in power resets its RAM."""
        due = None
        if now - self._audited_at >= _AUDIT_SECONDS:
            self._audited_at = now
            due = next(self._audits)
        for channel in running:
            if channel.missed or (channel is due and channel.is_answering):
                channel.missed = False
                if (has_restarted := bus.has_forgotten(channel.wiring.id)) or channel.dropped_out:
                    channel.guard.note_outage(now, has_restarted)
                    channel.start_here()
                    bus.enable(_goals([channel], 0.0))

    def _read(self, bus: Bus) -> Collection[int]:
        """Read every servo. Returns the ids of those that answered."""
        readings = bus.read()
        now = self.clock.now()
        for channel in self.channels.values():
            channel.take(readings.get(channel.wiring.id), now, not (self._hand_fault or channel.fault))
            if channel.may_have_torque and channel.is_silent(now):
                self._hand_fault = self._hand_fault or f"{channel} {bus.SILENCE}"
        self.history.append((now, [channel.latest for channel in self.channels.values()]))
        return readings.keys()

    def _enable(self, bus: Bus) -> None:
        """Switch on the servos that are stopped."""
        stops = self._stops
        channels = {channel.wiring.id: channel for channel in self.stopped}
        counts = dict.fromkeys(channels, 0)
        for _ in range(_FIRST_TRIES):
            if min(counts.values(), default=_FIRST_READS) >= _FIRST_READS:
                break
            for id in counts.keys() & self._read(bus):
                counts[id] += 1
        else:
            silent = channels[min(counts, key=counts.__getitem__)]
            raise HardwareError(f"{silent} does not answer. Check its cable and the power supply.")
        for channel in channels.values():
            channel.hold()
        for channel in channels.values():
            channel.may_have_torque = True
        bus.enable(_goals(channels.values(), 0.0))
        if len(channels) == len(self.channels):
            self._ticked_at = self.clock.now()
        if self._stops == stops and len(self.stopped) == len(channels):  # a stop that came meanwhile wins
            self._hand_fault = None
            for channel in channels.values():
                channel.fault = None

    def _disable(self, bus: Bus) -> None:
        if channels := self.unconfirmed:
            unconfirmed = bus.disable([channel.wiring.id for channel in channels])
            for channel in channels:
                channel.may_have_torque = channel.wiring.id in unconfirmed

    def _release_port(self) -> None:
        """Give up the port. A servo that may still have torque keeps its limits."""
        with suppress(*PORT_ERRORS):
            for channel in self.channels.values():
                if self._bus and not channel.may_have_torque:
                    self._bus.restore(channel.wiring.id, channel.servo)
        self._drop_bus()

    def _drop_bus(self) -> None:
        if self._bus:
            with suppress(*PORT_ERRORS):
                self._bus.close()
        self._bus = None


def _goals(channels: Collection[ServoChannel], seconds: float) -> dict[int, Goal]:
    return {each.wiring.id: goal for each in channels if (goal := each.next_goal(seconds))}
