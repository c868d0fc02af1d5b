"""What a hand is doing at one instant."""

from functools import cached_property

import numpy as np

from tendon_hand.hand.layout import Layout
from tendon_hand.tendons.readings import Array
from tendon_hand.world.snapshot import Snapshot


class HandState:
    """A snapshot: it keeps its values however the hand moves on.

    Each part is worked out when it is first read. Those about cords, torques and fingertips cost
    about one engine step between them.
    """

    def __init__(self, layout: Layout, snapshot: Snapshot) -> None:
        self._layout, self._snapshot = layout, snapshot

    @property
    def time(self) -> float:
        """Simulated seconds since the last reset."""
        return float(self._snapshot.state[0])

    @cached_property
    def angles(self) -> dict[str, float]:
        """Radians, by joint. A knuckle is at 0 when open, and positive when curled."""
        return self._by_joint(self._snapshot.state[self._layout.state_positions] - self._layout.zeros)

    @cached_property
    def speeds(self) -> dict[str, float]:
        """Radians a second, by joint."""
        return self._by_joint(self._snapshot.state[self._layout.state_velocities])

    @cached_property
    def torques(self) -> dict[str, float]:
        """N·m that the cords exert on each joint; positive curls."""
        return self._by_joint(self._snapshot.derived().tendons.joint_torques[self._layout.dofs])

    @cached_property
    def closures(self) -> dict[str, float]:
        """By finger: the mean of its knuckles' angles, each over its range."""
        angles, travels = np.array(list(self.angles.values())), self._layout.travels
        return {name: float(np.mean(angles[at] / travels[at])) for name, at in self._layout.knuckles.items()}

    @cached_property
    def lengths(self) -> dict[str, float]:
        """Metres along each cord's route."""
        return self._by_cord(self._snapshot.derived().tendons.lengths)

    @cached_property
    def cord_speeds(self) -> dict[str, float]:
        """Metres a second, by cord; positive as its route lengthens."""
        return self._by_cord(self._snapshot.derived().tendons.speeds)

    @cached_property
    def tensions(self) -> dict[str, float]:
        """Newtons, by cord: drive, spring and damper together."""
        return self._by_cord(self._snapshot.derived().tendons.tensions)

    @cached_property
    def slack(self) -> dict[str, float]:
        """Metres of loose cord, by cord; 0 when it is taut."""
        return self._by_cord(self._snapshot.derived().tendons.slack)

    @cached_property
    def fingertips(self) -> dict[str, Array]:
        """Metres in the world frame, by finger."""
        positions = self._snapshot.derived().site_positions
        return {name: positions[site] for name, site in self._layout.tips.items()}

    def __repr__(self) -> str:
        closures = ", ".join(f"{name} {closure:z.0%}" for name, closure in self.closures.items())
        return f"<HandState at {self.time:g} s: {closures}>"

    def _by_joint(self, values: Array) -> dict[str, float]:
        return dict(zip(self._layout.joint_names, (values * self._layout.signs).tolist(), strict=True))

    def _by_cord(self, values: Array) -> dict[str, float]:
        return dict(zip(self._layout.cord_names, values[self._layout.cords].tolist(), strict=True))
