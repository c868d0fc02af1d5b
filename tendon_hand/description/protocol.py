"""The interface of any hand that takes commands and reports a state."""

from collections.abc import Mapping
from typing import Protocol, runtime_checkable

from numpy.typing import ArrayLike

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.description.state import HandState

Commands = Mapping[str, float] | None


@runtime_checkable
class HandProtocol(Protocol):
    """What every kind of hand offers, so that a program is written once for all of them.

    A command takes keywords, a mapping or both, by finger, drive or joint, and holds until the next one to its drives.
    A finite value out of range is clamped. An unknown name, or a value that is not finite, raises `InputError`, and no
    part of that call takes effect.
    """

    @property
    def description(self) -> HandDescription:
        """Its names, limits, drives, kinematics and statics."""

    def pull(self, tensions: Commands = None, /, **more: float) -> None:
        """Hold steady tensions.

        Args:
            tensions: By finger or drive [N], from 0 to the drive's `max_tension`.
            **more: The same, as keywords.
        """

    def reel(self, travels: Commands = None, /, **more: float) -> None:
        """Take in cord.

        Args:
            travels: By finger or drive, counted from the open hand [m]. A negative one pays out cord.
            **more: The same, as keywords.
        """

    def flex(self, closures: Commands = None, /, **more: float) -> None:
        """Reel in as far as gives the free finger a closure.

        Args:
            closures: By finger, or by a drive that closes one, from 0 (open) to 1 (closed).
            **more: The same, as keywords.
        """

    def turn(self, angles: Commands = None, /, **more: float) -> None:
        """Turn servo horns.

        Args:
            angles: By finger or drive [rad].
            **more: The same, as keywords.

        Raises:
            InputError: The hand has no servos.
        """

    def move(self, angles: Commands = None, /, **more: float) -> None:
        """Send joints to angles. The others keep their last targets as far as the routing lets them.

        A pose that cannot be held gets the nearest, and a warning. What blocks a finger is gripped with
        `flex_tension`. When a wrist moves, a finger keeps the pose that it was sent to; after `pull`, `reel` or `flex`,
        it keeps its cords' tensions or lengths.

        Args:
            angles: By joint, among `description.movable` [rad, or m for a slider].
            **more: The same, as keywords.
        """

    def reach(self, positions: Mapping[str, ArrayLike] | None = None, /, **more: ArrayLike) -> None:
        """Send fingertips to points, or as near as they come, with a warning. A wrist or an arm stays as it is.

        Args:
            positions: By finger, in the world frame [m].
            **more: The same, as keywords.
        """

    def cocontract(self, tensions: Commands = None, /, **more: float) -> None:
        """Tighten a finger's cords against each other, in its present target pose and in those that follow.

        It warns if the routing cannot, as with one cord against springs, or a spool's fixed pretension.

        Args:
            tensions: By finger: the least tension in its driven cords [N].
            **more: The same, as keywords.
        """

    def grip(self, forces: Commands = None, /, **more: float) -> None:
        """Close fingers until they touch something, and then press on it with a force.

        Args:
            forces: By finger: the sum of its contacts' normal forces [N].
            **more: The same, as keywords.
        """

    def advance(self, seconds: float) -> None:
        """Let the hand's time pass: simulate it, or wait for it.

        Args:
            seconds: How much [s].
        """

    def state(self) -> HandState:
        """The latest state."""

    def reset(self) -> None:
        """Drop every command, and start the hand's time again from 0."""
