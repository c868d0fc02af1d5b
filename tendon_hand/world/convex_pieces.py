"""A mesh file as convex pieces, which is all that the engine collides. V-HACD finds them, and they are cached."""

import hashlib
import io
import warnings
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from tendon_hand.errors import InputError, needs_extra
from tendon_hand.files import cache_folder, write_atomically
from tendon_hand.tendons.readings import Array
from tendon_hand.world.mesh_file import open_edges, read_mesh

_CONVEX = 0.98  # of its hull's volume
_IN_METRES = (0.002, 0.5)  # the longest side of something for a hand
_IN_MILLIMETRES = (15.0, 500.0)
_SIZES = (1e-3, 10.0)  # m, with any scale
_VHACD: dict[str, Any] = {"maxConvexHulls": 32, "resolution": 200_000, "maxNumVerticesPerCH": 32, "asyncACD": False}
_CACHE_VERSION = 2


def convex_pieces(path: Path, content: bytes, scale: float | None) -> list[Array]:
    """The vertices of each piece of a file [m]. With no `scale`, its size tells metres from millimetres."""
    side = float(_read(path, content).extents.max())
    if scale is None:
        scale = _guessed_scale(path, side)
    if not _SIZES[0] <= side * scale <= _SIZES[1]:
        raise InputError(f"{path}: at this scale it is {side * scale:.3g} m long. For millimetres, the scale is 0.001.")
    if is_shell(path, content):
        warnings.warn(
            f"{path} is an open surface, and is taken for a thin shell. A solid must be closed.", stacklevel=2
        )
    return [piece * scale for piece in _pieces(path, content)]


def _guessed_scale(path: Path, side: float) -> float:
    if _IN_METRES[0] <= side <= _IN_METRES[1]:
        return 1.0
    if _IN_MILLIMETRES[0] <= side <= _IN_MILLIMETRES[1]:
        message = f"{path} is read in millimetres, and so is {side:.3g} mm long. To say so, give it a scale of 0.001."
        warnings.warn(message, stacklevel=3)
        return 0.001
    raise InputError(
        f"{path}: it is {side:.3g} units long, and its unit is not clear. Give its scale, in metres for each unit: "
        "1 for metres, 0.01 for centimetres, 0.001 for millimetres, 0.0254 for inches."
    )


def is_shell(path: Path, content: bytes) -> bool:
    """Whether the file is an open surface, which has no inside."""
    return bool(len(open_edges(_read(path, content))))


_read = lru_cache(maxsize=8)(read_mesh)


def _pieces(path: Path, content: bytes) -> list[Array]:
    """The vertices of each convex piece, in the file's own unit."""
    mesh = _read(path, content)
    if mesh.is_watertight and abs(mesh.volume) >= _CONVEX * mesh.convex_hull.volume:
        return [np.array(mesh.convex_hull.vertices)]
    vertices, faces = np.array(mesh.vertices), np.array(mesh.faces)
    key = hashlib.sha256(repr((_CACHE_VERSION, _VHACD)).encode() + content).hexdigest()
    cached = cache_folder() / "convex_pieces" / f"{key}.npz"
    with suppress(OSError, ValueError, EOFError, BadZipFile), np.load(io.BytesIO(cached.read_bytes())) as arrays:
        return list(arrays.values())
    with needs_extra("mesh"):
        from vhacdx import compute_vhacd

    triangles = np.column_stack([np.full(len(faces), 3), faces]).ravel().astype(np.uint32)
    pieces = [np.array(points) for points, _ in compute_vhacd(vertices, triangles, **_VHACD)]
    thinnest = 1e-4 * np.ptp(vertices, axis=0).max()
    if not (pieces := [each for each in pieces if np.linalg.matrix_rank(each - each[0], thinnest) == 3]):
        raise InputError(f"{path}: has no volume. Give its surfaces a thickness.")
    np.savez(archive := io.BytesIO(), *pieces)
    with suppress(OSError, InputError):  # with no cache it is only slower
        cached.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(cached, archive.getvalue())
    return pieces
