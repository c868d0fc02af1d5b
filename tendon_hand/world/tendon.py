"""`Tendon`: the handle on a tendon."""

from dataclasses import replace
from typing import Any, Unpack

import mujoco
import numpy as np

from tendon_hand.tendons import checks, values
from tendon_hand.tendons.carrier import drawn_name
from tendon_hand.tendons.cord_path import strands
from tendon_hand.tendons.description import TendonDescription
from tendon_hand.tendons.from_model import is_hidden
from tendon_hand.tendons.readings import Array
from tendon_hand.tendons.tension_terms import limit_tensions, stretch
from tendon_hand.tendons.winch import Servo, Winch
from tendon_hand.world import edits
from tendon_hand.world.handle import Handle, Setting
from tendon_hand.world.keywords import TendonKeywords, spelled_out
from tendon_hand.world.tendon_registry import TendonRecord


class Tendon(Handle):
    """The handle on a tendon, from `World.add_tendon` or `World.tendons`. Tension is positive when it pulls.

    The units are a cord's. For a sum of hinge angles, read radians for metres and N·m for newtons. The properties that
    `World.add_tendon` takes can be set at any time.
    """

    __slots__ = ()

    stiffness = Setting[float]("Of the spring [N/m].")
    rest = Setting[tuple[float, float]](
        "The lengths between which the spring is slack [m]: (0, L) only pulls, and a single length also pushes. "
        "Default: up to its first length; with joints' terms, just that length."
    )
    damping = Setting[float]("Of the damper [N·s/m].")
    slack_damping = Setting[bool]("Whether the damper also acts while the spring is slack, as it does by default.")
    friction = Setting[float]("Dry friction against a change of length [N].")
    armature = Setting[float]("A mass that moves as the length does [kg].")
    min_length = Setting[float | None]("The lower limit [m], or None.")
    max_length = Setting[float | None]("The upper limit [m], or None. Equal limits lock the length.")
    margin = Setting[float]("How far short of a limit it starts to act [m].")
    compliance = Setting[float]("How far a limit or lock gives [m/N].")
    correction_rate = Setting[float](
        "A limit or lock takes up an error at this rate times the error [1/s]. Default: 8. A load that meets a limit "
        "at speed v rebounds at up to v · timestep · this rate. Raise it if a lock drifts on a fast swing."
    )
    min_tension = Setting[float]("The drive's lower bound [N]. Below 0, it may push. Default: 0; if fixed, -∞.")
    max_tension = Setting[float]("The drive's upper bound [N].")
    activation_time = Setting[float]("The time constant of the filter on a pull or a feed-forward [s].")
    width = Setting[float]("The radius that it is drawn with [m].")
    color = Setting[tuple[float, ...]]("Red, green, blue and alpha. Alpha 0 hides it, and keeps its physics.")
    enabled = Setting[bool]("A disabled tendon exerts nothing, keeps its settings, and suspends its couplings.")

    @property
    def name(self) -> str:
        """Its name in the world. It can be set."""
        return self._cord.description.name

    @name.setter
    def name(self, name: str) -> None:
        if name != self.name:
            self._label = edits.new_name(name, "tendon", isinstance(name, str) and self._sim.spec.tendon(name))
            edits.rename_tendon(self._sim, self._cord, name)

    @spelled_out(TendonKeywords)
    def update(self, **properties: Unpack[TendonKeywords]) -> None:
        """Change several properties at once. If any is refused, none changes.

        Args:
            **properties: As the attributes describe them.
        """
        cord = self._cord
        edits.edit_tendon(self._sim, cord, checks.changed(cord.description, properties))
        cord.rest_pending &= "rest" not in properties

    def remove(self) -> None:
        """Take it out of the world, with its couplings."""
        edits.remove_tendon(self._sim, self.name)

    def pull(self, tension: float) -> None:
        """Drive it with a steady tension, until the next command.

        Args:
            tension: Clamped to `min_tension` and `max_tension` [N].
        """
        tension = values.number(tension, f"tendon {self.name!r}: tension")
        self._winch().pull(tension)

    def servo(self, length: float, *, kp: float, kv: float = 0.0, speed: float = 0.0, feedforward: float = 0.0) -> None:
        """Drive it with `feedforward + kp·(its length - length) + kv·(its speed - speed)`, until the next command.

        Args:
            length: The target length [m].
            kp: The position gain [N/m].
            kv: The velocity gain [N·s/m].
            speed: The target speed [m/s].
            feedforward: A tension that is added [N].
        """
        owner = f"tendon {self.name!r}"
        law = Servo(
            values.not_negative(kp, f"{owner}: kp"),
            values.not_negative(kv, f"{owner}: kv"),
            values.number(speed, f"{owner}: speed"),
            values.number(feedforward, f"{owner}: feedforward"),
        )
        length = values.number(length, f"{owner}: length")
        self._winch().follow(length, law)

    def lock(self, length: float | None = None) -> None:
        """Hold a length both ways. The limits wait until `release`.

        Args:
            length: What it is held at [m]. Default: its length now.
        """
        length = self.length if length is None else values.number(length, f"tendon {self.name!r}: length")
        cord = self._cord
        edits.edit_tendon(self._sim, cord, checks.changed(replace(cord.description, locked_at=length), {}))

    def release(self) -> None:
        """Undo `lock`, or a pair of equal limits."""
        free = replace(self._cord.description, locked_at=None)
        if free.held_length is not None:
            free = replace(free, min_length=None, max_length=None)
        edits.edit_tendon(self._sim, self._cord, free)

    @property
    def locked(self) -> bool:
        """Whether `lock`, or a pair of equal limits, holds its length."""
        return self._cord.description.held_length is not None

    @property
    def is_fixed(self) -> bool:
        """Whether it is a sum of joints alone, with no path."""
        return self._cord.description.is_fixed

    @property
    def reference_length(self) -> float:
        """What couplings measure its change from [m]: at first, its length when it was added. It can be set."""
        self._sim.ready()
        return self._cord.reference or 0.0

    @reference_length.setter
    def reference_length(self, length: float) -> None:
        self._sim.ready()
        self._cord.reference = values.number(length, f"tendon {self.name!r}: reference_length")
        edits.refresh_couplings(self._sim, self.name)

    @property
    def length(self) -> float:
        """Along its route [m]."""
        lengths = self._sim.ready().observe().ten_length
        return float(sum(sign * lengths[at] for at, sign in self._rows()))

    @property
    def speed(self) -> float:
        """Positive as it lengthens [m/s]."""
        speeds = self._sim.ready().observe().ten_velocity
        return float(sum(sign * speeds[at] for at, sign in self._rows()))

    @property
    def tension(self) -> float:
        """Spring, damper, friction, armature, drive, limits and couplings together, at the start of its route [N]."""
        return self._sim.ready().readings().tensions[self._id(drawn_name(self._cord.description))]

    @property
    def drive_tension(self) -> float:
        """What its actuators add to `tension` [N]."""
        compiled = self._sim.ready()
        compiled.observe()
        return compiled.reader.drive_tension(self._id(self.name))

    @property
    def limit_tension(self) -> float:
        """What its limits or its lock add to `tension` [N]. It is negative at the lower limit."""
        compiled = self._sim.ready()
        tendon = self._cord.description
        data = compiled.observe()
        if tendon.in_force().held_length is None:
            return limit_tensions(compiled.model, data).get(self._id(tendon.name), 0.0)
        is_equality = data.efc_type == mujoco.mjtConstraint.mjCNSTR_EQUALITY.value
        return -float(data.efc_force[is_equality & (data.efc_id == compiled.model.eq(tendon.part("lock")).id)].sum())

    @property
    def energy(self) -> float:
        """What is stored in its spring [J]."""
        model = self._sim.ready().model
        at = self._id(self.name)
        x = stretch(model, at, self.length)
        (second, third) = model.tendon_stiffnesspoly[at]
        return float(x**2 * (model.tendon_stiffness[at] / 2 + x * (second / 3 + x * third / 4)))

    @property
    def moment_arms(self) -> dict[str, Any]:
        """By joint that it crosses: the torque, or force, for one newton of tension; minus the slope of its length.

        A free body is listed under its own name, with a force in the world frame and then a torque in its own.
        """
        compiled = self._sim.ready()
        model = compiled.model
        slopes = compiled.observe().ten_J
        arms = np.zeros(model.nv)
        joints = set()
        for at, sign in self._rows():
            row = slice(model.ten_J_rowadr[at], model.ten_J_rowadr[at] + model.ten_J_rownnz[at])
            arms[model.ten_J_colind[row]] -= sign * slopes[row]
            joints.update(model.dof_jntid[model.ten_J_colind[row]].tolist())
        by_joint = {}
        for joint in map(model.joint, sorted(joints)):
            own = arms[model.dof_jntid == joint.id]
            name = model.body(model.jnt_bodyid[joint.id]).name if len(own) == 6 else joint.name
            if not is_hidden(name):
                by_joint[name] = float(own[0]) if len(own) == 1 else own
        return by_joint

    @property
    def path(self) -> list[Array]:
        """For each strand, the points to draw it through, in the world frame [m]; arcs have one every 5°."""
        compiled = self._sim.ready()
        return strands(compiled.model, compiled.observe(), self._id(drawn_name(self._cord.description)))

    @property
    def _cord(self) -> TendonRecord:
        if cord := self._sim.records.tendons.cords.get(self._key):
            return cord
        raise self._stale()

    def _setting(self, name: str) -> Any:
        if name == "rest" and self._cord.rest_pending:
            self._sim.ready()
        tendon = self._cord.description
        return getattr(checks.drive_of(tendon) if name in checks.DRIVE_PROPERTIES else tendon, name)

    def _winch(self) -> Winch:
        cord = self._cord
        if cord.winch is None:
            edits.edit_tendon(self._sim, cord, replace(cord.description, drive=checks.drive_of(cord.description)))
        assert cord.winch
        return cord.winch

    def _id(self, name: str) -> int:
        return self._sim.ready().model.tendon(name).id

    def _rows(self) -> list[tuple[int, int]]:
        """The engine's tendons that add up to this one. In a mixed route's sum, the carrier cancels out."""
        tendon = self._cord.description
        hidden = [(tendon.part("route"), 1), (tendon.part("tie"), -1)] if tendon.is_mixed else []
        return [(self._id(name), sign) for name, sign in [(tendon.name, 1), *hidden]]


def description_of(tendon: Tendon) -> TendonDescription:
    return tendon._cord.description


def winch_of(tendon: Tendon) -> Winch:
    """A tendon's winch, which is added if it has none."""
    return tendon._winch()
