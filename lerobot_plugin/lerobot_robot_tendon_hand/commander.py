"""From an action to a hand's commands."""

from collections.abc import Mapping

from tendon_hand import Hand, RealHand
from tendon_hand.logs.log import give
from tendon_hand.vision.grip_limit import GripLimit


class Commander:
    """Gives a hand its actions, under a limit on the grip [N] if there is one. Make a new one after each reset."""

    def __init__(self, hand: Hand | RealHand, actions: Mapping[str, tuple[str, str]], max_grip: float | None) -> None:
        """`actions` has each key's verb and the name that it commands."""
        self._hand = hand
        self._actions = actions
        self._limit = None if max_grip is None else GripLimit(hand.description, max_grip)

    def send(self, action: Mapping[str, float], time: float, *, only_grips: bool = False) -> dict[str, float]:
        """Returns the action as the limit slowed it, so that a dataset has what the hand was sent."""
        calls: dict[str, dict[str, float]] = {"move": {}, "flex": {}}  # `move` is first, so that `flex` allows for it
        for key, (verb, name) in self._actions.items():
            calls[verb][name] = action[key]
        if self._limit:
            state = self._hand.state()
            verb = "flex" if calls["flex"] else "move"
            calls |= {verb: {}} | self._limit.commands(time, verb, calls[verb], state.angles, state.contact_forces)
        for verb, values in calls.items():
            if values and (verb == "grip" or not only_grips):
                give(self._hand, verb, values)
        return {key: calls[verb].get(name, action[key]) for key, (verb, name) in self._actions.items()}
