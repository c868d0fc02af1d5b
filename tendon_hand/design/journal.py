"""The record from which a sweep or a search resumes: a header, then one line of JSON for each design as it finishes."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from tendon_hand import __version__
from tendon_hand.design.scores import SCORES, Outcome
from tendon_hand.design.search_space import SearchAxis
from tendon_hand.errors import InputError, shown
from tendon_hand.files import read_bytes
from tendon_hand.locks import try_lock

FORMAT = "tendon_hand sweep"
VERSION = 2
_READABLE = (1, VERSION)
_TEXTS = ("fault", "error")
_FIRST_COLUMNS = {*SCORES[: SCORES.index("works")], "error"}  # all that version 1 has
MAX_BYTES = 256 * 1024 * 1024
_RELEASE = "release of tendon_hand"
_ELSEWHERE = "Name another `out=`, or delete this one to start again."


class Journal:
    def __init__(
        self,
        path: Path,
        file: BinaryIO,
        identity: Mapping[str, Any],
        count: int,
        restart: bool,
        axes: Sequence[SearchAxis],
    ) -> None:
        self._path = path
        self._axes = axes
        self._file = file
        self.outcomes: dict[int, Outcome] = {}
        """By the design's number."""
        self.untried: dict[int, Outcome] = {}
        """The scores of each design that version 1 recorded with no trial. It counts as not yet scored."""
        self.designs: dict[int, tuple[Any, ...]] = {}
        """The values of each design of a search. A sweep's follow from its arguments."""
        self.release: object = __version__
        """That of tendon_hand which began it."""
        header = {"format": FORMAT, "version": VERSION, "sweep": {**identity, _RELEASE: __version__}}
        content = read_bytes(path, MAX_BYTES)
        if _line(header).startswith(content):  # it is new, or was cut short in its header
            self._append(_line(header)[len(content) :])
            return
        first, *lines = content.split(b"\n")
        written = self._parse(first, 1)
        if changed := self._differences(written, identity):
            if any(map(bytes.strip, lines)) and not restart:
                raise InputError(f"{path}: records a different sweep or search. What differs: {changed}. {_ELSEWHERE}")
            file.truncate(0)
            self._append(_line(header))
            return
        self.release = written["sweep"].get(_RELEASE)
        for at, line in enumerate(lines[:-1], start=2):
            if line.strip():
                self._take(self._parse(line, at), at, count)
        if not lines:
            self._append(b"\n")
        elif lines[-1]:  # a crash cut the last line short, so that design runs again
            file.truncate(len(content) - len(lines[-1]))

    def add(self, number: int, outcome: Outcome, design: tuple[Any, ...] | None = None) -> None:
        """Record an outcome, which is on the disk when this returns. An untried design keeps the scores that it has."""
        outcome = outcome | self.untried.pop(number, {})
        self._append(_line({"design": number, **outcome} | ({} if design is None else {"values": design})))
        if design is not None:
            self.designs[number] = design
        self.outcomes[number] = outcome

    def _append(self, content: bytes) -> None:
        try:
            while content:
                content = content[self._file.write(content) :]
            os.fsync(self._file.fileno())
        except OSError as error:
            raise InputError(f"{self._path}: cannot be written: {error.strerror}. Mend that, and resume.") from None

    def _parse(self, line: bytes, at: int) -> dict[str, Any]:
        try:
            entry = json.loads(line)
        except (ValueError, RecursionError):
            entry = None
        if not isinstance(entry, dict):
            raise self._damaged(at)
        return entry

    def _differences(self, header: dict[str, Any], identity: Mapping[str, Any]) -> str:
        if header.get("format") == FORMAT and (written := header.get("version")) not in _READABLE:
            raise InputError(
                f"{self._path}: this release reads versions up to {VERSION}, not {shown(written)}. Upgrade tendon_hand."
            )
        if header.get("format") != FORMAT or not isinstance(header.get("sweep"), dict):
            raise self._damaged(1)
        return ", ".join(name for name, value in identity.items() if header["sweep"].get(name) != value)

    def _take(self, entry: dict[str, Any], at: int, count: int) -> None:
        number = entry.pop("design", None)
        design = entry.pop("values", [])
        if not (
            type(number) is int
            and isinstance(design, list)
            and len(design) == len(self._axes)
            and all(map(_is_on, self._axes, design))
            and 0 <= number < count
            and _FIRST_COLUMNS <= entry.keys() <= {*SCORES, *_TEXTS}
            and all(isinstance(entry.get(name), str | None) for name in _TEXTS)
            and all(entry.get(name) is None or _is_number(entry[name]) for name in SCORES)
        ):
            raise self._damaged(at)
        if "works" not in entry and not entry["error"]:
            self.untried[number] = {name: value for name, value in entry.items() if value is not None}
            return
        if design:
            self.designs.setdefault(number, tuple(design))
        self.outcomes.setdefault(number, {name: entry.get(name) for name in (*SCORES, *_TEXTS)})

    def _damaged(self, at: int) -> InputError:
        if at == 1:
            return InputError(f"{self._path}: not the journal of a sweep, in UTF-8. {_ELSEWHERE}")
        return InputError(f"{self._path}:{at}: this line is damaged. Delete it, and its design will run again.")


@contextmanager
def open_journal(
    path: Path, identity: Mapping[str, Any], count: int, restart: bool = False, axes: Sequence[SearchAxis] = ()
) -> Iterator[Journal]:
    """Start it or resume it. No other process can until the block ends.

    One with another identity is refused, unless it has no design yet or `restart` is set. Each line of a search
    has a value on each of its `axes`.
    """
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.open("ab", buffering=0)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}. Name a folder that can be.") from None
    with file:
        if not try_lock(file.fileno()):
            raise InputError(f"{path}: another sweep is writing here. Wait for it, or name another `out=`.")
        yield Journal(path, file, identity, count, restart, axes)


def _line(entry: Mapping[str, Any]) -> bytes:
    return json.dumps(entry).encode() + b"\n"


def _is_on(axis: SearchAxis, value: Any) -> bool:
    if axis.span is None:
        return value in axis.choices
    return _is_number(value) and min(axis.span) <= value <= max(axis.span)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and abs(value) < 1e300
