"""The text of a table, from a CSV, a workbook, a serial monitor's capture or `ros2 topic echo --csv`."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from tendon_hand.errors import InputError, needs_extra
from tendon_hand.files import decode_text, has_binary, not_text, read_bytes

MAX_BYTES = 512 * 1024 * 1024
MAX_WORKBOOK_CELLS = 5_000_000
WORKBOOKS = (".xlsx", ".xlsm")

_MONITOR_STAMP = re.compile(r"^(\d\d:\d\d:\d\d[.,]\d{3}) -> ", re.MULTILINE)
_NOISE = re.compile(r"^.*[^\t\n -~°µ](.*)$", re.MULTILINE)  # a line, and what follows its last odd character
_JSON_START = re.compile(r'\s*(?:\{\s*"|\[\s*[\[{"])')
_FIRST_CELL_IS_NUMBER = re.compile(r"\s*[-+.\d]+\s*(?:[\t;,]|$)")
_ECHO = re.compile(
    r"(?:(?:WARNING: topic|Some, but not all, publishers).*\n)*"  # which `ros2` prints among its output
    r"(?P<row>\d+,\d+,[^,\n]*(?P<names>(?:,(?!nan\b|inf\b)[A-Za-z_][^,\n]*)+),+[-\dn].*)"
)
_ECHO_FIELDS = ("position", "velocity", "effort")
_SAMPLE = 1 << 16  # characters by which a file's kind is told


class TableText(NamedTuple):
    """Line for line as in the file, but for an echo's added header.

    Attributes:
        text: With plain newlines.
        is_capture: Whether it came over a serial line, so that any line may be noise.
        stamped: The text with the serial monitor's own stamps as the column `time`, if it has them.
    """

    text: str
    is_capture: bool = False
    stamped: str = ""


def table_texts(path: Path) -> Iterator[TableText]:
    """One for a text file; for a workbook, one for each sheet."""
    if path.suffix.lower() in WORKBOOKS:
        yield from map(TableText, _sheet_texts(path))
    else:
        yield _file_text(path)


def _file_text(path: Path) -> TableText:
    whole = decode_text(read_bytes(path, MAX_BYTES))
    text = whole.rstrip("\0")  # a card that loses power leaves the rest of its last block as zeros
    is_cut = len(text) < len(whole)
    has_noise = has_binary(text)
    if has_noise and len(_NOISE.findall(text[:_SAMPLE])) > text[:_SAMPLE].count("\n") / 2:
        raise not_text(path)
    if _JSON_START.match(text) and text[-_SAMPLE:].rstrip().endswith(("}", "]")):
        raise InputError(
            f"{path}: is JSON, and a log is a table. Convert it to a CSV, with a row of column names such as "
            "`time,pull_index,index_mcp`, and then a row for each time."
        )
    stamped = ""
    if _MONITOR_STAMP.search(text[:_SAMPLE]):
        stamped = _with_stamps_as_time(text)
        text = _MONITOR_STAMP.sub("", text)
    if has_noise:  # noise may run into the header, but what is left of a number means nothing
        text = _NOISE.sub(lambda line: line[1] if line[1][:1].isalpha() else "noise", text)
    if echo := _ECHO.match(text):
        text = _echo_text(text, echo["row"].split(","), echo["names"].split(",")[1:], path)
    return TableText(text, is_cut or has_noise or bool(stamped), stamped)


def _with_stamps_as_time(text: str) -> str:
    """The header is the last line of words that comes before the first row of numbers, and has as many cells."""
    lines = text.split("\n")
    stamped = {at: stamp for at, line in enumerate(lines) if (stamp := _MONITOR_STAMP.match(line))}
    printed = {at: lines[at][stamp.end() :] for at, stamp in stamped.items()}

    def cells(at: int) -> list[str]:
        return re.split(r"[\t;,]", printed[at].rstrip("\t;, "))

    header = None
    by_width: dict[int, int] = {}
    for at, line in printed.items():
        if all(cell.strip()[:1].isalpha() for cell in cells(at)):
            by_width[len(cells(at))] = at
        elif _FIRST_CELL_IS_NUMBER.match(line) and (header := by_width.get(len(cells(at)))) is not None:
            break
    if header is None:
        return ""
    separator = next((each for each in "\t;," if each in printed[header]), ",")
    for at, stamp in stamped.items():
        lines[at] = ("time" if at == header else stamp[1].replace(",", ".")) + separator + printed[at]
    return "\n".join(lines)


def _echo_text(text: str, first: list[str], names: list[str], path: Path) -> str:
    """An echoed `JointState` has no header. Each row has a stamp, a frame, the names, and then the arrays in turn."""
    start = 3 + len(names)
    headings: list[str] = []
    for field in _ECHO_FIELDS:
        if cells := first[start + len(headings) :]:
            headings += [f"/{name}/{field}" for name in names] if cells[0] else [""]  # an empty array is one cell
    if start + len(headings) != len(first):
        raise InputError(
            f"{path}: looks like an echoed JointState, but the arrays of its first row do not match its names. "
            "Delete that row, or record a bag."
        )
    lines = [",".join(["time (s)", *headings])]
    for row in (line.split(",") for line in text.split("\n")):
        is_whole = len(row) == len(first) and row[3:start] == names and row[0].isdigit() and row[1].isdigit()
        lines.append(",".join([f"{row[0]}.{row[1]:0>9}", *row[start:]]) if is_whole else "other" * any(row))
    return "\n".join(lines)


def _sheet_texts(path: Path) -> Iterator[str]:
    """Each sheet as a CSV, with the values that its formulas last had."""
    with needs_extra("xlsx"):
        import openpyxl

    content = io.BytesIO(read_bytes(path, MAX_BYTES))
    cells = 0
    try:
        if sum(part.file_size for part in zipfile.ZipFile(content).infolist()) > MAX_BYTES:
            raise InputError(f"{path}: unpacks past the limit of {MAX_BYTES >> 20} MiB. Save it as CSV.")
        for sheet in openpyxl.load_workbook(content, read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # some programs state too few rows, and the rest would be lost
            text = io.StringIO()
            for row in sheet.iter_rows():
                if (cells := cells + len(row) + 1) > MAX_WORKBOOK_CELLS:
                    raise InputError(f"{path}: past the limit of {MAX_WORKBOOK_CELLS:,} cells. Save it as CSV.")
                csv.writer(text, lineterminator="\n").writerow(map(_as_saved, row))
            yield text.getvalue()
    except (InputError, MemoryError):
        raise
    except Exception as error:  # zip, XML and the workbook each have errors of their own
        raise InputError(f"{path}: cannot be read as a workbook: {error}. Save it again, or as CSV.") from None


def _as_saved(cell: Any) -> object:
    """A cell that shows 50% holds 0.5, which a heading's (%) would divide again. So it keeps its sign, as in a CSV."""
    is_percent = isinstance(cell.value, int | float) and cell.number_format.endswith("%")
    return f"{100 * cell.value:g}%" if is_percent else cell.value
