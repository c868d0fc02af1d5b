"""Drawing frames with MuJoCo's own renderer, on a plain background."""

import math
from copy import copy
from typing import Self

import mujoco
import numpy as np

from tendon_hand.errors import needs_extra
from tendon_hand.view.camera import FIELD_OF_VIEW, Camera
from tendon_hand.view.cords import SLACK, Color, CordGeometry, tension_color
from tendon_hand.view.frame import Frame
from tendon_hand.view.geoms import SEE_THROUGH, floor_geoms, visible_geoms
from tendon_hand.view.render.opengl import gl_context

with needs_extra("view"):
    from PIL import Image, ImageDraw, ImageFont

_FLOOR = (0.62, 0.63, 0.65, 1.0)
_INK = (55, 62, 74)
_OVERSAMPLING = 2
_MAX_PIECES = 20_000


class Renderer:
    """Draws frames of one model off screen. It holds an OpenGL context for the length of a `with` block."""

    def __init__(self, model: mujoco.MjModel, camera: Camera, size: tuple[int, int], see_through: bool) -> None:
        self._model = model = copy(model)
        self._view = camera
        self._see_through = see_through
        self._viewport = mujoco.MjrRect(0, 0, *(_OVERSAMPLING * side for side in size))
        _set_up_lighting(model, camera, self._viewport)
        self._data = mujoco.MjData(model)
        self._scene = mujoco.MjvScene(model, model.ngeom + _MAX_PIECES)
        self._camera = mujoco.MjvCamera()
        self._options = mujoco.MjvOption()
        self._camera.lookat = camera.target
        self._camera.distance = camera.distance
        self._camera.azimuth = camera.azimuth
        self._camera.elevation = camera.elevation
        show_bodies_only(self._options)
        for flag, is_on in (
            ("FOG", True),
            ("SKYBOX", False),
            ("REFLECTION", False),
            ("SHADOW", False),
            ("HAZE", False),
        ):
            self._scene.flags[getattr(mujoco.mjtRndFlag, f"mjRND_{flag}")] = is_on
        self._gl = gl_context(self._viewport.width, self._viewport.height)
        self._gl.make_current()
        self._context = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_100)
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self._context)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Free the OpenGL context."""
        self._gl.make_current()
        self._context.free()
        self._gl.free()

    def render(self, frame: Frame) -> Image.Image:
        """The frame as a picture, with a legend of the cords' colours."""
        data = self._data
        scene = self._scene
        positions, axes = frame.geom_poses()
        data.geom_xpos = positions
        data.geom_xmat = axes.reshape(-1, 9)
        mujoco.mjv_updateScene(self._model, data, self._options, None, self._camera, mujoco.mjtCatBit.mjCAT_ALL, scene)
        for geom in scene.geoms[: scene.ngeom]:
            if geom.type == mujoco.mjtGeom.mjGEOM_PLANE.value:
                geom.matid = -1
                geom.rgba = _FLOOR
                geom.emission = 1.0
                geom.specular = 0.0
            elif self._see_through:
                geom.rgba[3] = min(geom.rgba[3], SEE_THROUGH)
                geom.transparent = True
        self._add_backdrop()
        for cord in frame.cords.values():
            add_cord(scene, cord)
        pixels = np.empty((self._viewport.height, self._viewport.width, 3), np.uint8)
        self._gl.make_current()  # another renderer may have drawn since
        mujoco.mjr_render(self._viewport, scene, self._context)
        mujoco.mjr_readPixels(pixels, None, self._viewport, self._context)
        picture = Image.fromarray(pixels[::-1]).reduce(_OVERSAMPLING)
        if any(not reading.is_fixed for reading in frame.readings.values()):
            return _with_legend(picture, frame.full_tension)
        return picture

    def _add_backdrop(self) -> None:
        """A wall far off in the fog. Where nothing is drawn, the engine leaves black."""
        ahead = self._view.target - self._view.position
        distance = self._view.distance
        wall = self._scene.geoms[self._scene.ngeom]
        start = self._view.target + 10 * ahead
        mujoco.mjv_initGeom(
            wall, mujoco.mjtGeom.mjGEOM_BOX, np.ones(3), start, np.eye(3).ravel(), np.ones(4, np.float32)
        )
        mujoco.mjv_connector(wall, mujoco.mjtGeom.mjGEOM_CYLINDER, 300 * distance, start, start + ahead)
        wall.emission = 1.0
        self._scene.ngeom += 1


