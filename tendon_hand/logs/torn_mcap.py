"""An MCAP file whose recorder was killed: it has no summary, and may end inside a record."""

import io
import struct
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from tendon_hand.errors import needs_extra

with needs_extra("bags"):
    import zstandard
    from mcap.exceptions import McapError
    from mcap.opcode import Opcode
    from mcap.records import Channel, Chunk, Message, Schema
    from mcap.stream_reader import StreamReader, breakup_chunk

_MAX_RECORD = 1 << 30  # bytes
_PREFIX = struct.Struct("<BQ")  # of a record: its opcode and length
_CHUNK_START = struct.Struct("<BQ28xI")  # and then the length of its compression's name
_TORN = (McapError, struct.error, ValueError, zstandard.ZstdError)


class McapConnection(NamedTuple):
    topic: str
    msgtype: str


class TornMcap:
    """Reads up to the last whole message, with the `connections` and `messages` of a rosbags reader."""

    def __init__(self, path: Path) -> None:
        self._path = path
        schemas = {}
        self._channels: dict[int, McapConnection] = {}
        for record in self._records():
            if isinstance(record, Schema):
                schemas[record.id] = record.name
            elif isinstance(record, Channel):
                self._channels[record.id] = McapConnection(record.topic, schemas.get(record.schema_id, ""))
        self.connections = list(self._channels.values())

    def messages(self, connections: Collection[McapConnection]) -> Iterator[tuple[McapConnection, int, bytes]]:
        for record in self._records():
            if isinstance(record, Message) and self._channels.get(record.channel_id) in connections:
                yield self._channels[record.channel_id], record.log_time, record.data

    def _records(self) -> Iterator[Any]:
        with self._path.open("rb") as file:
            whole = 0
            with suppress(*_TORN):
                for record in StreamReader(file, emit_chunks=True, record_size_limit=_MAX_RECORD).records:
                    if file.tell() - whole < _length_at(file, whole):
                        break
                    whole = file.tell()
                    yield from breakup_chunk(record) if isinstance(record, Chunk) else [record]
            file.seek(whole)
            with suppress(*_TORN):
                yield from _records_of_torn_chunk(file.read(_MAX_RECORD))


def _length_at(file: io.BufferedReader, start: int) -> int:
    """The length of the record at `start`, with its prefix. The library takes a short read for a whole record."""
    if not start:  # the magic and the header
        return 0
    here = file.tell()
    file.seek(start)
    _, length = _PREFIX.unpack(file.read(_PREFIX.size))
    file.seek(here)
    return _PREFIX.size + length


def _records_of_torn_chunk(tail: bytes) -> list[Any]:
    opcode, _, name_length = _CHUNK_START.unpack_from(tail)
    compression = tail[_CHUNK_START.size :][:name_length]
    if opcode != Opcode.CHUNK or compression not in (b"", b"zstd"):
        return []
    data = tail[_CHUNK_START.size + name_length + 8 :]
    if compression:
        data = zstandard.ZstdDecompressor().stream_reader(io.BytesIO(data)).read(_MAX_RECORD)
    end = 0
    while (
        end + _PREFIX.size <= len(data)
        and (size := _PREFIX.size + _PREFIX.unpack_from(data, end)[1]) <= len(data) - end
    ):
        end += size
    times = {"message_start_time": 0, "message_end_time": 0}
    return breakup_chunk(Chunk(compression="", data=data[:end], uncompressed_crc=0, uncompressed_size=end, **times))
