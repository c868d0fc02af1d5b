"""Synthetic films: a twin with markers on its index finger, rendered by MuJoCo, then spoilt as a phone would."""

from fractions import Fraction

import av
import cv2
import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from tendon_hand import Hand
from tendon_hand.logs.playback import Player
from tendon_hand.view.render.opengl import gl_context
from tendon_hand.vision.markers.detection import marker_cells
from tendon_hand.vision.markers.layout import marked_fingers

SIDE = 0.010
# On the shipped hand: each marker's body, and its place in the open pose. They face +y, the side of the thumb.
PLACES = {
    "palm": (0.0, 0.0425, 0.183),
    "index_proximal": (0.0, 0.0415, 0.224),
    "index_intermediate": (0.0, 0.0415, 0.259),
    "index_distal": (0.0, 0.0415, 0.283),
}
FACING = Rotation.from_euler("x", -90, degrees=True)


def uneven_times(seconds, rate, seed=0):
    """With a phone's jitter, and a rate that falls by a third half way."""
    periods = np.random.default_rng(seed).uniform(0.85, 1.15, round(2 * seconds * rate)) / rate
    periods[round(seconds * rate / 2) :] *= 1.5
    times = np.cumsum([0, *periods]).round(3)
    return times[times <= seconds]


def motion(hand, commands, times):
    """At each time: the engine's joint positions by name, and the index finger's angles."""
    hand.reset()
    player = Player(hand, commands, hand.world.timestep)
    poses, angles = [], []
    for time in times:
        player.advance_to(time)
        poses.append({name: hand.data.joint(name).qpos[0] for name in hand.description.joints})
        angles.append([hand.state().angles[name] for name in hand.knuckles["index"]])
    return poses, np.array(angles)


def marked_model(seed, size):
    """The shipped hand, with each marker 1 mm out of place, turned 5° in its plane, and leaning 5° out of it."""
    hand, draw = Hand.load(), np.random.default_rng(seed)
    mujoco.mj_kinematics(hand.model, hand.data)
    spec = hand.description.export.scene()
    (finger,) = [each for each in marked_fingers(hand.description) if each.name == "index"]
    for number, (body, place) in zip(finger.ids, PLACES.items(), strict=True):
        cells = np.kron(np.pad(marker_cells(number), 1, constant_values=235).clip(25, 235), np.ones((32, 32), np.uint8))
        texture = spec.add_texture(name=f"m{number}", type=mujoco.mjtTexture.mjTEXTURE_2D, width=256, height=256)
        texture.data = np.repeat(cells, 3).tobytes()
        material = spec.add_material(name=f"m{number}", specular=0)
        material.textures[mujoco.mjtTextureRole.mjTEXROLE_RGB] = texture.name
        shift, lean = (np.array([np.cos(way), np.sin(way), 0]) for way in draw.uniform(0, 2 * np.pi, 2))
        twist = draw.choice([-5, 5]) + 90 * draw.integers(4)
        turn = FACING * Rotation.from_rotvec(5 * lean, degrees=True) * Rotation.from_euler("z", twist, degrees=True)
        link = hand.data.body(body)
        to_link = Rotation.from_quat(link.xquat, scalar_first=True).inv()
        spec.body(body).add_geom(
            type=mujoco.mjtGeom.mjGEOM_BOX,
            size=(SIDE * 2 / 3, SIDE * 2 / 3, 5e-5),
            pos=to_link.apply(place + FACING.apply(0.001 * shift) - link.xpos),
            quat=(to_link * turn).as_quat(scalar_first=True),
            material=material.name,
            mass=0,
        )
    spec.visual.global_.offwidth, spec.visual.global_.offheight = size
    spec.visual.global_.fovy = np.degrees(2 * np.arctan(size[1] / 2 / 1000))  # a focal length of 1000 pixels
    spec.visual.quality.offsamples = spec.visual.quality.shadowsize = 0
    spec.visual.quality.numslices = spec.visual.quality.numstacks = 6
    spec.visual.headlight.ambient = [0.5] * 3
    spec.visual.map.znear = 0.02
    return spec.compile()


