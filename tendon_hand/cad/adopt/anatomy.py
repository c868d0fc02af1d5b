"""Finding the fingers: the branches of the kinematic tree that driven cords move."""

import re
from dataclasses import replace

import mujoco
import numpy as np

from tendon_hand.cad.adopt.actuators import read_efforts
from tendon_hand.cad.adopt.closing import Digit, find_digit
from tendon_hand.cad.adopt.joint_servos import curling_sign, servo_digit
from tendon_hand.cad.adopt.probe import Probe
from tendon_hand.cad.adopt.tree import MIN_ARM, Tree, joints_above
from tendon_hand.tendons.readings import Array

_SPOOL_HINT = re.compile("servo|horn|spool|winch|motor|drum", re.IGNORECASE)
_ARM_HINT = re.compile("wrist|elbow|shoulder|forearm", re.IGNORECASE)
_OWN_SHARE = 0.7  # of a cord's stroke, for it to belong to one finger
_OPPOSING = 0.1  # of the longest moment arm on a joint, for a cord that pulls the other way to count


class Anatomy:
    def __init__(self, tree: Tree, servos_hold: bool) -> None:
        """`servos_hold` is false for an export, which puts a servo on every joint."""
        self._tree = tree
        self.servos_hold = servos_hold
        self.motors, self.servos = read_efforts(tree.model)
        self.spools = {cord: joint for cord in range(len(tree.cords)) if (joint := self._spool(cord)) is not None}
        self._driven = sorted({*self.motors, *self.spools}) or self._unpowered_cords()
        probe = Probe(tree, self.spools)
        self.digits = [self._find_digit(probe, joints, cords) for joints, cords in self._groups()]
        self.directions = np.array([self._pull_directions(cord)[0] for cord in range(len(tree.cords))], float)
        """-1 for a fixed tendon that pulls as the source's length of it grows."""
        for digit in self.digits:
            self.directions[digit.closers] = digit.directions
        # An extensor on a held horn would hold its finger open, so it pays out from a drive of its own.
        self.powered = sorted({*self.motors, *self.spools, *(cord for each in self.digits for cord in each.closers)})
        """The cords that get a drive."""
        arms = tree.arms[self.powered] * self.directions[self.powered, None]
        forwards, backwards = arms.max(axis=0, initial=0), -arms.min(axis=0, initial=0)
        is_opposed = np.minimum(forwards, backwards) > np.maximum(_OPPOSING * np.maximum(forwards, backwards), MIN_ARM)
        self.opposed = set(np.flatnonzero(is_opposed).tolist()) - set(self.spools.values())
        """The joints that driven cords pull both ways."""
        if servos_hold:
            self._add_other_joints()

    def _add_other_joints(self) -> None:
        """Give each finger its other joints that a servo or cords drive. A branch with servos alone is a finger too."""
        tree = self._tree
        knuckles = [joint for digit in self.digits for joint in digit.knuckles]
        servoed = self.servos.keys() - {*self.spools.values(), *knuckles, *tree.followers(knuckles)}
        mimics = set(tree.followers(sorted(servoed)))
        for whole in tree.chains({*knuckles, *servoed, *mimics, *self.opposed}):
            chain = [joint for joint in whole if not _ARM_HINT.search(tree.names[joint])]
            if digit := next((each for each in self.digits if set(each.knuckles) & set(chain)), None):
                own = next(at for at in reversed(range(len(digit.knuckles))) if digit.knuckles[at] in chain)
                axis = tree.axes[digit.knuckles[own]] * digit.signs[own]
                # What carries the only finger could as well be an arm.
                inner = (
                    chain if len(self.digits) > 1 else [j for j in chain if j in self.opposed or j > digit.knuckles[0]]
                )
                for joint in sorted(set(inner) - {*knuckles, *tree.followers(knuckles)}):
                    if joint in servoed and (sign := curling_sign(tree, joint, axis)):
                        digit.motorised[joint] = sign
                    else:
                        digit.spreading.append(joint)
            elif chain and self._is_servo_finger(chain, servoed | mimics):
                self.digits.append(servo_digit(tree, chain))

    def _is_servo_finger(self, chain: list[int], servoed: set[int]) -> bool:
        """Whether a chain of servo joints is a finger. Beside corded ones it needs several, on the same palm."""
        tree = self._tree
        if not servoed.issuperset(chain) or (tree.model.eq_type == mujoco.mjtEq.mjEQ_CONNECT.value).any():
            return False
        carriers = set(tree.paths[chain[0]][:-1])
        corded = [digit for digit in self.digits if digit.closers]
        return not corded or (len(chain) > 1 and any(carriers == set(tree.paths[d.joints[0]][:-1]) for d in corded))

    def fingers(self) -> list[Digit]:
        """The digits, with each branch apart where one cord closes several. All of a finger's joints are `knuckles`."""
        parts = []
        for digit in self.digits:
            chains = self._tree.chains(digit.joints)
            if sum(map(len, chains)) < len(digit.joints) or not all(set(each) & set(digit.knuckles) for each in chains):
                chains = [digit.joints]
            parts += [replace(digit, knuckles=chain, signs=[], motorised={}, spreading=[]) for chain in chains]
        return parts

    def _unpowered_cords(self) -> list[int]:
        """For a model with no actuator on a tendon: the tendons that are cords, and not couplings between joints."""
        tree = self._tree
        model = tree.model
        of_tendons = model.eq_type == mujoco.mjtEq.mjEQ_TENDON.value
        couplings = {*model.eq_obj1id[of_tendons], *model.eq_obj2id[of_tendons]}
        return [cord for cord in range(len(tree.cords)) if cord not in couplings and tree.is_in_metres(cord)]

    def _pull_directions(self, cord: int) -> list[float]:
        """The directions in which a tendon can act. A route only pulls, and a fixed tendon may be driven either way."""
        motor = self.motors.get(cord)
        if motor is None or not self._tree.is_fixed(cord):
            return [1.0]
        return [way for way, force in ((1.0, motor.shortens), (-1.0, motor.lengthens)) if force] or [1.0]

    def _strokes(self, cord: int) -> Array:
        """The cord that each joint takes in or lets out over its range."""
        return np.abs(self._tree.arms[cord] * self._tree.travels)

    def _spool(self, cord: int) -> int | None:
        """The joint of a horn, carriage or counterweight that one end of the cord is tied to."""
        tree = self._tree
        model = self._tree.model
        if tree.is_fixed(cord):
            return None
        first, last = (set(joints_above(model, body)) for body in tree.ends(cord))
        if first <= last or last <= first:
            return None

        def evidence(joint: int) -> tuple[bool, ...]:
            is_named = bool(_SPOOL_HINT.search(tree.names[joint]))
            return is_named, joint in self.servos, bool(tree.slides[joint]), not tree.limited[joint]

        ends = [min(side) for side in (first - last, last - first) if len(side) == 1 and any(evidence(min(side)))]
        return max(ends, key=evidence, default=None)

    def _groups(self) -> list[tuple[list[int], list[int]]]:
        """Each finger's own joints and cords. A joint that carries several fingers is a wrist or a palm."""
        tree = self._tree
        moved = {joint for cord in self._driven for joint in tree.crossed(cord)} - set(self.spools.values())
        chains = tree.chains(moved)
        shares = {}
        for cord in self._driven:
            strokes = np.array([self._strokes(cord)[chain].sum() for chain in chains])
            if any(set(tree.crossed(cord)) & set(chain) for chain in chains):
                shares[cord] = strokes / strokes.sum()
        groups = [(chain, [c for c in shares if shares[c][at] >= _OWN_SHARE]) for at, chain in enumerate(chains)]
        # Fingers that have no cord of their own, and share one, can only move as one.
        idle = [at for at, (_, cords) in enumerate(groups) if not cords]
        merged: list[tuple[set[int], list[int]]] = []
        for cord in (cord for cord in shares if shares[cord].max() < _OWN_SHARE):
            if members := {at for at in idle if shares[cord][at] > 0.02}:
                joined = [each for each in merged if each[0] & members]
                merged = [each for each in merged if each not in joined]
                merged.append((members.union(*(m for m, _ in joined)), [cord, *(c for _, cs in joined for c in cs)]))
        groups += [([joint for at in sorted(members) for joint in chains[at]], cords) for members, cords in merged]
        return sorted(group for group in groups if group[1])

    def _find_digit(self, probe: Probe, joints: list[int], cords: list[int]) -> Digit:
        tree = self._tree
        joints = [joint for joint in joints if not _ARM_HINT.search(tree.names[joint])] or joints
        if self.servos_hold and any(cord in self.motors or cord in self.spools for cord in cords):
            strokes = np.sum([self._strokes(cord) for cord in cords], axis=0)
            free = [joint for joint in joints if not (joint in self.servos and self.servos[joint].stiffness)]
            joints = free if strokes[free].sum() > 0.1 * strokes[joints].sum() else joints
        cords = [cord for cord in cords if set(tree.crossed(cord)) & set(joints)]
        # With no actuator to tell, a cord with a spring is taken for the one that reopens the finger.
        powered = [cord for cord in cords if cord in self.motors]
        cords = powered or [cord for cord in cords if not tree.model.tendon_stiffness[cord]] or cords
        return find_digit(tree, probe, joints, {cord: self._pull_directions(cord) for cord in cords})
