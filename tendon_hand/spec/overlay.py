"""Writing a spec that extends another, or adding to one that was written before."""

import io
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from tendon_hand.errors import InputError
from tendon_hand.files import read_text
from tendon_hand.outputs import YAML_COMMENT, check_replaceable, is_unchanged_output, write_output
from tendon_hand.spec.extends import find_base
from tendon_hand.spec.hand_spec import SpecPath, load_spec
from tendon_hand.spec.schema import VERSION, SpecFile
from tendon_hand.spec.shipped import package_uri
from tendon_hand.yaml_file import MAX_BYTES, read_yaml

Entries = Mapping[str, Any]


def merged(first: Entries, second: Entries) -> dict[str, Any]:
    """Two sets of nested spec entries as one. Where both have a value, the second wins."""
    both = dict(first)
    for key, value in second.items():
        is_nested = isinstance(value, Mapping) and isinstance(both.get(key), Mapping)
        both[key] = merged(both[key], value) if is_nested else value
    return both


def check_overlay_path(path: Path, base: SpecPath, title: str, *, merges: bool = False, force: bool = False) -> None:
    """Raise now what `write_overlay` would raise after the work is done.

    Args:
        path: The file to write.
        base: The spec that it extends. That is an input, with its parents and its model.
        title: A regular expression for the titles of this writer's own outputs.
        merges: The writer adds to its earlier output, so `base` may be that output itself.
        force: Replace a file that is write-protected, edited or another's.
    """
    folder = path.resolve().parent
    if not folder.is_dir() or not os.access(folder, os.W_OK) or path.is_dir():
        raise InputError(f"{path}: cannot be written. Name a file, in a folder that exists and that you may write to.")
    if not path.exists():
        return
    spec = load_spec(base)
    is_own = _is_own(path, title)
    inputs = (each for each in spec.source_files() if not (merges and is_own and each == spec.paths[-1]))
    check_replaceable(path, inputs, comment=YAML_COMMENT, force=force)
    if not (is_own or force) and path.stat().st_size:
        raise InputError(
            f"{path}: would be overwritten, and holds what another command found. "
            "Name another file, or pass `force=True`."
        )


def write_overlay(
    path: Path,
    base: SpecPath,
    entries: Entries,
    title: str,
    *,
    own: str | None = None,
    merge: Callable[[Entries, Entries], Entries] | None = None,
    force: bool = False,
) -> None:
    """Write `entries` as a spec that extends `base`.

    Args:
        path: The file to write.
        base: The spec that it extends.
        entries: Nested, as in a spec.
        title: A comment for the first line. An unchanged file with the same title is this writer's earlier output.
        own: A regular expression for such titles, if they vary.
        merge: Makes one set of entries from those of the earlier output and `entries`, as `merged` does. `path` may
            then be `base` itself, and keeps its own `extends`. Default: the earlier output is replaced.
        force: Replace the file whatever it holds, and merge only if it is `base`.
    """
    own = own or re.escape(title)
    check_overlay_path(path, base, own, merges=merge is not None, force=force)
    parent = load_spec(base).paths[-1]
    extends: str | list[str] | None = _reference(parent, path.resolve().parent)
    version = VERSION
    if merge and _is_own(path, own) and (path.samefile(parent) or not force):
        file, top = read_yaml(path, SpecFile, VERSION)
        earlier = file.model_dump(mode="json", exclude_unset=True, exclude={"version", "extends"})
        both = merge(earlier, entries)
        if path.samefile(parent):
            extends = file.extends
        elif _names(both) - _names(entries) and not find_base(top / "extends", file.extends or "").samefile(parent):
            raise InputError(
                f"{path}: has values that were found for another spec than {parent}, and is left as it is. "
                "To add to them, give it as `spec=`. Or name another file, or pass `force=True`."
            )
        entries, version = both, file.version  # which says what the earlier entries mean
    yaml = YAML()
    yaml.default_flow_style = None
    yaml.width = 120
    yaml.dump({"version": version, "extends": extends, **entries}, text := io.StringIO())
    write_output(path, f"# {title}\n{text.getvalue()}".encode(), YAML_COMMENT)


def _is_own(path: Path, title: str) -> bool:
    return is_unchanged_output(path, YAML_COMMENT) and bool(re.match(rf"# {title}\n", read_text(path, MAX_BYTES)))


def _names(entries: Entries) -> set[tuple[str, str]]:
    """The name of each entry, with its section."""
    return {(section, name) for section, table in entries.items() if isinstance(table, Mapping) for name in table}


def _reference(base: Path, folder: Path) -> str | list[str]:
    """The `extends` of a spec in `folder` that still finds `base` after a move or a reinstall."""
    absolute = base.parent.resolve() / base.name
    if uri := package_uri(absolute):
        return uri
    if absolute.anchor != folder.anchor:  # another drive
        return str(absolute)
    relative = Path(os.path.relpath(absolute, folder)).as_posix()
    # The first holds if the two move together, and the second if the folder moves alone.
    return relative if absolute.is_relative_to(folder) else [relative, str(absolute)]
