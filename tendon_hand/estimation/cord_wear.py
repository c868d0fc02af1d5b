"""Following a cord's slack from day to day, while its finger moves freely.

A free finger's load is its closing curve, moved along by the slack, plus friction and drag. The load shows the slack
best where the cord comes taut. Each candidate slack gets a linear fit of the rest, and the evidence picks among them.
"""

import math
from collections import deque
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tendon_hand.compiler.plan import DriveParams
from tendon_hand.description.closing_curves import ClosingCurve
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.spec.overlay import merged, write_overlay

TIGHTEN_AT = 0.002  # m
_SLACKS = np.arange(-0.002, 0.00501, 0.0002)  # m; a looser cord is a fault
_MEMORY = 60.0  # s
_QUARANTINE = 0.4  # s that a sample waits, in case the finger turns out to have touched something
_FIT_SECONDS = 1.0
_MAX_SPEED = 0.04  # m/s
_MAX_CLOSURE = 0.7  # past this, a finger may meet its stops or the palm
_TAKE_UP = 0.0006  # m over which a cord comes taut
_CORRELATION = 2.0  # neighbouring readings err alike, which this multiple of their doubt allows for
_SURE = 0.0004  # m
_MIN_TAKE_UPS = 6
_DEAD_BAND = 0.0004  # m
# Of the springs' share, the drag [N·s/m], the cord's friction, the gears' and the reading's zero [N].
_PRIOR_DOUBTS = np.array([0.25, 200.0, 2.0, 0.5, 0.1])


class WearSample(NamedTuple):
    """Of one drive, as it turns. `travel` is the cord that it has taken in [m], and the last two are in newtons."""

    time: float
    travel: float
    speed: float
    load: float
    doubt: float


class CordWear:
    """For a cord that alone closes a finger against springs.

    Attributes:
        slack: Beyond the spec's [m].
    """

    def __init__(self, params: DriveParams, curve: ClosingCurve, friction: float) -> None:
        """`friction` is what the spec's joints and cord already have, at the cord [N]."""
        self.slack = 0.0
        self._known_friction = friction
        self._tensions, travels = curve.table[:, 0].T
        self._travels = np.maximum.accumulate(params.reel_for(travels, self._tensions))
        self._last_travel = float(np.interp(_MAX_CLOSURE, curve.closures, self._travels))
        self._waiting: deque[WearSample] = deque()
        self._products = np.zeros((len(_SLACKS), 6, 6))  # of the five terms and the load, with each other
        self._take_ups = np.zeros(len(_SLACKS))  # by candidate: the samples near where it comes taut
        self._fitted_at = 0.0

    def doubt_recent(self) -> None:
        """The finger may be touching something, so its latest samples are dropped."""
        self._waiting.clear()

    def take(self, sample: WearSample) -> None:
        if abs(sample.speed) < _MAX_SPEED and sample.travel - self.slack < self._last_travel:
            self._waiting.append(sample)

    def learn(self, now: float) -> None:
        """Call it while the finger is free."""
        ready = []
        while now > self._fitted_at + _FIT_SECONDS and self._waiting and self._waiting[0].time < now - _QUARANTINE:
            ready.append(self._waiting.popleft())
        if not ready:
            return
        _, travels, speeds, loads, doubts = np.transpose(ready)
        taken_in = travels - _SLACKS[:, None]
        taut = ((taken_in - self._travels[0]) / _TAKE_UP).clip(0, 1)
        springs = np.interp(taken_in, self._travels, self._tensions)
        ways = np.sign(speeds)
        terms = [springs, taut * speeds, taut * ways, ways, 1.0, loads - springs - self._known_friction * taut * ways]
        rows = np.stack(np.broadcast_arrays(*terms), axis=2) / (_CORRELATION * doubts[:, None])
        kept = math.exp((self._fitted_at - now) / _MEMORY)
        self._products = self._products * kept + rows.swapaxes(1, 2) @ rows
        self._take_ups = self._take_ups * kept + (
            (np.abs(taken_in - self._travels[0]) < 2 * _TAKE_UP) & (ways > 0)
        ).sum(axis=1)
        self._fitted_at = now
        self._fit()

    def _fit(self) -> None:
        normal = self._products[:, :5, :5] + np.diag(_PRIOR_DOUBTS**-2)
        values = np.linalg.solve(normal, self._products[:, :5, 5:])[..., 0]
        costs = self._products[:, 5, 5] - (values * self._products[:, :5, 5]).sum(axis=1) + np.linalg.slogdet(normal)[1]
        weights = np.exp((costs.min() - costs) / 2)
        weights /= weights.sum()
        slack = float(weights @ _SLACKS)
        best = weights.argmax()
        is_seen = 0 < best < len(_SLACKS) - 1 and self._take_ups[best] > _MIN_TAKE_UPS
        if is_seen and math.sqrt(weights @ (_SLACKS - slack) ** 2) < _SURE:
            self.slack = slack if abs(slack) > _DEAD_BAND else 0.0


def save_wear(path: Path, description: HandDescription, wear: Mapping[str, CordWear], *, force: bool) -> None:
    """Write a spec that extends the description's, with each cord's slack as it now is."""
    worn = [(description.drive_params[drive], found.slack) for drive, found in wear.items() if found.slack]
    cords = {params.cord: {"slack": round(max(params.slack + more, 0.0), 5)} for params, more in worn}
    title = "The cords' slack, as found while the fingers moved freely."
    write_overlay(path, description.spec.paths[-1], {"cords": cords}, title, merge=merged, force=force)
