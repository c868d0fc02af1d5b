"""What the drivers know of each servo. Its torque, speed and current are in its preset, in `spec/servo_presets.py`."""

import math
from dataclasses import dataclass

from tendon_hand.spec.servo_presets import SERVO_PRESETS


@dataclass(frozen=True)
class ServoModel:
    """One kind of servo, as its bus shows it.

    Attributes:
        presets: Those that it may have in a spec. They differ in voltage, or cannot be told apart on the bus.
        family: Which control table it has.
        numbers: The model numbers that it reports.
        steps_per_radian: Of its position.
    """

    presets: tuple[str, ...]
    family: str
    numbers: tuple[int, ...]
    steps_per_radian: float

    @property
    def stall_current(self) -> float:
        """That of its first preset [A], or NaN if it reports no current."""
        return SERVO_PRESETS[self.presets[0]].get("stall_current", math.nan)


_TWELVE_BITS = 4096 / math.tau

# The Arduino's servo library takes 544 to 2400 µs for half a turn.
HOBBY = ServoModel(("sg90", "mg90s", "mg996r"), "pwm", (0,), (2400 - 544) / math.pi)
STS3215 = ServoModel(("sts3215", "sts3215-7.4v"), "sts", (777,), _TWELVE_BITS)
SCS0009 = ServoModel(("scs0009",), "scs", (1284,), 1024 / math.radians(300))
HLS3606M = ServoModel(("hls3606m",), "hls", (), _TWELVE_BITS)  # no source gives its number
HLS3915 = ServoModel(("hls3915",), "hls", (6922, 5130), _TWELVE_BITS)
XL330_M288 = ServoModel(("xl330-m288",), "x", (1200,), _TWELVE_BITS)
XC330_T288 = ServoModel(("xc330-t288",), "x", (1220,), _TWELVE_BITS)
