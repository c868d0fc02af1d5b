"""Reading and writing MJCF as an XML tree, with its comments, within limits on size and depth."""

import re
import xml.etree.ElementTree as ET
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tendon_hand.errors import InputError
from tendon_hand.files import read_bytes, read_text
from tendon_hand.mjcf.xml_limits import MAX_ELEMENTS

MAX_BYTES = 16 * 1024 * 1024
MAX_DEPTH = 128


class NotWellFormedError(InputError):
    """The file breaks a rule of XML. The engine may read it all the same."""


@dataclass(frozen=True)
class XmlFile:
    path: Path
    root: ET.Element
    preamble: tuple[str, ...] = ()
    """The comments before the root, where the exporter names the CAD document."""


def read_xml(path: Path) -> XmlFile:
    return parse_xml(read_bytes(path, MAX_BYTES), path)


def parse_xml(content: bytes, path: Path) -> XmlFile:
    builder = _Builder(path)
    try:
        root = ET.fromstring(content, ET.XMLParser(target=builder))
    except (ET.ParseError, LookupError) as error:
        cause = f"not well-formed XML: {error}" if content.strip() else "is empty, as a failed export leaves it"
        raise NotWellFormedError(f"{path}: {cause}. Mend it, restore it or export it again.") from None
    if root.tag != "mujoco":
        raise InputError(f'{path}: not MJCF: its root is <{root.tag}>. Export with "output_format": "mujoco".')
    return XmlFile(path, root, tuple(builder.preamble))


def read_fragment(path: Path) -> ET.Element:
    """A file of bare MJCF sections, under a root. One that is not there is empty."""
    text = read_text(path, MAX_BYTES) if path.exists() else ""
    text = re.sub(r"\A\s*<\?xml[^>]*\?>", "", text)  # some editors add one
    return parse_xml(f"<mujoco>{text}</mujoco>".encode(), path).root


def comments(texts: Iterable[str]) -> str:
    """Lines of XML comments, as for a preamble."""
    return "".join(f"<!--{text}-->\n" for text in texts)


def element_text(element: ET.Element) -> str:
    """An element as the exporter writes it, with no space before `/>`."""
    return ET.tostring(element, encoding="unicode").strip().replace('" />', '"/>')


class _Builder(ET.TreeBuilder):
    def __init__(self, path: Path) -> None:
        super().__init__(insert_comments=True)
        self.preamble: list[str] = []
        self._path = path
        self._depth = 0
        self._count = 0

    def start(self, tag: str, attrs: dict[str, str]) -> ET.Element:  # type: ignore[override]
        self._depth += 1
        self._count += 1
        if self._count > MAX_ELEMENTS:
            raise InputError(f"{self._path}: past the limit of {MAX_ELEMENTS:,} elements. Is it the right file?")
        if self._depth > MAX_DEPTH:
            raise InputError(f"{self._path}: nested deeper than the limit of {MAX_DEPTH} levels.")
        return super().start(tag, attrs)

    def end(self, tag: str) -> ET.Element:
        self._depth -= 1
        return super().end(tag)

    def comment(self, text: str | None) -> ET.Element:
        if self._depth == 0:
            self.preamble.append(text or "")
        return super().comment(text)

    def doctype(self, *_: object) -> None:
        raise InputError(f"{self._path}: has a DOCTYPE, which MJCF does not use. Remove it.")
