"""Faults that show in the routes and shapes alone."""

from collections.abc import Collection, Iterator

import mujoco
import numpy as np

from tendon_hand.analysis.finding import Finding
from tendon_hand.analysis.range_of_motion import JointSweep, closing_cords, where
from tendon_hand.sim.hand import Hand

_MIN_ARM = 5e-4  # m; a cord that never has more runs through the joint's axis on purpose
_VANISHED = 0.1  # of the cord's largest arm on that joint
_MIN_JUMP = 1e-4  # m


def check_arms(hand: Hand, sweep: JointSweep) -> Iterator[Finding]:
    """A cord that closes the finger must keep its leverage. Another cord only spoils the return."""
    closers = closing_cords(hand, sweep.finger)
    for cord, arms in sweep.arms.items():
        if (largest := np.abs(arms).max()) < _MIN_ARM:
            continue
        reversed_at = np.flatnonzero(arms * arms[np.argmax(np.abs(arms) > 0.01 * largest)] < -0.01 * largest**2)
        if reversed_at.size:
            crossing = np.flatnonzero(arms[: reversed_at[0]] * arms[reversed_at[0]] < 0)[-1] + 1
            angle = sweep.angles[crossing]
            fault = "changes sign"
        elif np.abs(arms).min() < _VANISHED * largest:
            angle = sweep.angles[np.abs(arms).argmin()]
            fault = f"vanishes ({1e3 * np.abs(arms).min():.1f} mm)"
        else:
            continue
        yield Finding(
            "failure" if cord in closers else "warning",
            "moment_arm",
            f"the moment arm of {cord} {fault} with {where(hand, sweep.joint, angle)}. "
            "Move the guides on each side of that joint, or wrap the cord round a pulley there.",
            f"{cord} {sweep.joint}",
        )


def check_jumps(hand: Hand, sweep: JointSweep) -> Iterator[Finding]:
    stride = np.diff(sweep.angles)
    for cord, arms in sweep.arms.items():
        unexplained = np.abs(np.diff(sweep.lengths[cord]) + stride * (arms[1:] + arms[:-1]) / 2)
        # Where a cord lifts off a guide its arm changes at once, and the mean of two samples is that far out.
        jumps = np.flatnonzero(unexplained > _MIN_JUMP + np.abs(stride) * np.abs(np.diff(arms)) / 2)
        if jumps.size:
            yield Finding(
                "failure",
                "length_jump",
                f"the length of {cord} jumps by {1e3 * unexplained[jumps[0]]:.1f} mm with "
                f"{where(hand, sweep.joint, sweep.angles[jumps[0] + 1])}. It slips off a pulley or changes sides: "
                "move that pulley's side point to the middle of the arc that the cord should take.",
                f"{cord} {sweep.joint}",
            )


def check_rest_contacts(hand: Hand) -> Iterator[Finding]:
    for links, depth in touching_links(hand, _at_rest(hand)).items():
        yield Finding(
            "failure",
            "touching",
            f"{' and '.join(links)} touch in the open hand, by {1e3 * depth:.2f} mm. "
            f"Shrink one under `shapes`, or add [{', '.join(links)}] to `contacts.exclude`.",
            " ".join(links),
        )


def check_arm_contacts(hand: Hand) -> Iterator[Finding]:
    """A hand that overlaps its arm jams it."""
    model = hand.model
    shapes = hand.indices.shapes
    for contact in _at_rest(hand).contact:
        own, other = sorted(contact.geom.tolist(), key=lambda geom: geom not in shapes)
        roots = model.body_rootid[model.geom_bodyid[[own, other]]]
        if contact.dist < 0 and own in shapes and other not in shapes and other >= 0 and roots[0] == roots[1]:
            link = model.body(model.geom_bodyid[other]).name
            message = f"the hand overlaps {link} of its arm, by {-1e3 * contact.dist:.1f} mm. Change mount.position."
            yield Finding("failure", "touching", message, link)
            return


def _at_rest(hand: Hand) -> mujoco.MjData:
    data = mujoco.MjData(hand.model)
    data.qpos[:] = hand.indices.open_pose
    mujoco.mj_forward(hand.model, data)
    return data


def touching_links(hand: Hand, data: mujoco.MjData, among: Collection[int] = ()) -> dict[tuple[str, ...], float]:
    """The pairs of the hand's own links that overlap, and how deeply; with `among`, those with one of these bodies."""
    model = hand.model
    roots = set(model.body_rootid[model.dof_bodyid[hand.indices.dofs]].tolist())
    depths: dict[tuple[str, ...], float] = {}
    for contact in data.contact:
        bodies = model.geom_bodyid[contact.geom].tolist()
        if among and not any(body in among for body in bodies):
            continue
        if contact.dist < 0 and min(contact.geom) >= 0 and all(model.body_rootid[body] in roots for body in bodies):
            links = tuple(sorted(_link_name(model, body) for body in bodies))
            depths[links] = max(depths.get(links, 0.0), -contact.dist)
    return dict(sorted(depths.items()))


def _link_name(model: mujoco.MjModel, body: int) -> str:
    """A link's name in the spec, which is that of its joint, since a joint's name outlives an export."""
    joint = model.joint(model.body_jntadr[body]).name if model.body_jntnum[body] else ""
    return joint or model.body(body).name
