"""`commission`: finding a real hand's servos, directions, zeros and travel."""

import os
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import closing
from pathlib import Path

from tendon_hand.description.hand_description import HandDescription, spec_of
from tendon_hand.errors import HardwareError, InputError
from tendon_hand.hardware.buses.base import PORT_ERRORS
from tendon_hand.hardware.commissioning.answers import DIRECTIONS, Ask, by_drive, choose, drives_named
from tendon_hand.hardware.commissioning.bench import Bench
from tendon_hand.hardware.commissioning.entries import Findings, Marks, closing_pull
from tendon_hand.hardware.commissioning.result import Commissioning
from tendon_hand.hardware.commissioning.scan import scan
from tendon_hand.hardware.wiring import Line, Port, check_ids, line_of, lost_port, servo_settings
from tendon_hand.logs.column_names import target_of
from tendon_hand.spec.hand_spec import SpecPath
from tendon_hand.spec.overlay import Entries, check_overlay_path, merged, write_overlay

_TITLE = "A real hand's wiring, found by tendon-hand commission"
_POSITIONS = range(-32_768, 65_536)  # a Homing Offset can make them negative


def commission(
    spec: SpecPath = None,
    *,
    port: Port = None,
    out: str | os.PathLike[str] | None = None,
    bus: str | None = None,
    baud: int | None = None,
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

    With a spec that has the wiring already, it also reports how far each cord has drifted.

    Args:
        spec: The hand's. Default: the shipped hand.
        port: The serial port. Default: the spec's.
        out: A spec to write, which extends `spec`, or an earlier output to add to. It is saved after each servo, and is
            needed unless `spec` has the wiring.
        bus: "feetech", "dynamixel", "firmata" or "aero". Default: the spec's.
        baud: Default: the spec's, and then each that the bus knows.
        ids: By finger or drive: its servo's id, pin or channel. Default: the spec's, or else it asks.
        closes: Likewise: "up" or "down", the way that its servo counts as the finger closes. Default: by its load.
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
    interview = _Interview(description, line, fingers, ask)
    interview.take(ids, closes, taut, closed)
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
        bench = Bench(description, line, numbers, candidates, write_eeprom)
    except PORT_ERRORS:
        raise lost_port(line.port) from None
    findings = Findings(description, notes=bench.notes)
    hardware = {"bus": line.bus.NAME, "port": line.port, "baud": line.baud}
    is_base = bool(path and path.exists() and path.samefile(spec_of(description).paths[-1]))

    def merge(earlier: Entries, found: Entries) -> Entries:
        """A zero was found with `spec`'s slack, so an earlier run's slack must not stay beside it."""
        redone = set() if is_base else {servo.cord for servo in findings.servos.values()}
        cords = {cord: entry for cord, entry in earlier.get("cords", {}).items() if cord not in redone}
        return merged({key: table for key, table in {**earlier, "cords": cords}.items() if table}, found)

    with closing(bench):
        try:
            for drive, marks in interview.run(bench, candidates, progress):
                findings.add(drive, marks)
                if path:
                    entries = {"drive": "servo", "hardware": hardware, **findings.entries}
                    write_overlay(path, spec, entries, _TITLE, merge=merge, force=force and len(findings.servos) == 1)
        except HardwareError as error:
            if not (path and findings.servos):
                raise
            raise HardwareError(f"{error} {path} has what was found for {', '.join(findings.servos)}.") from None
    servos = {drive: findings.servos[drive] for drive in interview.drives}
    return Commissioning(line.bus.NAME, line.baud, servos, tuple(findings.problems), tuple(findings.notes), path)


class _Interview:
    """What is known of each drive, from the arguments, the spec, the servos and the user, in that order."""

    def __init__(
        self, description: HandDescription, line: Line, fingers: Collection[str] | None, ask: Ask | None
    ) -> None:
        self._description = description
        self._bus = line.bus
        self._ask = ask
        names = [fingers] if isinstance(fingers, str) else fingers or description.drives
        chosen = {drive for name in names for drive in drives_named(description, name, "fingers")}
        self.drives = [drive for drive in description.drives if drive in chosen]
        settings = servo_settings(description)
        is_same_bus = spec_of(description).hardware.bus in (None, line.bus.NAME)
        self._entries = {drive: each.value for drive, each in settings.items() if is_same_bus}
        if is_same_bus:
            check_ids(settings.values(), line.bus)

    def take(self, *answers: Mapping[str, int] | Mapping[str, str] | None) -> None:
        description = self._description
        ids, closes, taut, closed = answers
        known = {drive: entry.id for drive, entry in self._entries.items() if entry.id is not None}
        every_id = known | by_drive(description, ids, "ids", self._bus.IDS)
        if len(set(every_id.values())) < len(every_id):
            listed = ", ".join(f"{drive}={id}" for drive, id in every_id.items())
            raise InputError(f"`ids=`: two drives have the same servo, in {listed}.")
        self._taken = set(every_id.values())
        self.ids = {drive: every_id[drive] for drive in self.drives if drive in every_id}
        self.wired = {
            drive
            for drive, id in self.ids.items()
            if known.get(drive) == id and self._entries[drive].open_position is not None
        }
        self._directions = {drive: -1 if self._entries[drive].reversed else 1 for drive in self.wired}
        self._directions |= {
            d: DIRECTIONS[way] for d, way in by_drive(description, closes, "closes", DIRECTIONS).items()
        }
        self._taut = by_drive(description, taut, "taut", _POSITIONS)
        self._closed = by_drive(description, closed, "closed", _POSITIONS)
        for drive in [] if self._ask else filter(self._is_by_eye, self.drives):
            if drive not in self._taut or not (drive in self._closed or drive in self._directions):
                name = target_of(description, drive)
                raise InputError(
                    f"{drive} cannot be set up by its load. Run this on a terminal, which lets you turn it; or give "
                    f"its positions, as `taut={{{name!r}: 900}}` and `closed={{{name!r}: 2200}}`."
                )

    def candidates(self, numbers: Mapping[int, int]) -> dict[int, list[str]]:
        """By each servo that will get torque: the drives that it may be."""
        listed = ", ".join(map(str, numbers))
        for drive, id in self.ids.items():
            if id not in numbers:
                raise HardwareError(f"servo {id} ({drive}) does not answer; {listed} do. Check its cable, or `ids=`.")
        free = [id for id in numbers if id not in self._taken]
        unplaced = [drive for drive in self.drives if drive not in self.ids]
        if len(free) < len(unplaced):
            raise HardwareError(
                f"only servos {listed} answer, for {len(self.drives)} drives. Check the cables, and that each servo "
                "has an id of its own."
            )
        if unplaced and not self._ask:
            names = [target_of(self._description, drive) for drive in unplaced]
            raise InputError(
                f"no servo can tell which finger it moves. Run this on a terminal, to be asked; or give `ids=` for "
                f"{', '.join(names)}, as in `ids={{{names[0]!r}: {free[0]}}}`. "
                f"To choose from: {', '.join(map(str, free))}."
            )
        for drive in filter(self._is_by_eye, list(unplaced)):
            assert self._ask
            self.ids[drive] = int(
                choose(self._ask, f"Which id, or pin, has the servo of {drive}?", list(map(str, free)))
            )
            free.remove(self.ids[drive])
            unplaced.remove(drive)
        if unplaced and len(free) > len(unplaced):  # a wrist's servo, say, must not be swung about
            assert self._ask
            ask = self._ask
            free = [id for id in free if choose(ask, f"Does servo {id} pull a finger?", ["yes", "no"]) == "yes"]
        return {id: [drive] for drive, id in self.ids.items()} | {id: unplaced for id in free if unplaced}

    def run(
        self, bench: Bench, candidates: Mapping[int, list[str]], progress: Callable[[str], None]
    ) -> Iterator[tuple[str, Marks]]:
        found = set(self.ids)
        for drive, id in self.ids.items():
            progress(f"Servo {id}, {drive}")
            direction = self._directions.get(drive)
            if self._is_by_eye(drive):
                yield drive, bench.mark(id, drive, self._taut.get(drive), self._closed.get(drive), direction, self._ask)
            elif marks := bench.probe(id, direction, self._ask):
                yield drive, marks
            else:
                name = target_of(self._description, drive)
                cure = f"If they are, say which way it counts: `closes={{{name!r}: 'up'}}`."
                raise HardwareError(
                    f"servo {id} ({drive}) does not feel a finger on its cord. Check that the cord is whole and nearly "
                    f"taut, and the finger free. {bench.stored_range(id) or cure}"
                )
        for id in (id for id in candidates if id not in self.ids.values()):
            names = {target_of(self._description, drive): drive for drive in candidates[id] if drive not in found}
            answer = "again"
            while names and answer == "again":
                assert self._ask
                progress(f"Servo {id}: watch which finger closes")
                if (marks := bench.probe(id, None, self._ask)) is None:
                    break
                answer = choose(self._ask, f"Which finger did servo {id} close?", [*names, "again", "none"])
                if answer in names:
                    found.add(names[answer])
                    yield names[answer], marks
        if missing := [drive for drive in self.drives if drive not in found]:
            raise HardwareError(f"no servo was found for {', '.join(missing)}. Check that each cord is whole and tied.")

    def _is_by_eye(self, drive: str) -> bool:
        """An antagonist pulls against the open finger's stops, which feel like its horn's own."""
        is_given = drive in self._taut or drive in self._closed
        return is_given or not self._bus.HAS_FEEDBACK or closing_pull(self._description, drive) is None
