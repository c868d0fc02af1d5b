"""Which actuators each command takes over. Logs and the node use it to tell when one command overrules another."""

from collections.abc import Iterable

from tendon_hand.description.hand_description import HandDescription

POSE_VERBS = ("cocontract", "move", "reach")
"""The verbs that solve a whole group of joints. Those that are given at one instant take hold in this order."""

Key = tuple[str, str]  # a verb, and a name that it takes; for `reach`, a finger and an axis, as in "index_x"


class Scopes:
    """Looks up commands by verb and name together, since a spool may have the name of its joint."""

    def __init__(self, description: HandDescription) -> None:
        self._description = description
        self._transmission = description.statics.transmission
        self._channels: dict[Key, frozenset[str]] = {}

    def channels(self, verb: str, name: str) -> frozenset[str]:
        """The drives, and the joints with motors, that a command goes to. An unknown name stands for itself."""
        if (verb, name) not in self._channels:
            found = frozenset(self._find(verb, name))
            if not (found or name in self._description.drives or name in self._description.motors):
                return frozenset([name])
            self._channels[verb, name] = found or frozenset([name])
        return self._channels[verb, name]

    def engaged_by(self, verb: str, names: Iterable[str]) -> set[str]:
        """The channels of one call, and the cords that it tightens to hold a wrist which would otherwise be limp."""
        routing = self._transmission.routing
        own = {each for name in names for each in self.channels(verb, name)}
        if not routing.cord_held or verb not in (*POSE_VERBS, "flex"):
            return own
        crossed = {joint for name in own & routing.channels.keys() for joint in routing.channels[name].joints}
        groups = [group for group in routing.groups if group.joints & crossed & routing.cord_held]
        return own | {each.name for group in groups for each in group.channels}

    def overlap(self, first: Key, second: Key) -> bool:
        """Whether two commands share a channel."""
        return not self.channels(*first).isdisjoint(self.channels(*second))

    def interact(self, first: Key, second: Key) -> bool:
        """Whether their order matters: they overlap, or one moves a joint that the other allows for."""
        return self.overlap(first, second) or self._allows_for(first, second) or self._allows_for(second, first)

    def has_only_closers(self, finger: str) -> bool:
        """Whether `flex` of a finger goes to its closers alone, and those close no other finger."""
        closers = self._description.closers
        own = self.channels("flex", finger)
        return [name for name in closers if own.intersection(closers[name])] == [finger] and own == set(closers[finger])

    def _allows_for(self, command: Key, other: Key) -> bool:
        if other[0] != "move" or command[0] not in ("flex", "reach"):
            return False
        routing, joint = self._transmission.routing, self._transmission.joint_at.get(other[1])
        if command[0] == "reach":
            return joint in routing.carriers
        return any(joint in routing.channels[name].joints for name in self.channels(*command) & routing.channels.keys())

    def _find(self, verb: str, name: str) -> Iterable[str]:
        closers, transmission = self._description.closers, self._transmission
        if verb in ("flex", "grip") and name in closers:
            return [channel.name for channel in transmission.routing.closing(name)[1]]
        if verb not in POSE_VERBS:
            return closers.get(name, ())
        if verb == "move":
            joints = frozenset([transmission.joint_at.get(name)])
        else:
            joints = transmission.routing.knuckles.get(name[:-2] if verb == "reach" else name, frozenset())
        return [each.name for group in transmission.routing.groups if group.joints & joints for each in group.channels]
