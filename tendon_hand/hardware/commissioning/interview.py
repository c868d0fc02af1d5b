"""The steps of commissioning: gather what is known of each servo, ask for what is not, and measure the rest."""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial

import numpy as np

from tendon_hand.description.axes import axes_of, is_two_way
from tendon_hand.description.hand_description import HandDescription, extended
from tendon_hand.errors import HardwareError, InputError
from tendon_hand.hardware.commissioning.answers import DIRECTIONS, Ask, by_drive, choose, drives_named
from tendon_hand.hardware.commissioning.bench import Bench
from tendon_hand.hardware.commissioning.findings import Findings, closing_pull
from tendon_hand.hardware.connection import Line
from tendon_hand.hardware.known_hands import OrcaFiles, aero_entries, read_orca, where_unset
from tendon_hand.hardware.stops import Stops
from tendon_hand.hardware.wiring import check_ids
from tendon_hand.logs.column_names import target_of

_POSITIONS = range(-32_768, 65_536)  # a Homing Offset can make them negative
_NEARLY_OPEN = 0.12  # of its stroke

Answers = Mapping[str, int] | Mapping[str, str] | None
Progress = Callable[[str], None]


class Interview:
    """What is known of each servo: from the arguments, the maker, the spec, the servos and the user, in that order.

    Attributes:
        drives: The drives and joints to do.
        ids: The servo ids of those, and of the two-way servos that may have to get out of their way.
        wired: The drives and joints whose wiring the spec has already.
    """

    def __init__(
        self, description: HandDescription, line: Line, fingers: Collection[str] | None, ask: Ask | None
    ) -> None:
        self._bus = line.bus
        self._ask = ask
        self._fingers = [fingers] if isinstance(fingers, str) else fingers
        is_same_bus = description.spec.hardware.bus in (None, line.bus.NAME)
        self._settings = {name: axis.setting for name, axis in axes_of(description).items() if is_same_bus}
        check_ids(self._settings.values(), line.bus)
        self._aero = aero_entries(description) if line.bus.NAME == "aero" else {}
        pulleys = {name: {"radius": entry["radius"]} for name, entry in self._aero.items() if "radius" in entry}
        self._pulleys = where_unset(description, pulleys).get("servos", {})
        self._description = extended(description, where_unset(description, pulleys))
        self.findings = Findings(self._description)

    def take_answers(self, orca: OrcaFiles, ids: Answers, closes: Answers, taut: Answers, closed: Answers) -> None:
        description = self._description
        entries = {name: setting.value for name, setting in self._settings.items()}
        self._orca = read_orca(orca, description, self._bus.NAME)
        self.findings.notes += self._orca.notes
        known = {name: entry.id for name, entry in entries.items() if entry.id is not None}
        every_id = {name: entry["id"] for name, entry in self._aero.items()} | known | self._orca.ids
        every_id |= by_drive(description, ids, "ids", self._bus.IDS)
        if len(set(every_id.values())) < len(every_id):
            listed = ", ".join(f"{drive}={id}" for drive, id in every_id.items())
            raise InputError(f"`ids=`: two drives have the same servo, in {listed}.")
        self._taken = set(every_id.values())
        self.drives = self._chosen(every_id)
        self.ids = {drive: every_id[drive] for drive in self.drives if drive in every_id}
        self.wired = {n for n, id in every_id.items() if known.get(n) == id and entries[n].open_position is not None}

        self._two_way = [name for name in self.findings.axes if is_two_way(description, name)]
        stated = [name for name in self._two_way if name in entries and "reversed" in self._settings[name].places]
        self._directions = dict.fromkeys(self._aero, 1)
        self._directions |= {name: -1 if entries[name].reversed else 1 for name in (*self.wired, *stated)}
        if self._orca.rises:
            stops = Stops(description, self._orca.rises)
            self._directions |= {name: rises * stops.rises(name) for name, rises in self._orca.rises.items()}
        self._directions |= {
            name: DIRECTIONS[way] for name, way in by_drive(description, closes, "closes", DIRECTIONS).items()
        }
        self._taut = by_drive(description, taut, "taut", _POSITIONS)
        self._closed = by_drive(description, closed, "closed", _POSITIONS)
        if any(map(self._goes_to_stops, self.drives)):
            others = (name for name in self._two_way if name in every_id and name in self._directions)
            self.ids |= {name: every_id[name] for name in others if self._goes_to_stops(name)}
        for drive in [] if self._ask else self.drives:
            self._check_answered(drive)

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
        if unplaced and len(free) > len(unplaced):  # an arm's servo, say, must not be swung about
            assert self._ask
            ask = self._ask
            free = [id for id in free if choose(ask, f"Does servo {id} move this hand?", ["yes", "no"]) == "yes"]
        return {id: [drive] for drive, id in self.ids.items()} | {id: unplaced for id in free if unplaced}

    def run(self, bench: Bench, candidates: Mapping[int, list[str]], progress: Progress) -> Iterator[None]:
        """Fill in `findings`, and yield after each servo. Two-way joints come first, since cords may cross them."""
        self._identify_two_way(bench, candidates, progress)
        names = [name for name in self.ids if name in self._two_way]
        stops = Stops(self._description, names, [name for name in names if name in self.drives])
        self._ask_directions(bench, stops)
        yield from self._two_way_servos(bench, stops, progress)
        bench.turn({it.id: it.home for it in self.findings.ranges.values() if self._bus.HAS_FEEDBACK})
        yield from self._single_cords(bench, candidates, progress)
        if missing := [drive for drive in self.drives if drive not in self.findings.servos]:
            raise HardwareError(f"no servo was found for {', '.join(missing)}. Check that each cord is whole and tied.")
        unprobed = [name for name in stops.wanted if not self._must_probe_stops(name)]
        bench.try_hand(Stops(self._description, names, unprobed), progress)

    def _chosen(self, ids: Mapping[str, int]) -> list[str]:
        """The drives and joints to do. A motor's joint counts if it is named, has an id, or the user says so."""
        description = self._description
        axes = self.findings.axes
        if self._fingers:
            routing = description.statics.transmission.routing
            chosen = {drive for name in self._fingers for drive in drives_named(description, name, "fingers")}
            knuckles = frozenset().union(*(routing.knuckles.get(name, ()) for name in self._fingers))
            spools = [name for name, it in routing.channels.items() if it.joints & knuckles and not it.is_one_cord]
            return [name for name in axes if name in chosen or name in spools]

        def has_servo(joint: str) -> bool:
            if joint in ids or not self._ask or ids.keys() >= set(description.drives):
                return joint in ids
            return choose(self._ask, f"Is the motor of {joint} a servo on this bus?", ["yes", "no"]) == "yes"

        return [name for name, axis in axes.items() if axis.horn or has_servo(name)]

    def _check_answered(self, drive: str) -> None:
        name = target_of(self._description, drive)
        has_direction = drive in self._directions and drive not in self._two_way
        if self._is_by_eye(drive) and (drive not in self._taut or not (drive in self._closed or has_direction)):
            raise InputError(
                f"{drive} cannot be set up by its load. Run this on a terminal, which lets you turn it; or give "
                f"its positions, as `taut={{{name!r}: 900}}` and `closed={{{name!r}: 2200}}`."
            )
        if self._goes_to_stops(drive) and drive in self.ids and drive not in self._directions:
            raise InputError(
                f"both stops of {drive} feel alike, so its servo cannot tell which is which. Run this on a terminal, "
                f"to be asked; or give `closes={{{drive!r}: 'up'}}`, or an ORCA Hand's config.yaml as `orca=`."
            )

    def _identify_two_way(self, bench: Bench, candidates: Mapping[int, list[str]], progress: Progress) -> None:
        for id in [id for id in candidates if id not in self.ids.values()]:
            names = [name for name in candidates[id] if name in self._two_way and name not in self.ids]
            answer = "again"
            while names and answer == "again":
                assert self._ask
                progress(f"Servo {id}: watch which joint moves")
                question = f"Which joint did servo {id} move?"
                answer = bench.nudge(id, partial(choose, self._ask, question, [*names, "again", "none"]))
            if answer in names:
                self.ids[answer] = id

    def _ask_directions(self, bench: Bench, stops: Stops) -> None:
        for name, joint in stops.joints.items():
            low, high = np.degrees(self._description.limits[joint])
            question = f"{joint} has its stops at {low:.0f}° and {high:.0f}°. Its last move was towards the"
            while self._goes_to_stops(name) and name not in self._directions:
                assert self._ask
                answer = bench.nudge(self.ids[name], partial(choose, self._ask, question, ["lower", "upper", "again"]))
                if answer != "again":
                    self._directions[name] = stops.rises(name) * (1 if answer == "upper" else -1)

    def _two_way_servos(self, bench: Bench, stops: Stops, progress: Progress) -> Iterator[None]:
        findings = self.findings
        whole = Stops(self._description, stops.joints)  # it plans no visits, so its stops are the model's
        to_probe = []
        for name in (name for name in self.drives if name in stops.joints):
            id = self.ids[name]
            if self._must_probe_stops(name):
                to_probe.append(name)
                continue
            if self._is_by_eye(name):
                marks = bench.mark(id, name, self._taut.get(name), self._closed.get(name), None, self._ask)
                assert marks.closed is not None
                stroke = bench.stroke(id, marks.direction, *sorted([marks.taut, marks.closed]))
            elif name in self._aero:  # its board's range is the joint's
                stroke = bench.stroke(id, 1, *bench.range_of(id))
            else:
                stroke = bench.stroke(id, self._directions[name], *self._orca.stops[name])
            findings.add_two_way(name, stroke, whole)
            yield
        if not to_probe:
            return
        probed = stops if len(to_probe) == len(stops.wanted) else Stops(self._description, stops.joints, to_probe)
        for _ in range(2):  # which parts are in the way was worked out for the open hand
            starts = {name: bench.position(self.ids[name]) for name in to_probe}
            for name, stroke in bench.find_stops(probed, self.ids, self._directions, progress):
                findings.add_two_way(name, stroke, probed)
                yield
            ranges = [(starts[name], findings.ranges[name]) for name in to_probe]
            if all(abs(start - it.home) < _NEARLY_OPEN * np.ptp(it.ends) for start, it in ranges):
                break
            bench.turn({it.id: it.home for _, it in ranges})
        for name in probed.obstructed:
            findings.notes.append(
                f"{name}: in the model another part stops it first, so its zero rests on their shapes."
            )

    def _single_cords(self, bench: Bench, candidates: Mapping[int, list[str]], progress: Progress) -> Iterator[None]:
        add = self.findings.add
        for drive, id in [(drive, id) for drive, id in self.ids.items() if drive not in self._two_way]:
            progress(f"Servo {id}, {drive}")
            direction = self._directions.get(drive)
            if self._is_by_eye(drive):
                marks = bench.mark(id, drive, self._taut.get(drive), self._closed.get(drive), direction, self._ask)
                add(drive, marks, self._pulleys.get(drive, {}))
                yield
            elif probed := bench.probe(id, direction, self._ask):
                add(drive, probed, self._pulleys.get(drive, {}), has_own_range=drive in self._aero)
                yield
            else:
                name = target_of(self._description, drive)
                cure = "" if direction else f"If they are, say which way it counts: `closes={{{name!r}: 'up'}}`."
                raise HardwareError(
                    f"servo {id} ({drive}) does not feel a finger on its cord. Check that the cord is whole and nearly "
                    f"taut, and the finger free. {bench.stored_range(id) or cure}".rstrip()
                )
        for id in (id for id in candidates if id not in self.ids.values()):
            left = [drive for drive in candidates[id] if drive not in (*self.findings.servos, *self._two_way)]
            names = {target_of(self._description, drive): drive for drive in left}
            answer = "again"
            while names and answer == "again":
                assert self._ask
                progress(f"Servo {id}: watch which finger closes")
                if (probed := bench.probe(id, None, self._ask)) is None:
                    break
                answer = choose(self._ask, f"Which finger did servo {id} close?", [*names, "again", "none"])
                if answer in names:
                    add(names[answer], probed, {})
                    yield

    def _goes_to_stops(self, name: str) -> bool:
        return name in self._two_way and not self._is_by_eye(name)

    def _must_probe_stops(self, name: str) -> bool:
        """Whether nothing gives a two-way servo's stops, so that it must feel for them."""
        return self._goes_to_stops(name) and name not in self._aero and name not in self._orca.stops

    def _is_by_eye(self, drive: str) -> bool:
        """Whether the user must set its positions, as for a lone antagonist, which pulls against the open stops."""
        if drive in self._taut or drive in self._closed or not self._bus.HAS_FEEDBACK:
            return True
        return drive not in self._two_way and closing_pull(self._description, drive) is None
