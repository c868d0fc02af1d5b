"""The law of `grip`: a drive's tension integrates the force that its finger lacks, and no faster than it may close.

A finger that arrives fast strikes what it meets, and friction keeps the force of that blow. So the tension rises less
as the finger speeds up, and not at all at a speed that goes with the force.
"""

import numpy as np

from tendon_hand.compiler.plan import DriveParams
from tendon_hand.tendons.elementwise import Values, clip
from tendon_hand.tendons.readings import Array

GRIP_PERIOD = 0.02  # s between two corrections
GAIN = 6.0  # N/s of tension, for each newton that the contact lacks
_SPEED = 0.18  # of closure a second, for each newton that is asked for
_SPEEDS = (0.36, 1.0)
_FREE_RATES = (0.4, 0.8)  # of `flex_tension`, a second: the range in which a free finger's tension rises from rest
_TOO_HARD = 1.2  # times the force that was asked for
_SLOWING = 4.0  # a second
_MAX_SLOWNESS = 1.0


class Grips:
    """Views of an array with a row for each drive, `ROWS` times over. In a batch, it has a column for each hand.

    Attributes:
        forces: The contact force that each drive is to hold, or 0 if it does not grip [N].
        tensions: What it now pulls with [N].
    """

    ROWS = 4

    def __init__(self, values: Array) -> None:
        self.forces, self.tensions, self._closures, self._slowness = np.split(values, self.ROWS)

    def ask(self, at: int, force: Values, tension: Values, closure: Values) -> None:
        """A drive that does not grip yet starts from its present `tension`, and its fingers' `closure`."""
        is_new = self.forces[at] == 0
        self.tensions[at] = np.where(is_new, tension, self.tensions[at])
        self._closures[at] = np.where(is_new, closure, self._closures[at])
        self._slowness[at] *= ~is_new
        self.forces[at] = clip(force, 0.0, np.inf)
        self.tensions[at] *= self.forces[at] > 0

    def correct(
        self, at: int, params: DriveParams, seconds: float, force: Values, closure: Values, gain: float
    ) -> None:
        """Take the `force` and `closure` of a drive's fingers, `seconds` after the last."""
        wanted, rated = self.forces[at], params.flex_tension
        is_free = force <= 0
        rate = gain * (wanted - force)
        rate = np.where(is_free, np.clip(rate, _FREE_RATES[0] * rated, _FREE_RATES[1] * rated), rate)
        # A finger that struck too hard has to let go before that force falls. It then comes back more slowly.
        self._slowness[at] = np.minimum(
            self._slowness[at] + _SLOWING * seconds * (force > _TOO_HARD * wanted), _MAX_SLOWNESS
        )
        speed = np.clip(_SPEED * wanted, *_SPEEDS)
        paced = seconds / (1 + self._slowness[at] * is_free) - np.maximum(closure - self._closures[at], 0) / speed
        change = np.clip(rate, -rated, rated) * np.where(rate > 0, np.maximum(paced, -seconds), seconds)
        self._closures[at] = closure
        most = np.where(is_free, rated, params.max_tension)
        self.tensions[at] = np.clip(self.tensions[at] + change, 0.0, most) * (wanted > 0)