def rendered(poses, seed=0, size=(1280, 720), tilt=25, shake=0.0):
    """Pictures from 27 cm, tilted in a direction that the seed chooses. `shake` is a hand-held camera's [°]."""
    model = marked_model(seed, size)
    data, camera, options = mujoco.MjData(model), mujoco.MjvCamera(), mujoco.MjvOption()
    options.sitegroup[:] = 0
    scene = mujoco.MjvScene(model, 2000)
    for flag in ("SHADOW", "REFLECTION", "SKYBOX", "HAZE"):
        scene.flags[getattr(mujoco.mjtRndFlag, f"mjRND_{flag}")] = False
    way = 0.6 + 1.3 * seed
    sight = Rotation.from_rotvec(tilt * np.array([np.cos(way), 0, np.sin(way)]), degrees=True).apply([0, -1, 0])
    gl = gl_context(*size)
    gl.make_current()
    context = mujoco.MjrContext(model, 100)
    mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, context)
    try:
        for at, pose in enumerate(poses):
            for name, position in pose.items():
                data.joint(name).qpos = position
            mujoco.mj_fwdKinematics(model, data)
            sway = shake * np.sin(at * np.array([0.11, 0.07, 0.05]))
            camera.lookat, camera.distance = np.array([0.02, 0.04, 0.228]) + 0.004 * sway, 0.27
            camera.azimuth = np.degrees(np.arctan2(sight[1], sight[0])) + sway[0]
            camera.elevation = np.degrees(np.arcsin(sight[2])) + sway[1]
            mujoco.mjv_updateScene(model, data, options, None, camera, mujoco.mjtCatBit.mjCAT_ALL, scene)
            for geom in scene.geoms[: scene.ngeom]:
                if geom.type == mujoco.mjtGeom.mjGEOM_PLANE.value:  # its texture would be half of the time
                    geom.rgba[3] = 0
            pixels, viewport = np.empty((size[1], size[0], 3), np.uint8), mujoco.MjrRect(0, 0, *size)
            mujoco.mjr_render(viewport, scene, context)
            mujoco.mjr_readPixels(pixels, None, viewport, context)
            yield cv2.max(cv2.flip(pixels, 0), (20, 20, 20, 0))
    finally:
        context.free()
        gl.free()


def write_film(path, times, pictures, blur=1.0, noise=3, rotation=0, quality=26, tags=None):
    """H.264 with these time stamps. With `rotation` [°], the frames are stored on their side, and flagged."""
    grain = None
    with av.open(str(path), "w", options={"movflags": "use_metadata_tags"} if tags else {}) as movie:
        movie.metadata.update(tags or {})
        stream = movie.add_stream("libx264", rate=30, options={"crf": str(quality), "preset": "superfast"})
        stream.codec_context.time_base = stream.time_base = Fraction(1, 1000)
        for at, (time, picture) in enumerate(zip(times, pictures, strict=True)):
            picture = np.ascontiguousarray(np.rot90(picture, -rotation // 90))
            if grain is None:
                stream.height, stream.width = picture.shape[:2]
                if rotation:
                    stream.set_display_rotation(rotation)
                grain = np.random.default_rng(0).normal(0, noise, picture.size + 10**5).round().astype(np.int16)
            picture = cv2.GaussianBlur(picture, (0, 0), blur) if blur else picture
            specks = grain[at * 7919 % 10**5 :][: picture.size].reshape(picture.shape)
            frame = av.VideoFrame.from_ndarray(cv2.add(picture, specks, dtype=cv2.CV_8U), "rgb24")
            frame.pts, frame.time_base = round(1000 * time), Fraction(1, 1000)
            movie.mux(stream.encode(frame))
        movie.mux(stream.encode())
    return path
