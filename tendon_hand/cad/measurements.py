"""An export's geometry, masses and cord lengths, independent of body names, element order and axis signs."""

from collections import defaultdict
from dataclasses import dataclass

import mujoco
import numpy as np

from tendon_hand.compiler.cad_export import OURS, CadExport
from tendon_hand.compiler.cad_model import PALM, CadModel
from tendon_hand.compiler.plan import Plan
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.sim.hand import Hand
from tendon_hand.tendons.readings import Array, moment_arms

CLOSURES = (0.0, 0.25, 0.5, 0.75, 1.0)


@dataclass(frozen=True)
class JointMeasurements:
    is_hinge: bool
    anchor: Array
    axis: Array
    """Like `anchor`, in the world frame. It points the way that the published angle grows."""
    limits: tuple[float, float] | None
    """The least and greatest published angle [rad, or m for a slider]."""
    zero: float
    """The published angle at the CAD's zero."""
    frame: Array
    """The rotation matrix of its link, in the parent link's frame."""
    local_axis: Array
    landmarks: Array
    """Its link's origin in the link before, and that link's centre of mass in its own frame."""


class Measurements:
    """Measures the open hand; or, with no plan, the bare export at the CAD's zero. Units are SI."""

    def __init__(self, export: CadExport, plan: Plan | None) -> None:
        cad = CadModel(export)
        self._model = model = Hand(HandDescription(plan.spec, export, plan)).model if plan else cad.model
        self._data = data = mujoco.MjData(model)
        self._planned = {joint.name: joint for joint in plan.joints} if plan else {}
        self._pose({})
        sites = {name: name for name in cad.sites}
        sites |= {site.name.removeprefix(OURS): site.name for site in plan.sites} if plan else {}
        # The guides that are placed round a joint only move with it.
        laid = tuple(f"{cord.name}:" for cord in plan.spec.cords if cord.value.via) if plan else ()
        self.guides = {name: data.site(site).xpos.copy() for name, site in sites.items() if not name.startswith(laid)}
        self.joints = {name: self._joint(name) for name in cad.joints}
        self.masses: dict[str, float] = defaultdict(float)
        links = {int(joint.bodyid[0]): name for name, joint in sorted(cad.joints.items())}
        for weld, mass in zip(cad.model.body_weldid.tolist(), cad.model.body_mass.tolist(), strict=True):
            self.masses[links.get(weld, PALM)] += mass
        cords = [tendon.name for tendon in plan.tendons] if plan else []
        self.lengths = {cord: float(data.ten_length[model.tendon(cord).id]) for cord in cords}
        self.arms: dict[tuple[str, str], Array] = {}
        """Moment arms [m], by cord and knuckle, at each of CLOSURES."""
        self.travels: dict[tuple[str, str], float] = {}
        """Cord travel [m], by cord and finger, from open to closed."""
        for finger in plan.fingers if plan else ():
            self._sweep(finger.name, [joint.name for joint in finger.knuckles])

    def _pose(self, angles: dict[str, float]) -> None:
        """`angles` count from open."""
        for name, joint in self._planned.items():
            self._data.joint(name).qpos = joint.position(joint.home * joint.two_way + angles.get(name, 0.0))
        mujoco.mj_fwdKinematics(self._model, self._data)

    def _joint(self, name: str) -> JointMeasurements:
        model = self._model
        data = self._data
        joint = self._model.joint(name)
        sign, zero = (each.sign, each.zero) if (each := self._planned.get(name)) else (1.0, 0.0)
        body = int(joint.bodyid[0])
        low, high = sorted(sign * (joint.range - zero))
        return JointMeasurements(
            is_hinge=joint.type[0] == mujoco.mjtJoint.mjJNT_HINGE.value,
            anchor=data.xanchor[joint.id].copy(),
            axis=sign * data.xaxis[joint.id],
            limits=(float(low), float(high)) if joint.limited[0] else None,
            zero=float(sign * (joint.qpos0[0] - zero)),
            frame=data.xmat[model.body_parentid[body]].reshape(3, 3).T @ data.xmat[body].reshape(3, 3),
            local_axis=sign * joint.axis,
            landmarks=np.array([model.body_pos[body], model.body_ipos[body]]),
        )

    def _sweep(self, finger: str, knuckles: list[str]) -> None:
        samples = []
        for closure in CLOSURES:
            self._pose({name: closure * self._planned[name].span for name in knuckles})
            samples.append(moment_arms(self._model, self._data))
        for cord, open_length in self.lengths.items():
            row = self._model.tendon(cord).id
            self.travels[cord, finger] = open_length - float(self._data.ten_length[row])
            for name in knuckles:
                column = self._model.joint(name).dofadr[0]
                self.arms[cord, name] = self._planned[name].sign * np.array(samples)[:, row, column]
