"""The hand that users hold."""

from collections.abc import Mapping
from copy import copy
from typing import Self, TypeVar

import mujoco
from numpy.typing import ArrayLike

from tendon_hand.errors import InputError, finite, shown, unknown
from tendon_hand.hand.assemble import assemble
from tendon_hand.hand.compiler import compile_plan
from tendon_hand.hand.export import Export, read_xml
from tendon_hand.hand.layout import Layout
from tendon_hand.hand.plan import Plan
from tendon_hand.hand.rig import Rig
from tendon_hand.hand.spec import SpecPath, load_spec
from tendon_hand.hand.state import HandState
from tendon_hand.hand.statics import Statics
from tendon_hand.world.adoption import adopt
from tendon_hand.world.body import Body
from tendon_hand.world.engine import blame
from tendon_hand.world.mjcf import anchor_files
from tendon_hand.world.rigid import UPRIGHT
from tendon_hand.world.simulation import Simulation
from tendon_hand.world.world import World

Commands = Mapping[str, float] | None
_Target = TypeVar("_Target")


class Hand:
    """A simulated hand. Make one with `Hand.load`.

    Each command takes keywords, a mapping or both, by finger or by drive, and holds until the next
    one. A value that is not finite, or an unknown name, raises and changes nothing. A finite value
    out of range is clamped.
    """

    def __init__(self, plan: Plan, export: Export) -> None:
        scene = export.scene()
        with blame(export.file.path.with_name("scene.xml")):
            world = World._of(_simulate(scene, plan))
        self._plan, self._export = plan, export
        self.fingers = tuple(finger.name for finger in plan.fingers)
        self.knuckles = {finger.name: tuple(joint.name for joint in finger.knuckles) for finger in plan.fingers}
        self.drives = tuple(tendon.drive.name for tendon in plan.tendons if tendon.drive)
        self.closers = {finger.name: tuple(finger.flex_tensions) for finger in plan.fingers}
        """The drives that a command to each finger goes to."""
        self._move_into(world, "")

    @classmethod
    def load(cls, spec: SpecPath = None) -> Self:
        """Compile a spec, by default the shipped hand's, with the CAD export that it names."""
        hand_spec = load_spec(spec)
        export = Export(read_xml(hand_spec.model_folder / "robot.xml"))
        return cls(compile_plan(hand_spec, export), export)

    def mount(
        self, on: Body | World, *, prefix: str, position: ArrayLike = (0.0, 0.0, 0.0), orientation: ArrayLike = UPRIGHT
    ) -> Self:
        """A new hand of this design, open, fixed to a body or to a world. This hand and its scene stay as they are.

        In that world its parts have `prefix` before their names. Its own commands and state use the plain names.
        """
        if not isinstance(on, Body | World):
            raise InputError(f"a hand is mounted on a body or a world, not on {shown(on)}")
        world, parent = (on, None) if isinstance(on, World) else (World._of(on._sim), on)
        if world.timestep > self._plan.timestep:
            raise InputError(f"this hand needs a timestep of {self._plan.timestep:g} s or less, not {world.timestep:g}")
        with blame(self._export.file.path):
            guest = _simulate(self._export.robot(), self._plan)
        anchor_files(guest.spec)
        cone, ratio = guest.spec.option.cone, guest.spec.option.impratio
        world._absorb(guest, prefix, parent, position, orientation)
        options = world._sim.spec.option  # without these, a grasp slips
        options.cone, options.impratio = cone, max(ratio, options.impratio)
        mounted = copy(self)
        mounted._move_into(world, prefix)
        return mounted

    @property
    def statics(self) -> Statics:
        return self._rig().statics

    @property
    def model(self) -> mujoco.MjModel:
        return self.world.model

    @property
    def data(self) -> mujoco.MjData:
        return self.world.data

    @property
    def time(self) -> float:
        """Simulated seconds since the last reset."""
        return self.world.time

    def pull(self, tensions: Commands = None, /, **more: float) -> None:
        """Pull with a steady tension, in newtons, from 0 to the drive's `max_tension`."""
        for winches, tension in _checked("pull", self._rig().winches, tensions, more):
            for winch in winches:
                winch.pull(tension)

    def reel(self, travels: Commands = None, /, **more: float) -> None:
        """Take in cord, in metres from the open hand. A blocked finger is pulled with up to `max_tension`."""
        rig = self._rig()
        for winches, travel in _checked("reel", rig.winches, travels, more):
            for winch in winches:
                open_length = rig.layout.open_lengths[rig.cord_of(winch)]
                winch.hold_length(open_length - min(max(travel, 0.0), open_length), winch.drive.max_tension)

    def flex(self, closures: Commands = None, /, **more: float) -> None:
        """Reel to a closure, from 0 (open) to 1 (closed). A blocked finger is pulled with up to `flex_tension`."""
        rig = self._rig()
        for (finger, limits), closure in _checked("flex", rig.flexed, closures, more):
            tension, lengths = rig.statics._curve(finger).at(closure)
            for winch, limit in limits:
                stretch = tension / winch.drive.axial_stiffness
                winch.hold_length(lengths[rig.cord_of(winch)] - stretch, limit)

    def advance(self, seconds: float) -> None:
        """Simulate for `seconds`. Raises `SimulationError` if the simulation diverges."""
        self._sim.advance(seconds)

    def step(self, n: int = 1) -> None:
        """Take `n` engine steps. Raises `SimulationError` if the simulation diverges."""
        self._sim.step(n)

    def state(self) -> HandState:
        rig = self._rig()
        return HandState(rig.layout, rig.compiled.snapshot())

    def reset(self) -> None:
        """Return to time 0, open and at rest, with no command in force. The rest of its world resets too."""
        self._sim.reset()

    @property
    def _layout(self) -> Layout:
        return self._rig().layout

    def _move_into(self, world: World, prefix: str) -> None:
        self.world, self._sim = world, world._sim
        keys = self._sim.records.rigging.keys
        self._cord_keys = {tendon.name: keys[prefix + tendon.name] for tendon in self._plan.tendons}
        self._last_rig = Rig(self._plan, self._sim, prefix, self._cord_keys)

    def _rig(self) -> Rig:
        if self._last_rig.compiled is not self._sim.compiled:
            self._last_rig = Rig(self._plan, self._sim, self._last_rig.prefix, self._cord_keys)
        return self._last_rig


def _simulate(spec: mujoco.MjSpec, plan: Plan) -> Simulation:
    assemble(spec, plan)
    return adopt(spec, plan.tendons, home={joint.name: joint.zero for joint in plan.joints})


def _checked(
    verb: str, targets: Mapping[str, _Target], commands: Commands, more: Mapping[str, float]
) -> list[tuple[_Target, float]]:
    """Check every command before any is carried out."""
    if commands is not None:
        if not isinstance(commands, Mapping):
            raise InputError(
                f"{verb} takes names with values, as in {verb}({next(iter(targets))}=1), not {shown(commands)}"
            )
        more = {**commands, **more}
    checked = []
    for name, value in more.items():
        if name not in targets:
            raise InputError(f"{verb}: {unknown('finger', name, targets)}")
        checked.append((targets[name], finite(value, f"{verb}: {name}")))
    return checked
