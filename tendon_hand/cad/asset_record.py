"""The record of how the last export left the meshes and textures, by which a later change to one is noticed."""

import hashlib
import json
import xml.etree.ElementTree as ET
from pathlib import Path

from tendon_hand.errors import InputError
from tendon_hand.files import read_text, write_atomically
from tendon_hand.mjcf.assets import asset_files, is_inside
from tendon_hand.mjcf.xml_file import MAX_BYTES

RECORD = ".last_export.json"
RECORD_VERSION = 1
INCOMING = ".incoming-"  # starts the name of a folder where new meshes wait during a swap


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def record_assets(folder: Path, root: ET.Element) -> None:
    paths = [asset.path for asset in asset_files(root)]
    paths = sorted(path for path in paths if is_inside(path) and (folder / path).is_file())
    record = {"version": RECORD_VERSION, "sha256": {path.as_posix(): file_digest(folder / path) for path in paths}}
    write_atomically(folder / RECORD, (json.dumps(record, indent=2) + "\n").encode())


def recorded_assets(folder: Path) -> dict[Path, str]:
    """By file: its SHA-256 when it was exported. Empty if the record is missing or unreadable."""
    try:
        record = json.loads(read_text(folder / RECORD, MAX_BYTES))
        digests = record["sha256"] if record["version"] == RECORD_VERSION else {}
        return {Path(name): digest for name, digest in digests.items()}
    except (InputError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return {}
