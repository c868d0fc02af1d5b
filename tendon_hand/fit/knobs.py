"""Values of a spec that can be turned on a loaded hand, which is far quicker than loading it again."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from tendon_hand.hand.drives import WinchDrive
from tendon_hand.hand.hand import Hand


@dataclass(frozen=True)
class Knob:
    keys: tuple[str, ...]
    """Where it is in a spec: section, name and key."""
    start: float
    scale: float
    """A change that would be large."""
    least: float = -math.inf


def overlay_of(knobs: Sequence[Knob], values: Sequence[float]) -> dict[str, Any]:
    """The spec entries that say so."""
    overlay: dict[str, Any] = {}
    for knob, value in zip(knobs, values, strict=True):
        table = overlay
        for key in knob.keys[:-1]:
            table = table.setdefault(key, {})
        table[knob.keys[-1]] = float(f"{value:.4g}")
    return overlay


def turn(hand: Hand, knobs: Sequence[Knob], values: Sequence[float]) -> None:
    """Make `hand` behave as if its spec had these values."""
    overlay, model, plan = overlay_of(knobs, [0.0] * len(knobs)), hand.model, hand._plan
    exact = {knob.keys: value for knob, value in zip(knobs, values, strict=True)}
    joints = {joint.name: joint for joint in plan.joints}
    for name in overlay.get("joints", {}):
        joint, element = joints[name], model.joint(name)
        for key in ("stiffness", "damping", "armature"):
            setattr(element, key, exact.get(("joints", name, key), getattr(joint, key)))
        preload = math.radians(exact.get(("joints", name, "preload_deg"), math.degrees(joint.preload)))
        element.qpos_spring = joint.zero - joint.sign * preload
    for drive_name, feed in plan.feeds.items():
        if feed.cord not in overlay.get("cords", {}):
            continue
        (drive,), tendon = hand._rig().drives[drive_name], model.tendon(feed.cord).id
        assert isinstance(drive, WinchDrive)
        open_length = hand._layout.open_lengths[tendon]
        for wrap in range(model.tendon_adr[tendon], model.tendon_adr[tendon] + model.tendon_num[tendon]):
            if "linear_arms" in overlay["cords"][feed.cord]:
                joint = joints[model.joint(model.wrap_objid[wrap]).name]
                if (arm := exact.get(("cords", feed.cord, "linear_arms", joint.name))) is not None:
                    model.wrap_prm[wrap] = -joint.sign * arm
                first = next(each for each in plan.tendons if each.name == feed.cord).terms[
                    wrap - model.tendon_adr[tendon]
                ]
                open_length += (model.wrap_prm[wrap] - first.coefficient) * joint.zero
        stiffness = exact.get(("cords", feed.cord, "axial_stiffness"), feed.stiffness)
        drive.winch.drive = replace(drive.winch.drive, axial_stiffness=stiffness)
        drive.paid_out = open_length + exact.get(("cords", feed.cord, "slack"), feed.slack)
