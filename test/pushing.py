"""Pushing on a simulated fingertip, to check the forces and stiffnesses that statics give."""

import warnings

import mujoco
import numpy as np


def touching_nothing(hand):
    hand.model.opt.disableflags |= mujoco.mjtDisableBit.mjDSBL_CONTACT.value
    return hand


def load_tip(hand, finger, force, seconds):
    """The force is put on the tip's link, with the torque that moves it to the tip. Returns the tip's position."""
    site = hand.indices.tips[finger]
    body, data = hand.model.site_bodyid[site], hand.data
    for _ in range(round(seconds / 0.005)):
        data.xfrc_applied[body] = [*force, *np.cross(data.site_xpos[site] - data.xipos[body], force)]
        hand.advance(0.005)
    return data.site_xpos[site].copy()


def posed(hand, pose):
    hand.reset()
    with warnings.catch_warnings(action="ignore"):
        hand.move(pose.angles)
    hand.advance(1.0)


def felt_stiffness(hand, finger, pose, way, force=0.3):
    """From a push and then a pull [N/m]."""
    posed(hand, pose)
    ahead, behind = (load_tip(hand, finger, sign * force * way, 0.5) for sign in (1, -1))
    return 2 * force / ((ahead - behind) @ way)


def greatest_push(hand, finger, pose, way, most=40.0):
    """The greatest load against `way` under which the finger keeps its pose to 1°, by bisection [N].

    It uses no statics of the load: each drive takes in whatever cord its joints lack, as far as its strength lets it.
    """
    arms = hand.description.moment_arms(pose.angles)
    cords = {name: each.cord for name, each in hand.description.drive_params.items()}
    rows = {name: np.array([arms[cord].get(joint, 0.0) for joint in pose.angles]) for name, cord in cords.items()}
    rows = {name: row for name, row in rows.items() if np.abs(row).max() > 1e-5}
    unloaded = hand.statics.solve(pose.angles).travels
    free = [at for at in range(len(pose.angles)) if any(abs(row[at]) > 1e-5 for row in rows.values())]

    def holds(force):
        posed(hand, pose)
        travels = {name: unloaded[name] for name in rows}
        for tick in range(1, 61):
            load_tip(hand, finger, -force * min(tick / 25, 1) * way, 0.03)
            angles = hand.state().angles
            errors = np.array([angle - angles[joint] for joint, angle in pose.angles.items()])
            travels = {name: travel + 0.5 * rows[name] @ errors for name, travel in travels.items()}
            hand.reel(travels)
        return np.abs(errors[free]).max() < np.radians(1)

    low, high = 0.0, most
    while high - low > 0.02 * high > 0.002:
        low, high = (middle, high) if holds(middle := (low + high) / 2) else (low, middle)
    return (low + high) / 2
