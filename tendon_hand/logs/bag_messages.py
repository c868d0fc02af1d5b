"""The numbers in a ROS 2 bag's `Float64`, `JointState` and `JointTrajectory` topics."""

import os
import re
import struct
import warnings
from array import array
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from tendon_hand.errors import InputError, TendonHandError, needs_extra
from tendon_hand.files import read_bytes
from tendon_hand.logs.trajectory import MAX_POINTS
from tendon_hand.tendons.readings import Array

FLOAT = "std_msgs/msg/Float64"
JOINT_STATE = "sensor_msgs/msg/JointState"
TRAJECTORY = "trajectory_msgs/msg/JointTrajectory"
BAG_SUFFIXES = (".mcap", ".db3")
MAX_BYTES = 2 * 1024**3
_MAX_METADATA_BYTES = 16 * 2**20
_MCAP_MAGIC = b"\x89MCAP0\r\n"
_COMPRESSED = re.compile(rb"compression_mode:\s*['\"]?(file|message)", re.IGNORECASE)
_MAX_LAYOUTS = 1_000
_MAX_TOPIC_POINTS = 5_000_000  # of all a topic's trajectories
_CLOCK_SKEW = 1.0  # s; a header that is further from the recorder's clock is on another
_MAX_LEAD = 86_400.0  # s; the same for a trajectory, which may be stamped for later


class _Layout:
    """The messages of a topic that have the same names and fields, and so their numbers in the same places."""

    def __init__(self, raw: bytes, kind: str) -> None:
        self.order = "<" if raw[1] & 1 else ">"
        self.rows = bytearray()
        self.arrivals = array("q")
        self.size = len(raw)
        self.fields: dict[tuple[str, str], int] = {("", "data"): 4} if kind == FLOAT else {}
        """Where each number is, by name and field."""
        self.fixed: list[tuple[int, bytes]] = [(0, raw[:2])]
        """The bytes that all these messages share, and where."""
        self.first = 4
        if kind == JOINT_STATE:
            self._read_joint_state(raw)
        if max(self.fields.values(), default=0) + 8 > self.size:
            raise ValueError("a message is cut short")

    def try_add(self, raw: bytes, arrival: int) -> bool:
        if len(raw) != self.size:
            return False
        for at, shared in self.fixed:
            if not raw.startswith(shared, at):
                return False
        self.rows += raw[4:12]
        self.rows += raw[self.first :]
        self.arrivals.append(arrival)
        return True

    def column(self, at: int, kind: str) -> Array:
        """The number at this byte of each message."""
        offset = at - 4 if at < 12 else 8 + at - self.first
        width = 8 + self.size - self.first
        return np.ndarray(len(self.arrivals), self.order + kind, self.rows, offset, (width,)).astype(float)

    def _read_joint_state(self, raw: bytes) -> None:
        cursor = _Cursor(raw)
        names = cursor.names()
        self.fixed.append((12, raw[12 : cursor.at]))
        self.first = cursor.at
        for field in ("position", "velocity", "effort"):
            size = cursor.count()
            self.fixed.append((cursor.at - 4, raw[cursor.at - 4 : cursor.at]))
            start = cursor.skip_doubles(size)
            if size == len(names):
                self.fields |= {(name, field): start + 8 * index for index, name in enumerate(names)}


class _Cursor:
    """Reads a stamped message. rosbags refuses rclpy's messages with empty arrays, and takes several times as long."""

    def __init__(self, raw: bytes) -> None:
        self._raw = raw
        self._order = "<" if raw[1] & 1 else ">"
        self.at = 4  # past the encoding
        self.stamp = self.time()

    def time(self) -> SimpleNamespace:
        self.at += -self.at % 4 + 8
        sec, nanosec = struct.unpack_from(self._order + "iI", self._raw, self.at - 8)
        return SimpleNamespace(sec=sec, nanosec=nanosec)

    def count(self) -> int:
        self.at += -self.at % 4 + 4
        (number,) = struct.unpack_from(self._order + "I", self._raw, self.at - 4)
        if number > len(self._raw):
            raise ValueError("a message is garbled")
        return int(number)

    def names(self) -> list[str]:
        """Read the joint names, which follow the header's frame."""
        self._text()
        return [self._text() for _ in range(self.count())]

    def skip_doubles(self, size: int) -> int:
        """Move past an array of doubles, and return the offset at which it starts."""
        start = self.at + (-(self.at - 4) % 8 if size else 0)
        self.at = start + 8 * size
        return start

    def doubles(self) -> tuple[float, ...]:
        size = self.count()
        return struct.unpack_from(f"{self._order}{size}d", self._raw, self.skip_doubles(size))

    def _text(self) -> str:
        size = self.count()
        self.at += size
        return self._raw[self.at - size : self.at - 1].decode(errors="replace")


class TimedTrajectory(NamedTuple):
    """A `JointTrajectory`, with its time of arrival and the time that its points count from [s]."""

    arrival: float
    start: float
    message: SimpleNamespace


