"""Reading a log from a ROS 2 bag, whose topics mean what they do to the node."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.description.position_targets import PositionTarget, position_targets
from tendon_hand.description.scopes import POSE_VERBS, Scopes
from tendon_hand.errors import InputError
from tendon_hand.logs.bag_messages import FLOAT, JOINT_STATE, TRAJECTORY, BagTopic
from tendon_hand.logs.bag_storage import read_topics
from tendon_hand.logs.bag_trajectories import sample_trajectories
from tendon_hand.logs.column_names import (
    ANGLE_PREFIX,
    TENSION_PREFIX,
    Alias,
    Meaning,
    Renaming,
    meanings,
    rename_example,
    servo_names,
    target_of,
)
from tendon_hand.logs.csv_table import folded
from tendon_hand.logs.log import NO_READING, PREFIXES, Log, Series
from tendon_hand.logs.raw_series import RawSeries, log_of
from tendon_hand.tendons.readings import Array

HARDWARE = "hardware/joint_states"
JOINTS = "joint_states"
CORDS = "tendon_states"
POSITIONS = "joint_commands"
TRAJECTORIES = "joint_trajectory"
TARGETS = {
    "hand/target_flexions": "flex",
    "hand/target_reels": "reel",
    "hand/target_horns": "turn",
    "hand/target_angles": "move",
    "hand/target_fingertips": "reach",
    "hand/target_cocontractions": "cocontract",
    "hand/target_grips": "grip",
}
_HOUSEKEEPING = ("/rosout", "/parameter_events", "/events/write_split", "/clock", "/diagnostics")  # never data
_ROLES = (HARDWARE, JOINTS, CORDS, POSITIONS, *TARGETS)


def read_bag(path: Path, description: HandDescription, renaming: Renaming, needs_commands: bool = True) -> Log:
    bag = _Bag(path, description, renaming)
    topics = read_topics(path, bag.choose)
    for role, name in sorted(bag.roles.items(), key=lambda item: (item[0] == HARDWARE, item[0] == TRAJECTORIES)):
        before = len(bag.channels) + len(bag.ignored)
        if role == TRAJECTORIES:
            bag.add_trajectories(name, topics[name], max(topic.end for topic in topics.values()))
        else:
            bag.add(role, name, topics[name])
        if len(bag.channels) + len(bag.ignored) == before:
            bag.ignored.append(f"{name} (it has no values)")
    log = log_of(path.name, bag.channels, list(dict.fromkeys(bag.ignored)), description, renaming)
    if not log.commands and (needs_commands or not log.measured):
        pull = rename_example("/my/topic", f"pull_{description.fingers[0]}")
        servos = rename_example("/my/servos", HARDWARE)
        raise InputError(
            f"{path}: has no command. Of its topics and names, these meant nothing: "
            f"{', '.join(log.ignored[:20]) or 'none'}. Rename one, as in {pull} or {servos}, "
            'which needs `drive="servo"`.'
        )
    # A servo counts its position as it does its commands, and the twin counts a horn's angle from its start.
    zeros = {horn.servo.joint: horn.zero for horn in description.plan.horns if horn.servo.joint in bag.feedback}
    horns = {name: Series(at, angles - zeros[name]) for name, (at, angles) in log.angles.items() if name in zeros}
    return replace(log, angles=log.angles | horns, feedback=frozenset(horns))


def _nan_if_unknown(readings: Array) -> Array:
    return np.where(np.abs(readings) < NO_READING, readings, np.nan)


class _Bag:
    def __init__(self, path: Path, description: HandDescription, renaming: Renaming) -> None:
        self._path = path
        self._description = description
        self._renaming = renaming
        self._known = meanings(description)
        self._scopes = Scopes(description)
        self._floats = self._known | {
            folded(d): Meaning("pull", d) for d in description.drives if folded(d) not in self._known
        }
        self._servos = {folded(name): drive for name, drive in servo_names(description).items()}
        renaming.check([*self._floats, *_ROLES, TRAJECTORIES, *self._servos, *map(folded, description.fingers)])
        self.roles: dict[str, str] = {}
        """The topic that plays each role."""
        self.channels = list[RawSeries]()
        self.ignored = list[str]()
        self.feedback = set[str]()

    def choose(self, kinds: dict[str, str]) -> set[str]:
        """A topic is known by the end of its name, in any namespace. One that the user maps comes first."""
        mapped = {topic: alias.name for topic in kinds if (alias := self._alias(topic))}
        for topic, kind in kinds.items():
            roles = {FLOAT: self._floats, JOINT_STATE: _ROLES, TRAJECTORY: (TRAJECTORIES,)}.get(kind, ())
            if mapped.get(topic) and mapped[topic] not in roles:
                raise InputError(
                    f"{self._path}: {topic} is a {kind}, which cannot be {mapped[topic]}. Check `rename=`."
                )
            found = next((role for role in roles if folded(topic).endswith(f"/{role}") or topic == role), None)
            role = mapped.get(topic, None if found in mapped.values() else found)
            if not role:
                self.ignored += [] if topic in mapped or topic in _HOUSEKEEPING else [topic]
            elif self.roles.setdefault(role, topic) != topic:
                raise InputError(
                    f"{self._path}: both {self.roles[role]} and {topic} could be {role}. "
                    f"Choose one, as in {rename_example(topic, role)}."
                )
        if HARDWARE in self.roles:  # then the others are a mirroring twin's estimates
            self.ignored += [self.roles.pop(r) for r in (JOINTS, CORDS) if r in self.roles and r not in mapped.values()]
        return set(self.roles.values())

    def add(self, role: str, name: str, topic: BagTopic) -> None:
        if topic.kind == FLOAT:
            alias = self._alias(name) or self._renaming.alias("")
            for _, times, values in topic.series("data"):
                place = f"{self._path}: {name}"
                self.channels.append(RawSeries(place, self._floats[role], alias.unit, times, alias.sign * values))
            return
        if role == POSITIONS:
            return self._add_positions(name, topic)
        commands = [channel.meaning for channel in self.channels if channel.meaning.kind in PREFIXES]
        commanded = {drive for command in commands for drive in self._scopes.channels(*command)}
        for entry, times, values in topic.series("effort" if role == CORDS else "position", role not in TARGETS):
            alias = self._renaming.alias(folded(entry))
            if role == HARDWARE:
                values = _nan_if_unknown(values)
            place = f"{self._path}: {name}: {entry}"
            if meaning := self._meaning(role, alias.name, commanded):
                # The node reads a closure or a pose from these topics whatever its size, and clamps it.
                is_trusted = meaning.kind in ("flex", *POSE_VERBS) and not self._alias(name)
                self.channels.append(RawSeries(place, meaning, alias.unit, times, alias.sign * values, is_trusted))
                if role == HARDWARE and meaning.kind == "angles" and alias.name in self._servos:
                    self.feedback.add(meaning.target)
            elif alias.name:
                self.ignored.append(f"{entry} in {name}")
        horns = self._description.plan.horn_of
        for entry, times, loads in topic.series("effort", stamped=True) if role == HARDWARE else ():
            horn = horns.get(self._servos.get(self._renaming.alias(folded(entry)).name, ""))
            loads = _nan_if_unknown(loads)
            if horn and np.nan_to_num(loads).any():  # a driver with no load to tell often sends zeros
                meaning = Meaning("tensions", horn.cord)
                self.channels.append(
                    RawSeries(f"{self._path}: {name}", meaning, "", times, np.abs(loads) / horn.radius)
                )

    def add_trajectories(self, name: str, topic: BagTopic, end: float) -> None:
        """Add a topic's trajectories. Call it after the other commands and the angles, from which each sets off."""
        targets = position_targets(self._description)
        others = {entry: self._commands_to(target) for entry, target in targets.items()}
        place = f"{self._path}: {name}"
        messages = topic.trajectories(place)
        for entry, series in sample_trajectories(place, messages, others, self._position_at, end).items():
            self._command(f"{place}: {entry}", targets[entry], *series)

    def _commands_to(self, target: PositionTarget) -> Series:
        """The commands to a target's actuators, as its positions; NaN for a command of another kind."""
        times, positions = [np.empty(0)], [np.empty(0)]
        for channel in self.channels:
            verb, name = channel.meaning
            if verb in PREFIXES.keys() - {"cocontract"} and self._scopes.overlap((verb, name), target[:2]):
                is_own = verb == target.verb and (verb != "move" or name == target.name)
                times.append(channel.times)
                positions.append((channel.values - target.offset) / (target.scale if is_own else np.nan))
        order = np.lexsort((np.isfinite(np.concatenate(positions)), np.concatenate(times)))
        return Series(np.concatenate(times)[order], np.concatenate(positions)[order])

    def _position_at(self, name: str, time: float) -> float:
        """A joint's angle or a finger's closure: as measured, or else as the hand starts."""
        starts = {joint.name: joint.home for joint in self._description.plan.joints}
        angles = {joint: starts.get(joint, 0.0) for joint in self._description.knuckles.get(name, [name])}
        for channel in self.channels:
            if channel.meaning.kind == "angles" and channel.meaning.target in angles:
                angles[channel.meaning.target] = float(np.interp(time, channel.times, channel.values))
        return angles[name] if name in angles else self._description.closures(angles)[name]

    def _command(self, place: str, target: PositionTarget, times: Array, positions: Array) -> None:
        meaning = Meaning(
            target.verb, target_of(self._description, target.name) if target.verb == "turn" else target.name
        )
        self.channels.append(RawSeries(place, meaning, "", times, target.scale * positions + target.offset, True))

    def _add_positions(self, name: str, topic: BagTopic) -> None:
        known = {folded(name): target for name, target in position_targets(self._description).items()}
        for entry, times, values in topic.series("position", stamped=False):
            alias = self._renaming.alias(folded(entry))
            if target := known.get(alias.name):
                self._command(f"{self._path}: {name}: {entry}", target, times, alias.sign * values)
            elif alias.name:
                self.ignored.append(f"{entry} in {name}")

    def _meaning(self, role: str, name: str, commanded: set[str]) -> Meaning | None:
        if role in TARGETS:
            return self._known.get(f"{PREFIXES[TARGETS[role]]}_{name}")
        if role == CORDS:
            return self._known.get(TENSION_PREFIX + name)
        if role == HARDWARE and (drive := self._servos.get(name)):
            if drive not in commanded:  # where a servo went is then the best that is known of where it was sent
                return Meaning("turn", target_of(self._description, drive))
            return Meaning("angles", self._description.servos[drive])
        return self._known.get(ANGLE_PREFIX + name)

    def _alias(self, topic: str) -> Alias | None:
        aliases = self._renaming.aliases
        return aliases.get(folded(topic)) or aliases.get(folded(topic).removeprefix("/"))
