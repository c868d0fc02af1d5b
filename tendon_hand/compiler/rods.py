"""Turning a cord's route into a rod: its eyelets, its resolution, and the time step and mass that keep it stable."""

import math
from dataclasses import dataclass
from functools import cached_property

import mujoco
import numpy as np

from tendon_hand.compiler.kinematics import Kinematics, unit
from tendon_hand.compiler.plan import FingerPlan
from tendon_hand.spec.schema import RodEntry
from tendon_hand.tendons.cord_path import strands
from tendon_hand.tendons.description import Point, TendonDescription, Wrap
from tendon_hand.tendons.readings import Array
from tendon_hand.tendons.rod import CONTACT_STIFFNESS, Eyelet, Rod, Sheave, Vector, stable_mass

# The winch is this much stiffer than the cord, and the rod is stiffened so that the two in series are the cord.
# A far stiffer winch chatters as it pays out.
WINCH_STIFFNESS_RATIO = 2
_MIN_ELEMENTS = 16
_MAX_ELEMENTS = 128
_ELEMENT_RADII = 1.6  # a longer element bumps through an eyelet, and adds over 5% to its friction
_LEAD = 3  # elements before the first eyelet, so that the rod's end stays clear of it
_MAX_HALVINGS = 3
_SAME_POINT = 1e-9  # m
_OUT_OF_PLANE = 0.02  # rad
_SKEW = 0.2  # rad
_FIRST_BIT = 30  # of the collision masks; each rod has its own, counting down


