"""Measuring a grasp on a batch of hands: find the best hold, close on the object from perturbed poses, shake, pull."""

import math
import warnings
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import mujoco
import numpy as np
from numpy.typing import NDArray

from tendon_hand.analysis.grasp_holds import GraspPlan, candidate_holds
from tendon_hand.analysis.grasp_objects import Graspable
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.description.palm import palm_axes
from tendon_hand.sim.hand import Hand
from tendon_hand.sim.rollouts import Rollouts
from tendon_hand.tendons.readings import Array
from tendon_hand.world.steps import steps_in

MAX_TRIALS = 1000
MAX_SLIP = 0.02  # m: an object that moves further has been dropped
_BODY = "the grasped object"
_COLOR = (0.93, 0.55, 0.25)
_OFFSET = 0.005  # m, at most, along each axis
_TILT = math.radians(10)  # at most, about each axis
_CLEARING_STEP = 0.002  # m: the stride by which an object is moved out of the open hand
_TICK = 0.02  # s
_CLOSING_TICKS = 20
_SETTLING_PERIOD = 0.1  # s, at a time
_MAX_SETTLINGS = 20
_STILL_MOTION = 0.015  # of any joint's way from open to closed, in that time
_HANDOVER_DAMPING = np.repeat(
    [30.0, 0.02], 3
)  # N·s/m and N·m·s/rad: it yields to the fingers, as if someone held it out
_G = 9.81
_JOLT = 0.1  # s
_JOLTS = 2 * _G * np.vstack([np.eye(3), -np.eye(3)])  # m/s²
_PULL_GROWTH = 1.1  # each tick
_MAX_PULL_SPEED = 0.02  # m/s: the pull stops growing while the object comes faster than this
_PULL_OUT_DISTANCE = 0.06  # m
_MAX_PULL = 500.0  # N
_MAX_PULL_TICKS = 500
_FINALISTS = 4
_REPEATS = 4  # of each finalist
_Z_95 = 1.959964

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class ObjectGrasp:
    """How well a hand holds one object."""

    held: int
    trials: int
    diverged: int
    """The trials whose simulation failed. One that failed in the pull has held, and gives no force."""
    pull_out_force: float | None
    """The median over the trials that held it [N]."""
    hold: GraspPlan
    example: int
    """The first trial that held it; or else 0."""

    @property
    def success(self) -> float:
        return self.held / self.trials

    @property
    def interval(self) -> tuple[float, float]:
        """The Wilson score interval of `success`, at 95%."""
        middle = self.held + _Z_95**2 / 2
        half = _Z_95 * math.sqrt(self.held * (1 - self.success) + _Z_95**2 / 4)
        low, high = (round((middle + way * half) / (self.trials + _Z_95**2), 9) + 0.0 for way in (-1, 1))
        return low, high

    def to_dict(self) -> dict[str, Any]:
        counts = {name: getattr(self, name) for name in ("success", "held", "trials", "diverged", "pull_out_force")}
        return counts | {"interval": list(self.interval), "grip": self.hold.kind}


def measure_grasp(
    description: HandDescription, thing: Graspable, trials: int, seed: int, *, pull: bool = True, threads: int = 0
) -> ObjectGrasp:
    bench = GraspBench(description, thing, trials, seed, threads)
    return bench.measure(bench.best_hold(), pull)