def show_bodies_only(options: mujoco.MjvOption) -> None:
    """Hide the engine's own sites, tendons and flexes, since `add_cord` draws the cords."""
    options.sitegroup[:] = options.tendongroup[:] = options.flexgroup[:] = 0


def add_cord(scene: mujoco.MjvScene, cord: CordGeometry) -> None:
    """Add a capsule for each segment, as far as the scene has room."""
    capsule = mujoco.mjtGeom.mjGEOM_CAPSULE
    zero = np.zeros(3)
    color = np.array([*cord.color, 1], np.float32)
    for start, end in cord.segments[: scene.maxgeom - scene.ngeom]:
        geom = scene.geoms[scene.ngeom]
        mujoco.mjv_initGeom(geom, capsule, zero, zero, np.eye(3).ravel(), color)
        mujoco.mjv_connector(geom, capsule, cord.radius, start, end)
        geom.emission = 0.25
        geom.specular = 0.1
        scene.ngeom += 1


def _set_up_lighting(model: mujoco.MjModel, camera: Camera, viewport: mujoco.MjrRect) -> None:
    shown = np.append(visible_geoms(model), floor_geoms(model))
    visual = model.vis
    model.geom_group[:] = len(mujoco.MjvOption().geomgroup) - 1
    model.geom_group[shown] = 0
    visual.global_.offwidth = viewport.width
    visual.global_.offheight = viewport.height
    visual.global_.fovy = math.degrees(FIELD_OF_VIEW)
    visual.global_.orthographic = False
    visual.quality.offsamples = 0
    visual.quality.shadowsize = 0
    model.stat.extent = camera.distance
    visual.map.znear = 0.05
    visual.map.zfar = 20
    visual.map.fogstart = 1 + 0.5 * camera.size / camera.distance  # the floor fades out just behind the subject
    visual.map.fogend = visual.map.fogstart + 0.5
    visual.rgba.fog = (1, 1, 1, 1)
    light = visual.headlight
    light.active = True
    light.ambient = [0.42] * 3
    light.diffuse = [0.6] * 3
    light.specular = [0.1] * 3
    model.light_active[:] = False


def _with_legend(picture: Image.Image, full_tension: float) -> Image.Image:
    unit = max(min(picture.size) // 45, 9)
    pen = ImageDraw.Draw(picture)
    font = ImageFont.load_default(1.15 * unit)
    y = picture.height - 1.4 * unit

    def write(x: float, text: str) -> float:
        pen.text((x, y), text, _INK, font, anchor="lm")
        return x + pen.textlength(text, font) + unit / 2

    def swatch(x: float, width: float, color: Color) -> float:
        pen.rectangle((x, y - unit / 5, x + width, y + unit / 5), tuple(round(255 * part) for part in color))
        return x + width

    top = f"{full_tension:g} N"
    width = pen.textlength(f"slack0{top}", font) + 13.5 * unit
    pen.rounded_rectangle((unit / 2, y - 0.9 * unit, width, y + 0.9 * unit), unit / 3, "white")  # over a dark body too
    x = write(unit, "slack")
    for _ in range(3):
        x = swatch(x, unit / 2, SLACK) + unit / 2
    x = write(x + unit, "0")
    for share in np.linspace(0, 1, 16):
        x = swatch(x, 0.4 * unit, tension_color(share))
    write(x + unit / 2, top)
    return picture
