"""Keeping a teleoperated hand from squeezing."""

from collections.abc import Mapping

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.errors import InputError, finite

_RELEASE = 0.03  # of closure, by which the operator must open past the finger to take it back


class GripLimit:
    """Hands a finger that presses too hard over to `grip`, until the operator opens it."""

    def __init__(self, description: HandDescription, max_force: float) -> None:
        if finite(max_force, "`max_grip=`") <= 0:
            raise InputError(f"`max_grip=` must be above 0 N, and is {max_force:g}")
        self._description = description
        self._max_force = max_force
        self._gripping: set[str] = set()

    def commands(
        self, verb: str, targets: Mapping[str, float], angles: Mapping[str, float], forces: Mapping[str, float]
    ) -> dict[str, dict[str, float]]:
        """By verb: what to send for the operator's `flex` or `move`, given the hand's angles and contact forces."""
        description = self._description
        present = description.closures(angles)
        wanted = targets if verb == "flex" else description.closures({**angles, **targets})
        pressing = {finger for finger, force in forces.items() if force > self._max_force}
        self._gripping = {
            finger for finger in self._gripping | pressing if wanted.get(finger, 0.0) > present[finger] - _RELEASE
        }
        held = {name for each in self._gripping for name in ((each,) if verb == "flex" else description.knuckles[each])}
        commands = {
            verb: {name: value for name, value in targets.items() if name not in held},
            "grip": {finger: self._max_force for finger in description.fingers if finger in self._gripping},
        }
        return {verb: values for verb, values in commands.items() if values}
