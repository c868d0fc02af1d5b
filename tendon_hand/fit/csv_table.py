"""A CSV of numbers against time, as people and spreadsheets save it."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from tendon_hand.errors import InputError, shown
from tendon_hand.files import read_text

MOST_BYTES = 256 * 1024 * 1024
MOST_COLUMNS = 2_000
MOST_TITLE_LINES = 50
TIME = "time"

_SEPARATORS = ",;\t|"
_UNIT = re.compile(r"(.*?)\s*[(\[]([^()\[\]]*)[)\]]")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?", re.ASCII)
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_COMMENT = re.compile(r"\s*#(?![A-Z/0]+[!?]?\s*$|#+\s*$)")  # but not a spreadsheet's error, such as #N/A
_FORMULA_STARTS = ("=", "+", "-", "@", "'")


@dataclass(frozen=True)
class Column:
    index: int
    heading: str
    name: str
    """The heading less its unit, in lower case, with underscores for spaces."""
    unit: str


def as_heading(name: str) -> str:
    """A name that a spreadsheet will show, and not run as a formula."""
    return f"'{name}" if name.startswith(_FORMULA_STARTS) else name


def folded(name: str) -> str:
    return re.sub(r"[\s-]+", "_", _clean(name).casefold())


class CsvTable:
    """The header is the first row with a `time` cell, and gives the separator. Rows above it are titles."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lines = io.StringIO(read_text(path, MOST_BYTES))
        self._header_line, self._separator, self.columns = self._find_header()
        self._decimal_mark: tuple[str, int] | None = None

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row that holds something, with its line number."""
        reader, width = csv.reader(self._lines, delimiter=self._separator, skipinitialspace=True), len(self.columns)
        try:
            for cells in reader:
                line, filled = self._header_line + reader.line_num, [cell for cell in cells if cell.strip()]
                if not filled or _COMMENT.match(cells[0]) or self._repeats_header(cells):
                    continue
                if any(cell.strip() for cell in cells[width:]):
                    raise InputError(
                        f"{self.path}:{line}: more cells than the header's {width}. "
                        "If the numbers have decimal commas, separate them with semicolons."
                    )
                yield line, cells + [""] * (width - len(cells))
        except csv.Error as error:
            raise InputError(f"{self.path}:{self._header_line + reader.line_num}: {error}. Check its quotes.") from None

    def number(self, cells: list[str], column: Column, line: int) -> float | None:
        """A cell's value, or None if it is empty."""
        text = _clean(cells[column.index]).replace("\N{MINUS SIGN}", "-")
        if not text:
            return None
        if not _NUMBER.fullmatch(text) or not math.isfinite(value := float(text.replace(",", "."))):
            raise self.error(line, column, f"{shown(text)} is not a finite number. Write a plain one, with no unit.")
        if mark := "," if "," in text else "." if "." in text else None:
            self._check_decimal_mark(mark, text, column, line)
        return value

    def error(self, line: int | None, column: Column, message: str) -> InputError:
        return InputError(f"{self.path}:{line or self._header_line}: column {shown(column.heading)}: {message}")

    def _repeats_header(self, cells: list[str]) -> bool:
        return all(cell.strip() == column.heading for cell, column in zip(cells, self.columns, strict=False))

    def _check_decimal_mark(self, mark: str, text: str, column: Column, line: int) -> None:
        if self._decimal_mark is None and mark == self._separator and _MAYBE_THOUSANDS.fullmatch(text):
            raise self.error(line, column, f"{shown(text)} may be thousands or a decimal. Write it without a comma.")
        self._decimal_mark = self._decimal_mark or (mark, line)
        if mark != self._decimal_mark[0]:
            first_mark, first_line = self._decimal_mark
            raise self.error(
                line,
                column,
                f"{shown(text)} has {mark!r}, but line {first_line} has {first_mark!r}. "
                "Use one decimal mark, and no thousands separators.",
            )

    def _find_header(self) -> tuple[int, str, list[Column]]:
        for number, line in enumerate(islice(self._lines, MOST_TITLE_LINES + 1), start=1):
            for separator in _SEPARATORS:
                if line.count(separator) > MOST_COLUMNS:
                    raise InputError(f"{self.path}:{number}: past the limit of {MOST_COLUMNS:,} columns.")
                try:
                    columns = _columns(next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
                except csv.Error:
                    continue
                names = [column.name for column in columns if column.name]
                # A title such as "Time, 12:00" has no second heading.
                if TIME in names and sum(name[0].isalpha() for name in names) > 1:
                    return number, separator, columns
        raise InputError(
            f"{self.path}: no header in its first {MOST_TITLE_LINES + 1} lines. It needs a row of column names with "
            "`time` among them, separated by commas, semicolons or tabs."
        )


def _columns(headings: list[str]) -> list[Column]:
    columns = []
    for index, heading in enumerate(headings):
        text = _clean(heading)[:300].lstrip("#' ")
        name, unit = match.groups() if (match := _UNIT.fullmatch(text)) else (text, "")
        columns.append(Column(index, heading.strip(), folded(name), unit.strip().casefold()))
    return columns


def _clean(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip().strip("\N{ZERO WIDTH SPACE}\N{ZERO WIDTH NO-BREAK SPACE}")
