"""`Follower`: retargeting and smoothing, frame by frame."""

from collections.abc import Mapping
from pathlib import Path

from tendon_hand.tendons.readings import Array
from tendon_hand.vision.landmarks import LandmarkFrame, bends
from tendon_hand.vision.operator_profile import OperatorProfile
from tendon_hand.vision.retargeter import Retargeter
from tendon_hand.vision.smoothing import Smoother

FOLLOWING = "Following your hand"
HOLDING = "Your hand is out of sight: holding the grip"
WAITING = "No hand in sight yet"
LEARNING = "Hold your hand open, then make a fist and hold that"


class Follower:
    """Turns each frame's landmarks into targets: closures by finger, or for a dexterous hand angles by joint.

    Attributes:
        verb: Of the hand protocol, which takes the targets: "flex" or "move".
        targets: The latest, or None while there is nothing to command.
        status: What is going on, for the operator.
    """

    def __init__(
        self, retargeter: Retargeter, start: Mapping[str, float], learn: float = 0.0, save_to: Path | None = None
    ) -> None:
        """`start` has the robot's angles. The profile that is learnt in `learn` seconds goes to `save_to`."""
        self._mapping = retargeter.mapping
        self.verb = "move" if retargeter.is_dexterous else "flex"
        self.targets: dict[str, float] | None = None
        self.status = WAITING
        self.time = 0.0
        self.frames = 0
        self.frames_with_hand = 0
        self._retargeter = retargeter
        self._learn = learn
        self._save_to = save_to
        self._first_seen = 0.0
        self._bends: list[Array] = []
        self.start_from(start)

    def start_from(self, angles: Mapping[str, float]) -> None:
        """Ease in from this pose of the robot's, when the hand is next seen."""
        self._smoother = Smoother(self._mapping.coordinates_of(angles))

    def update(self, observation: LandmarkFrame) -> dict[str, float] | None:
        """The targets to command at this frame."""
        self.time, points, *_ = observation
        self.frames += 1
        if points is not None:
            self._first_seen = self._first_seen if self.frames_with_hand else self.time
            self.frames_with_hand += 1
        if self.frames_with_hand and self.time - self._first_seen < self._learn:
            self.status = LEARNING
            if points is not None:
                self._bends.append(bends(points))
            return None
        self.finish_learning()
        wanted = None if points is None else self._mapping.coordinates(points, *self._retargeter.gestures(points))
        # Smoothed as coordinates, so that each pose on the way is one that the hand can hold.
        if (smoothed := self._smoother.update(self.time, wanted)) is not None:
            self.targets = self._mapping.targets(smoothed)
        self.status = FOLLOWING if points is not None else HOLDING if self.targets else WAITING
        return self.targets

    def finish_learning(self) -> None:
        """Use and save what has been learnt, if anything is waiting."""
        if self._bends:
            profile = OperatorProfile.fit(self._bends)
            self._bends = []
            self._retargeter.profile = profile
            if self._save_to:
                profile.save(self._save_to)
