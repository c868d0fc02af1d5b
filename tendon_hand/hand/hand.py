"""The hand that users hold."""

from collections.abc import Mapping
from typing import Self, TypeVar

import mujoco

from tendon_hand.errors import InputError, finite, shown, unknown
from tendon_hand.hand.assemble import assemble
from tendon_hand.hand.compiler import compile_plan
from tendon_hand.hand.export import Export, read_xml
from tendon_hand.hand.layout import Layout
from tendon_hand.hand.plan import Plan
from tendon_hand.hand.spec import SpecPath, load_spec
from tendon_hand.hand.state import HandState
from tendon_hand.hand.statics import Statics
from tendon_hand.world.engine import blame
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
            assemble(scene, plan)
            self.world = World(scene, plan.tendons)
        self.fingers = tuple(finger.name for finger in plan.fingers)
        self.knuckles = {finger.name: tuple(joint.name for joint in finger.knuckles) for finger in plan.fingers}
        self.drives = tuple(self.world.winches)
        self.closers = {finger.name: tuple(finger.flex_tensions) for finger in plan.fingers}
        """The drives that a command to each finger goes to."""
        self._plan, self._layout = plan, Layout(plan, self.model)
        self.statics = Statics(plan, self._layout, self.model)

        winches = self.world.winches
        self._winches = {finger.name: [winches[name] for name in finger.flex_tensions] for finger in plan.fingers}
        self._winches |= {name: [winch] for name, winch in winches.items()}
        self._flexed = {finger.name: (finger.name, finger.flex_tensions) for finger in plan.fingers}
        self._flexed |= {
            drive: (finger.name, {drive: limit})
            for finger in plan.fingers
            for drive, limit in finger.flex_tensions.items()
        }
        self.reset()

    @classmethod
    def load(cls, spec: SpecPath = None) -> Self:
        """Compile a spec, by default the shipped hand's, with the CAD export that it names."""
        hand_spec = load_spec(spec)
        export = Export(read_xml(hand_spec.model_folder / "robot.xml"))
        return cls(compile_plan(hand_spec, export), export)

    @property
    def model(self) -> mujoco.MjModel:
        return self.world.model

    @property
    def data(self) -> mujoco.MjData:
        return self.world.data

    @property
    def time(self) -> float:
        """Simulated seconds since the last reset."""
        return self.world.data.time

    def pull(self, tensions: Commands = None, /, **more: float) -> None:
        """Pull with a steady tension, in newtons, from 0 to the drive's `max_tension`."""
        for winches, tension in _checked("pull", self._winches, tensions, more):
            for winch in winches:
                winch.pull(tension)

    def reel(self, travels: Commands = None, /, **more: float) -> None:
        """Take in cord, in metres from the open hand. A blocked finger is pulled with up to `max_tension`."""
        for winches, travel in _checked("reel", self._winches, travels, more):
            for winch in winches:
                open_length = self._layout.open_lengths[self._layout.driven_cords[winch.drive.name]]
                winch.hold_length(open_length - min(max(travel, 0.0), open_length), winch.drive.max_tension)

    def flex(self, closures: Commands = None, /, **more: float) -> None:
        """Reel to a closure, from 0 (open) to 1 (closed). A blocked finger is pulled with up to `flex_tension`."""
        for (finger, limits), closure in _checked("flex", self._flexed, closures, more):
            tension, lengths = self.statics._curve(finger).at(closure)
            for drive, limit in limits.items():
                winch = self.world.winches[drive]
                stretch = tension / winch.drive.axial_stiffness
                winch.hold_length(lengths[self._layout.driven_cords[drive]] - stretch, limit)

    def advance(self, seconds: float) -> None:
        """Simulate for `seconds`. Raises `SimulationError` if the simulation diverges."""
        self.world.advance(seconds)

    def step(self, n: int = 1) -> None:
        """Take `n` engine steps. Raises `SimulationError` if the simulation diverges."""
        self.world.step(n)

    def state(self) -> HandState:
        return HandState(self._layout, self.world.snapshot())

    def reset(self) -> None:
        """Return to time 0, open and at rest, with no command in force."""
        self.world.reset(self._layout.open_pose)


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
