"""The design report as one page, which needs no other file and runs no script."""

import base64
import math
from collections.abc import Callable
from html import escape
from os import PathLike
from pathlib import Path

from tendon_hand import __version__
from tendon_hand.analysis.design_figures import FingerDesign, ServoFit
from tendon_hand.description.hand_description import HandDescription, source_files
from tendon_hand.errors import TendonHandError
from tendon_hand.logs.log import Command
from tendon_hand.outputs import XML_COMMENT, check_replaceable, write_output
from tendon_hand.sim.hand import Hand, ideal_hand
from tendon_hand.spec.hand_spec import SpecPath
from tendon_hand.spec.overrides import Fidelity
from tendon_hand.view.outputs import check_output
from tendon_hand.view.plots.dexterity_figures import Topic, finger_topics, thumb_topic
from tendon_hand.view.plots.finger_figure import finger_figures
from tendon_hand.view.plots.report_answers import percent
from tendon_hand.view.plots.report_data import VERSION, DesignReport, analyse
from tendon_hand.view.poses import POSES, pose_closures
from tendon_hand.view.render.motions import EASING, into_pose
from tendon_hand.view.render.pictures import RenderSettings, png, render_frames
from tendon_hand.view.stepper import Stepper

_THIN_MARGIN = 0.1
_COLUMNS = (
    "Finger", "Reach, %", "Closing force, N", "Hysteresis, %", "Cord travel, mm", "Fingertip force at stall, N",
    "Servo", "Horn radius, mm", "Horn angle, °", "Torque, mN·m", "Torque margin",
)  # fmt: skip
_DRIVES = {
    "force": "These figures are for the <b>force drive</b>: an ideal winch pulls each cord. The servos are judged "
    "against its tensions. The servo drive gives other figures.",
    "servo": "These figures are for the <b>servo drive</b>: a servo's horn pulls each cord. The force drive gives "
    "other figures.",
}
_MEANINGS = {
    "Closure": "The mean of a finger's knuckle angles, each over its range. Each finger closes alone, in free air.",
    "Reach": "The closure at the drive's rated tension.",
    "Closing force": "The tension that takes the finger to 95% of its reach, with dry and capstan friction. "
    "A spool's is the difference between its two cords.",
    "Hysteresis": "The widest gap in closure between closing and opening, both at rest.",
    "Fingertip force": "What the tip pushes with along its path, half closed, with the servo stalled. It leaves out "
    "friction and max_tension, and takes the finger to keep its shape.",
    "Horn angle": "Cord travel, slack and stretch over the horn's radius; beside the servo's travel.",
    "Torque margin": "Stall torque over the torque that closes the finger, less 1. It is what is left to grip with.",
}


def report(
    spec: SpecPath = None,
    *,
    fidelity: Fidelity = None,
    drive: str | None = None,
    out: str | PathLike[str] | None = None,
    force: bool = False,
    progress: Callable[[str], None] | None = None,
) -> DesignReport:
    """Work out a hand's design figures: forces, travel, and whether its servos will do.

    Args:
        spec: The hand's spec file. Default: the shipped hand.
        fidelity: As for `Hand.load`.
        drive: "force" or "servo": the one that the figures are for. Default: the spec's.
        out: An .html file to write the report to, as one page. Default: none.
        force: Replace a file that is write-protected, edited or not ours.
        progress: Called with what is being done.

    Returns:
        The figures, with what `verify` finds.

    Raises:
        InputError: The hand does not load, or the file cannot be written.
        TendonHandError: `out` is given, and the extra `plot` is not installed.
    """
    progress = progress or (lambda doing: None)
    if out is not None:
        check_report_file(Path(out))
    hand = Hand(HandDescription.load(spec, fidelity=fidelity, drive=drive))
    if out is not None:
        check_replaceable(Path(out), source_files(hand.description), comment=XML_COMMENT, force=force)
    result = analyse(hand, None if spec is None else Path(spec), progress)
    if out is not None:
        progress("Drawing")
        _write_page(Path(out), result, hand)
    return result


def check_report_file(path: Path) -> None:
    """Raise now if the page could not be written after the work is done."""
    check_output(path, "the report is an .html file", dict.fromkeys((".html", ".htm"), ("matplotlib", "plot")))


def _write_page(path: Path, report: DesignReport, hand: Hand) -> None:
    title = escape(f"Design report: {report.title}")
    style = Path(__file__).with_suffix(".css").read_text()
    findings = [f'<li><b class="{each.level}">{each.level}</b>: {escape(each.message)}' for each in report.findings]
    parts = [
        f'<!doctype html><html lang="en" data-version="{VERSION}"><meta charset="utf-8"><title>{title}</title>',
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">',
        f"<style>{style}</style>",
        f"<h1>{title}</h1>{_headline(report)}<p>{_DRIVES[report.drive]}</p>{_poses(hand)}",
        f'<div class="wide"><table><tr>{"".join(f"<th>{each}" for each in _COLUMNS)}</tr>',
        *(_row(number, *each) for number, each in enumerate(report._designs.items())),
        "</table></div>",
        *(f"<p>{escape(note)}</p>" for note in report.notes),
        "<h2>What <code>verify</code> found</h2>",
        f"<ul>{''.join(findings)}</ul>" if findings else '<p class="good">No failure and no warning.</p>',
    ]
    if report._thumb_gaps:
        parts.append(f'<h2>The thumb\'s reach</h2><div class="plots">{_topic(thumb_topic(report._thumb_gaps))}</div>')
    for number, (finger, design) in enumerate(report._designs.items()):
        topics = "".join(map(_topic, finger_topics(report._dexterity[finger], design)))
        figures = finger_figures(design, report._arms[finger])
        plots = "".join(_image("svg+xml", svg, f"{finger}: {name}") for name, svg in figures.items())
        sentences = "".join(f"<p>{_sentence(fit)}</p>" for fit in design.servos)
        parts.append(f'<section id="finger{number}"><h2>{escape(finger)}</h2><div class="plots">{topics}</div>')
        parts.append(f"<h3>As it closes</h3>{sentences}")
        parts.append(f'<div class="plots">{plots}</div></section>')
    parts += [
        "<h2>What the numbers mean</h2><dl>",
        *(f"<dt>{term}<dd>{meaning}" for term, meaning in _MEANINGS.items()),
        f"</dl><footer>Simulated by tendon-hand {__version__}. None of it is measured on hardware.</footer></html>",
    ]
    write_output(path, "".join(f"{part}\n" for part in parts).encode(), XML_COMMENT)


