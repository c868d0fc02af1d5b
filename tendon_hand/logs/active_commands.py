"""The commands that a log's next row must have, so that a replay makes the same calls."""

from collections.abc import Sequence

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.description.scopes import POSE_VERBS, Key, Scopes
from tendon_hand.logs.log import Command


class ActiveCommands:
    """The commands in force. Each stays until a later one interacts with it.

    A pose is written in one row only, since each call solves it anew.
    """

    def __init__(self, description: HandDescription) -> None:
        self._scopes = Scopes(description)
        self._motors = {("move", joint) for joint in description.motors}
        self._commands: dict[Key, Command] = {}
        self._unwritten: set[Key] = set()
        self._overruled: dict[tuple[tuple[Key, ...], tuple[Key, ...]], list[Key]] = {}

    def row(self) -> list[Command]:
        """The commands in force, which then count as written."""
        row = list(self._commands.values())
        for key in self._unwritten:
            if key[0] in POSE_VERBS and key not in self._motors:
                self._commands.pop(key, None)
        self._unwritten.clear()
        return row

    def clear(self) -> None:
        self._commands.clear()
        self._unwritten.clear()

    def note(self, call: Sequence[Command]) -> list[Command]:
        """Take one call's commands. If they overrule some that matter and are unwritten, returns those as a row."""
        given = {(command.verb, command.target): command for command in call}
        case = (tuple(self._commands), tuple(given))
        if case not in self._overruled:  # a stream of commands repeats one case, so only the last few are kept
            if len(self._overruled) > 64:
                self._overruled.clear()
            self._overruled[case] = [old for old in case[0] if any(self._scopes.interact(old, new) for new in given)]
        overruled = self._overruled[case]
        is_lost = any(old in self._unwritten and not self._is_replaced(old, given) for old in overruled)
        earlier = self.row() if is_lost else []
        for old in overruled:
            self._commands.pop(old, None)
        self._commands |= given
        self._unwritten.update(given)
        return earlier

    def _is_replaced(self, old: Key, given: dict[Key, Command]) -> bool:
        """Whether `given` undoes all of a command's effect. A pose or a closure outlives a move of other joints."""
        if old[0] in POSE_VERBS or old[0] == "flex":
            return old[0] == "flex" and old in given
        return any(self._scopes.channels(*old) <= self._scopes.channels(*new) for new in given)
