"""The hidden slider that moves as a tendon's length does.

The engine has no armature for a wrapped route, gets it wrong between two moving trees, and cannot
mix waypoints with joint terms. A slider tied to the route's whole length gives all three: its mass
is the armature, and a mixed route's springs, limits and drive act on it.
"""

import mujoco

from tendon_hand.tendons.description import TendonDescription
from tendon_hand.tendons.solver_params import SolverParams, constraint_params

_MIN_MASS = 1e-3  # kg; the tie's stiffness is in proportion to it
_TIE_SHARE = 0.2  # of the tie's error is removed in each step


def add_carrier(spec: mujoco.MjSpec, tendon: TendonDescription) -> None:
    name = tendon.part("carrier")
    body = spec.worldbody.add_body(
        name=name, mass=1e-9, inertia=(1e-9, 1e-9, 1e-9), ipos=(0, 0, 0), explicitinertial=True
    )
    # A loaded model's defaults must not reach the slider or its tie.
    body.add_joint(
        name=name, type=mujoco.mjtJoint.mjJNT_SLIDE, axis=(1, 0, 0), group=5,
        limited=False, damping=(0, 0, 0), stiffness=(0, 0, 0), frictionloss=0,
    )  # fmt: skip
    tie = add_inert_tendon(spec, tendon.part("tie"))
    tie.wrap_joint(name, 1.0)
    for term in tendon.terms if tendon.is_mixed else ():
        tie.wrap_joint(term.joint, -term.coefficient)
    solref, solimp = tie_params(spec.option)
    equality = spec.add_equality(
        name=tie.name, type=mujoco.mjtEq.mjEQ_TENDON, name1=drawn_name(tendon), name2=tie.name,
        solref=solref, solimp=solimp, active=True,
    )  # fmt: skip
    equality.data[:5] = 0, 1, 0, 0, 0


def tie_params(options: mujoco.MjOption) -> SolverParams:
    return constraint_params(options, _TIE_SHARE / options.timestep)


def add_inert_tendon(spec: mujoco.MjSpec, name: str) -> mujoco.MjsTendon:
    return spec.add_tendon(name=name, range=(0, 0), stiffness=(0, 0, 0), damping=(0, 0, 0), frictionloss=0, armature=0)


def drawn_name(tendon: TendonDescription) -> str:
    """The engine's tendon that runs through the waypoints."""
    return tendon.part("route") if tendon.is_mixed else tendon.name


def set_armature(spec: mujoco.MjSpec, tendon: TendonDescription) -> None:
    """Give the tendon its armature, with a carrier only if it needs one."""
    spec.tendon(tendon.name).armature = 0
    if tendon.armature == 0 and not tendon.is_mixed:
        remove_carrier(spec, tendon)
        return
    if spec.joint(tendon.part("carrier")) is None:
        add_carrier(spec, tendon)
    spec.joint(tendon.part("carrier")).armature = max(tendon.armature, _MIN_MASS if tendon.is_mixed else 0)


def remove_carrier(spec: mujoco.MjSpec, tendon: TendonDescription) -> None:
    for find, role in ((spec.equality, "tie"), (spec.tendon, "tie"), (spec.body, "carrier")):
        if element := find(tendon.part(role)):
            spec.delete(element)


def calibrate_carrier(spec: mujoco.MjSpec, tendon: TendonDescription, model: mujoco.MjModel) -> bool:
    """Start a mixed route's slider at the route's whole length. Returns whether that takes a new compile."""
    length = model.tendon_length0[model.tendon(tendon.part("route")).id]
    length += sum(term.coefficient * model.joint(term.joint).qpos0[0] for term in tendon.terms)
    joint = spec.joint(tendon.part("carrier"))
    was = joint.ref
    joint.ref = length
    return bool(was != length)


def align_carriers(model: mujoco.MjModel, data: mujoco.MjData, tendons: list[TendonDescription]) -> None:
    """Move sliders to where their routes are, after bodies were placed by hand."""
    mujoco.mj_fwdPosition(model, data)
    mujoco.mj_fwdVelocity(model, data)
    change = data.ten_length - model.tendon_length0
    for tendon in tendons:
        route = model.tendon(drawn_name(tendon)).id
        tie = model.tendon(tendon.part("tie")).id
        slider = data.joint(tendon.part("carrier"))
        slider.qpos += change[route] - change[tie]
        slider.qvel += data.ten_velocity[route] - data.ten_velocity[tie]
