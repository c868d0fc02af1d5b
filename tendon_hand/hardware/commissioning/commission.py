"""`commission`: finding a real hand's servos, directions, zeros and travel."""

import os
from collections.abc import Callable, Collection, Mapping
from contextlib import closing
from pathlib import Path

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.errors import HardwareError, InputError
from tendon_hand.hardware.buses.base import PORT_ERRORS
from tendon_hand.hardware.commissioning.bench import Bench
from tendon_hand.hardware.commissioning.interview import Interview
from tendon_hand.hardware.commissioning.result import Commissioning
from tendon_hand.hardware.commissioning.scan import scan
from tendon_hand.hardware.connection import Port, line_of, lost_port
from tendon_hand.hardware.known_hands import OrcaFiles
from tendon_hand.spec.hand_spec import SpecPath
from tendon_hand.spec.overlay import Entries, check_overlay_path, merged, write_overlay

_TITLE = "A real hand's wiring, found by tendon-hand commission"


def commission(
    spec: SpecPath = None,
    *,
    port: Port = None,
    out: str | os.PathLike[str] | None = None,
    bus: str | None = None,
    baud: int | None = None,
    orca: OrcaFiles = None,
    ids: Mapping[str, int] | None = None,
    closes: Mapping[str, str] | None = None,
    taut: Mapping[str, int] | None = None,
    closed: Mapping[str, int] | None = None,
    fingers: Collection[str] | None = None,
    write_eeprom: bool = False,
    ask: Callable[[str], str] | None = None,
    force: bool = False,
    progress: Callable[[str], None] = lambda doing: None,
) -> Commissioning:
    """Scan the bus, and have each servo take up its slack and close its finger, slowly and with a limited pull.

    A servo that moves a joint both ways is taken to both stops, which gives its zero, its ratio and its play. Last,
    each is tried over its range. With a spec that has the wiring already, it also reports what has drifted.

    Args:
        spec: The hand's. Default: the shipped hand.
        port: The serial port. Default: the spec's.
        out: A spec to write, which extends `spec`, or an earlier output to add to. It is saved after each servo, and is
            needed unless `spec` has the wiring.
        bus: "feetech", "dynamixel", "firmata" or "aero". Default: the spec's.
        baud: Default: the spec's, and then each that the bus knows.
        orca: An ORCA Hand's config.yaml, which gives the ids and directions. With its calibration.yaml too, the stops
            are taken from that.
        ids: By finger, drive or joint: its servo's id, pin or channel. Default: the spec's, or else it asks.
        closes: Likewise: "up" or "down", the way that its servo counts as it takes in its first cord, or raises its
            joint. Default: by its load; or for one that pulls both ways, the spec's `reversed`, or else it asks.
        taut: Likewise: the servo's position at which the open finger's cord is just taut, in its steps or µs. Such a
            servo is not probed. One that reports no load needs this and `closed`, or else it asks.
        closed: Likewise: the position at which the finger is closed.
        fingers: The only fingers or drives to do.
        write_eeprom: Put each servo in position mode; a Dynamixel in the one that also limits its current.
        ask: Given a question, returns the user's answer, as `input` does. With none, a missing answer is an error.
        force: Replace `out` even if it is write-protected, edited or another's.
        progress: Called with what is being done.

    Raises:
        InputError: An argument is wrong, an answer is missing, or `out` cannot be written. Nothing has moved.
        HardwareError: The bus or a servo cannot be reached, or a cord does not tighten. The servos before it are kept.
    """
    description = HandDescription.load(spec, drive="servo")
    line = line_of(description, port, bus, baud)
    interview = Interview(description, line, fingers, ask)
    interview.take_answers(orca, ids, closes, taut, closed)
    findings = interview.findings
    path = Path(out) if out else None
    if path:
        check_overlay_path(path, spec, _TITLE, merges=True, force=force)
    elif not interview.wired >= set(interview.drives):
        raise InputError("this spec has no wiring yet. Give `out=`, the file to write it to.")
    try:
        if line.bus.HAS_FEEDBACK:
            line, numbers = scan(line, baud is None, list(interview.ids.values()), len(interview.drives), progress)
        else:
            numbers = dict.fromkeys(line.bus.IDS, line.bus.MODELS[0].sheet.numbers[0])
        candidates = interview.candidates(numbers)
        bench = Bench(findings, line, numbers, candidates, write_eeprom)
    except PORT_ERRORS:
        raise lost_port(line.port) from None
    hardware = {"bus": line.bus.NAME, "port": line.port, "baud": line.baud}
    is_base = bool(path and path.exists() and path.samefile(description.spec.paths[-1]))

    def merge(earlier: Entries, found: Entries) -> Entries:
        """A zero was found with `spec`'s slack, so an earlier run's slack must not stay beside it."""
        redone = set() if is_base else {cord for name in findings.servos for cord in _cords_of(description, name)}
        cords = {cord: entry for cord, entry in earlier.get("cords", {}).items() if cord not in redone}
        return merged({key: table for key, table in {**earlier, "cords": cords}.items() if table}, found)

    with closing(bench):
        try:
            for count, _ in enumerate(interview.run(bench, candidates, progress)):
                if path:
                    entries = {"drive": "servo", "hardware": hardware, **findings.entries}
                    write_overlay(path, spec, entries, _TITLE, merge=merge, force=force and not count)
        except HardwareError as error:
            if not (path and findings.servos):
                raise
            raise HardwareError(f"{error} {path} has what was found for {', '.join(findings.servos)}.") from None
    servos = {drive: findings.servos[drive] for drive in interview.drives if drive in findings.servos}
    return Commissioning(line.bus.NAME, line.baud, servos, findings.problems, tuple(findings.notes), path)


def _cords_of(description: HandDescription, name: str) -> tuple[str | None, ...]:
    params = description.drive_params.get(name)
    return (params.cord, params.antagonist) if params else ()
