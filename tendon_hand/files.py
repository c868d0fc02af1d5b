"""Reading files as people save them, and writing them so that nothing is lost."""

import logging
import os
import secrets
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from tendon_hand.errors import InputError

_PIECE = 64 * 1024
_ENCODINGS = ["utf-8", "windows-1252", "latin-1"]  # the last takes the five bytes that Windows-1252 lacks
_NEVER_IN_TEXT = "\0\x81\x8d\x8f\x90\x9d"
_FORMULA_STARTS = ("=", "+", "-", "@", "'")
_DRAFT_OWNER = "tendon_hand"

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # it warns of an empty file


def read_bytes(path: Path, max_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            # In pieces, since one read sets aside memory for all that it may get.
            pieces: list[bytes] = []
            size = os.fstat(file.fileno()).st_size
            room = max_bytes + 1 if size <= max_bytes else 0
            while piece := file.read(min(room, _PIECE if pieces else size + 1)):
                pieces.append(piece)
                room -= len(piece)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}. Check the path.") from None
    if not room:
        limit = f"{max_bytes // 2**20:,} MiB" if max_bytes >= 2**20 else f"{max_bytes // 1024:,} KiB"
        raise InputError(f"{path}: larger than the limit of {limit}. Is it the right file?")
    return b"".join(pieces)


def read_text(path: Path, max_bytes: int) -> str:
    """The text of a file that has only text in it."""
    if has_binary(text := decode_text(read_bytes(path, max_bytes))):
        raise not_text(path)
    return text


def decode_text(content: bytes) -> str:
    """UTF-8, UTF-16 with its byte order mark, or Windows-1252, with plain newlines. Any bytes give some text."""
    from bs4.dammit import UnicodeDammit

    text = UnicodeDammit(content, user_encodings=_ENCODINGS).unicode_markup or ""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def has_binary(text: str) -> bool:
    return any(character in text for character in _NEVER_IN_TEXT)


def not_text(path: Path) -> InputError:
    return InputError(f"{path}: not a text file. Save it as plain text, in UTF-8.")


def cache_folder() -> Path:
    """The folder for what can be made or fetched again. It may not exist yet."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tendon_hand"


def as_cell(text: str) -> str:
    """Text that a spreadsheet will show, and not run as a formula."""
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text


def is_write_protected(path: Path) -> bool:
    """Whether an existing file is read-only. Its mode counts for root too, whom the system would let through."""
    return not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK))


@contextmanager
def draft_in(folder: Path, *, is_folder: bool = False) -> Iterator[Path]:
    """A new, empty, hidden file or folder, to be filled and then renamed. What is left of it is removed.

    It is locked while in use. So a draft that is not locked is that of a killed process, and is removed here.
    """
    for draft in folder.glob(f".{_DRAFT_OWNER}.{'[0-9a-f]' * 8}.tmp"):
        with suppress(OSError), _locked(draft) as is_abandoned:
            if is_abandoned:
                _remove(draft)
    with ExitStack() as stack:
        while True:
            draft = folder / f".{_DRAFT_OWNER}.{secrets.token_hex(4)}.tmp"
            if is_folder:
                draft.mkdir()
            else:
                draft.touch(exist_ok=False)
            stack.callback(_remove, draft)
            with suppress(FileNotFoundError):
                stack.enter_context(_locked(draft, wait=True))
            if draft.exists():  # another writer may have removed it before it was locked
                break
        yield draft


@contextmanager
def _locked(path: Path, *, wait: bool = False) -> Iterator[bool]:
    """Yields whether the lock was taken. It never is on Windows, or on a file system with no locks."""
    if sys.platform == "win32":
        yield False
        return
    import fcntl

    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    try:
        is_taken = False
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            is_taken = True
        yield is_taken
    finally:
        os.close(descriptor)


def _remove(draft: Path) -> None:
    if draft.is_dir():
        shutil.rmtree(draft, ignore_errors=True)
    elif draft.exists():
        with suppress(OSError):
            draft.unlink()


@contextmanager
def atomic_writer(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole. `outputs` says which files may be replaced."""
    target = path.resolve()
    if target.exists() and not target.is_file():
        raise InputError(f"{path}: cannot be written: it is not an ordinary file. Name a file.")
    try:
        with draft_in(target.parent) as draft:
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}. Check the folder.") from None


def write_atomically(path: Path, content: bytes) -> bool:
    """Write `content` unless the file already holds it. Returns whether it wrote."""
    if path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content:
        return False
    with atomic_writer(path) as file:
        file.write(content)
    return True
