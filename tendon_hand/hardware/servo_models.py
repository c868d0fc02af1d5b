"""The kinds of servo that a bus can tell apart, from the rows of `spec/servo_presets.py`."""

import math
from dataclasses import dataclass

from tendon_hand.spec.servo_presets import SERVO_PRESETS, Preset

# The Arduino's servo library takes 544 to 2400 µs for half a turn.
_STEPS_PER_RADIAN = {"pwm": (2400 - 544) / math.pi, "scs": 1024 / math.radians(300)}
STEPS_PER_TURN = 4096  # of the other families


@dataclass(frozen=True)
class ServoModel:
    """One kind of servo, as its bus shows it.

    Attributes:
        presets: Those that it may have in a spec. They differ in voltage, or cannot be told apart on the bus.
        sheet: The row of the first.
    """

    presets: tuple[str, ...]
    sheet: Preset

    @property
    def steps_per_radian(self) -> float:
        return _STEPS_PER_RADIAN.get(self.sheet.family, STEPS_PER_TURN / math.tau)


def model_named(preset: str) -> ServoModel:
    row = SERVO_PRESETS[preset]
    alike = [name for name, each in SERVO_PRESETS.items() if (each.family, each.numbers) == (row.family, row.numbers)]
    return ServoModel(tuple(alike), SERVO_PRESETS[alike[0]])


def models_of(*families: str) -> tuple[ServoModel, ...]:
    return tuple(dict.fromkeys(model_named(name) for name, row in SERVO_PRESETS.items() if row.family in families))
