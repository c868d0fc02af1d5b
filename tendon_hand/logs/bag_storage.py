"""Opening a ROS 2 bag's files, and gathering the messages of its topics."""

import os
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tendon_hand.errors import InputError, TendonHandError, needs_extra
from tendon_hand.files import read_bytes
from tendon_hand.logs.bag_messages import (
    BagTopic,
)

BAG_SUFFIXES = (".mcap", ".db3")
MAX_BYTES = 2 * 1024**3
_MAX_METADATA_BYTES = 16 * 2**20
_MCAP_MAGIC = b"\x89MCAP0\r\n"
_COMPRESSED = re.compile(rb"compression_mode:\s*['\"]?(file|message)", re.IGNORECASE)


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
