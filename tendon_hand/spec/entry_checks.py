"""The checks on a spec's fingers, cords, drives and objects that need no model."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from tendon_hand.errors import InputError, nearest, unknown
from tendon_hand.spec import schema
from tendon_hand.spec.patterns import Entry, MergedEntry

if TYPE_CHECKING:
    from tendon_hand.spec.hand_spec import HandSpec

OBJECT_SIZES = {"sphere": ["radius"], "box": ["size"], "mesh": ["file"]} | {
    shape: ["radius", "height"] for shape in ("cylinder", "capsule")
}
TOPIC_NAME = re.compile(r"[A-Za-z](_?[A-Za-z0-9])*")


def check_fingers(fingers: list[MergedEntry[schema.FingerEntry]]) -> Mapping[str, list[str]]:
    owners: dict[str, str] = {}
    for finger in fingers:
        _check_topic_name(finger)
        if not finger.value.knuckles:
            raise _incomplete(finger, "knuckles", "List its joints.", fingers)
        for knuckle in finger.value.knuckles:
            if knuckle in owners:
                raise finger.at("knuckles").error(
                    f"{knuckle!r} is already a knuckle of {owners[knuckle]}. List it once."
                )
            owners[knuckle] = finger.name
    return {finger.name: finger.value.knuckles for finger in fingers}


def check_cords(spec: "HandSpec") -> None:
    for pulley in spec.pulleys:
        if pulley.value.radius is None:
            raise _incomplete(pulley, "radius", "Give it one, in metres.", spec.pulleys)
    for cord in spec.cords:
        entry = cord.value
        if entry.arms and entry.route:
            raise cord.at("arms").error(f"{cord.name} has a route too. Keep one, or empty the other: `route: []`.")
        if entry.via and not entry.arms:
            raise cord.at("via").error(f"{cord.name} has no `arms`, from which to place its pulleys. Give them.")
        if not entry.arms and len(entry.route) < 2:
            raise _incomplete(cord, "route", "List at least two sites.", spec.cords)
        if entry.min_length is not None and entry.max_length is not None and entry.min_length >= entry.max_length:
            raise cord.at("max_length").error(f"should be greater than min_length, which is {entry.min_length}.")
        if entry.has_route and entry.rest_length is not None and entry.rest_length <= 0:
            raise cord.at("rest_length").error(f"should be greater than 0; it is {entry.rest_length}.")


def check_drives(spec: "HandSpec") -> None:
    cords = [cord.name for cord in spec.cords]
    fingers = [finger.name for finger in spec.fingers]
    pulled_by: dict[str, str] = {}
    for drive in spec.drives:
        entry = drive.value
        _check_topic_name(drive)
        if drive.name in fingers:
            raise drive.place.error(f"a finger has this name too. Call the drive pull_{drive.name}.")
        if entry.cord is None:
            raise _incomplete(drive, "cord", "Name the cord that it pulls.", spec.drives)
        for key, cord in (("cord", entry.cord), ("antagonist", entry.antagonist))[: 1 + bool(entry.antagonist)]:
            if cord not in cords:
                raise drive.at(key).error(unknown("cord", cord, cords))
            if cord in pulled_by:
                raise drive.at(key).error(f"{pulled_by[cord]} already pulls {cord}. A cord has one drive.")
            pulled_by[cord] = drive.name
        if entry.pretension and not entry.antagonist:
            raise drive.at("pretension").error("one cord alone holds no pretension. Name its `antagonist`.")
        if entry.pretension > (most := min(entry.max_tension / 2, entry.flex_tension or entry.max_tension)):
            raise drive.at("pretension").error(f"should be at most {most:g}: flex_tension, and half of max_tension.")
        for closes in entry.fingers:
            if closes not in fingers:
                raise drive.at("closes").error(unknown("finger", closes, fingers))
    closed = {finger for drive in spec.drives for finger in drive.value.fingers}
    for finger in spec.fingers:
        if finger.name not in closed:
            raise finger.place.error(f"nothing closes this finger. Add a drive with `closes: {finger.name}`.")


def check_objects(spec: "HandSpec") -> None:
    for each in spec.objects:
        _check_topic_name(each)
        if each.value.pinned and each.value.kind == "static":
            raise each.at("pinned").error("a static object never moves. Leave out `kind` or `pinned`.")
        needed = OBJECT_SIZES[each.value.shape]
        if each.value.scale and each.value.shape != "mesh":
            raise each.at("scale").error("only a mesh has a scale. Leave it out.")
        for key in ("radius", "height", "size", "file"):
            if (getattr(each.value, key) is None) == (key in needed):
                raise each.at(key).error(
                    f"a {each.value.shape} is measured by {' and '.join(needed)}, and nothing else."
                )


def _check_topic_name(setting: MergedEntry[Entry]) -> None:
    if not TOPIC_NAME.fullmatch(setting.name):
        raise setting.place.error(
            f"{setting.name!r} cannot be part of a ROS topic. Start with a letter; use ASCII letters, digits "
            "and single underscores."
        )


def _incomplete(setting: MergedEntry[Entry], key: str, cure: str, peers: list[MergedEntry[Entry]]) -> InputError:
    """A new name declares a new thing, so a misspelt one shows as a thing that lacks its essentials."""
    others = [peer.name for peer in peers if peer is not setting]
    guess = None if key in setting.places else nearest(setting.name, others)
    return setting.at(key).error(
        f"{setting.name} has no {key}. {cure}" + (f" Or did you mean {guess!r}?" if guess else "")
    )
