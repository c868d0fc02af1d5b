"""The spec values by which a fit can change a finger's moment arms."""

from itertools import product

import numpy as np

from tendon_hand.compiler.cad_export import OURS
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.description.kinematics import Configuration
from tendon_hand.sim.model_edits import guide_axis
from tendon_hand.spec.paths import ParameterPath

_NUDGE = 1e-4  # m
_MIN_EFFECT = 0.1  # metres of stroke for each metre by which a guide moves
_GUIDES_A_KNUCKLE = 2


def arm_paths(description: HandDescription, finger: str) -> list[ParameterPath]:
    """A linear cord's arms. For a spatial one: the guides, and the axis of each, that change a knuckle's arm most."""
    plan = description.plan
    closing = [description.drive_params[drive].cord for drive in description.closers[finger]]
    paths = []
    for cord in (cord for cord in plan.tendons if cord.name in closing):
        if cord.name in plan.length_offsets:
            joints = [term.joint for term in cord.terms if term.joint in description.knuckles[finger]]
            paths += [ParameterPath("cords", cord.name, "linear_arms", joint) for joint in joints]
            continue
        for knuckle in description.knuckles[finger]:
            effects = _effects(description, cord.name, knuckle)
            taken = {path.name for path in paths}
            best_axes = {guide: axis for guide, axis in sorted(effects, key=effects.__getitem__) if guide not in taken}
            ranked = sorted(best_axes.items(), key=effects.__getitem__, reverse=True)
            paths += [ParameterPath("guides", guide, "offset", axis) for guide, axis in ranked[:_GUIDES_A_KNUCKLE]]
    return paths


def _effects(description: HandDescription, cord: str, knuckle: str) -> dict[tuple[str, int], float]:
    """By guide and axis: how much a move changes the cord's stroke over the first half of one knuckle's travel."""
    shared, indices = description.shared_model, description.indices
    model = shared.__copy__()
    configuration = Configuration(model, indices)
    at = indices.joint_names.index(knuckle)
    spec = description.spec
    moved = {guide.name for guide in spec.guides}

    def stroke() -> float:
        lengths = []
        for share in (0.0, 0.5):
            configuration.update(indices.curled(share * (np.arange(len(indices.spans)) == at)))
            lengths.append(configuration.data.ten_length[indices.cords[cord]])
        return float(lengths[0] - lengths[1])

    route = next(each.value.route for each in spec.cords if each.name == cord)
    sites = {model.site(index).name for index in range(model.nsite)}
    # A servo's horn is placed from the first guide.
    guides = [step for step in route[bool(description.servos) :] if isinstance(step, str) and step in sites | moved]
    before = stroke()
    effects = {}
    for guide, axis in product(guides, range(3)):
        site = model.site(OURS + guide if guide in moved else guide)
        position = site.pos.copy()
        site.pos += _NUDGE * guide_axis(spec, model, "", guide, axis)
        effects[guide, axis] = abs(stroke() - before) / _NUDGE
        site.pos = position
    return {key: effect for key, effect in effects.items() if effect > _MIN_EFFECT}
