"""What an exported world records about its tendons and pins beyond MJCF. Stock MuJoCo ignores it."""

import json
from dataclasses import asdict
from functools import cache
from typing import Any

from tendon_hand.errors import InputError
from tendon_hand.tendons import checks
from tendon_hand.tendons.coupling import CouplingDescription
from tendon_hand.tendons.description import TendonDescription
from tendon_hand.tendons.winch import Servo, Winch
from tendon_hand.world.pinning import Pin
from tendon_hand.world.simulation import Records

VERSION = 1


def write_notes(records: Records, read_back: Records) -> str:
    """`read_back` is what the exported model gives with no notes."""
    tendons = {}
    for name, key in records.tendons.keys.items():
        cord = records.tendons.cords[key]
        plain = asdict(read_back.tendons.cord(name).description)
        tendons[name] = {
            "properties": {field: value for field, value in asdict(cord.description).items() if value != plain[field]},
            "reference": cord.reference,
            "command": cord.winch and [cord.winch.target, cord.winch.servo],
            "parked": cord.parked,
        }
    couplings = {coupling.name: asdict(coupling) for coupling in records.tendons.couplings.values()}
    notes = {"tendons": tendons, "couplings": couplings, "home": records.home, "pinned": list(records.pins)}
    return json.dumps({"version": VERSION, **notes})


def read_notes(text: str, records: Records, joints: set[str], source: object) -> None:
    """Add the notes to what was read from the model. Those on parts that the model has lost are dropped."""
    try:
        notes = json.loads(text)
        if notes["version"] != VERSION:
            raise InputError(f"they are of version {notes['version']!r}, and this release reads {VERSION}")
        _read(notes, records)
        records.home = {name: float(position) for name, position in notes["home"].items() if name in joints}
        records.pins = {name: Pin() for name in notes.get("pinned", ()) if name in records.bodies}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        reason = " ".join(str(error).split())[:200]
        raise InputError(
            f"{source}: its tendon_hand notes cannot be read: {reason}. Export it again, or upgrade tendon_hand."
        ) from None


def _read(notes: Any, records: Records) -> None:
    registry = records.tendons
    for name in notes["tendons"].keys() & registry.keys.keys():
        cord = registry.cord(name)
        note = notes["tendons"][name]
        fields = {**asdict(cord.description), **note["properties"], "name": name}
        tendon = _adapter(TendonDescription).validate_python(fields)
        noted = {field: value for field, value in note["properties"].items() if value is not None}
        cord.description = checks.changed(tendon, {field: noted[field] for field in noted.keys() & checks.PROPERTIES})
        cord.untouched = not note["properties"]
        cord.reference = float(note["reference"])
        cord.parked = list(map(float, note["parked"]))
        if tendon.drive:
            target, servo = note["command"]
            cord.winch = Winch(tendon.drive, servo and Servo(*map(float, servo)), float(target), tendon.enabled)
    registry.stems = {cord.description.stem for cord in registry.cords.values()}
    for key, coupling in registry.couplings.items():
        if note := notes["couplings"].get(coupling.name):
            names = {"name": coupling.name, "first": coupling.first, "second": coupling.second}
            registry.couplings[key] = _adapter(CouplingDescription).validate_python({**note, **names})


@cache
def _adapter(kind: type) -> Any:
    from pydantic import TypeAdapter  # slow to import, and only needed here

    return TypeAdapter(kind)
