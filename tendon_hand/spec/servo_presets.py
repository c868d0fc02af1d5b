"""Data-sheet figures of common servos, in the keys and units of a spec's `servos` entry, at a supply of `volts`."""

_KGF_CM = 0.0980665  # N·m
_BACKLASH_DEG = 1.0  # a guess: most of these data sheets give none


def _preset(volts: float, stall_torque: float, seconds_per_60_deg: float, travel_deg: float) -> dict[str, float]:
    return {
        "volts": volts,
        "stall_torque": round(stall_torque, 3),
        "seconds_per_60_deg": round(seconds_per_60_deg, 3),
        "travel_deg": travel_deg,
        "backlash_deg": _BACKLASH_DEG,
    }


def _at_rpm(rpm: float) -> float:
    """Seconds for 60 degrees."""
    return 10 / rpm


SERVO_PRESETS = {
    # TowerPro's figures, from vendors' listings.
    "sg90": _preset(4.8, 1.8 * _KGF_CM, 0.12, 180),
    "mg90s": _preset(4.8, 1.8 * _KGF_CM, 0.10, 180),
    "mg996r": _preset(4.8, 9.4 * _KGF_CM, 0.19, 180),
    # Feetech's wiki.
    "scs0009": _preset(6, 2.3 * _KGF_CM, 0.10, 300),
    # The data sheet says 1.3 A, which is 200 counts of 6.5 mA. But the Aero Hand's firmware sets its limits from 0 to
    # 1000 counts, and a real hand reports up to 666 in ordinary gestures. So this is the current that it reports.
    "hls3606m": _preset(6, 6 * _KGF_CM, 0.09, 360) | {"stall_current": 6.5},
    "sts3215": _preset(12, 30 * _KGF_CM, 0.222, 360) | {"stall_current": 2.7},
    "sts3215-7.4v": _preset(7.4, 19 * _KGF_CM, _at_rpm(52), 360),
    # Vendors' listings. None gives its current: this is by the HLS3930's 12.5 kgf·cm an ampere.
    "hls3915": _preset(12, 14.2 * _KGF_CM, _at_rpm(100), 360) | {"stall_current": 1.14},
    # ROBOTIS's figures, from vendors' listings.
    "xl330-m288": _preset(5, 0.52, _at_rpm(103), 360) | {"stall_current": 1.47},
    "xc330-t288": _preset(11.1, 0.92, _at_rpm(65), 360) | {"stall_current": 0.8},
}

HOBBY_PRESETS = ("sg90", "mg90s", "mg996r")
"""These report nothing, so nothing but their stall torque limits their pull."""
SUPPLY_CURRENT_PRESETS = ("xl330-m288", "xc330-t288")
"""These measure their supply's current. ROBOTIS says so of the XL330, and the XC330 is taken to be the same."""
