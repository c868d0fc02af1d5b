"""The numbers in a ROS 2 bag's `Float64`, `JointState` and `JointTrajectory` topics."""

import struct
from array import array
from collections.abc import Iterator
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np

from tendon_hand.errors import InputError
from tendon_hand.logs.trajectory import MAX_POINTS
from tendon_hand.tendons.readings import Array

FLOAT = "std_msgs/msg/Float64"
JOINT_STATE = "sensor_msgs/msg/JointState"
TRAJECTORY = "trajectory_msgs/msg/JointTrajectory"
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
        """Unpack its trajectories one at a time, since each then takes ten times its size. `place` is for messages."""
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
