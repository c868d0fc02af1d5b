"""The one place where a tendon enters an MjSpec."""

import mujoco

from tendon_hand.tendons.description import Branch, Drive, JointTerm, Point, TendonDescription, Wrap


def add_tendon(spec: mujoco.MjSpec, description: TendonDescription) -> None:
    tendon = spec.add_tendon(name=description.name, width=description.width, rgba=description.color)
    for element in description.route:
        match element:
            case Point(site):
                tendon.wrap_site(site)
            case Wrap(geom, side):
                tendon.wrap_geom(geom, side or "")
            case Branch(divisor):
                tendon.wrap_pulley(divisor)
            case JointTerm(joint, coefficient):
                tendon.wrap_joint(joint, coefficient)
    tendon.springlength = description.rest
    tendon.stiffness = (description.stiffness, 0, 0)
    # A cord's damper acts through its spring; the engine warns about one that has none.
    tendon.damping = (description.damping if description.stiffness > 0 else 0, 0, 0)
    if description.drive:
        _add_motor(spec, description.name, description.drive)


def _add_motor(spec: mujoco.MjSpec, tendon: str, drive: Drive) -> None:
    motor = spec.add_actuator(name=drive.name, target=tendon, trntype=mujoco.mjtTrn.mjTRN_TENDON)
    motor.set_to_motor()
    motor.gear = (1, 0, 0, 0, 0, 0)
    motor.ctrllimited = motor.forcelimited = True
    motor.ctrlrange = (-drive.max_tension, drive.max_tension)
    # A negative force pulls. With no room above zero, no control can make the cord push.
    motor.forcerange = (-drive.max_tension, 0)
