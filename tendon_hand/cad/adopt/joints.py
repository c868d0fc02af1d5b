"""A source's joint tuning and joint servos, as the spec's joints."""

import math
from collections import defaultdict
from typing import Any

import numpy as np

from tendon_hand.cad.adopt.anatomy import Anatomy
from tendon_hand.cad.adopt.closing import Digit
from tendon_hand.cad.adopt.cords import Cords
from tendon_hand.cad.adopt.draft import Entries
from tendon_hand.cad.adopt.source import SourceModel
from tendon_hand.cad.adopt.springs import CLOSING_TENSION, KnuckleLoads, measure_loads, return_spring
from tendon_hand.cad.adopt.tree import MIN_ARM, Tree
from tendon_hand.spec.joint_units import in_own_unit, own_key
from tendon_hand.spec.schema import CordEntry, DriveEntry

_EXPORTER_DEFAULTS = {"frictionloss": 0.1, "armature": 0.005}  # they lock a small finger
_LIGHT_TUNING = {"frictionloss": 0.001, "armature": 0.0001, "damping": 0.01}
_SAG = math.radians(2)  # of a guessed hold, under the most load that it can get
_SLIDER_SAG = 0.0005  # m
_MIN_HOLD = 0.1
_TWO_WAY_SAG = 0.05  # of the way from open to closed
_TOP_SPEED = 32.0  # ranges a second: 3° of 90° in a step of 1 ms
_MIN_INERTIA_SHARE = 0.1  # of the inertia that keeps to that speed
_MAX_STRETCH = 0.02  # of a cord's stroke, under the friction of its finger