class GraspBench:
    """A batch of hands that touch only themselves and one object each. One that drops it takes no more steps."""

    def __init__(self, description: HandDescription, thing: Graspable, trials: int, seed: int, threads: int) -> None:
        self._trials = trials
        self._seeds = (seed, zlib.crc32(thing.name.encode(errors="replace")))
        self._mass = thing.mass
        self._holds = candidate_holds(description, thing.size)
        self._outward = palm_axes(description.shared_model, description.indices)[1]
        self._hand = hand = Hand(description)
        for name in hand.objects:
            hand.world.bodies[name].remove()
        hand.world.add_compound(_BODY, thing.shapes, mass=thing.mass, position=(0, 0, 10), color=_COLOR)
        model = hand.model
        body = model.body(_BODY)
        self._own = model.geom_bodyid == body.id
        others = ~self._own & ~np.isin(np.arange(model.ngeom), list(hand.indices.shapes))
        for masks in (model.geom_contype, model.geom_conaffinity):
            masks[others] &= ~1  # rods and their eyelets use other bits
        self._count = max(trials, len(self._holds), _FINALISTS * _REPEATS)
        self._rollouts = Rollouts(hand, [], np.zeros((self._count, 0)), threads)
        self._scratch = mujoco.MjData(model)
        self._open = hand.data.qpos.copy()
        self._address = int(model.jnt_qposadr[body.jntadr[0]])
        dofs = slice(body.dofadr[0], body.dofadr[0] + 6)
        batch = self._rollouts.batch
        self._poses = batch.bind("qpos")[:, self._address : self._address + 7]
        self._forces = batch.bind("xfrc_applied")[:, body.id, :3]
        self._dampings = batch.expand("dof_damping")[:, dofs]
        self._weight = thing.mass * model.opt.gravity

    def best_hold(self) -> GraspPlan:
        """Try each candidate once, and the best few again. The trials that are reported use other poses."""
        random = np.random.default_rng([*self._seeds, 0])
        merits = self._shake(self._close(self._holds, random))[1][: len(self._holds)]
        finalists = [self._holds[at] for at in np.argsort(-merits, kind="stable")[:_FINALISTS]]
        again = [hold for hold in finalists for _ in range(_REPEATS)]
        merits = self._shake(self._close(again, random))[1][: len(again)]
        return finalists[int(merits.reshape(-1, _REPEATS).sum(axis=1).argmax())]

    def measure(self, hold: GraspPlan, pull: bool) -> ObjectGrasp:
        held = self._shake(self._close([hold] * self._trials, np.random.default_rng([*self._seeds, 1])))[0]
        forces = self._pull(held) if pull and held.any() else np.zeros(0)
        diverged = int(self._rollouts.failed.sum())
        force = float(np.median(forces)) if forces.size else None
        return ObjectGrasp(int(held.sum()), self._trials, diverged, force, hold, int(held.argmax()))

    def example(self, grasp: ObjectGrasp) -> Hand:
        """A hand to be drawn: that of one trial, closed on the object."""
        self._close([grasp.hold] * (grasp.example + 1), np.random.default_rng([*self._seeds, 1]))
        self._hand.binding.compiled.before_tendon_edit()
        self._rollouts.batch.get_model(grasp.example, self._hand.model)
        self._rollouts.batch.get_data(grasp.example, self._hand.data)
        return self._hand

    def _close(self, holds: Sequence[GraspPlan], random: np.random.Generator) -> Mask:
        """The first hands close, one for each hold, until they are still. Returns those hands."""
        rollouts = self._rollouts
        rollouts.reset()
        used = np.arange(self._count) < len(holds)
        rollouts.batch.bind("qpos")[used] = [self._start_qpos(hold, random) for hold in holds]
        if spreading := {name for hold in holds for name in hold.spread}:
            angles = dict(zip(rollouts.indices.joint_names, rollouts.angles().T, strict=True))
            with warnings.catch_warnings(action="ignore"):  # the nearest pose will do
                rollouts.move({name: angles[name] for name in sorted(spreading)})
        self._load(np.zeros(3), _HANDOVER_DAMPING)
        closures = np.zeros((self._count, len(self._hand.fingers)))
        closures[used] = [hold.closures for hold in holds]
        for tick in range(1, _CLOSING_TICKS + 1):
            rollouts.flex(dict(zip(self._hand.fingers, closures.T * tick / _CLOSING_TICKS, strict=True)))
            self._advance(_TICK, used)
        moving = used.copy()
        for _ in range(_MAX_SETTLINGS):
            before = rollouts.angles()
            self._advance(_SETTLING_PERIOD, moving)
            moving &= np.abs((rollouts.angles() - before) / rollouts.spans()).max(axis=1) > _STILL_MOTION
        return used

    def _start_qpos(self, hold: GraspPlan, random: np.random.Generator) -> Array:
        """The first `qpos` of a trial. The object is perturbed, and moved out of the palm until it touches nothing."""
        model, data, indices = self._hand.model, self._scratch, self._rollouts.indices
        data.qpos[:] = self._open
        indices.write(data.qpos, list(hold.spread.values()), [indices.joint_names.index(name) for name in hold.spread])
        pose = data.qpos[self._address : self._address + 7]
        pose[:3] = hold.position + random.uniform(-_OFFSET, _OFFSET, 3)
        mujoco.mju_mat2Quat(pose[3:], hold.axes.ravel())
        mujoco.mju_quatIntegrate(pose[3:], random.uniform(-_TILT, _TILT, 3), 1.0)
        while True:
            mujoco.mj_kinematics(model, data)
            mujoco.mj_collision(model, data)
            if not self._own[data.contact.geom[data.contact.geom >= 0]].any():
                return data.qpos.copy()
            pose[:3] += _CLEARING_STEP * self._outward

    def _shake(self, used: Mask) -> tuple[Mask, Array]:
        """Shake each object. Returns which hands held on, and a merit that grows with how long and how firmly."""
        start = self._poses[:, :3].copy()
        held = used.copy()
        slips, lasted = np.zeros((2, self._count))
        own_weight = self._weight if self._weight.any() else self._mass * np.array([0, 0, -_G])
        for force in (loads := [own_weight, own_weight, *(self._mass * _JOLTS)]):
            self._load(force, 0.0)
            for _ in range(2):
                self._advance(_JOLT / 2, held)
                slips = np.fmax(slips, np.linalg.norm(self._poses[:, :3] - start, axis=1))
                held &= (slips <= MAX_SLIP) & ~self._rollouts.failed
                lasted += held / (2 * len(loads))
        return held, lasted + held * (2 - slips.clip(0, MAX_SLIP) / MAX_SLIP)

    def _pull(self, held: Mask) -> Array:
        """The force that draws each object out of the palm, on its middle [N]. It starts at the object's weight."""
        start = self._poses[:, :3].copy()
        forces = np.full(self._count, self._mass * _G)
        pulling = held.copy()
        for _ in range(_MAX_PULL_TICKS):
            before = self._poses[:, :3] @ self._outward
            self._load(np.outer(forces, self._outward), 0.0)
            self._advance(_TICK, pulling)
            pulling &= (np.linalg.norm(self._poses[:, :3] - start, axis=1) < _PULL_OUT_DISTANCE) & (forces < _MAX_PULL)
            if not (pulling := pulling & ~self._rollouts.failed).any():
                break
            # So that the joints' damping is not taken for strength.
            forces[pulling & (self._poses[:, :3] @ self._outward - before < _MAX_PULL_SPEED * _TICK)] *= _PULL_GROWTH
        return forces[held & ~self._rollouts.failed].clip(max=_MAX_PULL)

    def _load(self, force: Array, damping: Array | float) -> None:
        """This force acts on each object in place of its weight."""
        self._forces[:] = force - self._weight
        self._dampings[:] = damping

    def _advance(self, seconds: float, chosen: Mask) -> None:
        if (chosen := chosen & ~self._rollouts.failed).any():
            self._rollouts.step(steps_in(seconds, self._rollouts.timestep, at_least=1), chosen)
