"""What a hand is given to grasp: a generated set of everyday shapes, and users' meshes."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tendon_hand.errors import InputError, shown
from tendon_hand.files import read_bytes
from tendon_hand.names import first_repeated
from tendon_hand.spec.hand_spec import MAX_MESH_BYTES
from tendon_hand.tendons import values
from tendon_hand.tendons.readings import Array
from tendon_hand.world.convex_pieces import convex_pieces, is_shell
from tendon_hand.world.shapes import Box, Capsule, Cylinder, Mesh, Shape, Sphere

MAX_OBJECTS = 200
_DENSITY = 1000.0  # kg/m³
_X_UP = (math.sqrt(0.5), 0, math.sqrt(0.5), 0)
_Y_UP = (math.sqrt(0.5), math.sqrt(0.5), 0, 0)
_STAVES = 10

ObjectNames = Sequence[str | os.PathLike[str]]


@dataclass(frozen=True)
class Graspable:
    """A rigid object about its middle. It is thinnest along x, and longest along z."""

    name: str
    size: tuple[float, ...]
    mass: float
    shapes: tuple[Shape, ...]


def _mug(radius: float, height: float, wall: float) -> tuple[Shape, ...]:
    stave = (wall, 2 * radius * math.tan(math.pi / _STAVES), height)
    middle = radius - wall / 2
    return (
        *(
            Box(
                stave,
                position=(middle * math.cos(turn), middle * math.sin(turn), 0),
                orientation=(math.cos(turn / 2), 0, 0, math.sin(turn / 2)),
            )
            for turn in (np.arange(_STAVES) * math.tau / _STAVES).tolist()
        ),
        Cylinder(middle, wall, position=(0, 0, (wall - height) / 2)),
        *(Capsule(0.005, 0.026, position=(0, radius + 0.013, z), orientation=_Y_UP) for z in (-0.025, 0.025)),
        Capsule(0.005, 0.05, position=(0, radius + 0.026, 0)),
    )


_KEY = (
    Cylinder(0.012, 0.0025, position=(0, 0, -0.016), orientation=_X_UP),
    Box((0.0025, 0.008, 0.034), position=(0, 0, 0.011)),
)
EVERYDAY = {
    each.name: each
    for each in (
        Graspable("can", (0.066, 0.066, 0.115), 0.35, (Cylinder(0.033, 0.115),)),
        Graspable("ball", (0.066, 0.066, 0.066), 0.058, (Sphere(0.033),)),
        Graspable("box", (0.035, 0.06, 0.09), 0.1, (Box((0.035, 0.06, 0.09)),)),
        Graspable("pen", (0.01, 0.01, 0.14), 0.01, (Capsule(0.005, 0.13),)),
        Graspable("key", (0.0025, 0.024, 0.056), 0.01, _KEY),
        Graspable("card", (0.001, 0.054, 0.086), 0.005, (Box((0.001, 0.054, 0.086)),)),
        Graspable("mug", (0.08, 0.111, 0.09), 0.25, _mug(0.04, 0.09, 0.004)),
    )
}


def graspables(objects: ObjectNames, scale: float | None = None, mass: float | None = None) -> list[Graspable]:
    """By everyday name or by file; with none, every everyday shape. `scale` and `mass` are those of the files."""
    objects = [objects] if isinstance(objects, str | os.PathLike) else objects
    if not isinstance(objects, Sequence) or not all(isinstance(each, str | os.PathLike) for each in objects):
        raise InputError(f"`objects=` takes a list of names and files, not {shown(objects)}")
    if len(objects) > MAX_OBJECTS:
        raise InputError(f"`objects=`: past the limit of {MAX_OBJECTS}. Try them in several runs.")
    for argument, value in (("`scale=`", scale), ("`mass=`", mass)):
        if value is not None and values.positive(value, argument) and all(each in EVERYDAY for each in objects):
            raise InputError(f"{argument} is that of a mesh file, and none is named. Leave it out.")
    found = [
        EVERYDAY.get(str(each)) or _from_file(Path(each).expanduser(), scale, mass) for each in objects or EVERYDAY
    ]
    if twice := first_repeated(each.name for each in found):
        raise InputError(f"two objects are called {twice}. Name it once, or rename one of the files.")
    return found


def _from_file(path: Path, scale: float | None, mass: float | None) -> Graspable:
    from scipy.spatial import ConvexHull

    if not path.suffix and not os.path.lexists(path):
        raise InputError(f"there is no object {shown(str(path))}. Name a mesh file, or one of: {', '.join(EVERYDAY)}.")
    content = read_bytes(path, MAX_MESH_BYTES)
    if mass is None and is_shell(path, content):
        raise InputError(f"{path}: is an open surface, so its volume tells no mass. Close it, or pass `mass=`.")
    pieces = convex_pieces(path, content, scale)
    points = np.vstack(pieces)
    axes = _box_axes(points)
    low, high = (points @ axes).min(axis=0), (points @ axes).max(axis=0)
    mass = mass or float(f"{_DENSITY * sum(ConvexHull(piece).volume for piece in pieces):.3g}")
    shapes = tuple(Mesh(piece @ axes - (low + high) / 2) for piece in pieces)
    return Graspable(path.stem, tuple((high - low).round(5).tolist()), mass, shapes)


def _box_axes(points: Array) -> Array:
    """Right-handed columns, from the shortest side to the longest: the file's own, unless it is drawn askew."""
    principal = np.linalg.eigh(np.cov(points.T))[1]
    axes = principal if np.ptp(points @ principal, axis=0).prod() < 0.8 * np.ptp(points, axis=0).prod() else np.eye(3)
    ordered = axes[:, np.argsort(np.ptp(points @ axes, axis=0).round(5), kind="stable")]
    ordered[:, 0] = np.cross(ordered[:, 1], ordered[:, 2])
    return ordered
