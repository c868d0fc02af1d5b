"""Reading the model that is to be adopted: a CAD export, or whatever else MuJoCo reads."""

import re
from pathlib import Path

from tendon_hand.cad.adopt.drafting import draft_tendons
from tendon_hand.cad.adopt.export_folder import read_export
from tendon_hand.cad.adopt.foreign import disown, read_foreign
from tendon_hand.cad.adopt.source import SourceModel
from tendon_hand.cad.export_checks import check_masses, check_root
from tendon_hand.errors import InputError
from tendon_hand.files import read_text
from tendon_hand.mjcf.xml_file import MAX_BYTES, NotWellFormedError, parse_xml
from tendon_hand.mjcf.xml_limits import check_expansion
from tendon_hand.names import unused


def read_source(path: Path) -> SourceModel:
    """The model, with a name on each of its tendons. Raises `InputError` if nothing drives it."""
    if path.is_dir():
        raise InputError(f"{path}: is a folder. Name the model's file, such as {path / 'robot.xml'}.")
    source = _parse(path)
    if source.is_export:
        for finding in check_root(source.root):
            raise InputError(f"{path}: {finding.message}")
        source.notes += [each.message[0].upper() + each.message[1:] for each in check_masses(source.root)]
    disown(source.root)
    earlier_notes = len(source.notes)
    if source.root.find("tendon/*") is None:
        draft_tendons(source)
    tendons = source.root.findall("tendon/*")
    if not tendons and (source.is_export or source.root.find("actuator/*") is None):
        raise no_cords(source, [], source.notes[earlier_notes:])
    names = {tendon.get("name", "") for tendon in tendons}
    for tendon in tendons:
        tendon.set("name", tendon.get("name") or unused("cord", names))
    return source


def no_cords(source: SourceModel, cords: list[str], hints: list[str]) -> InputError:
    """`hints` say why no route could be drafted from the names of sites."""
    what = "no tendons that pull a finger" if cords else "no tendons, and no sites to draft them from"
    cure = (
        "Add a <tendon> across each finger's joints, with a <motor> on it; or sites named <segment>_flex_<finger> on "
        "the palm and on each link; or, unless it is a CAD export or has linkages, a servo on each joint."
    )
    return InputError(" ".join([f"{source.path}: has {what}.", cure, *hints]))


def _parse(path: Path) -> SourceModel:
    # An export stays one if a comment in it holds "--", or text in another encoding.
    text = re.sub(r"^\s*<\?xml[^>]*>", "", read_text(path, MAX_BYTES)).lstrip()
    text = re.sub(r"(?s)<!--(.*?)(-->|\Z)", lambda note: f"<!--{re.sub('-+', '-', note[1]).rstrip('-')}{note[2]}", text)
    check_expansion(path)
    if re.match(r"(?s)(<!--.*?-->\s*)*+<robot\b", text):
        return read_foreign(path, text, is_urdf=True)
    try:
        entry = parse_xml(text.encode(), path)
    except NotWellFormedError as fault:  # the engine takes more than XML allows
        try:
            return read_foreign(path, text)
        except InputError as refusal:
            raise (fault if "XML parse error" in str(refusal) or not text else refusal) from None
    return read_export(entry) or read_foreign(path, text, entry.preamble)
