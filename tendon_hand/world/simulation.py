"""A spec, the model compiled from it, and the passing of time.

The spec and the registry are the truth. A structural edit only marks the model as out of date; it is
compiled when next needed, once for any number of edits, and the state crosses over by name.
"""

import operator
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field
from typing import Any

import mujoco

from tendon_hand.errors import InputError, SimulationError, finite, shown
from tendon_hand.tendons.readings import Array
from tendon_hand.world.compiled_model import CompiledModel
from tendon_hand.world.engine_errors import engine_errors_in
from tendon_hand.world.kinematic import prepare_kinematic
from tendon_hand.world.named_state import NamedState
from tendon_hand.world.pinning import Pin, cancel_weight
from tendon_hand.world.steps import steps_due, steps_in
from tendon_hand.world.tendon_registry import TendonRegistry

_MAX_STEPS = 2**31 - 1  # the engine counts them in a C int


@dataclass
class Records:
    """What a world knows beyond its spec and the engine's state."""

    tendons: TendonRegistry = field(default_factory=TendonRegistry)
    bodies: dict[str, int] = field(default_factory=dict)
    """Each body's key, by name."""
    home: dict[str, float] = field(default_factory=dict)
    """The joints that a reset puts elsewhere than the model does."""
    pushes: dict[str, Array] = field(default_factory=dict)
    """Force and torque for the next step alone, by body."""
    steps_owed: float = 0.0
    pins: dict[str, Pin] = field(default_factory=dict)
    """By body."""
    pinned_at_reset: dict[str, bool] = field(default_factory=dict)
    """The bodies that a reset pins or lets go. Any other keeps its pin."""
    targets: dict[str, Array] = field(default_factory=dict)
    """By the prefix of each hand: the pose that it was last sent to. A reset zeroes it."""
    loops: dict[str, tuple[Callable[[float], bool], float]] = field(default_factory=dict)
    """The feedback loops that run, each with its period [s]."""
    switches: dict[str, tuple[Any, ...]] = field(default_factory=dict)
    """By actuator: the changes of law that wait out its delay."""

    def copy(self) -> "Records":
        tables: dict[str, Any] = {name: dict(part) for name, part in vars(self).items() if isinstance(part, dict)}
        tables["targets"] = {prefix: targets.copy() for prefix, targets in self.targets.items()}
        return Records(self.tendons.copy(), steps_owed=self.steps_owed, **tables)


@dataclass(frozen=True, eq=False, repr=False)
class Checkpoint:
    """All of a world at one instant. Give it to `World.restore`, as often as you like."""

    _simulation: "Simulation"
    _spec: mujoco.MjSpec
    _records: Records
    _model: mujoco.MjModel
    _state: Array


