"""A CSV of numbers against time, as people and spreadsheets save it."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from tendon_hand.errors import InputError, shown
from tendon_hand.logs.stamps import seconds_of
from tendon_hand.logs.table_text import table_texts
from tendon_hand.tendons.readings import Array

MAX_CELLS = 100_000_000
MAX_COLUMNS = 2_000
MAX_TITLE_LINES = 50
TIME = "time"

_PIECE = 1 << 18  # characters
_CELLS_AT_ONCE = 10_000
_WITHOUT_NUMERALS = str.maketrans("", "", "0123456789+-.,eE")
_PLAIN = "0123456789+-eE \n"
_LAST_LINE = "\uffff"  # not a character, so no file ends with it
_NO_READING = ("nan", "-nan", "na", "n/a", "#n/a", "null", "none", "-", "ovf")
_TORN_AFTER = 10  # rows whose last cells all have more decimals than the last row's
_SEPARATORS = ",;\t|"
_UNIT = re.compile(r"(.*?)\s*[(\[\uff08]([^()\[\]]*)[)\]\uff09]")  # also in the wide brackets of East Asian keyboards
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?", re.ASCII)
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_HUNDREDS = re.compile(r"[+-]?[1-9]\d\d")
_COMMENT = re.compile(r"\s*#(?![A-Z/0]+[!?]?\s*$|#+\s*$)")  # but not a spreadsheet's error, such as #N/A


@dataclass(frozen=True)
class Column:
    index: int
    heading: str
    name: str
    """The heading less its unit, in lower case, with underscores for spaces."""
    unit: str


def folded(name: str) -> str:
    return re.sub(r"[\s-]+", "_", _clean(name).casefold())


def name_and_unit(heading: str) -> tuple[str, str]:
    text = _clean(heading)[:300].lstrip("#' ")
    name, unit = match.groups() if (match := _UNIT.fullmatch(text)) else (text, "")
    if text.endswith(f"{name}[{unit}]") and unit.isdigit() and not name.casefold().startswith("flex"):
        return folded(text), ""  # an index, as in position[0]; only a closure has the unit 1
    return folded(name), unit.strip().casefold()


class CsvTable:
    """The header is the first row with one of `time_names`, and gives the separator. Rows above it are titles.

    Attributes:
        skipped: The numbers of the lines that `numbers` passed over: messages, noise, and a torn last line.
        has_dates: Whether the column that `numbers` was told may hold dates did.
    """

    def __init__(
        self, path: Path, time_names: Collection[str] = (TIME,), other_names: Collection[str] = (), cure: str = ""
    ) -> None:
        """`other_names` mark the header if no line has one of `time_names`. `cure` ends the error if none has."""
        self.path = path
        self.skipped: list[int] = []
        self.has_dates = False
        candidates = (
            (source, text, names)
            for source in table_texts(path)
            for text, names in ((source.text, time_names), (source.text, other_names), (source.stamped, time_names))
        )
        for source, text, names in candidates:
            self._is_capture = source.is_capture
            self._text = text
            self._body = 0
            self._end = len(text)
            if header := self._find_header(names):
                break
        else:
            raise InputError(
                f"{self.path}: no header in its first {MAX_TITLE_LINES + 1} lines. It needs a row of column names "
                f"with `time` among them, separated by commas, semicolons or tabs. {cure}".rstrip()
            )
        self._header_line, self._separator, self.columns = header
        self._lines_before_body = self._header_line + self._take_row_of_units(names)
        self._decimal_mark: tuple[str, int] | None = None
        self._has_decimals = False
        self._maybe_thousands: InputError | None = None

    def drop_torn_row(self, is_recording: bool) -> None:
        """Drop a last line with no end, if it seems cut short. In our recordings, a whole row has its last cell."""
        last = self._text.rfind("\n") + 1
        cells = self._text[last:].split(self._separator)
        if last < self._body or not self._text[last:].strip():
            return
        above = [line.split(self._separator) for line in self._text[max(self._body, last - _PIECE) : last].split("\n")]
        shapes = {_shape(row) for row in above[-_TORN_AFTER - 1 : -1]}
        is_shorter = len(above) > _TORN_AFTER and len(shapes) == 1 and _shape(cells) < min(shapes)
        if self._is_capture or is_shorter or (is_recording and (len(cells) < len(self.columns) or not cells[-1])):
            self._end = last
            self.skipped.append(self._text.count("\n") + 1)

    def numbers(
        self, columns: list[Column], may_be_nan: Collection[Column] = (), may_be_dates: Column | None = None
    ) -> tuple[Array, list[Array]]:
        """The line of each row of data, and each column's values. An empty cell is NaN; a date, seconds."""
        most = self._text.count("\n", self._body, self._end) + 1
        if most * len(columns) > MAX_CELLS:
            raise InputError(f"{self.path}: past the limit of {MAX_CELLS:,} cells. Split it.")
        table = np.empty((1 + len(columns), most))
        count = 0
        line = self._lines_before_body
        has_quotes = self._text.find('"', self._body, self._end) >= 0  # and so a row may take several lines
        for start, end in [(self._body, self._end)] if has_quotes else self._pieces(self._body, self._end):
            if not has_quotes and (plain := self._plain_rows(start, end)) is not None:
                table[0, count : count + len(plain)] = line + 1 + np.arange(len(plain))
                table[1:, count : count + len(plain)] = plain.T[[column.index for column in columns]]
                count += len(plain)
                line += len(plain)
                continue
            for lines, rows in self._row_batches(start, end, line):
                by_column = list(zip(*rows, strict=True))
                batch = table[:, count : count + len(rows)]
                batch[0] = lines
                for values, column in zip(batch[1:], columns, strict=True):
                    cells = by_column[column.index]
                    if column is may_be_dates and (self.has_dates or (not count and ":" in cells[0])):
                        self.has_dates = True
                        values[:] = [self._seconds(cell, column, at) for cell, at in zip(cells, lines, strict=True)]
                    else:
                        values[:] = self._floats(cells, column, column in may_be_nan, lines)
                count += len(rows)
            line += self._text.count("\n", start, end)
        if self._maybe_thousands and not self._has_decimals:
            raise self._maybe_thousands
        return table[0, :count], list(table[1:, :count])

    def place(self, line: int | None, column: Column) -> str:
        return f"{self.path}:{line or self._header_line}: column {shown(column.heading)}"

    def error(self, line: int | None, column: Column, message: str) -> InputError:
        return InputError(f"{self.place(line, column)}: {message}")

    def _pieces(self, start: int, stop: int) -> Iterator[tuple[int, int]]:
        """Where each run of whole lines starts and ends."""
        while start < stop:
            end = self._text.find("\n", start + _PIECE, stop) + 1 or stop
            yield start, end
            start = end

    def _plain_rows(self, start: int, end: int) -> Array | None:
        """A piece's cells, read by numpy; or None, unless each line is a whole row of numbers that raises no doubt."""
        separator = self._separator
        mark = self._decimal_mark[0] if self._decimal_mark and self._has_decimals else ""
        text = self._text[start:end]
        if self.has_dates or mark == separator or text.encode().translate(None, f"{_PLAIN}{separator}{mark}".encode()):
            return None
        lines = (text.replace(",", ".") if mark == "," else text).removesuffix("\n").split("\n")
        if not all(line[:1].isdigit() for line in lines):
            return None
        for attempt in (lines, (_with_nan(line, separator) for line in lines)):
            with suppress(ValueError):
                rows = np.loadtxt(attempt, delimiter=separator, ndmin=2)
                return rows if rows.shape[1] == len(self.columns) and not np.isinf(rows).any() else None
        return None

    def _lines(self, start: int, stop: int) -> Iterator[str]:
        """The lines between two offsets. They are split in pieces, since a StringIO takes four bytes a character."""
        for first, end in self._pieces(start, stop):
            yield from io.StringIO(self._text[first:end])
        yield _LAST_LINE  # which only a quote that never closes can swallow

    def _row_batches(self, start: int, end: int, lines_before: int) -> Iterator[tuple[list[int], list[list[str]]]]:
        """The rows of data in a piece, each as wide as the header, with the numbers of their lines."""
        quoting: Any = csv.QUOTE_NONE if self._is_capture else csv.QUOTE_MINIMAL  # noise may hold a quote
        reader = csv.reader(self._lines(start, end), delimiter=self._separator, skipinitialspace=True, quoting=quoting)
        width = len(self.columns)
        line = lines_before
        lines: list[int] = []
        rows: list[list[str]] = []
        try:
            for cells in reader:
                if cells == [_LAST_LINE]:
                    break
                if cells and cells[-1].endswith(_LAST_LINE):
                    raise InputError(f"{self.path}:{line + 1}: a quote opens and never closes. Close or remove it.")
                line = lines_before + reader.line_num
                if not cells or not (cells[0][:1].isdigit() or self._is_data(cells)):
                    continue
                if (self._is_capture or len(cells) == 1) and self._is_stray(cells):
                    self.skipped.append(line)
                    continue
                lines.append(line)
                rows.append(cells if len(cells) == width else self._padded_row(cells, line))
                if len(rows) * width > _CELLS_AT_ONCE:
                    yield lines, rows
                    lines = []
                    rows = []
        except csv.Error as error:
            raise InputError(f"{self.path}:{line + 1}: {error}. Check its quotes.") from None
        if rows:
            yield lines, rows

    def _is_data(self, cells: list[str]) -> bool:
        return bool("".join(cells).strip()) and not _COMMENT.match(cells[0]) and not self._repeats_header(cells)

    def _is_stray(self, cells: list[str]) -> bool:
        """Whether a row is a message. Over a serial line, so is a row that has lost or gained cells."""
        if (
            self._is_capture
            and len(cells) != len(self.columns)
            and (len(cells) < len(self.columns) or any(cells[len(self.columns) :]))
        ):
            return True
        return not any(_NUMBER.fullmatch(cell.strip()) for cell in cells)

    def _seconds(self, cell: str, column: Column, line: int) -> float:
        try:
            return seconds_of(cell)
        except ValueError:
            raise self.error(
                line, column, f"{shown(cell)} is no date with seconds. Write 2026-03-04 10:15:30.250."
            ) from None

    def _padded_row(self, cells: list[str], line: int) -> list[str]:
        width = len(self.columns)
        if any(cell.strip() for cell in cells[width:]):
            raise InputError(
                f"{self.path}:{line}: more cells than the header's {width}. "
                "If the numbers have decimal commas, separate them with semicolons."
            )
        return cells[:width] + [""] * (width - len(cells))

    def _floats(self, cells: Sequence[str], column: Column, may_be_nan: bool, lines: list[int]) -> Array:
        """Some cells of one column, as numbers."""
        characters = "".join(cells)
        if characters.translate(_WITHOUT_NUMERALS) or ("-" in characters and "-" in cells):
            cells = [_numeral(cell, may_be_nan) for cell in cells]
            characters = "".join(cells)
        plain = [cell.replace(",", ".") for cell in cells] if "," in characters else cells
        try:
            filled = plain if all(plain) else [cell or "nan" for cell in plain]
            values = np.fromiter(map(float, filled), float, len(filled))
            is_valid = not characters.translate(_WITHOUT_NUMERALS) and not np.isinf(values).any()
        except ValueError:
            is_valid = False
        if not is_valid:
            at = next(at for at, cell in enumerate(plain) if cell and not _is_finite_number(cell))
            message = f"{shown(cells[at])} is not a finite number. Write a plain one, with no unit."
            raise self.error(lines[at], column, message)
        firsts = [
            (next(at for at, cell in enumerate(cells) if mark in cell), mark) for mark in ".," if mark in characters
        ]
        for at, mark in sorted(firsts):
            self._check_decimal_mark(mark, cells[at], column, lines[at])
            self._check_thousands(mark, cells, column, lines[at], cells[at])
        return values

    def _repeats_header(self, cells: list[str]) -> bool:
        return all(cell.strip() == column.heading for cell, column in zip(cells, self.columns, strict=False))

    def _check_decimal_mark(self, mark: str, text: str, column: Column, line: int) -> None:
        self._decimal_mark = self._decimal_mark or (mark, line)
        if mark != self._decimal_mark[0]:
            first_mark, first_line = self._decimal_mark
            raise self.error(
                line,
                column,
                f"{shown(text)} has {mark!r}, but line {first_line} has {first_mark!r}. "
                "Use one decimal mark, and no thousands separators.",
            )

    def _check_thousands(self, mark: str, cells: Sequence[str], column: Column, line: int, first: str) -> None:
        """1,000 is a decimal only if another number shows that its mark is, as 0,250 does, or if that is the custom."""
        if self._has_decimals or not all(_MAYBE_THOUSANDS.fullmatch(cell) for cell in cells if mark in cell):
            self._has_decimals = True
            return
        is_custom = mark == "." or self._separator == ";"
        is_among_hundreds = self._separator != "," and any(map(_HUNDREDS.fullmatch, cells))
        if not self._maybe_thousands and (is_among_hundreds or not is_custom):
            cure = "Write it with no thousands separator, or with another number of decimals."
            self._maybe_thousands = self.error(line, column, f"{shown(first)} may be thousands or a decimal. {cure}")

    def _find_header(self, time_names: Collection[str]) -> tuple[int, str, list[Column]] | None:
        for number in range(1, MAX_TITLE_LINES + 2):
            start = self._body
            self._body = self._text.find("\n", self._body) + 1 or self._end
            line = self._text[start : self._body]
            for separator in _SEPARATORS:
                if line.count(separator) > MAX_COLUMNS:
                    raise InputError(f"{self.path}:{number}: past the limit of {MAX_COLUMNS:,} columns.")
                try:
                    columns = _columns(next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
                except csv.Error:
                    continue
                names = [column.name for column in columns if column.name]
                # A title such as "Time, 12:00" has no second heading.
                if (
                    any(name in time_names for name in names)
                    and sum(name[0].isalpha() or name[0] in "/_" for name in names) > 1
                ):
                    return number, separator, columns
        return None

    def _take_row_of_units(self, time_names: Collection[str]) -> bool:
        """Read the row of units that loggers put below the header, if there is one. A unit in a heading wins."""
        end = self._text.find("\n", self._body) + 1 or self._end
        cells = self._text[self._body : end].split(self._separator, len(self.columns))
        units = dict(enumerate(_clean(cell).strip('"()[]- ').casefold() for cell in cells))
        time = next(column for column in self.columns if column.name in time_names)
        unit = units.get(time.index, "")
        cells_of_data = [each for each in units.values() if _NUMBER.match(each) or each == "nan"]
        has_readings = any(each != "1" or not unit for each in cells_of_data)  # a closure has the unit 1
        is_message = len(cells) < 2 or (self._is_capture and len(cells) != len(self.columns))
        is_comment = _COMMENT.match(cells[0])
        if has_readings or is_message or is_comment or unit == time.name or not (unit in ("", "%") or unit.isalpha()):
            return False
        self.columns = [replace(each, unit=each.unit or units.get(each.index, "")) for each in self.columns]
        self._body = end
        return True


def _with_nan(line: str, separator: str) -> str:
    """The line with "nan" in each empty cell but the first."""
    empty, filled = 2 * separator, f"{separator}nan{separator}"
    return (line + separator).replace(empty, filled).replace(empty, filled)[:-1]


def _shape(cells: list[str]) -> tuple[int, int]:
    """A row's number of cells, and the decimals of its last."""
    return len(cells), len(cells[-1].strip().replace(",", ".").partition(".")[2])


def _numeral(cell: str, may_be_nan: bool) -> str:
    """A cell without its padding, or "" if it holds no reading."""
    text = _clean(cell).replace("\N{MINUS SIGN}", "-")
    return "" if may_be_nan and text.casefold() in _NO_READING else text


def _is_finite_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text)) and math.isfinite(float(text))


def _columns(headings: list[str]) -> list[Column]:
    return [Column(index, heading.strip(), *name_and_unit(heading)) for index, heading in enumerate(headings)]


def _clean(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip().strip("\N{ZERO WIDTH SPACE}\N{ZERO WIDTH NO-BREAK SPACE}")
