"""The licences that cover the files which are copied."""

import os
import re
from pathlib import Path

from tendon_hand.cad.adopt.source import SourceModel
from tendon_hand.names import unused

_CREDITS = re.compile(r"(LICEN[CS]E|COPYING|NOTICE)([-_.].*)?", re.IGNORECASE)
_MAX_LEVELS = 8


def gather_licences(source: SourceModel) -> None:
    """Add the nearest licence above the model, and above each of its files, to those that are copied."""
    copied = [source.path, *(file for file in source.files.values() if isinstance(file, Path))]
    found = {folder: _nearest(folder) for folder in dict.fromkeys(file.resolve().parent for file in copied)}
    licences = list(dict.fromkeys(path for paths in found.values() for path in paths))
    taken = set(source.files)
    source.files |= {unused(path.name, taken): path for path in licences}
    home = source.path.resolve().parent
    source.note("Licences copied to model/", [os.path.relpath(path, home) for path in licences])
    if not source.is_export:  # which is the user's own CAD
        bare = [f"{folder.name}/" for folder, paths in found.items() if not paths]
        source.note("No licence was found. Check the terms before you share the copies of the files in", bare)


def _nearest(folder: Path) -> list[Path]:
    """The search ends at the root of a repository, and short of the home folder."""
    for place in [folder, *folder.parents][:_MAX_LEVELS]:
        if place != folder and place == Path.home():
            break
        try:
            paths = sorted(path for path in place.iterdir() if _CREDITS.fullmatch(path.name) and path.is_file())
        except OSError:
            break
        if paths or (place / ".git").exists():
            return paths
    return []