class Simulation:
    def __init__(self, spec: mujoco.MjSpec) -> None:
        self.spec = spec
        self.records = Records()
        self.compiled: CompiledModel | None = None
        """None while a structural edit waits to be compiled."""
        self.saved_state = NamedState()
        self.after_reset: list[Callable[[], None]] = []
        """Gives the commands that are in force at time 0."""
        self.while_switching: list[Callable[[], None]] = []
        """Called after each step while there are `records.switches`."""

    def ready(self) -> CompiledModel:
        if self.compiled is None:
            prepare_kinematic(self.spec)
            with engine_errors_in("the world"):
                model = self.spec.compile()
                if self.records.tendons.calibrate(self.spec, model):
                    model = self.spec.compile()
            self.start(model)
        assert self.compiled
        return self.compiled

    def start(self, model: mujoco.MjModel) -> None:
        """Go on in `model`, which is the spec's."""
        compiled = CompiledModel(model)
        self._go_home(compiled)
        self.saved_state.put(model, compiled.data)
        self.records.tendons.bind(self.spec, compiled)
        for name, pin in self.records.pins.items():
            pin.damp(model, name)
        self.bear_pinned(compiled)
        mujoco.mj_forward(model, compiled.data)
        self.compiled = compiled
        self.saved_state = NamedState()

    def restructure(self) -> mujoco.MjSpec:
        """The spec, for an edit that takes a new model."""
        if self.compiled:
            self.compiled.raise_on_fault()
            self.saved_state = NamedState.of(self.compiled.model, self.compiled.data)
            self.compiled = None
            for winch in self.records.tendons.winches():
                winch.unbind()
            for key in self.spec.keys:  # they fit one model only
                self.spec.delete(key)
        return self.spec

    def close_loop(self, name: str, correct: Callable[[float], bool], period: float) -> None:
        """Between steps, call `correct` with the seconds since its last turn, until it returns False or a reset."""
        self.records.loops[name] = correct, period

    def step(self, n: int, corrects: bool = True) -> None:
        """Unless it `corrects`, no loop or switch gets a turn."""
        if type(n) is not int or not 0 <= n <= _MAX_STEPS:
            n = step_count(n)
        records = self.records
        while (records.loops or records.switches) and corrects and n:
            n -= self._step_to_correction(1 if records.switches else n)
        compiled = self.compiled or self.ready()
        try:
            if records.pushes and n:
                self._step_pushed(compiled)
                n -= 1
            mujoco.mj_step(compiled.model, compiled.data, n)
        except mujoco.FatalError as error:
            raise SimulationError(f"the simulation failed. MuJoCo says: {error}") from None
        if compiled.warnings.tobytes() != compiled.no_warnings:  # a call would cost 1% of a small step
            compiled.raise_on_fault()
        if compiled.eyelets.rods:
            compiled.eyelets.check()

    def _step_to_correction(self, most: int) -> int:
        """Returns the steps taken. Corrections go by the world's time, however the steps are asked for."""
        compiled, loops = self.ready(), self.records.loops
        timestep = compiled.model.opt.timestep
        every = steps_in(min((period for _, period in loops.values()), default=timestep), timestep, at_least=1)
        due = every - round(compiled.data.time / timestep) % every
        self.step(min(due, most), corrects=False)
        for count in self.while_switching if self.records.switches else ():
            count()
        if due <= most:
            self.records.loops = {name: loop for name, loop in loops.items() if loop[0](every * timestep)}
        return min(due, most)

    def advance(self, seconds: float) -> None:
        timestep = self.ready().model.opt.timestep
        if not 0 <= finite(seconds, "seconds") < _MAX_STEPS * timestep:
            raise InputError(f"seconds must be from 0 to {_MAX_STEPS * timestep:.0f}, not {seconds}")
        steps, self.records.steps_owed = steps_due(seconds, timestep, self.records.steps_owed)
        self.step(steps)

    def reset(self) -> None:
        compiled = self.ready()
        mujoco.mj_resetData(compiled.model, compiled.data)
        self._go_home(compiled)
        for winch in self.records.tendons.winches():
            winch.pull(0.0)
        for targets in self.records.targets.values():
            targets[:] = 0.0
        self.records.switches.clear()
        for command in self.after_reset:
            command()
        self.records.loops = {}
        self.records.pushes = {}
        self.records.steps_owed = 0.0
        self.records.tendons.align(compiled)
        for name, pinned in self.records.pinned_at_reset.items():
            if name in self.records.bodies and pinned != (name in self.records.pins):
                self.set_pin(name, Pin() if pinned else None)
        self.bear_pinned(compiled)
        mujoco.mj_forward(compiled.model, compiled.data)

    def set_pin(self, name: str, pin: Pin | None) -> None:
        """Pin a free body, or with None let it go."""
        compiled = self.ready()
        compiled.before_edit()
        if earlier := self.records.pins.pop(name, None):
            earlier.damp(compiled.model, name, -1)
            compiled.data.body(name).xfrc_applied[:3] = 0.0
        if pin:
            pin.damp(compiled.model, name)
            cancel_weight(compiled.model, compiled.data, name)
            self.records.pins[name] = pin

    def bear_pinned(self, compiled: CompiledModel) -> None:
        """Cancel each pinned body's weight, after that or the applied forces have changed."""
        for name in self.records.pins:
            cancel_weight(compiled.model, compiled.data, name)

    def checkpoint(self) -> Checkpoint:
        compiled = self.ready()
        return Checkpoint(self, self.spec.copy(), self.records.copy(), copy(compiled.model), compiled.state())

    def restore(self, checkpoint: Checkpoint) -> None:
        if not isinstance(checkpoint, Checkpoint) or checkpoint._simulation is not self:
            raise InputError("restore takes a checkpoint of this same world. To copy a world, export and load it.")
        self.spec = checkpoint._spec.copy()
        self.records = checkpoint._records.copy()
        compiled = self.compiled = CompiledModel(copy(checkpoint._model))
        compiled.set_state(checkpoint._state)
        for winch in self.records.tendons.winches():
            winch.bind(compiled.model, compiled.data, compiled.before_edit)
        mujoco.mj_forward(compiled.model, compiled.data)

    def _go_home(self, compiled: CompiledModel) -> None:
        for joint, position in self.records.home.items():
            compiled.data.joint(joint).qpos = position

    def _step_pushed(self, compiled: CompiledModel) -> None:
        applied = compiled.data.xfrc_applied
        lasting = applied.copy()
        pushes = self.records.pushes
        self.records.pushes = {}
        for body, push in pushes.items():
            applied[compiled.model.body(body).id] += push
        mujoco.mj_step(compiled.model, compiled.data)
        applied[:] = lasting


def step_count(n: int) -> int:
    if hasattr(n, "__index__") and 0 <= operator.index(n) <= _MAX_STEPS:
        return operator.index(n)
    raise InputError(f"the number of steps must be a whole number from 0 to {_MAX_STEPS}, not {shown(n)}")
