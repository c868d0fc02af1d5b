"""`Emulator`: the twin behind a serial port."""

import math
import os
import random
import select
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from tendon_hand.description.axes import ServoAxis, axes_of, is_two_way
from tendon_hand.description.hand_description import HandDescription, extended
from tendon_hand.description.state import HandState
from tendon_hand.errors import InputError, TendonHandError, finite, unknown
from tendon_hand.hardware import clock
from tendon_hand.hardware.emulator.aero import AeroDevice
from tendon_hand.hardware.emulator.driven_hand import DrivenHand
from tendon_hand.hardware.emulator.dynamixel import DynamixelDevice
from tendon_hand.hardware.emulator.feetech import FeetechDevice
from tendon_hand.hardware.emulator.firmata import FirmataDevice
from tendon_hand.hardware.emulator.motor import Device, Motor
from tendon_hand.hardware.known_hands import ORCA_BAUDS, OrcaFiles, aero_entries, orca_presets, read_orca, where_unset
from tendon_hand.hardware.stops import Stops
from tendon_hand.hardware.wiring import bus_of, check_ids, check_preset
from tendon_hand.sim.hand import Hand
from tendon_hand.spec.hand_spec import SpecPath
from tendon_hand.spec.overrides import Overrides

_DEVICES: dict[str, type[Device]] = {
    "feetech": FeetechDevice,
    "dynamixel": DynamixelDevice,
    "firmata": FirmataDevice,
    "aero": AeroDevice,
}
# Each fault, and the default of its value: metres, °C and a share.
FAULTS = {
    "blocked": None, "broken": None, "stretched": 0.005, "silent": None, "hot": 68.0, "restart": None, "overload": None,
    "noise": 0.05,
}  # fmt: skip
_PERIOD = 0.004  # s between two exchanges of the physics with the registers
_MAX_LAG = 0.1  # s; the physics catches up with the clock by this much at most
_QUIET = 0.2  # s
_BITS_PER_BYTE = 10


