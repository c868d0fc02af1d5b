"""What the hand collides as: simple shapes fitted to the CAD geometry, and the pairs left out."""

from collections.abc import Iterator

import mujoco
import numpy as np

from tendon_hand.compiler.bounding_boxes import bounding_box, parts, rotation
from tendon_hand.compiler.cad_export import OURS
from tendon_hand.compiler.cad_model import CadModel
from tendon_hand.compiler.plan import ShapePlan, Vector
from tendon_hand.errors import unknown
from tendon_hand.spec.hand_spec import HandSpec
from tendon_hand.spec.patterns import MergedEntry
from tendon_hand.spec.schema import ShapeEntry
from tendon_hand.tendons.readings import Array


def plan_shapes(spec: HandSpec, cad: CadModel) -> tuple[ShapePlan, ...]:
    links = cad.links(spec.fingers[0].value.knuckles[0])
    # One name a link, so that a pattern meets each link once: the name that the spec uses, else its joint's.
    names = {body: name for name, body in links.items() if name not in cad.sites}
    used: dict[int, str] = {}
    for name in spec.shapes.declared_names():
        if name in links and used.setdefault(links[name], name) != name:
            raise spec.shapes.place(name).error(f"{used[links[name]]} is the same link. Call it by one name.")
    shapes: list[ShapePlan] = []
    for setting in spec.shapes.settings(list((names | used).values())):
        shapes += _fit(setting, links[setting.name], cad)
    return tuple(sorted(shapes, key=lambda shape: shape.name))


def plan_exclusions(spec: HandSpec, cad: CadModel) -> tuple[tuple[str, str], ...]:
    model = cad.model
    links = cad.links(spec.fingers[0].value.knuckles[0])
    # The engine skips a link and its parent, but not when that parent is fixed to the world.
    pairs = {
        (fixed, body)
        for body in range(1, model.nbody)
        if model.body_weldid[body] != 0 and model.body_weldid[model.body_parentid[model.body_weldid[body]]] == 0
        for fixed in [int(model.body_parentid[model.body_weldid[body]])]
        if fixed != 0
    }
    for exclusion in spec.exclusions:
        for name in exclusion.links:
            if name not in links:
                raise exclusion.place.error(unknown("link", name, links))
        first, second = sorted(links[name] for name in exclusion.links)
        if first == second:
            raise exclusion.place.error(f"{' and '.join(exclusion.links)} are the same link. Name two.")
        pairs.add((first, second))
    return tuple(sorted((cad.body_name(first), cad.body_name(second)) for first, second in pairs))


def rounded(values: Array) -> Vector:
    """Round to a micrometre, so that the last bits of arithmetic do not show in a built file."""
    return tuple((np.round(values, 6) + 0.0).tolist())


def _fit(setting: MergedEntry[ShapeEntry], body: int, cad: CadModel) -> Iterator[ShapePlan]:
    entry = setting.value
    model = cad.model
    if entry.shape == "none":
        return
    if not (geoms := parts(model, body)):
        raise setting.at("shape").error(f"{setting.name} has no CAD geometry to fit. Give it `shape: none`.")
    groups = [[geom] for geom in geoms] if entry.per_part or entry.shape == "mesh" else [geoms]
    for number, group in enumerate(groups, start=1):
        name = f"{OURS}{setting.name}" + (f":{number}" if len(groups) > 1 else "")
        if entry.shape == "mesh":
            yield _copy_of_part(name, cad.body_name(body), model, group[0])
            continue
        box = bounding_box(model, group)
        thin, wide, long = box.half_sizes - entry.shrink
        if thin <= 1e-6:
            raise setting.at("shrink").error(
                f"nothing is left of {setting.name}, which is {2 * box.half_sizes[0]:.4f} m thick. Shrink it less."
            )
        radius = (thin + wide) / 2
        size = {
            "box": (thin, wide, long),
            "capsule": (radius, max(long - radius, 1e-6), 0),
            "sphere": ((thin + wide + long) / 3, 0, 0),
        }[entry.shape]
        yield ShapePlan(name, cad.body_name(body), entry.shape, rounded(np.array(size)), *_pose(box.centre, box.axes))


def _copy_of_part(name: str, body: str, model: mujoco.MjModel, geom: int) -> ShapePlan:
    kind = mujoco.mjtGeom(model.geom_type[geom]).name.removeprefix("mjGEOM_").lower()
    position = model.geom_pos[geom]
    axes = rotation(model.geom_quat[geom])
    if kind != "mesh":
        return ShapePlan(name, body, kind, rounded(model.geom_size[geom]), *_pose(position, axes))
    # The compiler moved the geom to the mesh's principal frame, and will do so again.
    mesh = model.geom_dataid[geom]
    axes = axes @ rotation(model.mesh_quat[mesh]).T
    return ShapePlan(
        name, body, kind, (0, 0, 0), *_pose(position - axes @ model.mesh_pos[mesh], axes), model.mesh(mesh).name
    )


def _pose(position: Array, axes: Array) -> tuple[Vector, Vector]:
    quaternion = np.empty(4)
    mujoco.mju_mat2Quat(quaternion, axes.flatten())
    return rounded(position), rounded(quaternion)
