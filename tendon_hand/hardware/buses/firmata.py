"""Hobby servos on an Arduino that runs StandardFirmata, through pyFirmata2. An id is a pin; a position is in µs."""

import time
from collections.abc import Collection, Mapping
from typing import Any

from tendon_hand.errors import HardwareError
from tendon_hand.hardware.buses.base import Attached, Bus, Feedback, Goal, Limiter, retried
from tendon_hand.hardware.servo_models import ServoModel, models_of

_PULSES = (544, 2400)  # µs; a smaller number would be taken as degrees
_BOOT_SECONDS = 10.0  # opening the port resets the board, which then blinks its version
_REPLY_SECONDS = 0.05


class FirmataBus(Bus):
    """A servo reports nothing. Its pin is silent until its first goal, since nobody knows where it stands."""

    NAME = "firmata"
    MODELS = models_of("pwm")
    BAUDS = (57_600,)
    IDS = range(2, 14)
    HAS_FEEDBACK = False

    def _open(self) -> Any:
        from pyfirmata2 import pyfirmata2

        class Board(pyfirmata2.Board):
            def __del__(self) -> None:
                """The library's writes to the port, which may be gone."""

        self._firmata = pyfirmata2
        self._pulsed: set[int] = set()
        # The library would spin for 5 s. Asking until the board answers is quicker, and tells whether it does.
        wait = pyfirmata2.BOARD_SETUP_WAIT_TIME
        pyfirmata2.BOARD_SETUP_WAIT_TIME = 0
        Board._command_handlers = {}  # which all boards would otherwise share
        layout = {"digital": range(self.IDS.stop), "analog": (), "pwm": (), "disabled": (0, 1)}
        try:
            self._board = Board(self.port, layout, self.baud, timeout=_REPLY_SECONDS)
        finally:
            pyfirmata2.BOARD_SETUP_WAIT_TIME = wait
        deadline = time.monotonic() + _BOOT_SECONDS
        while not self._answers():
            if time.monotonic() > deadline:
                self._board.sp.close()
                raise HardwareError(
                    f"no Firmata answers on {self.port} at {self.baud} baud. Upload the sketch StandardFirmata, "
                    "from the Arduino IDE's examples."
                )
        return self._board.sp

    def ping(self, id: int) -> int | None:
        return 0 if self._answers() else None

    def attach(self, id: int, model: ServoModel) -> None:
        self.servos[id] = Attached(model, Limiter.NONE, _PULSES)

    def read(self) -> dict[int, Feedback]:
        if not self._answers():
            return {}
        # A board sends its firmware's name, unasked, as it starts. It has then forgotten its servos.
        has_restarted = self._pulsed and self._board.firmware is not None
        alarm = "that the Arduino restarted, as it does if servos draw on its own supply" if has_restarted else ""
        return dict.fromkeys(self.servos, Feedback(alarm=alarm))

    def enable(self, goals: Mapping[int, Goal]) -> None:
        self.write(goals)

    def write(self, goals: Mapping[int, Goal]) -> None:
        for pin, goal in goals.items():
            if not self._pulsed:
                self._board.firmware = None
            self._board.digital[pin].value = None  # the library skips a value that it has sent before
            if pin in self._pulsed:
                self._board.digital[pin].write(goal.position)
            else:
                self._board.servo_config(pin, *_PULSES, angle=goal.position)  # `get_pin` would send it to 0°
                self._pulsed.add(pin)

    def disable(self, ids: Collection[int]) -> list[int]:
        for pin in ids:
            self._board.digital[pin].mode = self._firmata.OUTPUT
        self._pulsed.difference_update(ids)
        return [] if retried(lambda: self._answers() or None) else list(ids)

    def _answers(self) -> bool:
        board = self._board
        board.firmata_version = None
        board.sp.write(bytes([self._firmata.REPORT_VERSION]))
        deadline = time.monotonic() + _REPLY_SECONDS
        while board.bytes_available() or (board.firmata_version is None and time.monotonic() < deadline):
            try:
                board.iterate()
            except (TypeError, IndexError):  # a message that was cut short
                return False
        return board.firmata_version is not None
