"""Checking the names and values of a command, for every kind of hand."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.errors import InputError, finite, shown, unknown


class _TargetsByVerb(dict[str, dict[str, tuple[str, ...]]]):
    """The joints that `move` takes are worked out when they are first needed, which costs a model."""

    def __init__(self, description: HandDescription, **targets: dict[str, tuple[str, ...]]) -> None:
        super().__init__(targets)
        self._description = description

    def __missing__(self, verb: str) -> dict[str, tuple[str, ...]]:
        if verb != "move":
            raise KeyError(verb)
        return self.setdefault(verb, dict.fromkeys(self._description.movable, ()))


class CommandChecker:
    """Knows which names each verb of the hand protocol takes.

    Attributes:
        targets: By verb, then by each finger or drive that it takes: the drives that such a command goes to.
    """

    def __init__(self, description: HandDescription, missing: Collection[str] = ()) -> None:
        """`missing` are drives whose cords are gone. They take no commands, nor does a finger that has no other."""
        self._description = description
        self._has_servos = bool(description.servos)
        flexed: dict[str, tuple[str, ...]] = {}
        for finger, closers in description.closers.items():
            if present := tuple(drive for drive in closers if drive not in missing):
                flexed[finger] = present
            flexed |= {drive: (drive,) for drive in present}
        driven = flexed | {drive: (drive,) for drive in description.drives if drive not in missing}
        pressed: dict[str, tuple[str, ...]] = dict.fromkeys(description.fingers, ())
        self.targets = _TargetsByVerb(description, pull=driven, reel=driven, turn=driven, flex=flexed)
        self.targets["grip"] = {finger: flexed[finger] for finger in description.fingers if finger in flexed}
        self.targets |= dict.fromkeys(("press", "reach", "cocontract"), pressed)

    def check(
        self,
        verb: str,
        commands: Mapping[str, Any] | None,
        more: Mapping[str, Any],
        check_value: Callable[[Any, str], Any] = finite,
    ) -> dict[str, Any]:
        """One call's mapping and keywords, merged and checked. Raises `InputError` at the first fault."""
        if verb == "turn" and not self._has_servos:
            raise InputError('turn: this hand has no servos. Load it with drive="servo".')
        if commands is not None:
            if not isinstance(commands, Mapping):
                example = f"{verb}({next(iter(self.targets[verb]), 'name')}=1)"
                raise InputError(f"{verb} takes names with values, as in {example}, not {shown(commands)}")
            more = {**commands, **more}
        targets = self.targets[verb]
        checked = {}
        for name, value in more.items():
            if name not in targets:
                raise InputError(f"{verb}: {self._why_refused(verb, name)}")
            checked[name] = check_value(value, f"{verb}: {name}")
        return checked

    def _why_refused(self, verb: str, name: str) -> str:
        description = self._description
        targets = self.targets[verb]
        if verb == "move":
            if name in description.joints:
                return f"no cord or motor moves {name}. Route a cord across it, or give it `joints.{name}.motor`."
            return unknown("joint", name, targets)
        if name not in description.fingers + description.drives:
            return unknown("finger", name, targets)
        if name in self.targets["pull"]:
            return f"{name} is a drive, and this takes a finger: {', '.join(description.fingers)}."
        drives = description.closers.get(name, [name])
        cords = " and ".join(description.drive_params[drive].cord for drive in drives)
        return f"nothing pulls {name}: its world no longer has {cords}. Restore a checkpoint, or load the hand again."
