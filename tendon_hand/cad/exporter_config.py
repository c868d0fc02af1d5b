"""The exporter's config.json, and the API keys that must stay out of every log and file."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from tendon_hand.errors import InputError, needs_extra
from tendon_hand.files import read_text
from tendon_hand.mjcf.assets import is_inside
from tendon_hand.spec.dimensions import DIMENSIONS

CONFIG = "config.json"
MAX_BYTES = 256 * 1024

_SECRETS = ("ONSHAPE_ACCESS_KEY", "ONSHAPE_SECRET_KEY", "ONSHAPE_SECRET_BEARER")
_CREDENTIALS = ("ONSHAPE_API", *_SECRETS)
_MIN_SECRET = 6  # hiding a placeholder such as "x" would garble the output


class ExporterConfig:
    def __init__(self, folder: Path) -> None:
        self.path = folder / CONFIG
        if not self.path.is_file():
            raise InputError(
                f"there is no {self.path}, so the exporter has no source. Write one, as in "
                '{"url": "<the Onshape assembly>", "output_format": "mujoco", "additional_xml": "tendons.xml"}, '
                "or pass an export that you have made as `source=`. After an edit of the spec, use `tendon-hand build`."
            )
        self._entries = entries = read_config(self.path)
        if self._get("output_format", str, "") != "mujoco":
            raise InputError(f'{self.path}: the twin needs "output_format": "mujoco". Set it.')
        if not is_inside(Path(self._get("assets_directory", str, "assets"))):
            raise InputError(f"{self.path}: assets_directory is outside the model's folder. Name a folder inside it.")
        self.output = re.sub(r"[^\w-]", "", self._get("output_filename", str, "robot")) + ".xml"
        self.commands: list[str] = list(map(str, self._get("post_import_commands", list, [])))
        document = self._get("document_id", str, "")
        has_document = self._get("url", str, "") or re.fullmatch(r"[0-9a-f]{24}", document)
        self.is_reference = not has_document and (folder / DIMENSIONS).is_file()
        """Whether the source is a table of dimensions, and not a CAD document."""
        if not self.is_reference and not has_document and (not document or DIMENSIONS in document):
            raise InputError(
                f"{self.path} names no Onshape document, and there is no {DIMENSIONS} beside it. "
                'Set "url" to the assembly\'s address, or pass an export that you have made as `source=`.'
            )
        in_config = {name: str(entries[name.lower()]) for name in _CREDENTIALS if entries.get(name.lower())}
        sources: list[Mapping[str, str | None]] = [*_dotenv_files(folder), os.environ, in_config]
        self.credentials = {name: value for each in sources for name in _CREDENTIALS if (value := each.get(name))}
        found = {value for each in sources for name in _SECRETS if (value := each.get(name))}
        self.secrets = sorted((each for each in found if len(each) >= _MIN_SECRET), key=len, reverse=True)

    def staged(self) -> str:
        """config.json less the API keys, and less the post-import commands, whose failures the exporter ignores."""
        left_out = {*map(str.lower, _CREDENTIALS), "post_import_commands", _camel("post_import_commands")}
        return json.dumps({key: value for key, value in self._entries.items() if key not in left_out}, indent=2)

    def hidden(self, text: str) -> str:
        for secret in self.secrets:
            text = text.replace(secret, "[hidden]")
        return text

    def _get(self, key: str, kind: type, default: Any) -> Any:
        value = self._entries.get(key, self._entries.get(_camel(key)))
        if value is not None and not isinstance(value, kind):
            raise InputError(f"{self.path}: {key} should be written like {json.dumps(default)}. Mend it.")
        return default if value is None else value


def _camel(key: str) -> str:
    return re.sub(r"_(.)", lambda match: match[1].upper(), key)


def read_config(path: Path) -> dict[str, Any]:
    with needs_extra("cad"):
        import commentjson  # the exporter's own reader

    text = read_text(path, MAX_BYTES)
    try:
        entries = commentjson.loads(text)
    except Exception as error:  # its errors are of many kinds, and quote the file, keys and all
        line = getattr(error.__context__, "line", None)
        place = f"{path}:{line}" if isinstance(line, int) and line > 0 else path
        raise InputError(f"{place}: not valid JSON. Check the quotes, commas and brackets.") from None
    if not isinstance(entries, dict):
        raise InputError(f'{path}: should hold one {{"key": value}} object.')
    return entries


def _dotenv_files(folder: Path) -> Iterator[dict[str, str | None]]:
    """The values of the .env beside the model, then of the one that the exporter would find from here."""
    with needs_extra("cad"):
        from dotenv import dotenv_values, find_dotenv

    for path in (folder / ".env", Path(find_dotenv(usecwd=True))):
        if path.is_file():
            try:
                yield dotenv_values(path, encoding="utf-8-sig")
            except (OSError, UnicodeError):
                raise InputError(f"{path}: cannot be read. Save it as plain text, in UTF-8.") from None
