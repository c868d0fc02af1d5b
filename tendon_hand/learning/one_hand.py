"""Any one hand as a batch of one, so that a task and its policy run on a real hand unchanged."""

from collections.abc import Mapping
from functools import partialmethod

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tendon_hand.description.protocol import HandProtocol
from tendon_hand.errors import InputError
from tendon_hand.tendons.readings import Array

# By reading: the attribute of the description that names its columns.
_COLUMNS = {
    "angles": "joints", "speeds": "joints", "tensions": "cords",
    "closures": "fingers", "fingertips": "fingers", "contact_forces": "fingers", "touching": "fingers",
}  # fmt: skip


class OneHand:
    """Has the commands and readings of `Hands` that `HandProtocol` can give. Its state is read once a period."""

    def __init__(self, hand: HandProtocol) -> None:
        self._hand = hand
        self._state = hand.state()
        self.description = hand.description
        self.fingers = hand.description.fingers
        self.joints = hand.description.joints
        self.cords = hand.description.cords

    def __len__(self) -> int:
        return 1

    def __getattr__(self, name: str) -> Array:
        if name not in _COLUMNS or not (values := getattr(self._state, name)):
            raise InputError(f"with `hand=`, a task cannot use hands.{name}: this hand has no such thing.")
        return np.array([[values[column] for column in getattr(self.description, _COLUMNS[name])]])

    @property
    def diverged(self) -> NDArray[np.bool_]:
        return np.zeros(1, bool)

    def _command(self, verb: str, commands: Mapping[str, ArrayLike] | None = None, /, **more: ArrayLike) -> None:
        shape = (3,) if verb == "reach" else ()
        given = {**(commands or {}), **more}
        getattr(self._hand, verb)({name: np.reshape(value, shape).tolist() for name, value in given.items()})

    pull = partialmethod(_command, "pull")
    reel = partialmethod(_command, "reel")
    flex = partialmethod(_command, "flex")
    turn = partialmethod(_command, "turn")
    move = partialmethod(_command, "move")
    reach = partialmethod(_command, "reach")
    cocontract = partialmethod(_command, "cocontract")
    grip = partialmethod(_command, "grip")

    def advance(self, seconds: float) -> None:
        self._hand.advance(seconds)
        self._state = self._hand.state()

    def reset(self, which: object = None, *, resample: bool = False) -> None:
        self._hand.reset()
        self._state = self._hand.state()
