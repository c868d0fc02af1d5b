"""Which marker goes on which link, and where the hand's model has each finger's knuckles."""

from dataclasses import dataclass

import mujoco
import numpy as np

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.errors import InputError, finite
from tendon_hand.tendons.readings import Array

MAX_MARKERS = 50  # the ids above these are the lens board's
_PARALLEL = np.cos(np.radians(5))
_SIZES_MM = (4.0, 30.0)


@dataclass(frozen=True)
class MarkedFinger:
    """A finger's longest run of parallel hinges, with a marker on the link before them and one after each.

    Attributes:
        ids: Of the markers, from the palm outwards.
        labels: Of the markers: the link, which goes by the name of the joint that moves it.
        pivots: Each knuckle and then the run's end, in the open finger's plane [m]. It curls from x towards y.
    """

    name: str
    knuckles: tuple[str, ...]
    ids: tuple[int, ...]
    labels: tuple[str, ...]
    pivots: Array


def marked_fingers(description: HandDescription) -> list[MarkedFinger]:
    """Each finger that has a hinge."""
    model, indices = description.shared_model, description.indices
    data = mujoco.MjData(model)
    data.qpos[:] = indices.open_pose
    mujoco.mj_kinematics(model, data)
    fingers: list[MarkedFinger] = []
    for finger, names in description.knuckles.items():
        joints = model.dof_jntid[indices.dofs[indices.knuckles[finger]]]
        axes = data.xaxis[joints] * indices.signs[indices.knuckles[finger], None]
        runs: list[list[int]] = []
        for at in np.flatnonzero(model.jnt_type[joints] == mujoco.mjtJoint.mjJNT_HINGE.value).tolist():
            if runs and runs[-1][-1] == at - 1 and axes[at] @ axes[runs[-1][0]] > _PARALLEL:
                runs[-1].append(at)
            else:
                runs.append([at])
        if not runs:
            continue
        run = max(reversed(runs), key=len)
        points = np.vstack([data.xanchor[joints], data.site_xpos[indices.tips[finger]]])[run[0] : run[-1] + 2]
        points -= points[0]
        across = np.cross(axes[run[0]], points[-1])
        across /= np.linalg.norm(across) or 1.0
        plane = np.column_stack([np.cross(across, axes[run[0]]), across])
        knuckles = tuple(names[at] for at in run)
        first = fingers[-1].ids[-1] + 1 if fingers else 0
        ids = tuple(range(first, first + len(run) + 1))
        fingers.append(MarkedFinger(finger, knuckles, ids, (f"{finger} base", *knuckles), points @ plane))
    if not fingers or fingers[-1].ids[-1] >= MAX_MARKERS:
        raise InputError(f"markers measure hinges, on at most {MAX_MARKERS} links. This hand has none, or more.")
    return fingers


def marker_side(size_mm: float) -> float:
    """The argument `size_mm`, checked [m]."""
    if not _SIZES_MM[0] <= finite(size_mm, "`size_mm=`") <= _SIZES_MM[1]:
        raise InputError(f"`size_mm=` must be from {_SIZES_MM[0]:g} to {_SIZES_MM[1]:g}, not {size_mm:g}")
    return size_mm / 1e3
