"""The README's clip: the dexterous hand follows a person's hand, and grips a ball.

The person's landmarks are synthetic. From there on it is `teleop`'s own retargeting, smoothing and simulation.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from scipy.optimize import least_squares

from tendon_hand import Hand, Retargeter
from tendon_hand.tendons.readings import Array
from tendon_hand.view.camera import Camera, view_axes
from tendon_hand.view.frame import Frame, capture
from tendon_hand.view.render.pictures import gif
from tendon_hand.view.render.renderer import Renderer
from tendon_hand.vision.follower import Follower
from tendon_hand.vision.landmarks import LandmarkFrame
from tendon_hand.vision.robots import SimulatedRobot
from tendon_hand.vision.smoothing import smoothstep

PERIOD = 0.04  # s between landmarks; every second one is drawn
LEAD_IN = 0.6  # s that are not shown, in which the robot takes up the first pose
ROBOT_SIZE = (290, 400)
PERSON_WIDTH = 190
CAMERA = Camera(target=np.array([0.02, 0.015, 0.228]), azimuth=218, elevation=-8, distance=0.52, size=0.3)
BALL = {"radius": 0.028, "mass": 0.1, "position": [0.06, -0.3, 0.235], "pinned": True, "color": [0.95, 0.55, 0.2, 1]}
IN_THE_PALM = np.array([0.04, 0.01, 0.24])
OFFERED = (5.6, 6.4)  # s between which the ball is brought there
HELD = (8.2, 9.0)  # s between which nothing but the hand holds it

# A right hand in metres, like the robot: its palm is towards +x, its thumb towards +y, and its fingers point up.
ROOTS = np.array([[8, 22, 22], [0, 25, 88], [0, 4, 90], [0, -15, 84], [0, -32, 75]]) / 1000
BONES = np.array([[40, 33, 28], [41, 25, 21], [45, 28, 22], [42, 26, 22], [33, 20, 19]]) / 1000
FULL_CURL = np.radians([75, 95, 60])
SPREAD = np.radians([14, 0, -13, -28])
OPEN_THUMB = (0.2, 0.85, 0.12)


def landmarks(pose: Array) -> Array:
    """Of a pose: four fingers' curls, their spread, and the thumb's opposition, abduction and bend [rad]."""
    *curls, spread, opposition, abduction, bend = pose
    out, side, up = np.eye(3)
    away = np.cos(opposition) * side + np.sin(opposition) * out
    along = np.cos(abduction) * up + np.sin(abduction) * away
    inward = np.cross(along, np.cos(0.6) * np.cross(away, up) - np.sin(0.6) * side)
    digits = [(along, inward / np.linalg.norm(inward), bend * np.array([0, 1, 1.2]))]
    for curl, angle in zip(curls, spread * SPREAD, strict=True):
        digits.append((np.cos(angle) * up + np.sin(angle) * side, out, curl * FULL_CURL))
    points = [np.zeros(3)]
    for root, bones, (along, inward, bends) in zip(ROOTS, BONES, digits, strict=True):
        turned = np.cumsum(bends)[:, None]
        points += [root, *(root + np.cumsum(bones[:, None] * (np.cos(turned) * along + np.sin(turned) * inward), 0))]
    return np.array(points)


def pinch(finger: int) -> Array:
    """The pose in which the thumb meets a finger, counted from the index."""
    curls = np.where(np.arange(4) == finger, 0.5, 0.1)

    def gap(thumb: Array) -> Array:
        points = landmarks(np.array([*curls, 0.4, *thumb]))
        return points[4] - points[8 + 4 * finger]

    return np.array([*curls, 0.4, *least_squares(gap, (1.3, 0.9, 0.25), bounds=(0, (2.2, 1.4, 0.9))).x])


def motion() -> Iterator[tuple[float, Array]]:
    """Times and landmarks: a spread, a V sign, two pinches, and a grasp."""
    rest = np.array([0.06] * 4 + [0.3, *OPEN_THUMB])
    spread = np.array([0.04] * 4 + [1.0, 0.1, 1.0, 0.05])
    sign = np.array([0.04, 0.04, 0.95, 0.95, 1.0, 1.2, 0.7, 0.5])
    ready = np.array([0.08] * 4 + [0.5, 0.5, 1.1, 0.1])
    grasp = np.array([0.8] * 4 + [0.2, 1.5, 0.75, 0.6])
    poses = [(0.0, rest), (0.7, spread), (1.6, sign), (2.0, sign), (2.7, rest), (3.4, pinch(0)), (3.8, pinch(0))]
    poses += [(4.5, pinch(1)), (4.9, pinch(1)), (5.6, ready), (6.3, ready), (7.3, grasp), (9.0, grasp), (9.6, rest)]
    times, keys = zip(*poses, strict=True)
    for time in np.arange(-LEAD_IN, times[-1] + 0.6, PERIOD):
        at = np.clip(np.searchsorted(times, time), 1, len(times) - 1)
        yield time, landmarks(keys[at - 1] + smoothstep(time, times[at - 1], times[at]) * (keys[at] - keys[at - 1]))


def simulate() -> Iterator[tuple[Array, Frame]]:
    overrides = {f"objects.ball.{key}": value for key, value in BALL.items()}
    hand = Hand.load("package://tendon_hand/config/dexterous.yaml", overrides=overrides)
    robot = SimulatedRobot(hand, real_time=False)
    follower = Follower(Retargeter(hand.description), hand.state().angles)
    ball = hand.world.bodies["ball"]
    for time, points in motion():
        if time < OFFERED[1] + PERIOD:
            hand.place("ball", BALL["position"] + smoothstep(time, *OFFERED) * (IN_THE_PALM - BALL["position"]))
        robot.advance_to(time + LEAD_IN)
        robot.follow(follower.verb, follower.update(LandmarkFrame(time, points)))
        if HELD[0] <= time <= HELD[1] and (ball.pinned or not hand.grasped["ball"]):
            raise RuntimeError(f"the hand does not hold the ball at {time:.1f} s")
        if time >= 0:
            yield points, capture(hand.world, hand)


def beside_landmarks(robot: Image.Image, points: Array) -> Image.Image:
    zoom = 3  # drawn large and reduced, for smooth lines
    person = Image.new("RGB", (zoom * PERSON_WIDTH, zoom * robot.height), "#f1f3f5")
    pen = ImageDraw.Draw(person)
    right, up, _ = view_axes(CAMERA.azimuth, CAMERA.elevation) @ points.T
    pixels = [(zoom * (92 + 1150 * x), zoom * (310 - 1150 * y)) for x, y in zip(right, up, strict=True)]
    pen.polygon([pixels[at] for at in (0, 1, 5, 9, 13, 17)], "#d0ebff")
    for chain in ([0, 1, 2, 3, 4], [0, 5, 9, 13, 17, 0], *(range(root, root + 4) for root in (5, 9, 13, 17))):
        pen.line([pixels[at] for at in chain], "#1c7ed6", 3 * zoom)
    for pixel in pixels:
        pen.circle(pixel, 4 * zoom, "#0b3d5c")
    caption = "A person's hand\n(synthetic landmarks)"
    pen.text((person.width / 2, zoom * 360), caption, "#373e4a", anchor="mm", align="center", font_size=16 * zoom)
    picture = Image.new("RGB", (PERSON_WIDTH + robot.width, robot.height))
    picture.paste(person.reduce(zoom))
    picture.paste(robot, (PERSON_WIDTH, 0))
    return picture


def draw_teleop(out: Path) -> None:
    frames = list(simulate())
    first = round(HELD[0] / PERIOD)  # the loop starts on the grip, for its palette and for viewers that do not play it
    shown = (frames[first:] + frames[:first])[::2]
    with Renderer(shown[0][1].model, CAMERA, ROBOT_SIZE, see_through=False) as renderer:
        pictures = [beside_landmarks(renderer.render(frame), points) for points, frame in shown]
    out.write_bytes(gif(pictures, 2 * PERIOD))
