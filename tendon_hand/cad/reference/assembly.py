"""Assembling printed parts into the exporter's `Robot`, as it would from an Onshape document."""

from pathlib import Path

import numpy as np
from manifold3d import Manifold
from numpy.typing import ArrayLike, NDArray
from onshape_to_robot.geometry import Mesh
from onshape_to_robot.robot import Joint, Link, Part, Robot
from stl.mesh import Mesh as Stl

MM = GRAM = 1e-3
IVORY = (0.90, 0.89, 0.85, 1.0)
SLATE = (0.27, 0.30, 0.35, 1.0)
SERVO_BLUE = (0.12, 0.30, 0.75, 1.0)
_PLASTIC = 1.2e-3  # g/mm³

Pose = NDArray[np.float64]  # 4 x 4, in millimetres until it reaches the exporter


class Assembly:
    """Builds a hand from a right one's parts. A left one is mirrored in the world's y, and each part in its own z."""

    def __init__(self, folder: Path, root: str, left: bool) -> None:
        (folder / "assets").mkdir(exist_ok=True)
        self._folder = folder
        self._left = left
        self.robot = Robot("tendon_hand")
        self.root = Link(root)
        self.root.fixed = True
        self.robot.links.append(self.root)
        self.robot.base_links.append(self.root)

    def part(self, name: str, solid: Manifold, at: Pose, mass_g: float | None, color: tuple[float, ...]) -> Part:
        """A part of uniform density, by default that of plastic. Its mesh is written to the assets."""
        mesh = (solid.mirror((0, 0, 1)) if self._left else solid).simplify(0.01).to_mesh()
        records = np.zeros(len(mesh.tri_verts), dtype=Stl.dtype)
        records["vectors"] = mesh.vert_properties[mesh.tri_verts] * MM
        stl = Stl(records)
        file = f"assets/{name}.stl"
        # Not `stl.save`, whose header holds the time of day.
        (self._folder / file).write_bytes(bytes(80) + np.uint32(len(records)).tobytes() + stl.data.tobytes())
        volume, centre, inertia = stl.get_mass_properties()
        mass = (mass_g or _PLASTIC * solid.volume()) * GRAM
        return Part(name, self._placed(at), mass, centre, inertia * mass / volume, [Mesh(file, np.array(color))])

    def hinge(
        self, joint: str, parent: Link, name: str, at: Pose, stops_deg: ArrayLike, axis: ArrayLike = (0, 0, 1)
    ) -> Link:
        """A new link, on a hinge whose `axis` is in the frame `at`."""
        self.robot.links.append(link := Link(name))
        limits = tuple(np.radians(stops_deg).tolist())
        direction = np.multiply(axis, (-1.0, -1.0, 1.0) if self._left else 1.0) + 0.0
        self.robot.joints.append(Joint(joint, Joint.REVOLUTE, parent, link, self._placed(at), {}, limits, direction))
        return link

    def site(self, link: Link, name: str, at: Pose) -> None:
        link.frames[name] = self._placed(at)

    def _placed(self, at: Pose) -> Pose:
        placed = np.diag([1, -1, 1, 1]) @ at @ np.diag([1, 1, -1, 1]) if self._left else at.copy()
        placed[:3, 3] *= MM
        return placed


def pose(origin: ArrayLike, x: ArrayLike, towards_y: ArrayLike) -> Pose:
    along = np.asarray(x, dtype=np.float64)
    z = np.cross(along, np.asarray(towards_y, dtype=np.float64))
    axes = np.array([along, np.cross(z, along), z])
    placed = shift(origin)
    placed[:3, :3] = (axes / np.linalg.norm(axes, axis=1, keepdims=True)).T
    return placed


def shift(offset: ArrayLike) -> Pose:
    placed = np.eye(4)
    placed[:3, 3] = offset
    return placed
