"""Reading files as people save them, and writing files so that a crash loses nothing."""

import codecs
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from tendon_hand.errors import InputError

_PIECE = 64 * 1024
_FORMULA_STARTS = ("=", "+", "-", "@", "'")


def read_bytes(path: Path, most_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            # In pieces, since one read sets aside memory for all that it may get.
            pieces: list[bytes] = []
            size = os.fstat(file.fileno()).st_size
            room = most_bytes + 1 if size <= most_bytes else 0
            while piece := file.read(min(room, _PIECE if pieces else size + 1)):
                pieces.append(piece)
                room -= len(piece)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}. Check the path.") from None
    if not room:
        limit = f"{most_bytes // 2**20:,} MiB" if most_bytes >= 2**20 else f"{most_bytes // 1024:,} KiB"
        raise InputError(f"{path}: larger than the limit of {limit}. Is it the right file?")
    return b"".join(pieces)


def read_text(path: Path, most_bytes: int) -> str:
    """The text of a UTF-8, UTF-16 or Windows-1252 file, with plain newlines."""
    content = read_bytes(path, most_bytes)
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ["utf-16"] if is_wide else ["utf-8-sig", "cp1252"]:
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise InputError(f"{path}: not a text file. Save it as plain text, in UTF-8.")


def as_cell(text: str) -> str:
    """Text that a spreadsheet will show, and not run as a formula."""
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text


def check_same_kind(path: Path, *suffixes: str) -> None:
    """Refuse to replace a file of another kind: a slip in a name must not cost a spec or a log."""
    if path.suffix.lower() not in suffixes and path.is_file() and path.stat().st_size:
        raise InputError(f"{path}: would be overwritten, and is not a {suffixes[0]} file. Name a {suffixes[0]} file.")


def draft_beside(path: Path) -> Path:
    """An unused name in the same folder, from which a rename to `path` is atomic."""
    return path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")


@contextmanager
def atomic_writer(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole."""
    target = path.resolve()
    if target.exists() and not target.is_file():
        raise InputError(f"{path}: cannot be written: it is not an ordinary file. Name a file.")
    draft = draft_beside(target)
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}. Check the folder.") from None
    finally:
        if draft.exists():
            draft.unlink()


def write_atomically(path: Path, content: bytes) -> bool:
    """Write `content` unless the file already holds it. Returns whether it wrote."""
    if path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content:
        return False
    with atomic_writer(path) as file:
        file.write(content)
    return True
