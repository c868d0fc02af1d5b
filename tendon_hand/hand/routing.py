"""The points that cords run through: the CAD's sites, and those that the spec adds or moves."""

import numpy as np

from tendon_hand.errors import unknown
from tendon_hand.hand.bounds import bounding_box, parts, rotation
from tendon_hand.hand.collision import rounded
from tendon_hand.hand.export import OURS
from tendon_hand.hand.patterns import Setting
from tendon_hand.hand.plan import Site
from tendon_hand.hand.schema import CordEntry, FingerEntry, GuideEntry
from tendon_hand.hand.spec import HandSpec
from tendon_hand.hand.survey import Survey
from tendon_hand.tendons.description import Point, Route
from tendon_hand.yaml_file import Place


class Routing:
    """A moved guide is a new site beside the CAD's, so that building again does not move it again."""

    def __init__(self, spec: HandSpec, survey: Survey) -> None:
        self._survey = survey
        self.added = [self._guide(guide) for guide in spec.guides]
        self._sites = {name: name for name in survey.sites} | {guide.name: OURS + guide.name for guide in spec.guides}
        self.routes = {cord.name: self._route(cord) for cord in spec.cords}
        self.tips = {finger.name: self._tip(finger) for finger in spec.fingers}

    def _guide(self, guide: Setting[GuideEntry]) -> Site:
        sites, joints = self._survey.sites, self._survey.joints
        at, offset = guide.value.at or guide.name, np.array(guide.value.offset)
        if at in sites:
            body, position = sites[at].bodyid[0], sites[at].pos + rotation(sites[at].quat) @ offset
        elif at in joints:
            body, position = joints[at].bodyid[0], joints[at].pos + offset
        else:
            cure = "" if guide.value.at else " A new guide needs `at:`."
            raise guide.at("at").error(unknown("site or joint", at, [*sites, *joints]) + cure)
        return Site(OURS + guide.name, self._survey.body_name(body), rounded(position))

    def _route(self, cord: Setting[CordEntry]) -> Route:
        route, place = cord.value.route, cord.at("route")
        for index in range(1, len(route)):
            if route[index] == route[index - 1]:
                raise (place / index).error(f"{cord.name} passes {route[index]} twice in a row. List it once.")
        return tuple(Point(self._site(name, cord.name, place / index)) for index, name in enumerate(route))

    def _site(self, name: str, user: str, place: Place) -> str:
        if name not in self._sites:
            lack = f"{user} needs a site that {self._survey.path.name} lacks"
            raise place.error(f"{lack}: {unknown('site', name, self._sites)}")
        return self._sites[name]

    def _tip(self, finger: Setting[FingerEntry]) -> str:
        if finger.value.tip is not None:
            return self._site(finger.value.tip, f"the tip of {finger.name}", finger.at("tip"))
        model, joint = self._survey.model, self._survey.joints[finger.value.knuckles[-1]]
        body, ends = int(joint.bodyid[0]), [joint.pos]
        if geoms := parts(model, body):
            box = bounding_box(model, geoms)
            ends = [box.centre + way * box.half_sizes[2] * box.axes[:, 2] for way in (-1, 1)]
        far_end = max(ends, key=lambda end: float(np.linalg.norm(end - joint.pos)))
        self.added.append(Site(f"{OURS}tip:{finger.name}", self._survey.body_name(body), rounded(far_end)))
        return self.added[-1].name
