"""How hard a fingertip can push in a pose, and how stiffly it holds it."""

import math

import numpy as np

from tendon_hand.compiler.plan import Plan
from tendon_hand.description.quadratic_programs import linear_program
from tendon_hand.description.solver import held_stiffness, reaction_bounds
from tendon_hand.description.transmission import HeldPose, Request
from tendon_hand.tendons.readings import Array

_RIGID = 1e7  # N/m, of links and bearings
_TOLERANCE = 1e-6  # N
_NO_LIMIT = 1e6  # in the balance's units of force


def max_force(plan: Plan, parts: list[HeldPose], request: Request, finger: str, direction: Array) -> float:
    """The greatest force along the unit vector `direction` [N], by a linear program in efforts and reactions."""
    pose = parts[-1].found.pose.copy()
    pose[list(request.named)] = request.angles[list(request.named)]
    least, most = 0.0, math.inf
    for balance, load, found, _ in parts:
        terms = balance.linearise(pose, load._replace(setpoints=pose))
        push = direction @ balance.configuration.jacobians([finger])[:, balance.joints] * balance.scales
        low, high = reaction_bounds(terms)
        # What holds a wrist gives whatever torque is needed, up to its limit.
        for column, joint in enumerate(plan.joints[at] for at in balance.joints.tolist()):
            if joint.is_held or balance.springs[column]:
                limit = joint.motor.max_torque * balance.scales[column] / balance.torque if joint.motor else math.inf
                low[column], high[column] = min(low[column], -limit), max(high[column], limit)
        low, high = np.array([[*balance.least, *low, 0.0], [*balance.most, *high, _NO_LIMIT]])
        ends = []
        for sense in (1.0, -1.0):
            efforts = found.efforts
            for _ in range(3 if balance.spools.size else 1):  # a spool's law changes where a cord goes slack
                matrix, offset = balance.actuation(terms, efforts)
                rows = np.column_stack([matrix, terms.normals.T, -push * balance.force / balance.torque])
                best = linear_program(sense * np.eye(len(low))[-1], rows, -offset, low, high)
                if best is None:
                    return 0.0
                efforts, force = best[: len(efforts)], float(best[-1])
            ends.append(math.inf if force > _NO_LIMIT / 10 else force * balance.force)
        least, most = max(least, ends[0]), min(most, ends[1])
    return max(most, 0.0) + 0.0 if least <= most + _TOLERANCE else 0.0


def tip_stiffness(parts: list[HeldPose], finger: str) -> Array:
    """A fingertip's 3 by 3 stiffness with the drives held, in the world frame [N/m]."""
    compliance = np.eye(3) / _RIGID
    pose = parts[-1].found.pose.copy()
    for balance, load, found, _ in parts:
        found = found._replace(pose=pose, terms=balance.linearise(pose, load))
        motions, stiffness = held_stiffness(balance, load, found)
        levers = (balance.configuration.jacobians([finger])[:, balance.joints] * balance.scales) @ motions
        compliance += levers @ np.linalg.solve(stiffness + 1e-9 * np.eye(len(stiffness)), levers.T) / balance.torque
    return np.linalg.inv(compliance).astype(float)
