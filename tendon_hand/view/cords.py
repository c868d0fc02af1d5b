"""Cords as every view draws them: straight segments, coloured by tension, and dashed when slack."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import mujoco
import numpy as np

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.sim.hand import Hand
from tendon_hand.tendons.carrier import drawn_name
from tendon_hand.tendons.cord_path import strands
from tendon_hand.tendons.description import TendonDescription
from tendon_hand.tendons.friction import rod_points, rods_of
from tendon_hand.tendons.readings import Array
from tendon_hand.world.tendon import description_of
from tendon_hand.world.world import World

Color = tuple[float, float, float]

RAMP = ((0.10, 0.45, 0.95), (0.00, 0.72, 0.62), (0.98, 0.72, 0.05), (0.90, 0.10, 0.10))
"""From barely taut to the full tension of the scale."""
SLACK: Color = (0.72, 0.40, 0.92)
_MIN_TENSION = 1e-3  # N; with less, a cord is slack
_DASH = 5.0  # in radii
_MAX_DASHES = 60  # for each strand
_MIN_THICKNESS = 0.0015  # of the model's extent
_MAX_LINK_SHARE = 0.05  # of the largest link's radius: what that may come to, where a room sets the extent
_MIN_SCALE = 10.0  # N


@dataclass(frozen=True)
class CordGeometry:
    """A cord to draw: `segments` are pairs of points in the world frame [m], and `radius` is their thickness [m]."""

    segments: Array
    radius: float
    color: Color


@dataclass(frozen=True)
class CordReading:
    """A cord's length [m] and tension [N]. A fixed tendon's length is a weighted sum of joints, and has no unit."""

    length: float
    tension: float
    is_fixed: bool

    @property
    def is_slack(self) -> bool:
        return not self.is_fixed and abs(self.tension) < _MIN_TENSION


def tension_color(share: float) -> Color:
    """The colour for a share of the full tension."""
    red, green, blue = (float(np.interp(share, np.linspace(0, 1, len(RAMP)), part)) for part in np.transpose(RAMP))
    return red, green, blue


def full_tension(world: World, hand: Hand | None) -> float:
    """The top of the colour scale [N]: what the hand grips with, or else what the heaviest mechanism weighs."""
    if hand:
        return hand_full_tension(hand.description)
    model = world.model
    heaviest = np.bincount(model.body_rootid, model.body_mass * (model.body_weldid > 0)).max()
    return _rounded_up(max(1.5 * heaviest * float(np.linalg.norm(model.opt.gravity)), _MIN_SCALE))


def hand_full_tension(description: HandDescription) -> float:
    """The top of a hand's colour scale [N]."""
    return _rounded_up(max(max(finger.flex_tensions.values()) for finger in description.plan.fingers))


def _rounded_up(needed: float) -> float:
    decade = 10.0 ** math.floor(math.log10(needed))
    return next(step * decade for step in (1, 2, 5, 10) if step * decade >= 0.999 * needed)


def read_cords(world: World, hand: Hand | None) -> dict[str, CordReading]:
    """The length and tension of each enabled tendon. A hand's lengths are those of its state."""
    compiled = world.simulation.ready()
    offsets = hand.indices.length_offsets if hand else {}
    rods = rods_of(compiled.model)
    engine = compiled.readings()
    readings = {}
    for name, tendon in world.tendons.items():
        if tendon.enabled:
            at = compiled.model.tendon(name).id
            offset = offsets.get(name, 0.0)
            if name in rods and name not in offsets:  # its tendon only measures what has been taken in
                points = rod_points(compiled.model, compiled.observe(), rods[name])
                offset = float(np.linalg.norm(np.diff(points, axis=0), axis=1).sum())
            is_fixed = tendon.is_fixed and name not in rods
            readings[name] = CordReading(engine.lengths[at] + offset, engine.tensions[at], is_fixed)
    return readings


def draw_cords(world: World, readings: Mapping[str, CordReading], full: float) -> dict[str, CordGeometry]:
    """`cord_geometry` of a world as it is now."""
    tendons = {name: description_of(tendon) for name, tendon in world.tendons.items()}
    return cord_geometry(world.model, world.simulation.ready().observe(), tendons, readings, full)


def cord_geometry(
    model: mujoco.MjModel,
    data: mujoco.MjData,
    tendons: Mapping[str, TendonDescription],
    readings: Mapping[str, CordReading],
    full: float,
) -> dict[str, CordGeometry]:
    """The segments and colour of each cord that has a reading. `full` is the top of the colour scale [N]."""
    rods = rods_of(model)
    cords = {}
    rings: Counter[str] = Counter()
    links = model.geom_rbound[np.isin(model.geom_bodyid, model.dof_bodyid[model.ten_J_colind])]
    thinnest = min(_MIN_THICKNESS * model.stat.extent, _MAX_LINK_SHARE * links.max() if links.size else math.inf)
    for name, reading in readings.items():
        tendon = tendons[name]
        radius = max(tendon.width, thinnest)
        if name in rods:
            lines = [rod_points(model, data, rods[name])]
        else:
            lines = strands(model, data, model.tendon(drawn_name(tendon)).id)
        if reading.is_slack:
            lines = [dash for line in lines for dash in _dashes(line, _DASH * radius)]
        for term in () if name in rods else tendon.terms:
            lines.append(_joint_ring(model, data, model.joint(term.joint).id, 3 * radius * rings[term.joint]))
            rings[term.joint] += 1
        if segments := [np.stack([line[:-1], line[1:]], axis=1) for line in lines if len(line) > 1]:
            color = SLACK if reading.is_slack else tension_color(abs(reading.tension) / full)
            cords[name] = CordGeometry(np.concatenate(segments), radius, color)
    return cords


def _dashes(line: Array, dash: float) -> list[Array]:
    """A line cut into dashes, with one at each end. Each keeps the corners that fall within it."""
    along = np.append(0.0, np.linalg.norm(np.diff(line, axis=0), axis=1).cumsum())
    cuts = np.linspace(0, along[-1], 2 * min(max(round(along[-1] / dash / 2), 2), _MAX_DASHES))
    stops = np.sort(np.append(cuts, along[1:-1]))
    points = np.column_stack([np.interp(stops, along, part) for part in line.T])
    return [points[start : end + 1] for start, end in np.searchsorted(stops, cuts).reshape(-1, 2).tolist()]


def _joint_ring(model: mujoco.MjModel, data: mujoco.MjData, joint: int, wider_by: float) -> Array:
    """A ring round a hinge's axis, or a square round a slider's; just clear of the link."""
    shown = model.geom_bodyid == model.jnt_bodyid[joint]
    girth = np.median(model.geom_aabb[shown, 3:], axis=1).max() if shown.any() else 0.02 * model.stat.extent
    is_hinge = model.jnt_type[joint] == mujoco.mjtJoint.mjJNT_HINGE.value
    sides = 24 if is_hinge else 4
    centre = data.xanchor[joint] if is_hinge else data.xipos[model.jnt_bodyid[joint]]
    axis = data.xaxis[joint]
    turns = (np.arange(sides + 1)[:, None] + 0.5) * math.tau / sides
    across = np.cross(axis, np.eye(3)[np.abs(axis).argmin()])
    across *= (1.8 * girth + wider_by) / np.linalg.norm(across)
    return centre + np.cos(turns) * across + np.sin(turns) * np.cross(axis, across)
