"""What cords run through and round: the CAD's sites and pulleys, and those that the spec adds or moves."""

from dataclasses import replace

import mujoco
import numpy as np

from tendon_hand.compiler.bounding_boxes import bounding_box, parts, rotation
from tendon_hand.compiler.cad_export import OUR_PULLEY, OURS
from tendon_hand.compiler.cad_model import CadModel
from tendon_hand.compiler.collision import rounded
from tendon_hand.compiler.laid_routes import LaidRoutes
from tendon_hand.compiler.plan import ShapePlan, Site
from tendon_hand.errors import unknown
from tendon_hand.spec.hand_spec import HandSpec
from tendon_hand.spec.patterns import MergedEntry
from tendon_hand.spec.schema import CordEntry, FingerEntry, GuideEntry, PulleyEntry, Turn
from tendon_hand.tendons.checks import MAX_CAPSTANS
from tendon_hand.tendons.description import Branch, JointTerm, Point, Route, Wrap
from tendon_hand.tendons.readings import Array
from tendon_hand.yaml_file import Place

_PULLEY_HALF_WIDTH = 0.002  # m, as drawn: to a cord, a cylinder has no ends


class RouteBuilder:
    """A moved guide is a new site beside the CAD's, so that building again does not move it again."""

    def __init__(self, spec: HandSpec, cad: CadModel) -> None:
        self._survey = cad
        self.added = [self._guide(guide) for guide in spec.guides]
        self._sites = {name: name for name in cad.sites} | {guide.name: OURS + guide.name for guide in spec.guides}
        self.pulleys = {pulley.name: self._pulley(pulley) for pulley in spec.pulleys}
        self._wraps = {name: name for name in cad.pulleys} | {name: each.name for name, each in self.pulleys.items()}
        self._capstans = {OURS + guide.name: guide.value.capstan for guide in spec.guides}
        self._capstans |= {self._wraps[pulley.name]: pulley.value.capstan for pulley in spec.pulleys}
        laid = [cord for cord in spec.cords if cord.value.via]
        self._laid = LaidRoutes(cad, laid, {cord.name: self._via(cord) for cord in laid})
        self.added += self._laid.sites
        self.pulleys |= {pulley.name: pulley for pulley in self._laid.pulleys}
        self.routes = {cord.name: self._route(cord) for cord in spec.cords}
        self.tips = {finger.name: self._tip(finger) for finger in spec.fingers}

    def _guide(self, guide: MergedEntry[GuideEntry]) -> Site:
        body, position, _ = self._locate(guide, "guide")
        return Site(OURS + guide.name, body, rounded(position))

    def _pulley(self, pulley: MergedEntry[PulleyEntry]) -> ShapePlan:
        body, position, axis = self._locate(pulley, "pulley")
        radius = pulley.value.radius or 0.0
        orientation = np.empty(4)
        mujoco.mju_quatZ2Vec(orientation, axis)
        size = (radius, _PULLEY_HALF_WIDTH if pulley.value.shape == "cylinder" else 0.0, 0.0)
        name = OUR_PULLEY + pulley.name
        return ShapePlan(name, body, pulley.value.shape, size, rounded(position), rounded(orientation))

    def _locate(self, added: MergedEntry[GuideEntry] | MergedEntry[PulleyEntry], kind: str) -> tuple[str, Array, Array]:
        """The body, position and axis of something that the spec places from a site or joint."""
        sites = self._survey.sites
        joints = self._survey.joints
        at = added.value.at or added.name
        offset = np.array(added.value.offset)
        if at in sites:
            axes = rotation(sites[at].quat)
            return self._survey.body_name(sites[at].bodyid[0]), sites[at].pos + axes @ offset, axes[:, 2].copy()
        if at in joints:
            return self._survey.body_name(joints[at].bodyid[0]), joints[at].pos + offset, joints[at].axis
        cure = "" if added.value.at else f" A new {kind} needs `at:`."
        raise added.at("at").error(unknown("site or joint", at, [*sites, *joints]) + cure)

    def _via(self, cord: MergedEntry[CordEntry]) -> list[tuple[str, int]]:
        """The name in the model, and the body, of each site that a laid route passes."""
        bodies = {name: int(site.bodyid[0]) for name, site in self._survey.sites.items()}
        bodies |= {site.name: self._survey.model.body(site.body).id for site in self.added}
        sites = [self._site(name, cord.name, cord.at("via") / at) for at, name in enumerate(cord.value.via)]
        return [(site, bodies[site]) for site in sites]

    def _route(self, cord: MergedEntry[CordEntry]) -> Route:
        if laid := self._laid.routes.get(cord.name):
            return tuple(self._with_friction(step, cord, laid) for step in laid)
        if arms := cord.value.arms:
            for joint in arms:
                self._survey.check_joint(joint, cord.at("arms") / joint)
            return tuple(JointTerm(joint, -arm) for joint, arm in arms.items())
        steps = cord.value.route
        place = cord.at("route")
        route = tuple(self._step(step, cord.name, place / index) for index, step in enumerate(steps))
        for index, step in enumerate(route):
            before = route[max(index - 2, 0) : index]
            after = route[index + 1 : index + 3]
            if isinstance(step, Point) and before[-1:] == (step,):
                raise (place / index).error(f"{cord.name} passes {steps[index]} twice in a row. List it once.")
            if isinstance(step, Wrap) and [type(each) for each in before[-1:] + after[:1]] != [Point, Point]:
                raise (place / index).error(f"{cord.name} needs a site on each side of this pulley. Add a guide.")
            if isinstance(step, Branch) and not ((index == 0 or _is_strand(before)) and _is_strand(after)):
                raise (place / index).error(f"each strand of {cord.name} needs two sites or more. Add one.")
        return tuple(self._with_friction(step, cord, route) for step in route)

    def _with_friction(
        self, step: Point | Wrap | Branch, cord: MergedEntry[CordEntry], route: Route
    ) -> Point | Wrap | Branch:
        if isinstance(step, Branch):
            return step
        own = self._capstans.get(step.site if isinstance(step, Point) else step.geom)
        friction = cord.value.capstan if own is None else own
        if friction and any(isinstance(each, Branch) for each in route):
            raise cord.at("capstan").error(f"the engine has no friction on a cord with branches, as {cord.name} is.")
        return replace(step, friction=friction)

    def _step(self, step: str | Turn, cord: str, place: Place) -> Point | Wrap | Branch:
        if isinstance(step, str):
            if step in self._sites or step not in self._wraps:
                return Point(self._site(step, cord, place))
            step = Turn(wrap=step)
        if step.branch is not None and step.wrap is step.side is None:
            return Branch(step.branch)
        if step.wrap is None or step.branch is not None:
            raise place.error("write a site's name, {wrap: PULLEY, side: SITE} or {branch: 2}.")
        if step.wrap not in self._wraps:
            raise (place / "wrap").error(f"{cord} cannot wrap it: {unknown('pulley', step.wrap, self._wraps)}")
        return Wrap(self._wraps[step.wrap], step.side and self._site(step.side, cord, place / "side"))

    def _site(self, name: str, user: str, place: Place) -> str:
        if name not in self._sites:
            lack = f"{user} needs a site that {self._survey.path.name} lacks"
            raise place.error(f"{lack}: {unknown('site', name, self._sites)}")
        return self._sites[name]

    def _tip(self, finger: MergedEntry[FingerEntry]) -> str:
        if finger.value.tip is not None:
            return self._site(finger.value.tip, f"the tip of {finger.name}", finger.at("tip"))
        model = self._survey.model
        joint = self._survey.joints[finger.value.knuckles[-1]]
        body = int(joint.bodyid[0])
        ends = [joint.pos]
        if geoms := parts(model, body):
            box = bounding_box(model, geoms)
            ends = [box.centre + way * box.half_sizes[2] * box.axes[:, 2] for way in (-1, 1)]
        far_end = max(ends, key=lambda end: float(np.linalg.norm(end - joint.pos)))
        self.added.append(Site(f"{OURS}tip:{finger.name}", self._survey.body_name(body), rounded(far_end)))
        return self.added[-1].name


def rubbing_at_bends(route: Route, has_tension: bool) -> Route:
    """The engine refuses friction at a cord's ends, and on a cord that nothing pulls."""
    return tuple(
        replace(step, friction=0.0)
        if isinstance(step, Point | Wrap) and not (has_tension and 0 < at < len(route) - 1)
        else step
        for at, step in enumerate(route)
    )


def check_bends(cord: MergedEntry[CordEntry], route: Route) -> None:
    if (bends := sum(isinstance(step, Point | Wrap) and step.friction > 0 for step in route)) > MAX_CAPSTANS:
        raise cord.at("capstan").error(
            f"{cord.name} has {bends} bends with friction, and the engine allows {MAX_CAPSTANS}. "
            "Under `guides`, give `capstan: 0` to those that bend it least."
        )


def _is_strand(steps: Route) -> bool:
    return len(steps) == 2 and not any(isinstance(step, Branch) for step in steps)
