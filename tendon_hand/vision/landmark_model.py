"""MediaPipe's model file, from its maker or from the user, and always checked against a checksum."""

import hashlib
import os
import sys
import urllib.request
from http.client import HTTPException
from pathlib import Path

from tendon_hand.errors import InputError, TendonHandError
from tendon_hand.files import cache_folder, read_bytes, write_atomically

URL = "https://storage.googleapis.com/mediapipe-models/hand_landmarker/hand_landmarker/float16/1/hand_landmarker.task"
SHA256 = "fbc2a30080c3c557093b5ddfc334698132eb341044ccee322ccf8bcf3607cde1"
_MAX_BYTES = 64 * 2**20
_TIMEOUT = 20  # s


def load_model(model: str | os.PathLike[str] | None = None, sha256: str | None = None) -> bytes:
    """The content of `model`; by default of Google's file, which is downloaded once into the user's cache."""
    path = Path(model) if model else cache_folder() / "hand_landmarker.task"
    if not model and not path.exists():
        _download(path)
    if not path.is_file():
        raise InputError(f"{path}: there is no such model file. Leave out `model=` to download it from {URL}")
    content = read_bytes(path, _MAX_BYTES)
    if (found := hashlib.sha256(content).hexdigest()) != (wanted := (sha256 or SHA256).strip().lower()):
        raise InputError(
            f"{path}: its SHA-256 is {found}, not {wanted}. If it is damaged, delete it and download it again. "
            "If it is another model that you trust, give its checksum as `sha256=`."
        )
    return content


def _download(path: Path) -> None:
    cure = "Download it some other way, and name the file with `model=`."
    print(f"Downloading the hand model, 8 MB, from {URL}", file=sys.stderr, flush=True)
    try:
        with urllib.request.urlopen(URL, timeout=_TIMEOUT) as answer:
            content = answer.read(_MAX_BYTES)
    except (OSError, HTTPException) as error:
        reason = getattr(error, "reason", error)
        raise TendonHandError(f"there is no model file, and {URL} cannot be downloaded: {reason}. {cure}") from None
    if hashlib.sha256(content).hexdigest() != SHA256:
        raise TendonHandError(f"{URL} gave a file with the wrong checksum, which was not kept. {cure}")
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, content)
