"""One row for each model of servo: its data sheet, its gears' friction, and how its bus shows it."""

from typing import NamedTuple

_KGF_CM = 0.0980665  # N·m


class Gears(NamedTuple):
    """A gearbox's friction, in the form that Rhoban/bam fits to real servos.

    It is `dry` plus `of_load` times the sum of the motor's torque and the load. Torques are shares of the stall torque.

    Attributes:
        dry: With no load.
        of_load: The coefficient of the part that grows with the load.
        viscous_share: Of the slope of the torque-speed line. The motor's back EMF is the rest.
    """

    dry: float = 0.0
    of_load: float = 0.0
    viscous_share: float = 0.5

    def to_lift(self, load: float) -> float:
        """The motor's torque that just drives a load. It is also the greatest load that such a torque holds."""
        return (load * (1 + self.of_load) + self.dry) / (1 - self.of_load)

    def lifted_by(self, torque: float) -> float:
        """The load that a motor's torque just drives. It is also the least torque that holds such a load."""
        return (torque * (1 - self.of_load) - self.dry) / (1 + self.of_load)


class Preset(NamedTuple):
    """The names of the figures are those of a spec's `servos` entry.

    Attributes:
        family: Its protocol and control table: "pwm", "scs", "sts", "hls" or "x".
        numbers: The model numbers that it reports.
        volts: The supply at which the next three hold.
        stall_torque: [N·m].
        seconds_per_60_deg: With no load.
        stall_current: As it reports it [A], or 0 if that is not known.
        source: Of those figures.
        travel_deg: Of one turn, as it leaves the factory.
        gears: Measured only for the XL330 and the 7.4 V STS3215. The others have theirs, scaled by the stall torque.
        amperes_per_count: Of its current, or 0 if it reports none.
        reports_supply_current: And not its motor's.
    """

    family: str
    numbers: tuple[int, ...]
    volts: float
    stall_torque: float
    seconds_per_60_deg: float
    stall_current: float
    source: str
    travel_deg: float = 360
    gears: Gears = Gears(0.0089 / 0.52, 0.122, 0.093)  # bam's model m3 of an XL330
    amperes_per_count: float = 0.0
    reports_supply_current: bool = False
    backlash_deg: float = 1.0  # a guess: most of these data sheets give none


def _kgf_cm(torque: float) -> float:
    return round(torque * _KGF_CM, 3)


def _at_rpm(rpm: float) -> float:
    """Seconds for 60 degrees."""
    return round(10 / rpm, 3)


def _sts3215(volts: float, stall_torque: float, seconds_per_60_deg: float, stall_current: float) -> Preset:
    """An STS3215's row. Its gears are bam's model m1 of the 7.4 V one, with no part that grows with the load."""
    sheet = _feetech("sts", (777,), volts, stall_torque, seconds_per_60_deg, stall_current, _FEETECH)
    return sheet._replace(gears=Gears(0.052 / stall_torque, 0.0, 0.097))


def _feetech(
    family: str, numbers: tuple[int, ...], volts: float, torque: float, seconds: float, amperes: float, source: str
) -> Preset:
    return Preset(family, numbers, volts, torque, seconds, amperes, source, amperes_per_count=0.0065)


def _dynamixel(number: int, volts: float, torque: float, rpm: float, amperes: float, milliamperes: float) -> Preset:
    """`milliamperes` is one count. The XL330 measures its supply's current, and the XC330 is taken to do the same."""
    sheet = Preset("x", (number,), volts, torque, _at_rpm(rpm), amperes, "ROBOTIS's e-Manual")
    return sheet._replace(amperes_per_count=milliamperes / 1000, reports_supply_current=milliamperes == 1)


_TOWERPRO = "TowerPro, from vendors' listings"
_FEETECH = "Feetech's wiki"
_LISTINGS = "Feetech, from vendors' listings"
ANY_X_SERIES = "x-series"

SERVO_PRESETS = {
    "sg90": Preset("pwm", (0,), 4.8, _kgf_cm(1.8), 0.12, 0, _TOWERPRO, 180),
    "mg90s": Preset("pwm", (0,), 4.8, _kgf_cm(1.8), 0.10, 0, _TOWERPRO, 180),
    "mg996r": Preset("pwm", (0,), 4.8, _kgf_cm(9.4), 0.19, 0, _TOWERPRO, 180),
    "scs0009": Preset("scs", (1284,), 6, _kgf_cm(2.3), 0.10, 0, _FEETECH, 300),
    # No source gives its number. The data sheet says 1.3 A, which is 200 counts. But the Aero Hand's firmware sets its
    # limits from 0 to 1000 counts, and a real hand reports up to 666 in ordinary gestures.
    "hls3606m": _feetech("hls", (), 6, _kgf_cm(6), 0.09, 6.5, _FEETECH),
    # The numbers of these two, and the first one's current, are from orca-core.
    "hls3915": _feetech("hls", (6922, 5130), 12, _kgf_cm(14.2), _at_rpm(100), 1.5, _LISTINGS),
    "hls3930": _feetech("hls", (4106,), 12, _kgf_cm(35), _at_rpm(45), 2.8, _LISTINGS),
    "sts3215": _sts3215(12, _kgf_cm(30), 0.222, 2.7),
    "sts3215-7.4v": _sts3215(7.4, _kgf_cm(19), _at_rpm(52), 0),
    "xl330-m288": _dynamixel(1200, 5, 0.52, 103, 1.47, 1),
    "xc330-m288": _dynamixel(1240, 5, 0.93, 81, 1.8, 1),
    "xc330-t288": _dynamixel(1220, 11.1, 0.92, 65, 0.8, 1),
    "xc430-t240bb": _dynamixel(1080, 12, 1.9, 70, 0, 0),
    "xm430-w210": _dynamixel(1030, 12, 3.0, 77, 2.3, 2.69),
    "xm430-w350": _dynamixel(1020, 12, 4.1, 46, 2.3, 2.69),
    ANY_X_SERIES: Preset("x", (), 0, 0, 0, 0, "the spec, which must give its torque and speed"),
}
