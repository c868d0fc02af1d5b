"""The shapes that bodies are made of. Sizes are whole lengths, and a round shape's axis is its z."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import mujoco
import numpy as np
from numpy.typing import ArrayLike

from tendon_hand.errors import InputError
from tendon_hand.files import read_bytes
from tendon_hand.tendons import values
from tendon_hand.tendons.readings import Array
from tendon_hand.world.engine_errors import engine_errors_in
from tendon_hand.world.rigid_body import UPRIGHT, Inertial, matrix, quaternion

_CONE_SIDES = 128
_MAX_MESH_BYTES = 64 * 1024 * 1024
_Geom = mujoco.mjtGeom


@dataclass(frozen=True)
class Geometry:
    """A checked shape, in the engine's terms."""

    kind: mujoco.mjtGeom
    size: Sequence[float] = (0.0, 0.0, 0.0)
    mesh: tuple[Array, Array] | None = None
    """Vertices and faces."""
    heights: Array | None = None


@dataclass(frozen=True)
class Shape:
    _: KW_ONLY
    position: ArrayLike = (0.0, 0.0, 0.0)
    """In the body's frame."""
    orientation: ArrayLike = UPRIGHT

    def _geometry(self, owner: str) -> Geometry:
        raise NotImplementedError


@dataclass(frozen=True)
class Sphere(Shape):
    """A sphere, for `World.add_compound`.

    Attributes:
        radius: Its radius [m].
        position: In the body's frame [m].
        orientation: A quaternion (w, x, y, z) or a rotation matrix, in the body's frame.
    """

    radius: float

    def _geometry(self, owner: str) -> Geometry:
        return Geometry(_Geom.mjGEOM_SPHERE, (values.positive(self.radius, f"{owner}: radius"), 0, 0))


@dataclass(frozen=True)
class Box(Shape):
    """A box, for `World.add_compound`.

    Attributes:
        size: Its whole lengths in x, y and z [m].
        position: In the body's frame [m].
        orientation: A quaternion (w, x, y, z) or a rotation matrix, in the body's frame.
    """

    size: ArrayLike

    def _geometry(self, owner: str) -> Geometry:
        return Geometry(_Geom.mjGEOM_BOX, _halves(self.size, f"{owner}: size", 3))


@dataclass(frozen=True)
class _Round(Shape):
    radius: float
    height: float

    def _size(self, owner: str) -> tuple[float, float, float]:
        return values.positive(self.radius, f"{owner}: radius"), values.positive(self.height, f"{owner}: height") / 2, 0


class Cylinder(_Round):
    """A cylinder along z, for `World.add_compound`.

    Attributes:
        radius: Its radius [m].
        height: Its whole length [m].
        position: In the body's frame [m].
        orientation: A quaternion (w, x, y, z) or a rotation matrix, in the body's frame.
    """

    def _geometry(self, owner: str) -> Geometry:
        return Geometry(_Geom.mjGEOM_CYLINDER, self._size(owner))


class Capsule(_Round):
    """A capsule along z, for `World.add_compound`.

    Attributes:
        radius: Its radius [m].
        height: Between the centres of its caps [m].
        position: In the body's frame [m].
        orientation: A quaternion (w, x, y, z) or a rotation matrix, in the body's frame.
    """

    def _geometry(self, owner: str) -> Geometry:
        return Geometry(_Geom.mjGEOM_CAPSULE, self._size(owner))


class Cone(_Round):
    """A cone of 128 sides, for `World.add_compound`. Its origin is half way up, and its tip is towards +z.

    Attributes:
        radius: Of its base [m].
        height: From base to tip [m].
        position: In the body's frame [m].
        orientation: A quaternion (w, x, y, z) or a rotation matrix, in the body's frame.
    """

    def _geometry(self, owner: str) -> Geometry:
        radius, half, _ = self._size(owner)
        angles = np.linspace(0, 2 * np.pi, _CONE_SIDES, endpoint=False)
        rim = np.column_stack([radius * np.cos(angles), radius * np.sin(angles), np.full(_CONE_SIDES, -half)])
        return Mesh(np.vstack([rim, (0, 0, half)]))._geometry(owner)


