"""Collision shapes and exclusions that leave nothing touching at rest."""

import xml.etree.ElementTree as ET
from collections.abc import Callable
from copy import deepcopy

import mujoco
import numpy as np

from tendon_hand.cad.adopt.draft import Draft
from tendon_hand.cad.adopt.source import SourceModel
from tendon_hand.compiler.bounding_boxes import COLLISION_GROUP, bounding_box, parts
from tendon_hand.compiler.cad_export import OURS
from tendon_hand.compiler.cad_model import PALM
from tendon_hand.sim.hand import Hand

_CLEARANCE = 0.0002  # m
_MAX_SHRINK = 0.25  # of a capsule's radius
_EARLY_CLOSURES = (0.1, 0.2, 0.3)  # links that meet this soon are hollow or forked, and do not truly meet
_ENGINE_FRICTION = 1.0  # the default, which says nothing about the hand
_MAX_FRICTION = 10.0
_ROUND_ENOUGH = 2.0  # a link's width over its thickness, up to which a capsule suits it

_Pair = tuple[str, str]  # of bodies


class Shapes:
    def __init__(self, source: SourceModel, model: mujoco.MjModel, draft: Draft, names: list[str]) -> None:
        """`names` are those of the joints, by id. Puts a first proposal in `draft`."""
        self._source = source
        self._draft = draft
        self._model = model
        elements = {body.attrib["name"]: body for body in source.root.iter("body")}
        knuckles = [names.index(name) for finger in draft.fingers.values() for name in finger["knuckles"]]
        palm = int(model.body_parentid[model.jnt_bodyid[knuckles[0]]])
        self._links = {name: self._link_name(model.body(name).id, palm, names, knuckles) for name in elements}
        if palm == 0:
            self._links["world"] = PALM
        bodies = [model.body(name).id for name in elements]
        collides = (model.geom_contype | model.geom_conaffinity).astype(bool) & np.isin(model.geom_bodyid, bodies)
        fingers = set(model.jnt_bodyid[knuckles].tolist())
        carriers = self._carriers(knuckles)
        for name, element in elements.items():
            body = model.body(name).id
            geoms = parts(model, body)
            if collides.any() and not source.is_export:
                geoms = self._keep_own(element, body, collides)
            # Horns and linkages sit inside the palm, and touch nothing.
            if geoms and (model.body_weldid[body] in carriers or not source.is_export):
                draft.shapes[self._links[name]] = {"shape": self._kind(geoms, body in fingers)}
        if collides.any() and (friction := float(np.median(model.geom_friction[collides, 0]))) != _ENGINE_FRICTION:
            draft.friction = round(min(friction, _MAX_FRICTION), 4)
        for each in source.root.iterfind("contact/exclude"):
            pair = each.attrib["body1"], each.attrib["body2"]
            first, second = sorted(model.body(name).id for name in pair)
            if model.body_parentid[second] != first:  # two links that share a joint need no entry
                self._exclude(pair)
        fitted = [link for link, entry in draft.shapes.items() if entry["shape"] != "mesh"]
        source.note("Shapes fitted in place of meshes, whose hulls would overlap", fitted)

    def clear(self, load: Callable[[], Hand]) -> Hand:
        """Shrink capsules that graze, and exclude what still touches. Returns the last hand loaded."""
        hand = load()
        if self._shrink(hand):
            hand = load()
        at_rest = _touching(hand, {}).keys() | _touching(hand, None).keys()
        early = {pair for finger in hand.fingers for c in _EARLY_CLOSURES for pair in _touching(hand, {finger: c})}
        for text, pairs in ("touch at rest", at_rest), ("would stop a finger early", early - at_rest):
            excluded = [pair for pair in sorted(pairs) if self._exclude(pair)]
            names = [f"{self._links[first]} / {self._links[second]}" for first, second in excluded]
            self._source.note(f"Excluded, since they {text}", names)
        strangers = [body for pair in sorted(at_rest) if len(set(pair) & self._links.keys()) == 1 for body in pair]
        touching = [self._links[body] for body in strangers if body in self._links]
        self._source.note("Touching something in scene.xml at rest. Move it clear of", touching)
        return hand

    def _link_name(self, body: int, palm: int, names: list[str], knuckles: list[int]) -> str:
        """What the spec calls a link: by a joint if it has one, or else by a site, or else by its body."""
        model = self._model
        joints = [
            j for j in np.flatnonzero(model.jnt_bodyid == body) if model.jnt_type[j] != mujoco.mjtJoint.mjJNT_FREE.value
        ]
        if joints:
            return names[max(joints, key=lambda joint: joint in knuckles)]
        sites = {model.site(site).name: model.site_bodyid[site] for site in range(model.nsite)}
        own = model.body(body).name
        own_sites = [name for name in sites if name and sites[name] == body]
        others = {*names, *sites, *(model.body(other).name for other in range(model.nbody) if other != body)}
        choices = [PALM] * (body == palm) + ([] if self._source.is_export else [own])
        return next(iter([name for name in choices if name not in others] + own_sites), own)

    def _carriers(self, knuckles: list[int]) -> set[int]:
        """The bodies from the world to each fingertip."""
        carriers = {0}
        for body in self._model.jnt_bodyid[knuckles].tolist():
            while body not in carriers:
                carriers.add(body)
                body = int(self._model.body_parentid[body])
        return carriers

    def _keep_own(self, element: ET.Element, body: int, collides: np.ndarray) -> list[int]:
        """Make the geoms that collided in the source the link's parts, which go by their group. Returns them."""
        model = self._model
        geoms = np.flatnonzero(model.geom_bodyid == body).tolist()
        own = [geom for geom in geoms if collides[geom]]
        if own and own != parts(model, body):
            for geom, (parent, each) in zip(geoms, _geom_elements(element), strict=True):
                if model.geom_group[geom] == COLLISION_GROUP and geom not in own:
                    each.set("group", str(COLLISION_GROUP + 1))
                elif model.geom_group[geom] != COLLISION_GROUP and geom in own:
                    parent.append(twin := deepcopy(each))
                    twin.attrib.pop("name", None)
                    twin.attrib |= {"group": str(COLLISION_GROUP), "mass": "0"}
        return own

    def _kind(self, geoms: list[int], is_phalanx: bool) -> str:
        are_meshes = self._model.geom_type[geoms] == mujoco.mjtGeom.mjGEOM_MESH.value
        # Several meshes on a link of a model that was made for simulation are convex pieces, chosen with care.
        if not (is_phalanx and are_meshes.all() and (self._source.is_export or len(geoms) == 1)):
            return "mesh"
        thin, wide, _ = bounding_box(self._model, geoms).half_sizes
        return "capsule" if wide < _ROUND_ENOUGH * thin else "box"

    def _shrink(self, hand: Hand) -> bool:
        shrunk = False
        for pair, depth in _touching(hand, {}).items():
            entries = {body: self._draft.shapes.get(self._links.get(body, ""), {}) for body in pair}
            capsules = [body for body, entry in entries.items() if entry.get("shape") == "capsule"]
            share = round((depth + 2 * _CLEARANCE) / max(len(capsules), 1), 4)
            radii = [hand.model.geom(OURS + self._links[body]).size[0] for body in capsules]
            if radii and share < _MAX_SHRINK * min(radii):
                for body in capsules:
                    entries[body]["shrink"] = max(entries[body].get("shrink", 0), share)
                shrunk = True
        return shrunk

    def _exclude(self, pair: _Pair) -> bool:
        links = [self._links.get(body, "") for body in pair]
        if is_ours := all(link in self._draft.shapes or link == self._links.get("world") for link in links):
            self._draft.exclusions.append(links)
        return is_ours


def _geom_elements(parent: ET.Element) -> list[tuple[ET.Element, ET.Element]]:
    """A body's geoms in the engine's order, each with the body or frame that holds it."""
    found = []
    for child in parent:
        found += [(parent, child)] if child.tag == "geom" else _geom_elements(child) if child.tag == "frame" else []
    return found


def _touching(hand: Hand, closures: dict[str, float] | None) -> dict[_Pair, float]:
    """How deep each pair of bodies overlaps. With no closures, in the pose that the source was drawn in."""
    model = hand.model
    layout = hand.indices
    data = mujoco.MjData(model)
    if closures is not None:
        data.qpos[:] = layout.open_pose
        for finger, closure in closures.items():
            at = layout.knuckles[finger]
            layout.write(data.qpos, layout.curled(closure)[at], at)
    model.geom_margin[:] = _CLEARANCE / 2
    mujoco.mj_fwdKinematics(model, data)
    mujoco.mj_collision(model, data)
    depths: dict[_Pair, float] = {}
    for contact in data.contact:
        if min(contact.geom) >= 0:
            first, second = (model.body(body).name for body in sorted(model.geom_bodyid[contact.geom]))
            depths[first, second] = max(depths.get((first, second), 0.0), -contact.dist)
    return depths
