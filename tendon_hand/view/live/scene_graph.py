"""The page's 3D scene: bodies, cords, lights and each browser's camera."""

import math
from collections import defaultdict
from typing import Any

import mujoco
import numpy as np
import trimesh
import viser
from mjviser.conversions import merge_geoms
from numpy.typing import NDArray

from tendon_hand.tendons.readings import Array
from tendon_hand.view.camera import FIELD_OF_VIEW, Viewpoint, framing, half_extents
from tendon_hand.view.frame import Frame
from tendon_hand.view.geoms import SEE_THROUGH, floor_geoms, geom_colors, visible_geoms

_TUBE = trimesh.creation.cylinder(radius=1.0, height=1.0, sections=10)
_SMOOTH = [getattr(mujoco.mjtGeom, f"mjGEOM_{kind}").value for kind in ("SPHERE", "CAPSULE", "ELLIPSOID")]
_EDITABLE = ("geom_rgba", "geom_size", "geom_pos", "geom_quat")
_COMPILED = ("geom_type", "geom_bodyid", "geom_group", "geom_matid", "geom_dataid", "mat_rgba", "mesh_vert")
_MAX_ZOOM_OUT = 2.0  # for a body that falls for ever
_PALEST_SEE_THROUGH = 0.55  # a paler body that is not opaque vanishes against the white page
_COMMANDED_COLOR = (0.0, 0.45, 0.7)
_COMMANDED_OPACITY = 0.35
_SAME_POSE = 0.02  # of a quaternion's parts, about 2°; a commanded body this near its estimate is not drawn
_MIN_ZOOM = 0.01  # of the field of view; a smaller change is not sent