@dataclass(frozen=True)
class Mesh(Shape):
    """A mesh, for `World.add_compound`. It collides, and has its mass, as its convex hull.

    Attributes:
        source: An STL or OBJ file, or an array of vertices.
        scale: Metres for each unit of the source.
        position: In the body's frame [m].
        orientation: A quaternion (w, x, y, z) or a rotation matrix, in the body's frame.
    """

    source: str | PathLike[str] | ArrayLike
    scale: float = 1.0

    def _geometry(self, owner: str) -> Geometry:
        spec = mujoco.MjSpec()
        mesh = spec.add_mesh(name="mesh", scale=[values.positive(self.scale, f"{owner}: scale")] * 3)
        if isinstance(self.source, str | PathLike):
            path = Path(self.source)
            mesh.file = f"mesh{path.suffix.lower()}"
            owner = f"{owner}: {path}"
            spec.assets = {mesh.file: read_bytes(path, _MAX_MESH_BYTES)}
        else:
            vertices = values.array(self.source, f"{owner}: the vertices")
            if vertices.ndim != 2 or vertices.shape[1] != 3 or len(vertices) < 4:
                raise InputError(f"{owner}: a mesh needs a file, or at least four vertices of three numbers each")
            mesh.uservert = vertices.ravel()
        spec.worldbody.add_geom(type=_Geom.mjGEOM_MESH, meshname="mesh")
        with engine_errors_in(owner):
            return Geometry(_Geom.mjGEOM_MESH, mesh=mesh_as_given(spec.compile(), 0))


@dataclass(frozen=True)
class Ground(Shape):
    def _geometry(self, owner: str) -> Geometry:
        return Geometry(_Geom.mjGEOM_PLANE, (0, 0, 0.1))


@dataclass(frozen=True)
class HeightMap(Shape):
    heights: ArrayLike
    size: ArrayLike

    def _geometry(self, owner: str) -> Geometry:
        heights = values.array(self.heights, f"{owner}: heights")
        if heights.ndim != 2 or min(heights.shape) < 2:
            raise InputError(f"{owner}: heights must be a grid of at least 2 by 2 numbers")
        return Geometry(_Geom.mjGEOM_HFIELD, _halves(self.size, f"{owner}: size", 2), heights=heights)


def mesh_as_given(model: mujoco.MjModel, at: int) -> tuple[Array, Array]:
    """A mesh's vertices and faces, before the compiler moved them to its principal axes."""
    vertices = model.mesh_vert[model.mesh_vertadr[at] :][: model.mesh_vertnum[at]]
    faces = model.mesh_face[model.mesh_faceadr[at] :][: model.mesh_facenum[at]]
    return model.mesh_pos[at] + vertices @ matrix(model.mesh_quat[at]).T, faces.copy()


class Solid:
    """Checked shapes, ready to be added to a body."""

    def __init__(self, shapes: Any, owner: str) -> None:
        if not isinstance(shapes, Sequence) or not shapes or not all(isinstance(each, Shape) for each in shapes):
            raise InputError(f"{owner}: needs a list of shapes, such as [Sphere(0.1), Box((1, 1, 1))]")
        self._owner = owner
        self._parts = [
            (
                shape._geometry(owner),
                values.vector(shape.position, f"{owner}: a shape's position"),
                quaternion(shape.orientation, f"{owner}: a shape's orientation"),
            )
            for shape in shapes
        ]
        self.is_terrain = isinstance(shapes[0], Ground | HeightMap)

    def inertial(self) -> Inertial:
        """Its mass properties, at one density throughout."""
        spec = mujoco.MjSpec()
        self.add_to(spec, spec.worldbody.add_body(name="solid"))
        with engine_errors_in(self._owner):
            return Inertial.of(spec.compile(), 1)

    def add_to(self, spec: mujoco.MjSpec, body: mujoco.MjsBody, **attributes: Any) -> None:
        for index, (geometry, position, orientation) in enumerate(self._parts):
            name = f"{body.name}:{index}"
            geom = body.add_geom(name=name, type=geometry.kind, pos=position, quat=orientation, **attributes)
            geom.fromto[0] = np.nan  # none, whatever the model's defaults say
            if geometry.mesh:
                vertices, faces = geometry.mesh
                mesh = spec.add_mesh(name=name, uservert=vertices.ravel(), userface=faces.ravel(), scale=(1, 1, 1))
                geom.meshname = name
                mesh.inertia = mujoco.mjtMeshInertia.mjMESH_INERTIA_CONVEX
            elif (heights := geometry.heights) is not None:
                # The engine scales the heights to run from 0 to 1, on a base of the given thickness.
                size = (*geometry.size, max(np.ptp(heights), 1e-9), 0.1)
                rows, columns = heights.shape
                spec.add_hfield(
                    name=name, nrow=rows, ncol=columns, size=size, userdata=(heights - heights.min()).ravel()
                )
                geom.hfieldname = name
                geom.pos[2] = heights.min()
            else:
                geom.size = geometry.size


def _halves(size: Any, what: str, count: int) -> list[float]:
    return [values.positive(side, what) / 2 for side in values.vector(size, what, count).tolist()]
