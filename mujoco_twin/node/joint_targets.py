"""Positions on `joint_commands` and `joint_trajectory`, as commands to the hand and back."""

from collections.abc import Iterable, Mapping

from sensor_msgs.msg import JointState

from tendon_hand import HandDescription, HandState
from tendon_hand.description.position_targets import position_targets
from tendon_hand.description.scopes import Scopes
from tendon_hand.errors import InputError, finite, shown, unknown
from tendon_hand.logs.trajectory import ErrorCode, TrajectoryError
from tendon_hand.names import first_repeated


class JointTargets:
    """A joint is moved, a horn is turned to the angle of `joint_states`, and a finger is flexed."""

    def __init__(self, description: HandDescription, scopes: Scopes) -> None:
        self._description = description
        self._scopes = scopes
        self._commands = position_targets(description)

    def commands(self, positions: Mapping[str, float]) -> dict[str, dict[str, float]]:
        """By verb, with `move` first so that `flex` allows for it. Raises `InputError` at the first fault."""
        self.check(positions)
        by_verb: dict[str, dict[str, float]] = {"move": {}, "turn": {}, "flex": {}}
        for name, position in positions.items():
            verb, target, scale, offset = self._commands[name]
            by_verb[verb][target] = scale * finite(position, name) + offset
        return {verb: values for verb, values in by_verb.items() if values}

    def positions(self, verb: str, values: Mapping[str, float]) -> dict[str, float]:
        """The positions that a command stands for, if any."""
        closers = self._description.closers if verb == "turn" else {}
        by_target = dict(values) | {drive: value for name, value in values.items() for drive in closers.get(name, ())}
        return {
            name: (by_target[target] - offset) / scale
            for name, (own_verb, target, scale, offset) in self._commands.items()
            if own_verb == verb and target in by_target
        }

    def check(self, names: Iterable[str]) -> None:
        for name in names:
            if name in self._description.joints and name not in self._commands:
                known = ", ".join(self._commands)
                raise TrajectoryError(
                    ErrorCode.INVALID_JOINTS, f"nothing moves {name}. These take a position: {known}."
                )
            if name not in self._commands:
                raise TrajectoryError(ErrorCode.INVALID_JOINTS, unknown("name", name, self._commands))

    def taken_over(self, verb: str, names: Iterable[str]) -> set[str]:
        """The names here that share a drive or motor with this command. Cocontraction takes over none."""
        channels = self._scopes.channels
        driven = {each for name in names for each in channels(verb, name) if verb != "cocontract"}
        return {name for name, target in self._commands.items() if driven & channels(target.verb, target.name)}

    def present(self, state: HandState) -> dict[str, float]:
        return state.angles | state.closures

    def positions_in(self, message: JointState) -> dict[str, float]:
        """ros2_control names every joint, and gives positions only for those that it commands."""
        names = list(message.name)
        if len(message.position) < len(names):
            description = self._description
            able = [name for name in names if name in self._commands or name not in description.joints]
            unmoved = [name for name in able if name not in description.movable or name in description.fingers]
            not_by_cords = [name for name in able if name in unmoved or name in description.motors]
            names = next((each for each in (able, not_by_cords, unmoved) if len(each) == len(message.position)), names)
        return positions_by_name(names, list(message.position))


def positions_by_name(names: list[str], positions: list[float]) -> dict[str, float]:
    if len(names) != len(positions):
        raise InputError(f"{len(names)} names and {len(positions)} positions. Give one position a name.")
    if len(by_name := dict(zip(names, positions, strict=True))) < len(names):
        raise InputError(f"{shown(first_repeated(names))} is there twice. Name it once.")
    return by_name