class Emulator:
    """The twin, posing as the spec's servo bus on a pseudo-terminal. It runs in real time inside a `with` block.

    A servo that the spec does not wire gets the bus's usual model, the next free id, and a travel in the middle of
    its range. An Aero Hand or an ORCA Hand gets the servos that it is sold with. Replies come
    from a thread of their own, so none waits for the physics.

    Args:
        spec: The hand that it poses as. Default: the shipped hand.
        bus: "feetech", "dynamixel", "firmata" or "aero". Default: the spec's.
        link: A path at which to make a link to the port, for as long as it runs.
        overrides: Spec values by path, as in `{"cords.*.slack": 0.004}`.
        orca: An ORCA Hand's config.yaml, which gives each servo's id and direction.

    Attributes:
        description: Of the hand that it poses as.
        port: The path to open, inside the block.
    """

    def __init__(
        self,
        spec: SpecPath = None,
        *,
        bus: str | None = None,
        link: str | os.PathLike[str] | None = None,
        overrides: Overrides = None,
        orca: OrcaFiles = None,
    ) -> None:
        if sys.platform == "win32":
            raise TendonHandError("the emulator needs a pseudo-terminal, which Windows lacks. Run it under WSL.")
        description = HandDescription.load(spec, drive="servo", overrides=overrides)
        kind = bus_of(description, bus)
        device = _DEVICES[kind.NAME]
        description, axes = _wired(description, kind.NAME, orca)
        check_ids([axis.setting for axis in axes.values()], kind)
        if len(axes) > len(kind.IDS):
            raise InputError(f"the {kind.NAME} bus takes {len(kind.IDS)} servos, and this hand has {len(axes)}.")
        taken = {axis.setting.value.id for axis in axes.values()}
        free_ids = (id for id in device.usual_ids(len(axes)) if id not in taken)
        self._motors: dict[str, Motor] = {}
        for name, axis in axes.items():
            check_preset(axis.setting, kind)
            entry = axis.setting.value
            id = next(free_ids) if entry.id is None else entry.id
            direction = -1 if entry.reversed else 1
            self._motors[name] = motor = Motor(id, entry.preset, entry.open_position, direction, axis.travel)
            motor.counts_turns = is_two_way(description, name)
            motor.angle = direction * axis.home
        self.description = description
        self.port = ""
        self._bus = kind.NAME
        self._baud = device.BAUD and (description.spec.hardware.baud or device.BAUD)
        self._device = device(list(self._motors.values()), self._baud)
        self._driven = DrivenHand(description, self._motors)
        self._link = Path(link) if link else None
        self._noise = 0.0
        self._line_free_at = 0.0
        self._random = random.Random(0)
        self._stepping = threading.Lock()
        self._answering = threading.Lock()
        self._failure: BaseException | None = None

    def __enter__(self) -> Self:
        from tendon_hand.hardware.emulator.terminal import Terminal

        self._terminal = Terminal(self._link)
        self.port = str(self._link or self._terminal.path)
        self._clock = clock.CLOCK
        self._stepped_to = self._clock.now()
        self._wake, self._waker = os.pipe()
        self._responder = threading.Thread(target=self._respond, name="emulated bus", daemon=True)
        self._responder.start()
        self._end_physics = self._clock.repeat(self._step, _PERIOD)
        return self

    def __exit__(self, *_: object) -> None:
        self._end_physics()
        os.close(self._waker)
        self._responder.join()
        os.close(self._wake)
        self._terminal.close()

    def state(self) -> HandState:
        """The true state of the emulated hand.

        Raises:
            SimulationError: The simulation has diverged.
        """
        if self._failure:
            raise self._failure
        with self._stepping:
            return self._driven.hand.state()

    @contextmanager
    def editing(self) -> Iterator[Hand]:
        """Hold the physics still inside a `with` block, which gets the simulated hand.

        Use it for what is not on the bus: to move an arm, or to place an object or see where it is. Keep the block
        short, and call no other method of the emulator in it.
        """
        with self._stepping:
            yield self._driven.hand

    def add_fault(self, kind: str, name: str | None = None, value: float | None = None) -> None:
        """Give the hand a fault, from now until `clear_faults`.

        Args:
            kind: "blocked": the finger cannot move. "broken" or "stretched": its cord is. "silent": its servo does
                not answer. "hot": its servo is. "restart": its power dips for 0.2 s, once, and it forgets its
                settings. "overload": its alarm latches. "noise": replies are lost, or have a byte changed.
            name: The finger; or one drive, or for "blocked" one joint. None for "noise".
            value: The stretch [m], the temperature [°C], or the share of replies. Defaults: 0.005, 68 and 0.05.

        Raises:
            InputError: The fault or the name is unknown, or the value does not suit it.
        """
        drives, amount = checked_fault(self, kind, name, value)
        with self._stepping, self._answering:
            if kind == "noise":
                self._noise = amount
            elif kind == "blocked":
                self._driven.block(str(name))
            for drive in drives:
                if kind == "broken":
                    self._driven.cut(self.description.drive_params[drive].cord)
                elif kind == "stretched":
                    self._driven.stretch(self.description.drive_params[drive].cord, amount)
                elif kind == "silent":
                    self._motors[drive].is_cut_off = True
                elif kind == "restart":
                    self._motors[drive].lose_power()
                elif kind == "overload":
                    self._motors[drive].is_overloaded = True
                elif kind == "hot":
                    self._motors[drive].temperature = amount

    def clear_faults(self) -> None:
        """Mend everything, and cool the servos. A Dynamixel's alarm stays until it is rebooted."""
        with self._stepping:
            self._noise = 0.0
            self._driven.mend()
            for motor in self._motors.values():
                motor.is_cut_off = motor.is_overloaded = False
                motor.temperature = Motor.temperature

    def to_dict(self) -> dict[str, Any]:
        """The port, the bus, its baud rate and each drive's wiring, as `emulate --json` prints them."""
        servos = {
            drive: {"preset": it.preset, "id": it.id, "open_position": it.open_position, "reversed": it.direction < 0}
            for drive, it in self._motors.items()
        }
        return {"port": self.port, "bus": self._bus, "baud": self._baud, "servos": servos}

    def _step(self) -> None:
        now = self._clock.now()
        timestep = self._driven.hand.world.timestep
        self._stepped_to = max(self._stepped_to, now - _MAX_LAG)
        owed = math.floor((now - self._stepped_to) / timestep + 1e-6)
        self._stepped_to += owed * timestep
        self._answer()  # what was sent before now counts before now
        with self._answering:
            self._device.pass_time(owed * timestep)
            while self._device.unasked:
                self._terminal.write(self._device.unasked.pop(0))
        stride = max(round(_PERIOD / timestep), 1)
        try:
            for done in range(0, 0 if self._failure else owed, stride):
                with self._stepping:
                    self._driven.step(min(stride, owed - done))
        except TendonHandError as error:
            self._failure = error
            for motor in self._motors.values():
                motor.is_cut_off = True

    def _respond(self) -> None:
        ready: list[int] = []
        while self._wake not in ready:
            ready, _, _ = select.select([self._terminal.master, self._wake], [], [], _QUIET)
            if ready:
                self._answer()
            else:
                self._terminal.unlock()
                with self._answering:
                    self._device.drop_partial_frame()

    def _answer(self) -> None:
        with self._answering:
            data = self._terminal.read()
            if not data or (self._baud and self._terminal.baud not in (None, self._baud)):
                return
            heard_at = time.monotonic()
            replies = self._device.receive(data)
            if self._baud and self._clock.has_wire_time:
                seconds = _BITS_PER_BYTE * sum(map(len, [data, *replies])) / self._baud
                seconds += sum(map(self._device.reply_delay, replies))
                self._line_free_at = max(self._line_free_at, heard_at) + seconds
            sent = b"".join(map(self._disturbed, replies) if self._noise else replies)
        if sent:
            if (early := self._line_free_at - time.monotonic()) > 0:
                time.sleep(early)
            self._terminal.write(sent)

    def _disturbed(self, reply: bytes) -> bytes:
        """Half of the noise loses a reply, and half changes one of its bytes."""
        draw = self._random.random()
        if draw >= self._noise:
            return reply
        if draw < self._noise / 2:
            return b""
        changed = bytearray(reply)
        changed[self._random.randrange(len(reply))] ^= self._random.randrange(1, 256)
        return bytes(changed)

    @property
    def device(self) -> Device:
        """Internal: the emulated bus, with its servos' registers."""
        return self._device