def _topic(topic: Topic) -> str:
    picture = _image("svg+xml", topic.svg(), topic.title) if topic.draw else f"<b>{topic.title}</b>"
    return f"<figure>{picture}<figcaption>{escape(topic.sentence)}</figcaption></figure>"


def _headline(report: DesignReport) -> str:
    lines = (f"<dt>{each.question}<dd>{_marked(escape(each.text), each.level)}" for each in report._answers)
    return f"<dl>{''.join(lines)}</dl>"


def _row(number: int, finger: str, design: FingerDesign) -> str:
    def each_servo(cell: Callable[[ServoFit], str]) -> str:
        return "<br>".join(map(cell, design.servos)) or "-"

    over = f"over {design.loop.tensions[-1]:.3g}"
    cells = (
        f'<a href="#finger{number}">{escape(finger)}</a>',
        f"{100 * design.reach:z.0f}",
        _marked(over, "warning") if design.closing_force is None else f"{design.closing_force:.2f}",
        f"{100 * design.hysteresis:z.1f}",
        f"{1e3 * design.cord_travel:z.1f}",
        f"{design.fingertip_force:z.2f}",
        each_servo(lambda fit: escape(fit.drive)),
        each_servo(lambda fit: f"{1e3 * fit.horn_radius:.1f}"),
        each_servo(lambda fit: _marked(_turn(fit), "" if fit.turns_far_enough else "failure")),
        each_servo(
            lambda fit: "-" if fit.torque is None else f"{1e3 * fit.torque:.0f} of {1e3 * fit.stall_torque:.0f}"
        ),
        each_servo(_margin),
    )
    labelled = (f'<td data-label="{label}"><div>{cell}</div>' for label, cell in zip(_COLUMNS, cells, strict=True))
    return f"<tr>{''.join(labelled)}</tr>"


def _turn(fit: ServoFit) -> str:
    needed, travel = round(math.degrees(fit.horn_angle)), round(math.degrees(fit.travel))
    return f"{needed if fit.turns_far_enough else max(needed, travel + 1)} of {travel}"


def _margin(fit: ServoFit) -> str:
    if (margin := fit.torque_margin) is None:
        return "-"
    return _marked(percent(margin), "failure" if margin < 0 else "warning" if margin < _THIN_MARGIN else "good")


def _sentence(fit: ServoFit) -> str:
    servo = f"The servo of {escape(fit.drive)}"
    if fit.torque is None:
        return f"{servo} is not judged, since the finger's closing force is above its max_tension."
    strength = "is strong enough" if fit.is_strong_enough else _marked("is too weak", "failure")
    text = f"{servo} {strength} (margin {_margin(fit)}), and turns {_turn(fit)}°."
    if not fit.torque:
        return text
    least = fit.horn_radius * fit.horn_angle / fit.travel
    most = fit.horn_radius * fit.stall_torque / fit.torque
    if least > most:
        return f"{text} No horn radius gives it both the torque and the travel."
    return (
        f"{text} A horn radius from {1e3 * least:.1f} to {1e3 * most:.1f} mm gives it both the torque and the travel."
    )


def _poses(hand: Hand) -> str:
    stepper = Stepper(ideal_hand(hand))
    frames = []
    assert stepper.hand
    try:
        for pose in POSES:
            stepper.reset()
            commands = [Command(0.0, "flex", *each) for each in pose_closures(hand.description, pose).items()]
            stepper.run_to(1.5 * EASING, into_pose(stepper.hand, commands))
            frames.append(stepper.frame())
        pictures = [png([each]) for each in render_frames(stepper, frames, RenderSettings((400, 460)))]
    except TendonHandError as error:  # the numbers need no OpenGL
        return f"<p>There is no picture of the hand: {escape(str(error))}</p>"
    finally:
        stepper.reset()
    figures = (
        f"<figure>{_image('png', picture, pose)}<figcaption>{pose}</figcaption></figure>"
        for pose, picture in zip(POSES, pictures, strict=True)
    )
    return f'<div class="poses">{"".join(figures)}</div>'


def _image(kind: str, content: bytes, description: str) -> str:
    return f'<img alt="{escape(description)}" src="data:image/{kind};base64,{base64.b64encode(content).decode()}">'


def _marked(html: str, level: str) -> str:
    return f'<span class="{level}">{html}</span>'
