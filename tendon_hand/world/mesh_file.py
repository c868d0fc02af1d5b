"""Reading the triangles of an STL, OBJ or PLY file."""

import io
import re
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from tendon_hand.errors import InputError, needs_extra
from tendon_hand.files import decode_text

MAX_TRIANGLES = 500_000
_MAX_HOLES = 0.1  # of the surface's area; a mesh with larger openings is a shell, such as a cup with no thickness
_STL_HEADER = 84  # bytes, of which the last four count the triangles
_STL_TRIANGLE = 50
_OBJ_LINE = re.compile(r"^[ \t]*([vf])[ \t]+([^#\n]*)", re.MULTILINE)


def read_mesh(path: Path, content: bytes) -> Any:
    """The file as a `trimesh.Trimesh` in its own unit, with small holes closed."""
    with needs_extra("mesh"):
        import trimesh

    kind = path.suffix[1:].lower()
    if kind not in _READERS:
        raise InputError(f"{path}: a mesh is an .stl, .obj or .ply file. Export it as one of those.")
    content, triangles = _READERS[kind](content)
    if triangles > MAX_TRIANGLES:  # before trimesh, which takes gigabytes for a file of some millions
        raise InputError(f"{path}: past the limit of {MAX_TRIANGLES:,} triangles. Simplify it.")
    mesh = trimesh.Trimesh()
    try:
        loaded = trimesh.load_mesh(io.BytesIO(content), file_type=kind, skip_materials=True, process=False)
        if np.isfinite(loaded.triangles).all():
            mesh = trimesh.Trimesh(loaded.vertices, loaded.faces)  # which joins the vertices that coincide
            mesh.remove_unreferenced_vertices()
    except MemoryError:
        raise
    except Exception:  # its readers raise whatever a damaged file leads them to
        mesh = trimesh.Trimesh()
    if len(mesh.faces) > MAX_TRIANGLES:
        raise InputError(f"{path}: past the limit of {MAX_TRIANGLES:,} triangles. Simplify it.")
    if len(mesh.faces) < 4 or np.linalg.matrix_rank(mesh.vertices - mesh.vertices[0], 1e-5 * mesh.scale) < 3:
        raise InputError(f"{path}: holds no solid: it is damaged, empty or flat. Export it again.")
    return _with_holes_closed(mesh)


def open_edges(mesh: Any) -> Any:
    """The edges that only one triangle has, as pairs of vertices."""
    from trimesh.grouping import group_rows

    return mesh.edges[group_rows(mesh.edges_sorted, require_count=1)]


def _with_holes_closed(mesh: Any) -> Any:
    """Put a fan of triangles over each hole, if they are small. Through a hole, a solid would be taken for a shell."""
    import trimesh

    if not len(edges := open_edges(mesh)):
        return mesh
    labels = trimesh.graph.connected_component_labels(edges, len(mesh.vertices))[edges[:, 0]]
    _, hole, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    centres = np.zeros((len(sizes), 3))
    np.add.at(centres, hole, mesh.vertices[edges].mean(axis=1) / sizes[hole, None])
    fans = np.column_stack([edges[:, ::-1], len(mesh.vertices) + hole])
    closed = trimesh.Trimesh(np.vstack([mesh.vertices, centres]), np.vstack([mesh.faces, fans]), process=False)
    return closed if closed.area <= (1 + _MAX_HOLES) * mesh.area else mesh


def _stl(content: bytes) -> tuple[bytes, int]:
    count = int.from_bytes(content[_STL_HEADER - 4 : _STL_HEADER], "little")
    if (end := _STL_HEADER + _STL_TRIANGLE * count) <= len(content):  # in a text file, the count would be far larger
        return content[:end], count
    text = decode_text(content).lower()
    if "endsolid" not in text[-1000:]:  # it was cut short
        return b"", 0
    facets = re.sub(r"^[ \t]*(end)?solid.*", "", text, flags=re.MULTILINE)  # trimesh is slow on many solids
    return f"solid\n{facets}\nendsolid\n".encode(), text.count("endfacet")


def _obj(content: bytes) -> tuple[bytes, int]:
    """Only the vertices and faces are kept. trimesh is slow on many materials, and takes no tabs or indents."""
    lines: list[str] = []
    vertices = triangles = 0
    for line in _OBJ_LINE.finditer(decode_text(content).replace("\\\n", " ")):
        if line[1] == "v":
            vertices += 1
            words = line[2].split(maxsplit=3)[:3]
        else:
            corners = islice(re.finditer(r"(?<!\S)-?\d{1,10}", line[2]), MAX_TRIANGLES + 3)
            words = [str(at if (at := int(each[0])) > 0 else vertices + 1 + at) for each in corners]
            triangles += max(len(words) - 2, 1)
        if max(triangles, vertices // 3) > MAX_TRIANGLES:
            return b"", MAX_TRIANGLES + 1
        lines.append(" ".join([line[1], *words]))
    return "\n".join(lines).encode(), triangles


def _ply(content: bytes) -> tuple[bytes, int]:
    header = content[: content.find(b"end_header")]
    counts = {name: int(count) for name, count in re.findall(rb"element\s+(face|vertex)\s+(\d{1,20})", header)}
    return content, max(counts.get(b"face", 0), counts.get(b"vertex", 0) // 3)


# Each gives the file as trimesh is to read it, and about how many triangles it has.
_READERS = {"stl": _stl, "obj": _obj, "ply": _ply}