def _read_trajectory(raw: bytes, arrival: float) -> TimedTrajectory:
    cursor = _Cursor(raw)
    message = SimpleNamespace(joint_names=cursor.names(), points=[])
    for _ in range(min(cursor.count(), MAX_POINTS + 1)):
        positions, velocities, *_ = (cursor.doubles() for _ in range(4))
        message.points.append(
            SimpleNamespace(positions=positions, velocities=velocities, time_from_start=cursor.time())
        )
    stamp = cursor.stamp.sec + cursor.stamp.nanosec / 1e9
    return TimedTrajectory(arrival, stamp if stamp and abs(stamp - arrival) < _MAX_LEAD else arrival, message)


class BagTopic:
    def __init__(self, kind: str) -> None:
        self.kind = kind
        self._trajectories = list[tuple[bytes, float]]()
        self._points = 0
        self.end = 0.0
        """When its last message arrived [s]."""
        self._layouts = list[_Layout]()

    def add(self, raw: bytes, arrival: int) -> None:
        self.end = arrival / 1e9
        if self.kind == TRAJECTORY:
            cursor = _Cursor(raw)
            cursor.names()
            self._points += cursor.count()
            self._trajectories.append((raw, self.end))
            return
        for layout in self._layouts:
            if layout.try_add(raw, arrival):
                return
        if len(self._layouts) == _MAX_LAYOUTS:
            raise ValueError(f"a topic has over {_MAX_LAYOUTS:,} different sets of names")
        self._layouts.append(_Layout(raw, self.kind))
        self._layouts[-1].try_add(raw, arrival)

    def trajectories(self, place: str) -> Iterator[TimedTrajectory]:
        """Each is unpacked as it is needed, since that takes ten times its size. `place` is for messages."""
        if self._points > _MAX_TOPIC_POINTS:
            raise InputError(f"{place}: past the limit of {_MAX_TOPIC_POINTS:,} points. Split the bag.")
        for raw, arrival in self._trajectories:
            try:
                yield _read_trajectory(raw, arrival)
            except (struct.error, ValueError):
                raise InputError(f"{place}: a message is garbled. Copy the bag again.") from None

    def series(self, field: str, stamped: bool = False) -> Iterator[tuple[str, Array, Array]]:
        """Names, times and values. Times are those of arrival; or if `stamped`, the headers', where they can be."""
        for layout in self._layouts:
            times = np.array(layout.arrivals) / 1e9
            if stamped and self.kind == JOINT_STATE:
                stamps = layout.column(4, "i4") + layout.column(8, "u4") / 1e9
                times = np.where(np.abs(stamps - times) < _CLOCK_SKEW, stamps, times)
            for (name, each), at in layout.fields.items():
                if each == field:
                    yield name, times, layout.column(at, "f8")


def read_topics(path: Path, wanted: Callable[[dict[str, str]], set[str]]) -> dict[str, BagTopic]:
    """Read the topics that `wanted` chooses, when given each topic's type by name."""
    parts = _storage_files(path)
    if not parts:
        raise InputError(
            f"{path}: is a folder with no bag in it. Name a bag's folder, an .mcap or .db3 file, or a CSV."
        )
    topics: dict[str, BagTopic] = {}
    size = 0
    for part in parts:
        with _opened(part) as reader:
            names = wanted({each.topic: each.msgtype for each in reader.connections})
            connections = [each for each in reader.connections if each.topic in names]
            topics = {each.topic: BagTopic(each.msgtype) for each in connections} | topics
            for connection, arrival, raw in reader.messages(connections) if connections else ():
                topics[connection.topic].add(bytes(raw), arrival)
                if (size := size + len(raw)) > MAX_BYTES:
                    raise InputError(f"{path}: past the limit of {MAX_BYTES >> 30} GiB of messages. Split it.")
    return topics


def _storage_files(path: Path) -> list[Path]:
    """A folder is read file by file: by its metadata, rosbags drops a topic whose QoS there is not the file's."""
    if not path.is_dir():
        return [path]
    metadata = path / "metadata.yaml"
    if metadata.is_file() and _COMPRESSED.search(read_bytes(metadata, _MAX_METADATA_BYTES)):
        return [path]  # only the metadata says how to unpack it
    return sorted(each for each in path.iterdir() if each.suffix in BAG_SUFFIXES and not each.name.startswith("._"))


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    with needs_extra("bags"):
        from rosbags.rosbag2 import Reader

    try:
        if path.suffix.lower() == ".mcap" and _is_torn(path):
            from tendon_hand.logs.torn_mcap import TornMcap

            warnings.warn(f"{path}: its recorder was cut off. It is read up to its last whole message.", stacklevel=2)
            yield TornMcap(path)
        else:
            with Reader(path) as reader:
                yield reader
    except (TendonHandError, MemoryError):
        raise
    except Exception as error:  # each storage and codec has errors of its own
        cure = "Check the path" if not path.exists() else "If its recorder was killed, try `ros2 bag reindex`"
        raise InputError(f"{path}: cannot be read as a ROS 2 bag: {str(error).rstrip('.')}. {cure}.") from None


def _is_torn(path: Path) -> bool:
    """Whether an MCAP file was cut off. A whole one starts and ends with the same bytes."""
    with path.open("rb") as file:
        if file.read(len(_MCAP_MAGIC)) != _MCAP_MAGIC:
            return False
        file.seek(-len(_MCAP_MAGIC), os.SEEK_END)
        return file.read() != _MCAP_MAGIC
