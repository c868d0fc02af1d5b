"""A source's tendons and their actuators, as the spec's cords and drives."""

import math
from collections import defaultdict
from typing import Any

import mujoco
import numpy as np

from tendon_hand.cad.adopt.anatomy import Anatomy
from tendon_hand.cad.adopt.closing import Digit
from tendon_hand.cad.adopt.draft import Entries
from tendon_hand.cad.adopt.naming import topic_name
from tendon_hand.cad.adopt.source import SourceModel, remove
from tendon_hand.cad.adopt.tree import Tree, joints_above
from tendon_hand.errors import InputError
from tendon_hand.names import unused
from tendon_hand.tendons.readings import Array

_NOMINAL_ARM = 0.008  # m, for a fixed tendon that is written in radians
_STRONG = 100.0  # N
_FULL_STRETCH = 0.0025  # m, of a cord at its drive's max_tension, as with the defaults
_MIN_AXIAL = 1000.0  # N/m; on a cord from a horn, a stiffer spring is the cord's own stretch


class Cords:
    def __init__(self, tree: Tree, anatomy: Anatomy, fingers: list[Digit], source: SourceModel) -> None:
        self._tree = tree
        self._anatomy = anatomy
        self._source = source
        self._model = tree.model
        self._notes: dict[str, list[str]] = defaultdict(list)
        self._fingers = fingers
        self._closes = {
            cord: [each.name for each in fingers if cord in each.closers] for one in fingers for cord in one.closers
        }
        kept = {tendon.get("name") for tendon in source.root.iterfind("tendon/*")}
        cords = [cord for cord, name in enumerate(tree.cords) if name in kept]
        cords = self._without_gears(cords)
        self.driven = [cord for cord in cords if cord in anatomy.powered]
        self.scales = np.array([self._scale(cord) if cord in cords else 1.0 for cord in range(len(tree.cords))])
        """By tendon: the spec's length of it, over the source's."""
        self.arms = tree.arms * self.scales[:, None]
        """Mean moment arms of the spec's cords, in metres."""
        self._rescale_equalities()
        opened = {
            joint: tree.limits[joint, int(sign < 0)]
            for digit in anatomy.digits
            for joint, sign in zip(digit.knuckles, digit.signs, strict=True)
        }
        self._open_lengths = tree.lengths(opened) * self.scales
        self.entries: Entries = {tree.cords[cord]: self._cord(cord) for cord in cords}
        self.drives = self._drives()
        for text, names in self._notes.items():
            source.note(text, names)

    def spring_torques(self, pose: dict[int, float]) -> Array:
        """What the cords' passive springs exert on each joint."""
        tensions = np.zeros(len(self.arms))
        for cord, length in enumerate(self._tree.lengths(pose) * self.scales):
            entry = self.entries.get(self._tree.cords[cord], {})
            stretch = length - entry.get("rest_length", self._open_lengths[cord])
            stretch = stretch if entry.get("pushes") else max(stretch, 0)
            tensions[cord] = stretch * (entry.get("stiffness", 0) + entry.get("stiffening", 0) * stretch)
        return (tensions * self.scales) @ self._tree.arms_at(pose)

    def friction_torque(self, joint: int) -> float:
        arms = dict(zip(self._tree.cords, np.abs(self.arms[:, joint]), strict=True))
        return sum(entry["frictionloss"] * arms[name] for name, entry in self.entries.items())

    def _without_gears(self, cords: list[int]) -> list[int]:
        """Drop the fixed tendons that link a motor to its horn, and remove their equalities from the source."""
        tree = self._tree
        horns = set(self._anatomy.spools.values())
        idle = [cord for cord in cords if tree.is_fixed(cord) and cord not in self._anatomy.motors]
        gears = [tree.cords[cord] for cord in idle if horns & set(tree.crossed(cord))]
        self._source.note("Left out, since they only link a motor to a horn that is now held", gears)
        ties = self._source.root.findall("equality/tendon")
        remove(
            self._source.root, [each for each in ties if each.get("tendon1") in gears or each.get("tendon2") in gears]
        )
        return [cord for cord in cords if tree.cords[cord] not in gears]

    def _scale(self, cord: int) -> float:
        tree = self._tree
        direction = float(self._anatomy.directions[cord])
        if tree.is_in_metres(cord):
            return direction
        text = f"Fixed tendons with no real arms got {_NOMINAL_ARM * 1000:g} mm as their longest. Measure yours"
        self._notes[text].append(tree.cords[cord])
        return direction * _NOMINAL_ARM / np.abs(tree.arms[cord]).max()

    def _rescale_equalities(self) -> None:
        scales = dict(zip(self._tree.cords, self.scales, strict=True))
        for equality in self._source.root.iterfind("equality/tendon"):
            first, second = (scales.get(equality.get(key, ""), 1.0) for key in ("tendon1", "tendon2"))
            terms = enumerate(map(float, equality.get("polycoef", "0 1 0 0 0").split()))
            equality.set("polycoef", " ".join(f"{first * term / second**power:.9g}" for power, term in terms))

    def _cord(self, cord: int) -> dict[str, Any]:
        model = self._model
        name = self._tree.cords[cord]
        scale = self.scales[cord]
        entry = self._path(cord)
        stiffness = model.tendon_stiffness[cord] / scale**2
        if stiffness and cord in self._anatomy.spools and stiffness >= _MIN_AXIAL:
            entry["axial_stiffness"] = stiffness
        elif stiffness:
            low, high = sorted(model.tendon_lengthspring[cord] * scale)
            entry |= {"stiffness": stiffness, "damping": model.tendon_damping[cord] / scale**2}
            if abs(high - self._open_lengths[cord]) > 1e-6 and (high > 0 or "arms" in entry):
                entry["rest_length"] = high
            elif high <= 0 and "route" in entry:
                entry["rest_length"] = 1e-6
            if min(np.array(self._tree.reach(cord)) * scale) < low - 1e-4:
                if self._source.is_export or low < high:
                    self._notes["Springs that pushed in the source, and now only pull"].append(name)
                else:
                    entry["pushes"] = True
        elif model.tendon_damping[cord]:
            self._notes["Damping left out, since a cord's damper acts through its spring"].append(name)
        if (motor := self._anatomy.motors.get(cord)) and motor.is_muscle and not stiffness and scale == 1:
            entry |= self._muscle_spring(cord)
        if motor and motor.stiffness / scale**2 >= _MIN_AXIAL:
            entry["axial_stiffness"] = motor.stiffness / scale**2  # so that `reel` is the source's position servo
        entry["frictionloss"] = model.tendon_frictionloss[cord] / abs(scale)
        if model.tendon_armature[cord]:
            self._notes["Armature left out of"].append(name)
        if model.tendon_stiffnesspoly[cord].any() or model.tendon_dampingpoly[cord].any():
            self._notes["Only the linear terms of their springs and dampers are kept"].append(name)
        if model.tendon_limited[cord]:
            entry |= self._limits(cord)
        if "route" in entry:
            entry |= {"width": model.tendon_width[cord], "color": model.tendon_rgba[cord].clip(0, 1).tolist()}
        return entry

    def _muscle_spring(self, cord: int) -> dict[str, float]:
        """A muscle's passive force as a cord's spring. It grows as the square of the stretch past its optimum."""
        model = self._model
        is_muscle = model.actuator_biastype == mujoco.mjtBias.mjBIAS_MUSCLE.value
        on_cord = (model.actuator_trntype == mujoco.mjtTrn.mjTRN_TENDON.value) & (model.actuator_trnid[:, 0] == cord)
        for at in np.flatnonzero(is_muscle & on_cord)[:1]:
            out = model.actuator_outadr[at]
            gear, ends, parameters = (
                model.actuator_gear[out, 0],
                model.actuator_lengthrange[out],
                model.actuator_biasprm[at, :9],
            )
            unit = np.ptp(ends) / np.ptp(parameters[:2])
            optimal, stretch = ends[0] + (1 - parameters[0]) * unit, 0.01 * unit
            force = -mujoco.mju_muscleBias(optimal + stretch, ends, model.actuator_acc0[out], parameters)
            if force > 0 and gear > 0 and optimal > 0:
                return {"stiffening": force * gear**3 / stretch**2, "rest_length": optimal / gear}
        return {}

    def _path(self, cord: int) -> dict[str, Any]:
        model = self._model
        steps = range(model.tendon_adr[cord], model.tendon_adr[cord] + model.tendon_num[cord])
        if self._tree.is_fixed(cord):
            arms: dict[str, float] = defaultdict(float)
            for step in steps:
                arms[self._tree.names[model.wrap_objid[step]]] -= model.wrap_prm[step] * self.scales[cord]
            return {"arms": dict(arms)}
        route: list[Any] = []
        for step in steps:
            target = model.wrap_objid[step]
            parameter = model.wrap_prm[step]
            if model.wrap_type[step] == mujoco.mjtWrap.mjWRAP_SITE.value:
                route.append(model.site(target).name)
            elif model.wrap_type[step] == mujoco.mjtWrap.mjWRAP_PULLEY.value:
                route.append({"branch": parameter})
            elif model.wrap_type[step] == mujoco.mjtWrap.mjWRAP_SPOOL.value:
                self._leave_out_spool(cord, target)
            else:
                side = {"side": model.site(int(parameter)).name} if parameter >= 0 else {}
                route.append({"wrap": model.geom(target).name} | side)
        frictions = model.wrap_capstan[steps][model.wrap_capstan[steps] > 0]
        if len(set(frictions)) > 1:
            self._notes["Capstan friction that differs along the cord got its mean"].append(self._tree.cords[cord])
        return {"route": route, "capstan": frictions.mean() if frictions.size else 0}

    def _leave_out_spool(self, cord: int, geom: int) -> None:
        """Check that a spool is at the cord's drive end, where the drive replaces it. A route cannot hold any other."""
        if self._anatomy.spools.get(cord) not in joints_above(self._model, self._model.geom_bodyid[geom]):
            raise InputError(
                f"{self._source.path}: {self._tree.cords[cord]} is wound on {self._model.geom(geom).name}, which is "
                "not at its drive end. Take `turns` off that geom, and give it a sidesite."
            )

    def _limits(self, cord: int) -> dict[str, Any]:
        name = self._tree.cords[cord]
        scale = self.scales[cord]
        low, high = sorted(self._model.tendon_range[cord] * scale)
        shortest, longest = sorted(np.array(self._tree.reach(cord)) * scale)
        if cord in self._anatomy.spools:
            self._notes["Limits on length left out, since the horn no longer turns"].append(name)
            return {}
        return ({"min_length": low} if low > shortest else {}) | ({"max_length": high} if high < longest else {})

    def _drives(self) -> Entries:
        digits = self._fingers
        only = {d.closers[0]: d.name for d in digits if len(d.closers) == 1 and len(self._closes[d.closers[0]]) == 1}
        taken = {name for digit in digits for name in (digit.name, f"pull_{digit.name}")}
        drives = {}
        for cord in self.driven:
            name = self._tree.cords[cord]
            entry: dict[str, Any] = {"cord": name}
            if closes := self._closes.get(cord):
                entry["closes"] = closes if len(closes) > 1 else closes[0]
            if math.isfinite(rating := self._rating(cord)):
                entry["max_tension"] = rating
                if rating > _STRONG and "axial_stiffness" not in self.entries[name]:
                    self.entries[name]["axial_stiffness"] = float(f"{rating / _FULL_STRETCH:.1g}")
                    self._notes["Their drives would stretch a usual cord, so axial_stiffness is a guess"].append(name)
            drives[f"pull_{only[cord]}" if cord in only else unused(topic_name(f"pull_{name}"), taken)] = entry
            if cord not in self._closes:
                self._notes["Drives that close no finger, and answer to their own names"].append(list(drives)[-1])
        return drives

    def _rating(self, cord: int) -> float:
        """The most that the source could pull the cord with, N."""
        name = self._tree.cords[cord]
        scale = self.scales[cord]
        if (motor := self._anatomy.motors.get(cord)) is None:
            self._notes["Cords that had no actuator of their own, and got a drive"].append(name)
            return math.inf
        pulls, pushes = (motor.shortens, motor.lengthens) if scale > 0 else (motor.lengthens, motor.shortens)
        if motor.is_muscle:
            self._notes[
                "Muscles became drives rated at their peak force, with their passive force and no dynamics"
            ].append(name)
        elif pushes and not self._source.is_draft:
            self._notes["Actuators that could push their cord, and now only pull"].append(name)
        return (pulls or pushes or math.inf) / abs(scale)
