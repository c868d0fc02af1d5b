"""Seeded grasps on an emulated hand that differs from its spec, of objects that the driver is not told of."""

import json

import mujoco
import numpy as np

from tendon_hand import Hand
from tendon_hand.description.axes import axes_of
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.description.kinematics import Configuration

BALL = {"radius": 0.03, "mass": 0.1, "position": [0.041, -0.002, 0.182], "pinned": True}
BAR = {"shape": "box", "size": [0.02, 0.1, 0.02], "position": [0.045, 0, 0.245], "kind": "static"}
_HALF_THICKNESS = 0.009  # m, of a link


def overlay(base, name="true.yaml", **entries):
    path = base.with_name(name)
    path.write_text(json.dumps({"version": 2, "extends": base.name, **entries}))
    return path


def long_fingers(description):
    return [finger for finger in description.fingers if finger != "thumb"]


def differences(description, random, droop_deg):
    """A hand as it is built: springs off by up to a third, and its own slack, cords, friction, damping and gears."""
    plan = description.plan
    joints = {}
    for finger in plan.fingers:
        springs = random.uniform(0.75, 1.3)
        for joint in (each for each in finger.knuckles if not each.motor):
            joints[joint.name] = {
                "stiffness": joint.stiffness * springs * random.uniform(0.95, 1.05),
                "frictionloss": joint.frictionloss * random.uniform(0.7, 1.4),
                "damping": joint.damping * random.uniform(0.8, 1.25),
            }
    cords = {
        each.cord: {
            "slack": random.uniform(0, 5e-5) if each.antagonist else random.uniform(0.0005, 0.003),
            "axial_stiffness": each.stiffness * random.uniform(0.6, 1),
        }
        for each in description.drive_params.values()
    }
    servos = {
        name: {"friction": axis.gears.dry * axis.stall_torque * random.uniform(0.8, 1.25), "droop_deg": droop_deg}
        | ({"radius": axis.horn.radius} if axis.horn else {})
        for name, axis in axes_of(description).items()
    }
    return {"joints": joints, "cords": cords, "servos": servos}


def thing_in_the_way(description, random):
    """A ball, a bar or a box of 24 to 60 mm, which a link meets at a closure of 0.15 to 0.5."""
    model, indices = description.ideal.shared_model, description.ideal.indices
    configuration = Configuration(model, indices)
    finger = random.choice(long_fingers(description))
    curve = description.statics.transmission.curve(finger)
    pose = indices.homes.copy()
    pose[curve.joints] = curve.pose(random.uniform(0.15, 0.5))
    configuration.update(pose)
    knuckles = [joint for joint in indices.knuckles[finger] if indices.spans[joint]]
    hinges = model.dof_jntid[indices.dofs[knuckles]]
    points = np.vstack([configuration.data.xanchor[hinges], configuration.fingertip(finger)])
    link = random.integers(len(knuckles))
    axis = configuration.data.xaxis[hinges[link]] * (indices.signs * np.sign(indices.spans))[knuckles[link]]
    along = points[link + 1] - points[link]
    normal = np.cross(axis, along) / np.linalg.norm(np.cross(axis, along))
    size = random.uniform(0.012, 0.03)
    position = points[link] + random.uniform(0.5, 0.95) * along + normal * (size + _HALF_THICKNESS)
    mujoco.mju_quatZ2Vec(orientation := np.zeros(4), axis)
    shapes = [
        {"shape": "sphere", "radius": size},
        {"shape": "cylinder", "radius": size, "height": 0.12},
        {"shape": "box", "size": [1.6 * size, 1.6 * size, 0.1]},
    ]
    pose = {"position": position.tolist(), "orientation": orientation.tolist()}
    return shapes[random.integers(3)] | pose | {"kind": "static"}


def scene(truth, random):
    """The true hand's spec with an object that the open hand does not touch; and that object."""
    description = HandDescription.load(truth)
    while True:
        thing = thing_in_the_way(description, random)
        with_thing = overlay(truth, "scene.yaml", objects={"thing": thing})
        if not any(Hand.load(with_thing).state().touching.values()):
            return with_thing, thing


def close_slowly(hand, fingers, seconds=1.5, after_each=lambda: None):
    """And go on for a second, or for as long as a slow servo takes."""
    steps = round(seconds / 0.02)
    horns = []
    for step in range(1, 1000):
        hand.flex(dict.fromkeys(fingers, min(step / steps, 1)))
        hand.advance(0.02)
        after_each()
        horns.append(list(hand.measure().horn_angles.values()))
        if step >= steps + 50 and np.abs(np.subtract(horns[-1], horns[-20])).max() < 0.03:
            break


def wander(hand, fingers, random, seconds, after_each=lambda: None):
    """Steps, ramps and rests between closures of 0 and 0.65, in which the fingers touch nothing."""
    closures = np.zeros(len(fingers))
    left = round(seconds / 0.02)
    while left > 0:
        goals = random.uniform(-0.15, 0.65, len(fingers)).clip(0)
        ramp, rest = random.choice([1, 25, 60]), random.integers(5, 50)
        for step in range(1, ramp + rest):
            hand.flex(dict(zip(fingers, closures + (goals - closures) * min(step / ramp, 1), strict=True)))
            hand.advance(0.02)
            after_each()
        closures, left = goals, left - ramp - rest
