"""Real routes for cords that are given by their moment arms: a pulley at each joint, between two guides.

The guides lie on the pulley's tangents, far enough round that the cord stays on it over the joint's whole range. So
the moment arm is the pulley's radius in every pose. Where a cord has no arm, it passes through the joint's axis.
"""

import math
from collections import Counter

import mujoco
import numpy as np

from tendon_hand.compiler.bounding_boxes import rotation
from tendon_hand.compiler.cad_export import OUR_PULLEY, OURS
from tendon_hand.compiler.cad_model import CadModel
from tendon_hand.compiler.collision import rounded
from tendon_hand.compiler.plan import ShapePlan, Site
from tendon_hand.spec.patterns import MergedEntry
from tendon_hand.spec.schema import CordEntry
from tendon_hand.tendons.description import Branch, Point, Wrap
from tendon_hand.tendons.readings import Array

_SPARE_WRAP = math.radians(10)  # at the stop where the cord is nearest to lifting off
_MAX_RANGE = math.radians(300)
_TANGENT = 0.75  # of the radius: from the pulley to each guide
_MIN_RADIUS = 1e-4  # m
_LANE = 0.002  # m, from one cord to the next along a joint's axis
_MAX_SPREAD = 0.011  # m, of all the lanes at one joint

Step = Point | Wrap | Branch


class LaidRoutes:
    """The routes of the cords that have `via`, with the guides and pulleys that those need."""

    def __init__(
        self, cad: CadModel, cords: list[MergedEntry[CordEntry]], via: dict[str, list[tuple[str, int]]]
    ) -> None:
        """`via` has the model's name and the body of each site that a cord is to pass."""
        self._cad = cad
        self.sites: list[Site] = []
        self.pulleys: list[ShapePlan] = []
        chains = {cord.name: self._chains(cord, via[cord.name]) for cord in cords}
        self._lanes: dict[int, list[str]] = {}
        for cord, own in chains.items():
            for body in {body for chain in own for body in chain}:
                self._lanes.setdefault(body, []).append(cord)
        self.routes = {cord.name: self._route(cord, chains[cord.name], via[cord.name]) for cord in cords}

    def _chains(self, cord: MergedEntry[CordEntry], via: list[tuple[str, int]]) -> list[list[int]]:
        """For each end of the cord: the bodies from that of its first site to that which it is tied to."""
        model = self._cad.model
        chains = []
        for joint, arm in cord.value.arms.items():
            self._cad.check_joint(joint, place := cord.at("arms") / joint)
            chain = [int(self._cad.joints[joint].bodyid[0])]
            while chain[0] not in (via[0][1], 0):
                chain.insert(0, int(model.body_parentid[chain[0]]))
            if chain[0] != via[0][1] or len(chain) == 1:
                raise place.error(f"{cord.name} starts at a site that is not on the way to {joint}. Change `via`.")
            chains += [chain] * (abs(arm) >= _MIN_RADIUS)
        if not chains:
            raise cord.at("arms").error(f"{cord.name} has no arm of {_MIN_RADIUS} m or more. Give it one.")
        ends = [each for each in chains if not any(each[-1] in other[:-1] for other in chains)]
        reached = [ends[0].index(body) if all(body in each for each in ends) else -1 for _, body in via]
        if reached != sorted(reached) or -1 in reached:
            raise cord.at("via").error(f"list sites from the drive outwards, on links that all of {cord.name} passes.")
        return ends

    def _route(
        self, cord: MergedEntry[CordEntry], chains: list[list[int]], via: list[tuple[str, int]]
    ) -> tuple[Step, ...]:
        """A cord with several ends divides, as at a floating pulley, and each strand has its share of the tension."""
        strands = Counter(body for chain in chains for body in chain)
        trunk: list[Step] = []
        for body in (body for body in chains[0] if strands[body] == len(chains)):
            trunk += self._crossing(cord, body, 1.0, "") if body != chains[0][0] else ()
            trunk += [Point(site) for site, on in via if on == body]
        route = trunk * (len(trunk) > 1 or len(chains) == 1)
        for number, chain in enumerate(chains if len(chains) > 1 else ()):
            route += [Branch(len(chains)), trunk[-1]]
            for body in (body for body in chain if strands[body] < len(chains)):
                route += self._crossing(cord, body, len(chains) / strands[body], f":{number}")
        return tuple(route)

    def _crossing(self, cord: MergedEntry[CordEntry], body: int, scale: float, strand: str) -> list[Step]:
        """The steps from a link's parent to the link. Positions are in the link's frame, as the CAD draws it."""
        model = self._cad.model
        if not model.body_jntnum[body]:
            return []
        joint = model.joint(model.body_jntadr[body])
        if model.body_jntnum[body] > 1 or joint.type[0] != mujoco.mjtJoint.mjJNT_HINGE.value:
            raise cord.at("via").error(f"pulleys are placed on links with one hinge, and not at {joint.name}.")
        lanes = self._lanes[body]
        lane = min(_LANE, _MAX_SPREAD / len(lanes))
        centre = joint.pos + (lanes.index(cord.name) - (len(lanes) - 1) / 2) * lane * joint.axis
        name = f"{cord.name}:{joint.name}{strand}"
        arm = scale * cord.value.arms.get(joint.name, 0.0)
        if (radius := abs(arm)) < _MIN_RADIUS:
            return [Point(self._site(name, body, centre))]
        low, high = sorted(np.sign(arm) * (joint.range - joint.qpos0[0]))
        if not joint.limited[0] or high - low > _MAX_RANGE:
            raise cord.at("via").error(f"a pulley at {joint.name} needs limits on it, at most 300° apart.")
        along = _across(joint.axis, model.body_ipos[body] - joint.pos)
        side = np.sign(arm) * np.cross(joint.axis, along)

        def at(angle: float, outwards: float, onwards: float) -> Array:
            """From the point of the rim that is `angle` on from the cord's side, in radii."""
            normal = math.cos(angle) * side + math.sin(angle) * along
            tangent = math.cos(angle) * along - math.sin(angle) * side
            return centre + radius * (outwards * normal + onwards * tangent)

        def on_parent(suffix: str, point: Array) -> str:
            parent = int(model.body_parentid[body])
            return self._site(name + suffix, parent, model.body_pos[body] + rotation(model.body_quat[body]) @ point)

        half = (high + _SPARE_WRAP) / 2
        orientation = np.empty(4)
        mujoco.mju_quatZ2Vec(orientation, joint.axis)
        size = (round(radius, 7), round(0.45 * lane, 6), 0.0)
        link = self._cad.body_name(body)
        self.pulleys.append(ShapePlan(OUR_PULLEY + name, link, "cylinder", size, rounded(centre), rounded(orientation)))
        return [
            Point(on_parent(":in", at(-half, 1, -_TANGENT))),
            Wrap(OUR_PULLEY + name, on_parent(":side", at(-(low + high) / 4, 2, 0))),
            Point(self._site(name + ":out", body, at(half, 1, _TANGENT))),
        ]

    def _site(self, name: str, body: int, position: Array) -> str:
        self.sites.append(Site(OURS + name, self._cad.body_name(body), rounded(position)))
        return OURS + name


def _across(axis: Array, direction: Array) -> Array:
    """The unit vector at right angles to `axis` that is nearest to `direction`; any, if that lies along the axis."""
    across = direction - (direction @ axis) * axis
    if np.linalg.norm(across) < 1e-4:
        across = np.cross(axis, np.eye(3)[np.abs(axis).argmin()])
    return across / np.linalg.norm(across)
