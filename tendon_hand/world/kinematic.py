"""Bodies that keep their velocity whatever pushes them: free bodies with an enormous armature."""

import mujoco

ARMATURE = 1e12
_EXCLUSION = "kinematic:"


def is_kinematic(body: mujoco.MjsBody) -> bool:
    return any(joint.armature >= ARMATURE for joint in body.joints)


def prepare_kinematic(spec: mujoco.MjSpec) -> None:
    """Before each compile. Kinematic bodies pass through each other and what is fixed: neither can give way."""
    for exclusion in spec.excludes:
        if _EXCLUSION in exclusion.name:
            spec.delete(exclusion)
    moving = [name for joint in spec.joints if joint.armature >= ARMATURE for name in _welded(joint.parent)]
    if moving:
        # The solver's tolerance is relative to the inertia of all that is in contact.
        spec.option.tolerance = min(spec.option.tolerance, 1e-8 / ARMATURE)
        others = _welded(spec.worldbody)
        for name in moving:
            for other in others:
                spec.add_exclude(name=f"{_EXCLUSION}{name}:{other}", bodyname1=name, bodyname2=other)
            others.append(name)


def _welded(body: mujoco.MjsBody) -> list[str]:
    return [body.name, *(name for child in body.bodies if not child.joints for name in _welded(child))]
