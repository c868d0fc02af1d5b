"""Limits on what an MJCF file expands to. The engine has none: it crashes on a model that attaches itself."""

import html
import os
import re
from contextlib import suppress
from pathlib import Path

from tendon_hand.errors import InputError
from tendon_hand.files import read_bytes

MAX_BYTES = 64 * 1024 * 1024
MAX_ELEMENTS = 500_000
MAX_DEPTH = 32
MAX_LINKS = 1_000  # of a URDF; the engine's time grows much faster than their number

# Not an XML parser, since the engine takes files that are not well-formed.
_TAG = re.compile(rb"<!--.*?(?:-->|\Z)|<(/?\w+)([^<>]*)", re.DOTALL)
_ASSET_FOLDERS = (b"meshdir", b"texturedir", b"assetdir")


def check_expansion(path: Path) -> None:
    """Follows includes, models and replicates. A file that is missing or malformed is left for the engine to report."""
    _count_elements(path, (), {})


def model_files(path: Path) -> set[Path]:
    """A model's file, those that it includes, and wherever their assets may be. The model need not load."""
    files: dict[Path, int] = {}
    with suppress(InputError):
        _count_elements(path, (), files)
    tags = [match[2] for file in files for match in _TAG.finditer(read_bytes(file, MAX_BYTES)) if match[2]]
    folders = {_attribute(setting, tag) for tag in tags if b"dir" in tag for setting in _ASSET_FOLDERS}
    names = {_attribute(key, tag).replace("\\", "/") for tag in tags for key in re.findall(rb"\bfile\w*", tag)}
    homes = {file.parent / folder for file in (path, *files) for folder in ("", *folders)}
    names |= {Path(name).name for name in names}  # as under `strippath`
    return {path, *files, *(home / name for home in homes for name in names if name)}


def _count_elements(path: Path, parents: tuple[Path, ...], counts: dict[Path, int]) -> int:
    real = path.resolve()
    if real in parents or len(parents) >= MAX_DEPTH:
        raise InputError(
            f"{path}: includes itself, or is over {MAX_DEPTH} files deep. Check each <include> and <model>."
        )
    if real in counts:
        return counts[real]
    total = 0
    links = 0
    copies = [1]
    for match in _TAG.finditer(read_bytes(path, MAX_BYTES)):
        tag, attributes = match.groups()
        if tag == b"/replicate" and len(copies) > 1:
            copies.pop()
        if not tag or tag.startswith(b"/"):
            continue
        total += copies[-1]
        if tag == b"replicate" and not attributes.endswith(b"/"):
            count = _attribute(b"count", attributes).strip()
            copies.append(copies[-1] * max(1, int(count[:12]) if count.isdecimal() else 1))
        elif tag in (b"include", b"model") and (other := _find(_attribute(b"file", attributes), path, parents)):
            total += copies[-1] * _count_elements(other, (*parents, real), counts)
        elif tag == b"link" and (links := links + 1) > MAX_LINKS:
            raise InputError(f"{path}: past the limit of {MAX_LINKS:,} links. Merge those that are fixed together.")
        if total > MAX_ELEMENTS:
            raise InputError(f"{path}: past the limit of {MAX_ELEMENTS:,} elements, with its includes and replicates.")
    counts[real] = total
    return total


def _attribute(name: bytes, attributes: bytes) -> str:
    match = re.search(rb"\s" + name + rb"\s*=\s*(\"[^\"]*|'[^']*)", attributes)
    return html.unescape(match[1][1:].decode(errors="surrogateescape")) if match else ""


def _find(name: str, path: Path, parents: tuple[Path, ...]) -> Path | None:
    """The engine may look beside the main file too. Of two namesakes, take one that closes no circle."""
    places = filter(os.path.isfile, (each.parent / name for each in (path, *parents[:1])))
    return min(places, key=lambda place: place.resolve() in (*parents, path.resolve()), default=None)
