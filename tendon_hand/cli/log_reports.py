"""The tables that `replay` and `calibrate` print, from their results' `to_dict()`."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

_HEADINGS = {
    "angles": "joint, degrees",
    "tensions": "cord, newtons",
    "fingertips": "fingertip, mm",
    "currents": "current, mA",
    "torques": "torque, mN·m",
}
_VERDICTS = {
    "no better": " The fit is no better, so the finger is left as it was.",
    "fails the trial": " The fit fails the trial of `verify`, so the finger is left as it was.",
}


def print_replay(report: Mapping[str, Any]) -> None:
    from tendon_hand.calibration.noise import SHOWN

    _print_clock_offsets(report)
    spikes = "" if report["poses"] else ", without the sensors' spikes"
    print(f"Simulated less measured, over {_extent(report)}{spikes}:\n")
    width = max(len(name) for part, heading in _HEADINGS.items() for name in (heading, *report[part]))
    for part, overall in report["rms"].items():
        unit, scale = SHOWN[part]
        print(f"{_HEADINGS[part]:{width}}      RMS     mean    worst  readings  spikes")
        for name, row in report[part].items():
            errors = "".join(f"{scale * row[key]:z9.2f}" for key in ("rms", "mean", "worst"))
            print(f"{name:{width}}{errors}{row['readings']:10}{row['spikes']:8}")
        own = report["repeatability"].get(part)
        repeats = "" if own is None else f"   The hand repeats itself to {scale * own:.2f}{unit}."
        print(f"{'all':{width}}{scale * overall:9.2f}{repeats}\n")


def print_calibration(report: Mapping[str, Any], details: bool = False) -> None:
    """The result, a line for each finger, and what needs attention. With `details`, every value too."""
    fits = report["fingers"]
    kept = {finger: fit for finger, fit in fits.items() if fit["outcome"] == "calibrated"}
    print(f"Calibrated {len(kept)} of {len(fits)} fingers, from {_extent(report)} of the logs.")
    _print_clock_offsets(report)
    print("Errors are RMS, on the fifth of the readings that was not fitted.\n")
    _print_by_finger({finger: [_result(fit)] for finger, fit in fits.items()})
    _print_by_finger({finger: _notes(fit) for finger, fit in fits.items()})
    for finger, fit in kept.items() if details else ():
        print(f"{finger}:")
        width = max(map(len, ["value", *fit["values"], *fit["ambiguous"]]))
        _print_values(fit["values"], width)
        if fit["ambiguous"]:
            print("  The log tells these only in combination. They are saved so that the twin matches:")
            _print_values(fit["ambiguous"], width)
        _print_undetermined({name: why for name, why in fit["undetermined"].items() if name not in fit["ambiguous"]})
        print()
    if kept:
        determined, ambiguous, unknown = (
            sum(len(fit[key]) for fit in kept.values()) for key in ("values", "ambiguous", "undetermined")
        )
        print(
            f"Values: {determined} determined, {ambiguous} saved but told only in combination, "
            f"{unknown - ambiguous} left alone." + " --details lists them." * (not details)
        )


def _print_by_finger(sentences: Mapping[str, Iterable[str]]) -> None:
    """Each sentence once, after the fingers that it is about."""
    fingers = defaultdict(list)
    for finger, own in sentences.items():
        for sentence in own:
            fingers[sentence].append(finger)
    for sentence, names in fingers.items():
        print(textwrap.fill(f"{', '.join(names)}: {sentence}", 118, subsequent_indent="  "))
    if fingers:
        print()


def _result(fit: Mapping[str, Any]) -> str:
    if fit["outcome"] == "cannot be determined":
        return f"cannot be determined: {next(iter(fit['undetermined'].values()))}. It is left as it was."
    return f"{'; '.join(_errors(fit, part) for part in fit['after'])}.{_VERDICTS.get(fit['outcome'], '')}"


def print_routine(path: Path, report: Mapping[str, Any]) -> None:
    print(f"Wrote {path}: {report['seconds']:.0f} s of commands, for {'servos' if report['servos'] else 'winches'}.")
    if not report["servos"]:
        print("Do not play it on servos, which do not take `pull` as newtons. For those, give the hand's own --spec.")
    if "undetermined" not in report:
        print("--details also tries it on the twin, and lists the values that it cannot determine.")
        return
    print("Tried on the twin, with each knuckle's angle logged at 50 Hz to 0.5°, it determines ", end="")
    print("all values but these." if report["undetermined"] else "every value.")
    _print_undetermined(report["undetermined"])


def _print_undetermined(reasons: Mapping[str, str]) -> None:
    by_reason = defaultdict(list)
    for name, why in reasons.items():
        by_reason[why].append(name)
    for why, names in by_reason.items():
        print(f"  These cannot be determined, and are left alone: {why}.", *names, sep="\n    ")


def _notes(fit: Mapping[str, Any]) -> Iterator[str]:
    is_kept = fit["outcome"] == "calibrated"
    if is_kept and fit["from_loads_alone"]:
        yield "Loads cannot tell a pose, so its forces are corrected and its motion is as it was. To fit that, film it."
    if is_kept and fit["failed_trial"]:
        yield "To match the measured motion, the twin now fails this step of `verify`. Check the real finger for it."
    yield from filter(None, (fit["failed_trial"], fit["misfit"]))


def _extent(report: Mapping[str, Any]) -> str:
    return f"{report['poses']} poses" if report["poses"] else f"{report['seconds']:.4g} s"


def _errors(fit: Mapping[str, Any], part: str) -> str:
    from tendon_hand.calibration.noise import SHOWN

    unit, scale = SHOWN[part]
    errors = f"{scale * fit['before'][part]:.2f}{unit} before, {scale * fit['after'][part]:.2f}{unit} after"
    own = fit["repeatability"].get(part)
    return errors if own is None else f"{errors}, and the hand repeats itself to {scale * own:.2f}{unit}"


def _print_values(rows: Mapping[str, Any], width: int) -> None:
    if rows:
        print(f"  {'value':{width}}{'was':>11}{'is':>11}   95% interval")
    for name, row in rows.items():
        low, high = row["interval"]
        print(f"  {name:{width}}{row['was']:11.5g}{row['value']:11.5g}   {low:.5g} to {high:.5g}")


def _print_clock_offsets(report: Mapping[str, Any]) -> None:
    for file, offset in report["clock_offsets"].items():
        print(f"The clock of {file} reads {abs(offset):.3f} s {'more' if offset > 0 else 'less'} than the commands'.")
