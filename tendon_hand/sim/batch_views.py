"""A batch of simulations seen as one `MjModel` and one `MjData`, whose arrays have a last axis for the hands.

Code that writes `model.actuator_gainprm[at, 0] = gain` then serves one hand with a float, and a batch with an array.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

import numpy as np
from mujoco.batch import Batch

_Record = TypeVar("_Record")

# What a winch writes, and so may differ between hands.
_LAW_FIELDS = ("biastype", "gainprm", "biasprm", "ctrllimited", "ctrlrange", "forcelimited", "forcerange", "dynprm")


class BatchModel:
    def __init__(self, batch: Batch) -> None:
        self._batch = batch

    def __getattr__(self, name: str) -> Any:
        if name.removeprefix("actuator_") not in (*_LAW_FIELDS, "delay"):
            return getattr(self._batch.model, name)
        view = self.__dict__[name] = np.moveaxis(self._batch.expand(name), 0, -1)
        return view


class BatchData:
    def __init__(self, batch: Batch) -> None:
        self._batch = batch

    def __getattr__(self, name: str) -> Any:
        return np.moveaxis(self._batch.bind(name), 0, -1)


@contextmanager
def sparing(batch: Batch, spared: np.ndarray) -> Iterator[None]:
    """Commands that are given within this leave the hands of a mask as they were."""
    arrays = [batch.bind(name) for name in ("ctrl", "act", "history")]
    arrays += [batch.expand(f"actuator_{name}") for name in _LAW_FIELDS]
    before = [array[spared] for array in arrays]
    yield
    for array, values in zip(arrays, before, strict=True):
        array[spared] = values


def stack(records: list[_Record]) -> _Record:
    """One record in which each number that differs between `records` is an array. They are floats or dataclasses."""
    first: Any = records[0]
    if all(each is first for each in records):
        return first
    if isinstance(records[0], int | float) and ((numbers := np.array(records)) != first).any():
        first = numbers
    elif is_dataclass(first) and not isinstance(first, type):
        parts = {part.name: stack([getattr(each, part.name) for each in records]) for part in fields(first)}
        first = replace(first, **parts)
    return first
