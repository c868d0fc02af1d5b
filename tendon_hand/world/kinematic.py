"""Bodies that keep their velocity whatever pushes them: free bodies with an enormous armature."""

import mujoco

ARMATURE = 1e12
_EXCLUSION = "kinematic:"


def is_kinematic(body: mujoco.MjsBody) -> bool:
    return any(joint.armature >= ARMATURE for joint in body.joints)


def keep_from_immovables(spec: mujoco.MjSpec) -> None:
    """Let kinematic bodies pass through each other and through what is fixed: neither could give way."""
    for exclusion in spec.excludes:
        if _EXCLUSION in exclusion.name:
            spec.delete(exclusion)
    moving = [name for body in spec.worldbody.bodies if is_kinematic(body) for name in _welded(body)]
    if moving:
        others = _welded(spec.worldbody)
        for name in moving:
            for other in others:
                spec.add_exclude(name=f"{_EXCLUSION}{name}:{other}", bodyname1=name, bodyname2=other)
            others.append(name)


def keep_solver_accurate(spec: mujoco.MjSpec, model: mujoco.MjModel) -> None:
    """The solver's tolerance is relative to the mean inertia, which must not count kinematic bodies."""
    ordinary = model.dof_armature < ARMATURE
    if not ordinary.all():
        spec.stat.meaninertia = model.stat.meaninertia = model.dof_M0[ordinary].mean() if ordinary.any() else 1.0


def _welded(body: mujoco.MjsBody) -> list[str]:
    return [body.name, *(name for child in body.bodies if not child.joints for name in _welded(child))]
