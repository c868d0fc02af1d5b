"""Which files may be replaced: one that carries our mark and is unchanged, or any with `force`; but never an input.

The mark is a line with the checksum of what was written. YAML, XML and HTML carry it as a last comment. Every other
format stays as other programs expect it, and its mark is in a hidden file beside it: `.run.csv.mark` for `run.csv`.
A recording of a real hand cannot be made again, so it gets no mark.
"""

import json
import os
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, BinaryIO

from tendon_hand.errors import InputError
from tendon_hand.files import atomic_writer, is_write_protected, write_atomically

YAML_COMMENT = "# {}"
XML_COMMENT = "<!-- {} -->"
Inputs = Iterable[str | os.PathLike[str] | None]

_MARK = "tendon-hand checksum"
_MAX_COMMENTED_BYTES = 256 * 2**20
_MAX_MARK_FILE_BYTES = 1024


def check_replaceable(path: Path, inputs: Inputs, *, comment: str | None = None, force: bool = False) -> None:
    """Refuse to replace a file that the user would miss. Every writer calls this first, before any long work.

    A missing or empty file passes, and so does an unchanged output that is not write-protected.

    Args:
        path: The file that is about to be written.
        inputs: The files and folders that the work reads.
        comment: As for `write_output`.
        force: Replace any file but an input.

    Raises:
        InputError: The file is an input, is write-protected, has no mark, or was edited.
    """
    if not os.path.isfile(path):  # noqa: PTH113 (unlike Path.is_file, it never raises)
        return
    check_not_input(path, inputs)
    check_not_protected(path, force=force)
    if force or not path.stat().st_size:
        return
    marks, checksum = _marks_and_checksum(path, comment)
    if checksum not in marks:
        reason = "has been edited since it was written" if marks else "is not marked as an output of this kind"
        raise InputError(f"{path}: would be overwritten, and {reason}. Name another file, or pass `force=True`.")


def check_not_input(path: Path, inputs: Inputs) -> None:
    """The part of `check_replaceable` that `force` does not lift."""
    if os.path.isfile(path) and any(_is_or_holds(Path(each).expanduser(), path) for each in inputs if each):  # noqa: PTH113
        raise InputError(f"{path}: is an input, and this would overwrite it. Name another file.")


def check_not_protected(path: Path, *, force: bool = False) -> None:
    """The only check on a file that is updated and not replaced, such as a built model or a journal."""
    if not force and os.path.isfile(path) and is_write_protected(path):  # noqa: PTH113
        raise InputError(f"{path}: is write-protected, and is left as it is. Make it writable, or pass `force=True`.")


def is_unchanged_output(path: Path, comment: str | None = None) -> bool:
    """Whether the file carries our mark, and still holds what was written."""
    marks, checksum = _marks_and_checksum(path, comment)
    return checksum in marks


def write_output(path: Path, content: bytes, comment: str | None = None) -> None:
    """Write a whole file with our mark. `comment` is how its format writes a comment, if it has any."""
    if comment:
        write_atomically(path, with_mark(content, comment))
        return
    with output_writer(path) as file:
        file.write(content)


def with_mark(content: bytes, comment: str) -> bytes:
    """`content`, and its mark as a last line."""
    return content + comment.format(_mark(_checksum([content]))).encode() + b"\n"


@contextmanager
def output_writer(path: Path) -> Iterator[BinaryIO]:
    """As `atomic_writer`, and the file is marked."""
    with atomic_writer(path) as file:
        yield file
        file.flush()
        with Path(file.name).open("rb") as draft:
            checksum = _checksum(draft)
        # The earlier mark stays, so that the earlier file is still ours if the process dies before the rename.
        marks = dict.fromkeys([*_marks_beside(path)[-1:], checksum])
        write_atomically(mark_file(path), "".join(f"{_mark(each)}\n" for each in marks).encode())


def as_plain_data(result: Any) -> dict[str, Any]:
    """A dataclass as its JSON reads back: tuples are lists, and paths are text."""
    return json.loads(json.dumps(asdict(result), default=str))


def mark_file(path: Path) -> Path:
    """Where the mark of a file with no comments is."""
    target = path.resolve()
    return target.with_name(f".{target.name}.mark")


def _is_or_holds(source: Path, path: Path) -> bool:
    """A folder, such as a bag, holds as inputs all its files but the outputs that were put there."""
    with suppress(OSError):
        if source.is_dir():
            return path.resolve().is_relative_to(source.resolve()) and not mark_file(path).exists()
        return source.samefile(path)
    return False


def _marks_and_checksum(path: Path, comment: str | None) -> tuple[list[str], str]:
    """The checksums that the file's marks give, and the one that it has now."""
    try:
        with path.open("rb") as file:
            if not comment:
                marks = _marks_beside(path)
                return marks, _checksum(file) if marks else ""
            content = file.read(min(path.stat().st_size, _MAX_COMMENTED_BYTES))
    except OSError:
        return [], ""
    line = _mark_line(comment)
    return [each.decode() for each in line.findall(content)[:1]], _checksum([line.sub(b"", content, count=1)])


def _marks_beside(path: Path) -> list[str]:
    with suppress(OSError), mark_file(path).open("rb") as file:
        return [each.decode() for each in _mark_line("{}").findall(file.read(_MAX_MARK_FILE_BYTES))]
    return []


def _mark(checksum: str) -> str:
    return f"{_MARK} {checksum}: once edited, this file is not overwritten"


def _mark_line(comment: str) -> re.Pattern[bytes]:
    start = re.escape(comment.partition("{}")[0] + _MARK)
    return re.compile(rf"^{start} ([0-9a-f]{{8}})\b.*\n?".encode(), re.MULTILINE)


def _checksum(lines: Iterable[bytes]) -> str:
    value = 0
    for line in lines:
        value = zlib.crc32(line.replace(b"\r\n", b"\n"), value)  # git may change the line ends
    return f"{value:08x}"