class Joints:
    def __init__(self, tree: Tree, anatomy: Anatomy, cords: Cords, source: SourceModel) -> None:
        self._tree = tree
        self._anatomy = anatomy
        self._cords = cords
        self._source = source
        self._model = tree.model
        self._notes: dict[str, list[str]] = defaultdict(list)
        self.guessed_springs: set[str] = set()
        kept = {joint.get("name") for joint in source.root.iterfind("worldbody//joint")}
        self._tunings = entries = {joint: self._tuning(joint) for joint in tree.joints if tree.names[joint] in kept}
        knuckles = [joint for digit in anatomy.digits for joint in digit.joints]
        for digit in anatomy.digits:
            self._tune_finger(digit, knuckles)
        followers = tree.followers(knuckles)
        for joint in sorted(entries.keys() - set(knuckles)):
            entries[joint] |= self._spring(joint, self._model.qpos0[self._model.jnt_qposadr[joint]], 1.0)
            if joint in anatomy.opposed and joint not in anatomy.servos:
                entries[joint] |= {"two_way": True} | self._guessed_armature(
                    joint, self._inertia(joint), entries[joint]
                )
            elif joint not in followers:
                entries[joint] |= self._hold(joint, knuckles, entries[joint])
        self.entries: Entries = {tree.names[joint]: entry for joint, entry in entries.items()}
        for text, names in self._notes.items():
            source.note(text, names)

    def _tuning(self, joint: int) -> dict[str, Any]:
        dof = self._model.jnt_dofadr[joint]
        entry = {key: float(getattr(self._model, f"dof_{key}")[dof]) for key in _LIGHT_TUNING}
        if self._source.is_export and entry.items() >= _EXPORTER_DEFAULTS.items():
            self._notes["The exporter's friction and armature lock a finger. Guessed lighter ones"].append(
                self._tree.names[joint]
            )
            return _LIGHT_TUNING | ({"damping": entry["damping"]} if entry["damping"] else {})
        return entry

    def _tune_finger(self, digit: Digit, knuckles: list[int]) -> None:
        tree = self._tree
        for joint, ends in digit.two_way.items():
            entry = self._tunings[joint]
            opened, closed = (in_own_unit(end, tree.slides[joint]) for end in ends)
            entry |= {"two_way": True, "closed_at" if tree.slides[joint] else "closed_deg": closed}
            if ends[0] != self._model.qpos0[self._model.jnt_qposadr[joint]]:
                entry[own_key("open_deg", tree.slides[joint])] = opened
            # A spring's preload counts along the joint's own axis.
            entry |= self._spring(joint, ends[0], 1.0)
            if digit.closers and joint not in digit.knuckles and joint in self._anatomy.servos:
                entry["motor"] = self._hold(joint, knuckles, entry)["motor"]
            elif digit.closers and joint not in digit.knuckles:
                entry |= self._guessed_armature(joint, self._inertia(joint), entry)
            elif not digit.closers:
                entry |= self._tuning_for_spool(joint, entry)
        if not digit.closers:
            return
        loads = measure_loads(tree, self._cords, digit, self._tunings)
        # An export that has tendons is someone's working hand: it keeps its tuning, and the trial judges that.
        is_tuned = self._source.is_export and not self._source.is_draft
        for joint, sign in zip(digit.knuckles, digit.signs, strict=True):
            entry = self._tunings[joint]
            if joint not in digit.two_way:
                entry |= self._spring(joint, tree.limits[joint, int(sign < 0)], sign)
            is_opposed = not self._anatomy.opposed.isdisjoint([joint, *tree.followers([joint])])
            if not (is_tuned or is_opposed or loads[joint].comes_back()):
                entry |= self._guessed_spring(digit, joint, loads[joint], entry)
            entry |= self._guessed_armature(joint, loads[joint].inertia, entry)
        self._stiffen_cords(digit, loads)

    def _inertia(self, joint: int) -> float:
        return float(self._model.dof_M0[self._model.jnt_dofadr[joint]])

    def _tuning_for_spool(self, joint: int, entry: dict[str, Any]) -> dict[str, float]:
        """Damping and armature for a joint that gets a spool, so that it does not ring on its cords."""
        servo = self._anatomy.servos.get(joint)
        tuning = {"damping": entry["damping"] + (servo.damping if servo else 0.0), "armature": entry["armature"]}
        if guesses := {key: _LIGHT_TUNING[key] for key, value in tuning.items() if not value}:
            self._notes["They had no damping or no armature, so those are guesses"].append(self._tree.names[joint])
        return tuning | guesses

    def _spring(self, joint: int, zero: float, sign: float) -> dict[str, float]:
        stiffness = self._model.jnt_stiffness[joint]
        rest = self._model.qpos_spring[self._model.jnt_qposadr[joint]]
        slides = self._tree.slides[joint]
        preload = np.clip(round(in_own_unit(sign * (zero - rest), slides), 6 if slides else 4), -360, 360)
        return {"stiffness": stiffness, own_key("preload_deg", slides): preload} if stiffness else {}

    def _guessed_spring(self, digit: Digit, joint: int, loads: KnuckleLoads, entry: dict[str, Any]) -> dict[str, float]:
        rating = min(self._ratings(math.inf)[cord] for cord in digit.closers)
        spring = return_spring(loads, self._tree.travels[joint], rating)
        if not spring.stiffness:  # it is tied to a knuckle that has the spring
            return {}
        if spring.is_weakened:
            text = "Their drives are too weak for the return springs that they need. Raise max_tension, then stiffness"
            self._notes[text].append(self._tree.names[joint])
        self.guessed_springs.add(self._tree.names[joint])
        own = entry.get("stiffness", 0)
        stiffness = own + float(f"{spring.stiffness:.2g}")
        slides = self._tree.slides[joint]
        key = own_key("preload_deg", slides)
        preload = (own * entry.get(key, 0) + in_own_unit(spring.preload, slides)) / stiffness
        if joint in digit.two_way:  # no stop takes a preload, so the spring alone must keep it near to open
            load = abs(loads.steady[0]) + loads.friction
            stiffness = max(stiffness, float(f"{own + load / (_TWO_WAY_SAG * self._tree.travels[joint]):.2g}"))
            preload = own * entry.get(key, 0) / stiffness
        text = "Their own springs would not reopen these knuckles, so they got stronger ones, which are guesses"
        if not own:
            text = "Nothing would reopen these knuckles, so their return springs are guesses"
        self._notes[text].append(self._tree.names[joint])
        return {
            "stiffness": stiffness,
            key: float(f"{np.clip(preload, -360, 360):.2g}"),
            "damping": entry["damping"] or stiffness / 4,
        }

    def _guessed_armature(self, joint: int, inertia: float, entry: dict[str, Any]) -> dict[str, float]:
        """An armature for a link so light that a full pull would take it through its stop in one step."""
        travel = self._tree.travels[joint]
        torque = self._max_torque(joint)
        span = travel if self._tree.slides[joint] else math.pi / 2
        enough = 2 * torque * travel / (_TOP_SPEED * span) ** 2
        if self._source.is_export or inertia >= enough * (_MIN_INERTIA_SHARE if entry["armature"] else 1):
            return {}
        self._notes["Too light to be stable at full pull, so their armature is a guess"].append(self._tree.names[joint])
        return {"armature": float(f"{enough:.1g}")}

    def _stiffen_cords(self, digit: Digit, loads: dict[int, KnuckleLoads]) -> None:
        """Stiffen the cords that friction would stretch, since `flex` allows only for the springs' stretch."""
        pulled = {joint: each for joint, each in loads.items() if each.arm > MIN_ARM}
        stroke = sum(each.arm * each.share * self._tree.travels[joint] for joint, each in pulled.items())
        friction = sum(each.friction * each.share * self._tree.travels[joint] for joint, each in pulled.items())
        if stroke and (needed := friction / stroke / (_MAX_STRETCH * stroke)) > CordEntry().axial_stiffness:
            for name in (self._tree.cords[cord] for cord in digit.closers):
                self._cords.entries[name]["axial_stiffness"] = float(f"{needed:.1g}")
                self._notes["Friction would stretch a usual cord, so axial_stiffness is a guess"].append(name)

    def _max_torque(self, joint: int) -> float:
        return sum(rating * abs(self._cords.arms[cord, joint]) for cord, rating in self._ratings().items())

    def _hold(self, joint: int, knuckles: list[int], entry: dict[str, Any]) -> dict[str, Any]:
        """A motor or a `hold` for a joint that an actuator held, or that would flop without one."""
        tree = self._tree
        servo = self._anatomy.servos.get(joint)
        pulls = self._max_torque(joint)
        bears_load = pulls > CLOSING_TENSION * MIN_ARM or any(joint in tree.paths[each] for each in knuckles)
        if self._source.is_export and not bears_load:
            return {}
        if not (servo or joint in self._anatomy.spools.values() or (bears_load and not entry.get("stiffness"))):
            return {}
        angle: dict[str, Any] = {
            own_key("hold_deg", tree.slides[joint]): in_own_unit(tree.rest[joint], tree.slides[joint])
        }
        if self._model.qpos0[self._model.jnt_qposadr[joint]]:  # or its angle would count from there
            angle["two_way"] = True
        sag = _SLIDER_SAG if tree.slides[joint] else _SAG
        guess = float(f"{max((pulls + tree.weights[joint]) / sag, _MIN_HOLD):.2g}")
        if servo and joint not in self._anatomy.spools.values():
            text = "They keep their motors, which `move` commands"
            self._notes[text if servo.stiffness else f"{text}, with a guessed stiffness"].append(tree.names[joint])
            motor = {
                "stiffness": servo.stiffness or guess,
                "max_torque": max(servo.shortens, servo.lengthens),
                "damping": servo.damping,
            }
            return {"motor": {key: value for key, value in motor.items() if 0 < value < math.inf}} | angle
        self._notes["Not knuckles. Held at rest, with a guessed stiffness"].append(tree.names[joint])
        return {"hold": guess} | angle

    def _ratings(self, unrated: float = DriveEntry().max_tension) -> dict[int, float]:
        drives = zip(self._cords.driven, self._cords.drives.values(), strict=False)
        return {cord: drive.get("max_tension", unrated) for cord, drive in drives}