@dataclass(frozen=True)
class RodDesign:
    """All that is chosen for one rod, apart from the time step, which the whole hand shares."""

    cord: TendonDescription
    finger: FingerPlan
    entry: RodEntry
    rated_tension: float
    kinematics: Kinematics

    @property
    def length(self) -> float:
        return self.kinematics.open_length(self.cord.name)

    @property
    def elements(self) -> int:
        fitting = math.ceil(self.length / (_ELEMENT_RADII * self.cord.width))
        return self.entry.elements or min(max(fitting, _MIN_ELEMENTS), _MAX_ELEMENTS)

    @cached_property
    def skipped(self) -> int:
        """The elements of a straight first run that never reach an eyelet. They are left out, and cost no time."""
        first, second = self.cord.route[:2]
        if (
            self.entry.elements
            or len(self.cord.route) < 3
            or not (isinstance(first, Point) and isinstance(second, Point))
        ):
            return 0
        model = self.kinematics.model
        sites = [model.site(each.site).id for each in (first, second)]
        if np.ptp(model.body_weldid[model.site_bodyid[sites]]):
            return 0
        run = float(np.linalg.norm(np.subtract(*self.kinematics.open.site_xpos[sites])))
        return max(round(run * self.elements / self.length) - _LEAD, 0)

    @property
    def true_mass(self) -> float:
        """The real mass of one vertex."""
        return self.entry.density * math.pi * self.cord.width**2 * self.length / self.elements

    def mass(self, timestep: float) -> float:
        element = self.length / self.elements
        return max(self.true_mass, stable_mass(self.rated_tension, element, self.entry.bending_rigidity, timestep))

    def timestep(self, longest: float) -> float:
        """Halved until the mass that stability adds is at most twice the finger's own, as the cord feels it."""
        model = self.kinematics.model
        arms = self.kinematics.mean_arms(self.cord.name)
        inertia = sum(model.joint(knuckle.name).M0[0] for knuckle in self.finger.knuckles)
        felt = inertia / max(sum(map(abs, arms.values())), 1e-6) ** 2
        steps = [longest / 2**halvings for halvings in range(_MAX_HALVINGS + 1)]
        return next(
            (step for step in steps if (self.mass(step) - self.true_mass) * self.elements <= 2 * felt), steps[-1]
        )

    def note(self, timestep: float) -> str:
        count = self.elements - self.skipped
        return (
            f"{self.cord.name} is a rod of {count} elements, rated for {self.rated_tension:g} N, "
            f"at a step of {1e3 * timestep:g} ms, with {self.mass(timestep) / self.true_mass:.0f} times its true mass"
        )

    def build(self, timestep: float, number: int) -> tuple[Rod, dict[str, float]]:
        """The rod, and the positions of its joints in the open hand."""
        kinematics = self.kinematics
        route = self.cord.route
        first, last = (each.site for each in (route[0], route[-1]) if isinstance(each, Point))
        assert self.cord.drive
        kept = self.elements - self.skipped
        shortened = self.length * self.skipped / self.elements
        laid = self._vertices(kinematics.reference)[self.skipped :]
        opened = self._vertices(kinematics.open)[self.skipped :]
        base = kinematics.body_of(first)
        line = self._path(kinematics.reference)
        direction = np.array(kinematics.local(kinematics.reference, base, unit(line[0] - line[1])))
        taken_in = self.length - float(kinematics.reference.tendon(self.cord.name).length[0])
        stiffness = self.cord.drive.axial_stiffness / (1 - 1 / WINCH_STIFFNESS_RATIO)
        rod = Rod(
            name=self.cord.name,
            vertices=tuple(map(tuple, laid.tolist())),
            base=base,
            start=tuple((kinematics.model.site(first).pos + (taken_in - shortened) * direction).tolist()),
            direction=tuple(direction.tolist()),
            taken_in=taken_in,
            anchor=(kinematics.body_of(last), tuple(kinematics.model.site(last).pos.tolist())),
            eyelets=tuple(self._eyelet(each) for each in route[1:-1] if isinstance(each, Point)),
            sheaves=tuple(Sheave(each.geom, each.friction) for each in route if isinstance(each, Wrap)),
            radius=self.cord.width,
            element=self.length / self.elements,
            vertex_mass=self.mass(timestep),
            weighs=self.true_mass / self.mass(timestep),
            axial_rigidity=stiffness * (self.length - shortened),
            bending_rigidity=self.entry.bending_rigidity,
            # So that the rated tension presses the rod into an eyelet by no more than its radius.
            contact_stiffness=max(CONTACT_STIFFNESS, self.rated_tension / self.cord.width),
            collision_bit=1 << (_FIRST_BIT - number % 16),
            color=self.cord.color,
        )
        shifts = (opened - laid).tolist()
        home = {f"{rod.vertex(at)}:{axis}": shifts[at]["xyz".index(axis)] for at in range(1, kept) for axis in "xyz"}
        return rod, home | {rod.slider: 0.0}

    def _path(self, data: mujoco.MjData) -> Array:
        """The cord's points, without repeats. A guide may lie on a pulley's rim, and a repeat has no direction."""
        line = strands(self.kinematics.model, data, self.kinematics.model.tendon(self.cord.name).id)[0]
        return line[np.append(True, np.linalg.norm(np.diff(line, axis=0), axis=1) > _SAME_POINT)]

    def _vertices(self, data: mujoco.MjData) -> Array:
        """Evenly along the route back from the anchor, and on past its start if the route is shorter than the rod."""
        line = self._path(data)[::-1]
        line = np.vstack([line, line[-1] + self.length * unit(line[-1] - line[-2])])
        along = np.append(0, np.linalg.norm(np.diff(line, axis=0), axis=1).cumsum())
        wanted = np.linspace(self.length, 0, self.elements + 1)
        return np.column_stack([np.interp(wanted, along, coordinate) for coordinate in line.T])

    def _eyelet(self, guide: Point) -> Eyelet:
        """A guide's eyelet. It faces along the cord of the half-closed finger, and so nearly along it in any pose."""
        kinematics = self.kinematics
        body = self.kinematics.body_of(guide.site)

        def legs(data: mujoco.MjData) -> list[Vector]:
            """The cord's directions into the guide and out of it, in the body's frame."""
            line = self._path(data)
            at = 1 + np.linalg.norm(line[1:-1] - data.site(guide.site).xpos, axis=1).argmin()
            return [kinematics.local(data, body, unit(leg)) for leg in np.diff(line[at - 1 : at + 2], axis=0)]

        axis = unit(np.sum(legs(kinematics.half_closed), axis=0))
        directions = np.vstack([legs(data) for data in (kinematics.open, kinematics.half_closed, self._skewed)])
        normal = np.linalg.svd(directions)[2][-1]
        is_planar = np.abs(directions @ normal).max() < _OUT_OF_PLANE
        normal = tuple(unit(normal - (normal @ axis) * axis).tolist()) if is_planar else None
        position = tuple(kinematics.model.site(guide.site).pos.tolist())
        return Eyelet(body, position, tuple(axis.tolist()), guide.friction, normal)

    @cached_property
    def _skewed(self) -> mujoco.MjData:
        """The half-closed hand with every joint moved a little, so that a wrist or an abduction shows."""
        model = self.kinematics.model
        data = mujoco.MjData(model)
        data.qpos[:] = self.kinematics.half_closed.qpos
        is_hinge = model.jnt_type[model.dof_jntid] != mujoco.mjtJoint.mjJNT_SLIDE.value
        mujoco.mj_integratePos(model, data.qpos, np.where(is_hinge, _SKEW, _SKEW * self.length / 10), 1.0)
        mujoco.mj_fwdKinematics(model, data)
        return data
