"""What every servo bus offers, and opening its port."""

import errno
import math
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, ClassVar, NamedTuple, TypeVar

from tendon_hand.errors import HardwareError, needs_extra
from tendon_hand.hardware.servo_models import ServoModel

if sys.platform == "win32":
    PORT_ERRORS: tuple[type[Exception], ...] = (OSError,)
else:
    import termios

    PORT_ERRORS = (OSError, termios.error)

TRIES = 6
_Reply = TypeVar("_Reply")


class Limiter(Enum):
    """How a servo's effort is measured and limited."""

    CURRENT = auto()  # it reports its current, and limits it
    DUTY = auto()  # it reports its drive's duty, and limits it
    DRIVER = auto()  # it reports its duty, but only the driver can limit it, by moving its goal back
    NONE = auto()  # it reports nothing


@dataclass(frozen=True)
class Attached:
    """A servo on the line, as it was found.

    Attributes:
        model: Its kind.
        limiter: How its effort is limited.
        goals: The least and greatest goal that it takes, in its steps.
        stored_range: In words, the settings in its EEPROM that narrow `goals`, if any do.
        max_effort: The share of its stall torque that its EEPROM allows.
        volts: Of its supply, or NaN if that is not known.
        registers: What the registers held that the driver changes.
        counts_turns: Its count goes on past a turn, until its power goes.
    """

    model: ServoModel
    limiter: Limiter
    goals: tuple[int, int]
    stored_range: str = ""
    max_effort: float = 1.0
    volts: float = math.nan
    registers: bytes = b""
    counts_turns: bool = False


class Goal(NamedTuple):
    """A `position` in the servo's steps, and the `limit` of its duty or current, as a share of that at stall.

    With a `speed` [rad/s], the servo itself goes no faster, which is smoother than goals that are sent in steps.
    """

    position: int
    limit: float
    speed: float | None = None


class Feedback(NamedTuple):
    """One reading of a servo. What it does not report is NaN.

    Attributes:
        position: In its steps.
        effort: Its current or its drive's duty, as a signed share of that at stall.
        current: [A], with the sign of `effort`.
        temperature: [°C].
        alarm: What the servo itself reports as wrong, if anything.
    """

    position: float = math.nan
    effort: float = math.nan
    current: float = math.nan
    temperature: float = math.nan
    alarm: str = ""


class Bus(ABC):
    """An open port with servos on it, by id. One thread at a time uses it. A lost port raises one of `PORT_ERRORS`.

    Attributes:
        servos: By id: the servos that were attached.
    """

    NAME: ClassVar[str]
    MODELS: ClassVar[tuple[ServoModel, ...]]
    BAUDS: ClassVar[tuple[int, ...]]  # the factory's first
    IDS: ClassVar[range]
    HAS_FEEDBACK: ClassVar[bool] = True
    WATCHDOG_SECONDS: ClassVar[float] = math.inf  # of silence, after which its servos halt until they are enabled
    SILENCE: ClassVar[str] = "has stopped answering. Check its cable and the power supply."

    def __init__(self, port: str, baud: int) -> None:
        self.port = port
        self.baud = baud
        self.servos: dict[int, Attached] = {}
        with needs_extra("hardware"):
            _check_port(port, baud)
            self._serial = self._open()
        if sys.platform != "win32":  # where every port is exclusive
            self._serial.exclusive = True
        with suppress(AttributeError, ValueError, NotImplementedError):  # an FTDI adapter otherwise holds replies 16 ms
            self._serial.set_low_latency_mode(True)

    def close(self) -> None:
        self._serial.close()

    @abstractmethod
    def _open(self) -> Any:
        """Open the port through the SDK, and return its `serial.Serial`."""

    @abstractmethod
    def ping(self, id: int) -> int | None:
        """The servo's model number, if it answers at the first try."""

    @abstractmethod
    def attach(self, id: int, model: ServoModel) -> None:
        """Include a servo in `servos`, and in what follows. It only reads."""

    @abstractmethod
    def read(self) -> dict[int, Feedback]:
        """A reading of each attached servo that answers."""

    @abstractmethod
    def enable(self, goals: Mapping[int, Goal]) -> None:
        """Set limits, then goals, and only then switch torque on. It writes to no EEPROM."""

    @abstractmethod
    def write(self, goals: Mapping[int, Goal]) -> None:
        """Send limits and then goals, unacknowledged: the next call makes up for a loss."""

    @abstractmethod
    def disable(self, ids: Collection[int]) -> list[int]:
        """Switch torque off. Returns the servos that did not confirm it."""

    def has_forgotten(self, id: int) -> bool:
        """Whether an enabled servo is found to have lost what `enable` set, as it does when it restarts."""
        return False

    def reboot(self, id: int) -> bool:
        """Restart a servo, which clears its alarms. Returns False if the protocol cannot."""
        return False

    def restore(self, id: int, found: Attached) -> None:  # noqa: B027
        """Give a disabled servo back the settings that it was found with, for the next program."""

    def model_of(self, id: int, number: int) -> ServoModel:
        """The model of the servo that answered a ping with `number`."""
        for model in self.MODELS:
            if number in model.sheet.numbers:
                return model
        known = ", ".join(model.presets[0] for model in self.MODELS)
        raise HardwareError(f"servo {id} has model number {number}, which is not known here. These are: {known}.")

    def position(self, id: int) -> float:
        """An attached servo's position, in its steps."""
        return self._ask_or_raise(id, lambda: self.read().get(id)).position

    def steps_per_radian(self, id: int) -> float:
        return self.servos[id].model.steps_per_radian

    def write_best_mode(self, id: int) -> bool:
        """Have a servo hold positions and count turns, in its EEPROM. Returns whether that changed it."""
        return False

    def _ask_or_raise(self, id: int, ask: Callable[[], _Reply | None]) -> _Reply:
        if (reply := retried(ask)) is None:
            raise self._silence(id)
        return reply

    def _silence(self, id: int) -> HardwareError:
        return HardwareError(f"servo {id} on {self.port} does not answer. Check its cable and the power supply.")

    def _unsupported_baud(self) -> HardwareError:
        rates = ", ".join(map(str, sorted(self.BAUDS)))
        return HardwareError(f"the {self.NAME} bus cannot run at {self.baud} baud. Use one of: {rates}.")


def retried(ask: Callable[[], _Reply | None]) -> _Reply | None:
    return next((reply for _ in range(TRIES) if (reply := ask()) is not None), None)


def _check_port(port: str, baud: int) -> None:
    """The SDKs take no lock, and would flush and reconfigure a port that another program is using."""
    import serial
    from serial.tools.list_ports import comports

    try:
        serial.Serial(port, baud, exclusive=True).close()
    except (*PORT_ERRORS, ValueError) as error:
        number = getattr(error, "errno", None)
        if number == errno.ENOENT:
            found = ", ".join(each.device for each in comports() if each.vid) or "none"
            cure = f"there is no such port. Plug the adapter in, or name another. USB serial ports here: {found}."
        elif number in (errno.EACCES, errno.EPERM):
            cure = 'you may not open it. Run `sudo usermod -aG dialout "$USER"`, and log in again.'
        elif number in (errno.EBUSY, errno.EAGAIN):
            cure = f"another program is using it. Close that one; `fuser -v {port}` names it."
        else:
            cure = f"it does not open as a serial port at {baud} baud ({error}). Name the adapter's port."
        raise HardwareError(f"{port}: {cure}") from None
