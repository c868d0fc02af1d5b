"""How far one person's fingers bend when open and in a fist."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError

from tendon_hand.errors import InputError
from tendon_hand.files import read_text
from tendon_hand.outputs import write_output
from tendon_hand.tendons.readings import Array
from tendon_hand.vision.landmarks import FINGERS

_MAX_BYTES = 64 * 1024
_MIN_SPANS = np.radians([25, 80, 80, 80, 80])  # from open to fist, for a reading to be believed
_NEAR_AN_END = 0.1  # of the span: the frames that count as open, or as a fist
_MARGIN = 0.05  # of the span at each end, so that both ends are reached with no strain


class _Range(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)
    open_deg: float
    fist_deg: float


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid")
    operator_version: Literal[1]
    thumb: _Range
    index: _Range
    middle: _Range
    ring: _Range
    pinky: _Range


@dataclass(frozen=True)
class OperatorProfile:
    """By finger: the sum of its bends when `opened`, and in a `fist` [rad]."""

    opened: Array
    fist: Array

    def curls(self, bends: Array) -> Array:
        """By finger: from 0 (open) to 1 (as in a fist)."""
        return np.asarray(((bends - self.opened) / (self.fist - self.opened)).clip(0, 1))

    @classmethod
    def fit(cls, bends: Sequence[Array]) -> Self:
        """Fit a profile to frames in which the hand is open for a while, and a fist for a while."""
        frames = np.array(bends)
        curl = frames[:, 1:].mean(axis=1)
        low, high = np.percentile(curl, [2, 98])
        opened = np.median(frames[curl <= low + _NEAR_AN_END * (high - low)], axis=0)
        fist = np.median(frames[curl >= high - _NEAR_AN_END * (high - low)], axis=0)
        span = fist - opened
        if (is_short := span < _MIN_SPANS).any():
            at = int(np.flatnonzero(is_short)[-1])
            raise InputError(
                f"`learn=`: the {FINGERS[at]} bent by only {np.degrees(span[at]):.0f}°. Face the camera, hold your "
                "hand open for a second, then make a fist with the thumb across it, and hold that."
            )
        return cls(opened + _MARGIN * span, fist - _MARGIN * span)

    @classmethod
    def load(cls, path: Path) -> Self:
        cure = "Write it anew with `learn=6`."
        try:
            stored = _File.model_validate_json(read_text(path, _MAX_BYTES))
        except ValidationError as error:
            first = error.errors()[0]
            entry = ".".join(map(str, first["loc"])) or "not an operator's profile"
            raise InputError(f"{path}: {entry}: {first['msg']}. {cure}") from None
        ranges = [getattr(stored, finger) for finger in FINGERS]
        for finger, each in zip(FINGERS, ranges, strict=True):
            if each.fist_deg <= each.open_deg:
                raise InputError(f"{path}: {finger}: fist_deg must be above open_deg. {cure}")
        return cls(np.radians([each.open_deg for each in ranges]), np.radians([each.fist_deg for each in ranges]))

    def save(self, path: Path) -> None:
        ends = np.degrees([self.opened, self.fist]).round(1).T.tolist()
        ranges = {name: {"open_deg": low, "fist_deg": high} for name, (low, high) in zip(FINGERS, ends, strict=True)}
        write_output(path, (json.dumps({"operator_version": 1, **ranges}, indent=2) + "\n").encode())


# MediaPipe reads a flat finger as bent by 40° to 90°.
DEFAULT_PROFILE = OperatorProfile(np.radians([52, 75, 72, 65, 60]), np.radians([106, 210, 235, 230, 235]))
