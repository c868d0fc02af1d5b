"""Keeping a teleoperated hand from squeezing."""

from collections.abc import Mapping

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.errors import InputError, finite

_MARGIN = 0.03  # of closure, by which the operator must close past a finger to grip, or open past it to take it back
_SPEED = 0.2  # of closure a second, for each newton; a faster finger strikes harder than the limit
_MAX_INTERVAL = 0.2  # s


class GripLimit:
    """Slows each finger as it closes, and hands it over to `grip` once it touches, until the operator opens it."""

    def __init__(self, description: HandDescription, max_force: float) -> None:
        if finite(max_force, "`max_grip=`") <= 0:
            raise InputError(f"`max_grip=` must be above 0 N, and is {max_force:g}")
        self._description = description
        self._max_force = max_force
        self._gripping: set[str] = set()
        self._sent: dict[str, float] = {}
        self._time: float | None = None

    def commands(
        self,
        time: float,
        verb: str,
        targets: Mapping[str, float],
        angles: Mapping[str, float],
        forces: Mapping[str, float],
    ) -> dict[str, dict[str, float]]:
        """By verb: what to send for the operator's `flex` or `move`, given the hand's angles and contact forces."""
        description, is_flex = self._description, verb == "flex"
        seconds = 0.0 if self._time is None else min(max(time - self._time, 0.0), _MAX_INTERVAL)
        self._time = time
        present = description.closures(angles)
        last = {
            name: self._sent.get(name, (present if is_flex else angles).get(name, at)) for name, at in targets.items()
        }
        before, wanted = (each if is_flex else description.closures({**angles, **each}) for each in (last, targets))
        self._sent = dict(targets)
        for finger in description.fingers:
            names = targets.keys() & ((finger,) if is_flex else description.knuckles[finger])
            force, lead = forces.get(finger, 0.0), wanted.get(finger, 0.0) - present[finger]
            if force > self._max_force or (force > 0 and lead > _MARGIN):
                self._gripping.add(finger)
            if lead < -_MARGIN:
                self._gripping.discard(finger)
            closing, most = wanted.get(finger, 0.0) - before.get(finger, 0.0), _SPEED * self._max_force * seconds
            for name in names:
                if finger in self._gripping:
                    del self._sent[name]
                elif closing > most:
                    self._sent[name] = last[name] + most / closing * (targets[name] - last[name])
        grips = {finger: self._max_force for finger in description.fingers if finger in self._gripping}
        return {verb: values for verb, values in ((verb, dict(self._sent)), ("grip", grips)) if values}
