"""Making a folder that holds a hand: `hand.yaml`, its schema, and `model/`."""

import hashlib
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tendon_hand.errors import InputError
from tendon_hand.files import draft_in, is_write_protected, read_text
from tendon_hand.spec.dimensions import DIMENSIONS, Dimensions, read_dimensions
from tendon_hand.spec.hand_spec import load_spec
from tendon_hand.spec.schema import json_schema
from tendon_hand.spec.shipped import shipped_spec
from tendon_hand.spec.table_routing import table_entries
from tendon_hand.yaml_file import MAX_BYTES

SPEC = "hand.yaml"
SHIPPED_HANDS = ("hand", "dexterous")
_SCHEMA = "hand.schema.json"
_TABLE_SCHEMA = "dimensions.schema.json"
_UNFINISHED = ".unfinished"  # in a model folder whose spec has yet to arrive; holds the digest of that folder


def init(folder: Path, source: str = "hand") -> Path:
    """Make a hand in `folder`, to be edited, and return its spec.

    `source` is the name of a shipped hand, which is copied; or a table of dimensions, which awaits its first export.
    """
    table = None if source in SHIPPED_HANDS else Path(source).expanduser()
    if table and not os.path.lexists(table):
        raise InputError(f"there is no file {table}. Name a table of dimensions, or {' or '.join(SHIPPED_HANDS)}.")
    if table:
        table_entries(*read_dimensions(table))
    shipped = load_spec(shipped_spec().with_name(f"{'dexterous' if table else source}.yaml"))
    text = re.sub(r"^model:.*$", "model: model", shipped.paths[0].read_text(encoding="utf-8"), flags=re.MULTILINE)
    files = {path.relative_to(shipped.model_folder): path for path in shipped.model_folder.rglob("*") if path.is_file()}
    if table:
        files = {name: files[name] for name in (Path("scene.xml"), Path("config.json"))}
    with new_project(folder) as draft:
        (draft / SPEC).write_text(text, encoding="utf-8")
        for name, path in files.items():  # contents only: an installed copy may be read-only
            (draft / "model" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, draft / "model" / name)
        if table:
            own = re.sub(r"\A# yaml-language-server:.*\n", "", read_text(table, MAX_BYTES))
            first = f"# yaml-language-server: $schema={_TABLE_SCHEMA}\n"
            (draft / "model" / DIMENSIONS).write_text(first + own, encoding="utf-8")
        if table or source != "hand":
            (draft / "model" / _TABLE_SCHEMA).write_text(json_schema(Dimensions), encoding="utf-8")
    return folder / SPEC


@contextmanager
def new_project(folder: Path) -> Iterator[Path]:
    """A draft folder, whose contents move to `folder` only once they are whole."""
    try:
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file. Name a folder.")
        for path in (folder / SPEC, folder / "model"):
            if os.path.lexists(path) and not _is_unfinished(path):
                raise InputError(f"{path} is already there, and is left as it is. Name another folder.")
        existed = folder.exists()
        folder.parent.mkdir(parents=True, exist_ok=True)
        with draft_in(folder if existed else folder.parent, is_folder=True) as draft:
            (draft / _SCHEMA).write_text(json_schema(), encoding="utf-8")
            yield draft
            if existed:
                _move_contents(draft, folder)
            else:
                draft.replace(folder)
    except OSError as error:
        raise InputError(f"{folder}: cannot be written: {error.strerror}. Name another folder.") from None


def _move_contents(draft: Path, folder: Path) -> None:
    """The spec moves last. A kill before that leaves a model that is marked as unfinished, and may be replaced."""
    (draft / "model" / _UNFINISHED).write_text(_digest(draft / "model"))
    if _is_unfinished(folder / "model"):
        (folder / "model").replace(draft / "abandoned")
    if not ((folder / _SCHEMA).exists() and is_write_protected(folder / _SCHEMA)):
        (draft / _SCHEMA).replace(folder / _SCHEMA)
    for name in ("model", SPEC):
        (draft / name).replace(folder / name)
    (folder / "model" / _UNFINISHED).unlink()


def _is_unfinished(model: Path) -> bool:
    """Whether a killed run left this folder, and nobody has changed it since."""
    mark = model / _UNFINISHED
    return mark.is_file() and mark.read_bytes() == _digest(model).encode()


def _digest(model: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(model.rglob("*")):
        if path.is_file() and path.name != _UNFINISHED:
            digest.update(os.fsencode(path.relative_to(model)) + path.read_bytes())
    return digest.hexdigest()