def _wired(description: HandDescription, bus: str, orca: OrcaFiles) -> tuple[HandDescription, dict[str, ServoAxis]]:
    """The hand with its missing wiring filled in, and its servos. In a wired spec, a joint needs an id to have one."""
    axes = axes_of(description)
    has_ids = any(axis.setting.value.id is not None for axis in axes.values())
    known = orca_presets(description, bus)
    hardware = {"baud": description.spec.hardware.baud or ORCA_BAUDS[bus]} if known else {}
    if bus == "aero":
        known = {name: entry | {"open_position": 0} for name, entry in aero_entries(description).items()}
    if (wiring := read_orca(orca, description, bus)).ids:
        stops = Stops(description, wiring.ids)
        for name, id in wiring.ids.items():
            known[name] = known.get(name, {}) | {"id": id, "reversed": wiring.rises[name] != stops.rises(name)}
    entries = {name: {"preset": _DEVICES[bus].PRESET} | known.get(name, {}) for name in axes}
    description = extended(
        description, where_unset(description, entries) | ({"hardware": hardware} if hardware else {})
    )
    axes = axes_of(description)
    return description, {n: it for n, it in axes.items() if it.horn or it.setting.value.id is not None or not has_ids}


def checked_fault(
    emulator: Emulator, kind: str, name: str | None, value: float | None
) -> tuple[tuple[str, ...], float]:
    """The drives that a fault is on, and its value."""
    if kind not in FAULTS:
        raise InputError(unknown("fault", kind, FAULTS))
    if (kind, emulator._bus) == ("overload", "firmata"):
        raise InputError("a hobby servo has no overload alarm. Use the fault blocked, which stalls it.")
    description = emulator.description
    if (default := FAULTS[kind]) is None and value is not None:
        raise InputError(f"the fault {kind} takes no value.")
    amount = finite(default or 0.0 if value is None else value, f"the value of {kind}")
    least, most = {"noise": (0, 1), "stretched": (-0.1, 1)}.get(kind, (0, 200))
    if not least <= amount <= most:
        raise InputError(f"the value of {kind} must be from {least} to {most}, not {amount:g}.")
    if kind == "noise":
        if name is not None:
            raise InputError("noise is on the whole line. Name no finger.")
        return (), amount
    others = {"blocked": description.movable, "broken": description.drives, "stretched": description.drives}
    names = (*description.fingers, *others.get(kind, emulator._motors))
    if name is None or name not in names:
        raise InputError(f"the fault {kind}: {unknown('finger', name or '', names)}")
    return () if kind == "blocked" else description.closers.get(name, (name,)), amount