class SceneGraph:
    """Runs in the server's event loop.

    Each body is a batch of one mesh. A browser applies a plain mesh's pose a frame sooner than a batch's, and the
    cords, which are a batch, would trail behind.
    """

    def __init__(self, server: viser.ViserServer) -> None:
        self.see_through = False
        self._server = server
        self._scene = server.scene
        self._model: mujoco.MjModel | None = None
        self._compiled = 0
        self._appearance: tuple[object, ...] = ()
        self._tubes = b""
        self._poses = np.empty((0, 7))
        self._meshes: list[tuple[int, viser.BatchedMeshHandle]] = []
        self._commanded: list[tuple[int, viser.BatchedMeshHandle]] = []
        self._grids: list[viser.GridHandle] = []
        self._cords: viser.BatchedMeshHandle | None = None
        # Plain lights keep the cords' colours true, and cost little where WebGL runs in software.
        self._scene.configure_default_lights(enabled=False)
        self._scene.configure_environment_map(None)
        self._scene.add_light_ambient("/lights/all", intensity=0.75)
        self._key = self._scene.add_light_directional("/lights/key", intensity=2.1)
        self._back = self._scene.add_light_directional("/lights/back", intensity=1.1)

    def aim(self, frame: Frame, viewpoint: Viewpoint) -> None:
        """Put the lights, and every browser's camera, in their places for a new model."""
        camera = self._camera = framing([frame], *viewpoint, aspect=1.0)
        self._extents = half_extents(frame, camera)
        self._largest_extent = _MAX_ZOOM_OUT * self._extents.max()
        behind = (camera.position - camera.target) / camera.distance
        left = np.cross(behind, (0, 0, 1))
        self._key.position = behind + 0.7 * left + (0, 0, 0.8)
        self._back.position = -left - 0.5 * behind
        self._server.initial_camera.fov = FIELD_OF_VIEW
        cameras: list[Any] = [client.camera for client in self._server.get_clients().values()]
        for each in [self._server.initial_camera, *cameras]:
            each.near = 0.01 * camera.distance
            each.far = 200 * camera.distance
            each.position = camera.position
            each.look_at = camera.target

    def keep_in_sight(self, frame: Frame) -> None:
        """Fit each browser's field of view to its canvas, and to all the room that the model has moved in.

        The cameras stay where their users have put them.
        """
        extents = np.maximum(self._extents, half_extents(frame, self._camera, free_bodies=False))
        width, height = self._extents = np.minimum(extents, self._largest_extent)
        for client in self._server.get_clients().values():
            camera = client.camera
            if camera.image_width and camera.image_height:
                fov = 2 * math.atan(max(height, width / camera.aspect))
                if abs(camera.fov - fov) > _MIN_ZOOM * fov:
                    camera.fov = fov

    def draw(self, frame: Frame) -> None:
        """Send what has changed."""
        model = frame.model
        poses = np.hstack([frame.positions, frame.orientations]).round(6)
        if model is not self._model:
            self._model = model
            self._compiled = _digest(model, _COMPILED)
        appearance = (model.nbody, self._compiled, _digest(model, _EDITABLE), self.see_through, not frame.commanded)
        if appearance != self._appearance:
            self._appearance = appearance
            self._poses = poses
            self._build(frame)
        moved = (poses != self._poses).any(axis=1)
        self._poses = poses
        for body, mesh in self._meshes:
            if moved[body]:
                mesh.batched_positions = frame.positions[[body]].astype(np.float32)
                mesh.batched_wxyzs = frame.orientations[[body]].astype(np.float32)
        self._draw_cords(frame)
        if frame.commanded:
            self._draw_commanded(frame, *frame.commanded)

    def _draw_commanded(self, frame: Frame, positions: Array, orientations: Array) -> None:
        differs = np.abs(orientations - frame.orientations).max(axis=1) > _SAME_POSE
        for body, mesh in self._commanded:
            mesh.visible = bool(differs[body])
            if differs[body]:
                mesh.batched_positions = positions[[body]].astype(np.float32)
                mesh.batched_wxyzs = orientations[[body]].astype(np.float32)

    def _build(self, frame: Frame) -> None:
        for handle in [*self._grids, *(mesh for _, mesh in self._meshes + self._commanded)]:
            handle.remove()
        model = frame.model
        colors = geom_colors(frame.model)
        groups = defaultdict(list)
        for geom in visible_geoms(model):
            groups[model.geom_bodyid[geom], model.geom_type[geom] in _SMOOTH, *colors[geom]].append(geom)
        self._meshes = []
        self._commanded = []
        for number, ((body, is_smooth, *rgb, alpha), geoms) in enumerate(groups.items()):
            shape = merge_geoms(model, geoms)
            opacity = min(alpha, SEE_THROUGH) if self.see_through else alpha
            color = np.array([rgb])
            if opacity < 1 and color.mean() > _PALEST_SEE_THROUGH:
                color *= _PALEST_SEE_THROUGH / color.mean()
            mesh = self._scene.add_batched_meshes_simple(
                f"/bodies/{number}", shape.vertices, shape.faces, frame.orientations[[body]], frame.positions[[body]],
                batched_colors=_linear_light(color), opacity=None if opacity == 1 else float(opacity),
                flat_shading=not is_smooth, lod="off", cast_shadow=False, receive_shadow=False,
            )  # fmt: skip
            self._meshes.append((body, mesh))
            if frame.commanded and model.body_weldid[body]:
                mesh = self._scene.add_batched_meshes_simple(
                    f"/commanded/{number}", shape.vertices, shape.faces, frame.orientations[[body]],
                    frame.positions[[body]], batched_colors=_linear_light(np.array([_COMMANDED_COLOR])),
                    opacity=_COMMANDED_OPACITY, lod="off", cast_shadow=False, receive_shadow=False, visible=False,
                )  # fmt: skip
                self._commanded.append((body, mesh))
        cell = 10.0 ** np.floor(np.log10(model.stat.extent / 1.5)) / 2
        positions, axes = frame.geom_poses()
        self._grids = [
            self._scene.add_grid(
                f"/floors/{geom}", 40 * cell, 40 * cell, cell_size=cell, section_size=10 * cell,
                cell_color=(225, 228, 233), section_color=(205, 209, 216), shadow_opacity=0.0,
                position=positions[geom], wxyz=viser.transforms.SO3.from_matrix(axes[geom]).wxyz,
            )
            for geom in floor_geoms(model)
        ]  # fmt: skip

    def _draw_cords(self, frame: Frame) -> None:
        rows = [
            np.column_stack(
                [each.segments.reshape(-1, 6), np.tile([each.radius, *each.color], (len(each.segments), 1))]
            )
            for each in frame.cords.values()
        ]
        tubes = np.vstack([np.empty((0, 10)), *rows]).round(6)
        if tubes.tobytes() == self._tubes:
            return
        self._tubes = tubes.tobytes()
        starts = tubes[:, :3]
        ends = tubes[:, 3:6]
        radii = tubes[:, 6]
        colors = _linear_light(tubes[:, 7:])
        spans = (ends - starts) * np.where(ends[:, 2:] < starts[:, 2:], -1, 1)  # upwards, so z never turns to -z
        lengths = np.linalg.norm(spans, axis=1)
        turns = np.column_stack([lengths + spans[:, 2] + 1e-12, -spans[:, 1], spans[:, 0], np.zeros(len(spans))])
        turns /= np.linalg.norm(turns, axis=1, keepdims=True)
        middles = (starts + ends) / 2
        scales = np.column_stack([radii, radii, lengths + radii / 2])
        if self._cords is None:
            self._cords = self._scene.add_batched_meshes_simple(
                "/cords", _TUBE.vertices, _TUBE.faces, turns, middles, batched_scales=scales, batched_colors=colors,
                lod="off", cast_shadow=False, receive_shadow=False,
            )  # fmt: skip
        else:
            self._cords.batched_wxyzs = turns
            self._cords.batched_positions = middles
            self._cords.batched_scales = scales
            self._cords.batched_colors = colors


def _digest(model: mujoco.MjModel, arrays: tuple[str, ...]) -> int:
    return hash(tuple(getattr(model, name).tobytes() for name in arrays))


def _linear_light(colors: Array) -> NDArray[np.uint8]:
    """sRGB from 0 to 1, as the bytes that a batch's colours are given in."""
    return (255 * colors**2.2).round().astype(np.uint8)
