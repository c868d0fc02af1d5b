"""Copies of one hand, each with its own parameter values, stepped together on the engine's threads."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, cast

import mujoco
import numpy as np
from mujoco.batch import MODEL_FIELDS, Batch, SimulationError
from numpy.typing import ArrayLike, NDArray

from tendon_hand.compiler.motors import MotorControl
from tendon_hand.description.grips import GRIP_PERIOD
from tendon_hand.sim.batch_objects import BatchObjects
from tendon_hand.sim.batch_planner import BatchPlanner
from tendon_hand.sim.batch_views import BatchData, BatchModel, sparing, stack
from tendon_hand.sim.binding import Binding
from tendon_hand.sim.drives import Drive, Drives, ServoDrive, WinchDrive
from tendon_hand.sim.hand import Hand
from tendon_hand.sim.model_edits import EDITED_FIELDS
from tendon_hand.sim.parameters import Parameter
from tendon_hand.sim.switches import Switches
from tendon_hand.sim.variants import Variants
from tendon_hand.tendons.batch_readings import BatchTensionReader
from tendon_hand.tendons.readings import Array
from tendon_hand.tendons.winch import Winch
from tendon_hand.world.steps import steps_in

_ARRAY_FIELDS = sorted(field for field in MODEL_FIELDS if not field.startswith("opt."))

Commands = Mapping[str, ArrayLike]  # by finger or drive: one value for all hands, or one for each


class Rollouts:
    """A batch of hands that takes unchecked commands, and reads out arrays with a row for each hand.

    It copies the whole of the hand's world as it is now, so the hand may be mounted, or have objects about it.

    Attributes:
        indices: Where the hand's names are in `batch.model`.
        names: Of the columns of `angles` and of `tensions`.
    """

    def __init__(self, hand: Hand, parameters: Sequence[Parameter], values: ArrayLike, threads: int = 0) -> None:
        """`values` has a row for each hand and a column for each parameter. `hand` is reset, and its values change."""
        self._values = np.array(values, dtype=float)
        self._variants = Variants(hand, parameters)
        hand.reset()
        binding = hand.binding
        self.timestep = hand.model.opt.timestep
        self.indices = binding.indices
        self.checker = binding.checker
        self.names = {"angles": list(self.indices.joint_names), "tensions": list(self.indices.cords)}
        self._to_closures = np.zeros((len(self.indices.joint_names), len(self.indices.knuckles)))
        for column, knuckles in enumerate(self.indices.knuckles.values()):
            self._to_closures[knuckles, column] = (curls := self.indices.spans[knuckles] != 0) / curls.sum()
        can_sleep = bool(hand.model.opt.enableflags & mujoco.mjtEnableBit.mjENBL_SLEEP.value)
        self.batch = Batch(hand.model, len(self._values), threads, persistent=can_sleep)
        self._description = hand.description
        self._copy: Hand | None = None
        self._eyelets = binding.compiled.eyelets
        self._start = hand.data.qpos.copy()
        self.objects = BatchObjects(self.batch, dict(hand.world.simulation.records.pins))
        if self._variants.recompiled:
            self._start = np.tile(self._start, (len(self._values), 1))
        fields = _ARRAY_FIELDS if self._variants.recompiled else EDITED_FIELDS
        self._first_fields = {field: getattr(hand.model, field).copy() for field in fields if parameters}
        constants = self._load_values(range(len(self._values))) if parameters else [_drive_constants(binding)]
        self._constants = constants
        self._planner = BatchPlanner(self._variants, self._values)
        model = cast(mujoco.MjModel, BatchModel(self.batch))
        data = cast(mujoco.MjData, BatchData(self.batch))
        self._switches = Switches(model, {})
        drives = {
            name: _batched(drive, binding.prefix, [each[name] for each in constants], model, data, self._switches)
            for name, drive in binding.drives.by_name.items()
        }
        motors = {
            name: MotorControl(motor.joint, model, data, binding.prefix)
            for name, motor in binding.drives.motors.items()
        }
        targets = np.zeros((len(binding.drives.targets.values), len(self._values)))
        self._drives = Drives(hand.description, drives, motors, binding.checker, targets)
        self._winches = [drive.winch for drive in drives.values() if isinstance(drive, WinchDrive)]
        self._has_spools = bool(binding.plan.antagonists)
        self._tensions = BatchTensionReader(self.batch, list(self.indices.cords.values()))
        self._positions = self.batch.bind("qpos")
        self._raised = np.zeros(len(self._values), bool)
        self.reset()

    @property
    def failed(self) -> NDArray[np.bool_]:
        """The hands that have diverged, or lost a rod, since they were last reset. Their readings mean nothing."""
        return self.batch.warning.reshape(len(self._values), -1).any(axis=1) | self._raised

    def reset(self, chosen: NDArray[np.bool_] | None = None) -> None:
        """Put every hand, or those of a mask, back at time 0 with no command in force."""
        hands = slice(None) if chosen is None else chosen
        self.batch.reset(chosen, stage=mujoco.mjtStage.mjSTAGE_NONE.value)
        self._positions[hands] = self._start if self._start.ndim == 1 else self._start[hands]
        self._raised[hands] = False
        if chosen is None:
            self._steps = 0
        self.objects.reset(hands)
        self._drives.targets.values[:, hands] = 0.0
        self._switches.cancel(True if chosen is None else chosen)
        for winch in self._winches:
            winch.release(hands)
        if self._has_spools:
            with self._sparing(np.zeros(len(self._values), bool) if chosen is None else ~chosen):
                self._drives.start()

    def set_values(self, chosen: NDArray[np.bool_], values: Array) -> None:
        """Give the hands of a mask a new row of values each. Reset them afterwards."""
        self._values[chosen] = values
        indices = np.flatnonzero(chosen).tolist()
        for index, constants in zip(indices, self._load_values(indices), strict=True):
            self._constants[index] = constants
        for name, drive in self._drives.by_name.items():
            drive.params, *others = _stacked([each[name] for each in self._constants])
            if isinstance(drive, ServoDrive):
                drive.change_horn(others[0])
            else:
                drive.winch.drive, drive.open_length = others
        self._planner.forget()

    def pull(self, tensions: Commands) -> None:
        self._drives.pull(tensions)

    def reel(self, travels: Commands) -> None:
        self._drives.reel(travels)

    def turn(self, angles: Commands) -> None:
        self._drives.turn(angles)

    def move(self, angles: Commands) -> None:
        self._drives.move(angles, lambda: self._planner)

    def reach(self, positions: Commands) -> None:
        self._drives.reach(positions, self._planner)

    def cocontract(self, tensions: Commands) -> None:
        self._drives.cocontract(tensions, self._planner)

    def grip(self, forces: Commands) -> None:
        tensions = dict(zip(self.indices.cords, self.tensions().T, strict=True))
        self._drives.grip(forces, tensions, self._by_finger(self.closures()), self._planner)

    def flex(self, closures: Commands) -> None:
        """The first call for a finger solves its statics, once for each hand in which they differ."""
        self._drives.flex(closures, self._planner)

    def advance(self, seconds: float) -> None:
        """Take the nearest whole number of steps."""
        if steps := steps_in(seconds, self.timestep):
            self.step(steps)

    def step(self, n: int, chosen: NDArray[np.bool_] | None = None) -> None:
        """Step every hand, or those of a mask."""
        every = steps_in(GRIP_PERIOD, self.timestep, at_least=1)
        while n:
            is_gripping = bool(self._drives.gripping)
            steps = min(n, every - self._steps % every) if is_gripping else n
            if self._switches.waiting:
                stepped = True if chosen is None else chosen
                steps = int(min(steps, self._switches.steps_to_next(stepped)))
                self._step(steps, chosen)
                self._switches.elapse(steps * stepped)
            else:
                self._step(steps, chosen)
            n -= steps
            self._steps += steps
            if is_gripping and not self._steps % every:
                forces, closures = self._by_finger(self.contact_forces()), self._by_finger(self.closures())
                with self._sparing(self._drives.targets.grips.forces.max(axis=0) == 0):
                    self._drives.regulate(every * self.timestep, forces, closures)

    @contextmanager
    def _sparing(self, spared: NDArray[np.bool_]) -> Iterator[None]:
        self._switches.commanded = ~spared
        with sparing(self.batch, spared):
            yield
        self._switches.commanded = True
        for winch in self._winches if spared.any() else ():
            winch.release(slice(0))  # the spared hands have other laws than it last wrote

    def _by_finger(self, columns: Array) -> dict[str, Array]:
        return dict(zip(self._description.fingers, columns.T, strict=True))

    def _step(self, n: int, chosen: NDArray[np.bool_] | None) -> None:
        points, sites = map(self.batch.bind, ("flexvert_xpos", "site_xpos")) if self._eyelets.rods else (None, None)
        try:
            self.batch.step(chosen, nstep=n)
        except SimulationError as error:
            self._raised[error.ids] = True
        if points is not None and sites is not None:
            for _, escaped in self._eyelets.escapes(points, sites):
                self._raised |= escaped.any(axis=1)

    def angles(self) -> Array:
        """A column for each joint, in the order of a hand's `state().angles` [rad]."""
        return self.indices.read(self._positions)

    def closures(self) -> Array:
        """A column for each finger."""
        return (self.angles() - self.indices.homes) / self.spans() @ self._to_closures

    def spans(self) -> Array:
        """Each joint's angle from open to closed, or 1 if it has none. Hands whose stops differ have a row each."""
        spans = self.indices.spans
        if (ranges := self.batch.expanded("jnt_range")) is not None:
            travels = np.ptp(ranges[:, self.batch.model.dof_jntid[self.indices.dofs]], axis=2)
            spans = np.where(spans == self.indices.travels, travels, spans)
        return np.where(spans != 0, spans, 1.0)

    def speeds(self) -> Array:
        """A column for each joint [rad/s]."""
        return self.indices.signs * self.batch.bind("qvel")[:, self.indices.dofs]

    def placed(self, field: str) -> Array:
        """A field of positions, such as `site_xpos`, as it is now and not as at the start of the last step."""
        positions = self.batch.bind(field)
        with suppress(SimulationError):  # the next step flags it
            self.batch.forward(stage=mujoco.mjtStage.mjSTAGE_POS.value)
        return positions

    def tensions(self) -> Array:
        """A column for each cord [N]."""
        return self._tensions.read(self.failed)

    def horn_radii(self, drive: str) -> Array:
        """The radius of one servo's horn in each hand [m]."""
        servo = self._drives.by_name[drive]
        assert isinstance(servo, ServoDrive)
        return np.broadcast_to(servo.horn.radius, len(self._values))

    def contact_forces(self) -> Array:
        """A column for each finger [N]. A batch keeps no contacts, so each hand that has any is read in turn."""
        forces = np.zeros((len(self._values), len(self._description.fingers)))
        for index in np.flatnonzero((self.placed("ncon").ravel() > 0) & ~self.failed).tolist():
            forces[index] = list(self.as_hand(index).state().contact_forces.values())
        return forces

    def as_hand(self, index: int) -> Hand:
        """One simulation as a `Hand`, to be read or drawn. It is the same object each time, and takes no commands.

        It serves a hand whose world is as its description has it: not mounted, and with nothing added.
        """
        if self._copy is None:
            self._copy = Hand(self._description)
        self._copy.binding.compiled.before_tendon_edit()
        self.batch.get_model(index, self._copy.model)
        self.batch.get_data(index, self._copy.data)
        return self._copy

    def _load_values(self, indices: Iterable[int]) -> list[dict[str, tuple[Any, ...]]]:
        """Give simulations the model fields in which their hands differ. Returns each hand's drive constants."""
        batch = self.batch
        constants = []
        for index in indices:
            variant = self._variants.with_values(self._values[index].tolist())
            model = variant.model
            for field, first in self._first_fields.items():
                if batch.expanded(field) is not None or (getattr(model, field) != first).any():
                    own = batch.expand(field)
                    own[index] = getattr(model, field)[: own.shape[1]]  # a mesh's bounding volumes stay shared
            if self._variants.recompiled:
                self._start[index] = variant.data.qpos
            constants.append(_drive_constants(variant.binding))
        return constants


def _stacked(constants: list[tuple[Any, ...]]) -> list[Any]:
    return [stack(list(column)) for column in zip(*constants, strict=True)]


def _batched(
    drive: Drive,
    prefix: str,
    constants: list[tuple[Any, ...]],
    model: mujoco.MjModel,
    data: mujoco.MjData,
    switches: Switches,
) -> Drive:
    """The same drive in every hand at once."""
    params, *others = _stacked(constants)
    if isinstance(drive, ServoDrive):
        return ServoDrive(params, others[0], prefix, model, data, switches)
    winch = Winch(others[0], enabled=drive.winch.enabled)
    winch.bind(model, data, before_edit=lambda: None)
    return WinchDrive(params, winch, others[1], model, data, switches)


def _drive_constants(binding: Binding) -> dict[str, tuple[Any, ...]]:
    """By drive: what `_batched` stacks."""
    return {
        name: (drive.params, drive.horn)
        if isinstance(drive, ServoDrive)
        else (drive.params, drive.winch.drive, drive.open_length)
        for name, drive in binding.drives.by_name.items()
    }
