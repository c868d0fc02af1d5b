"""Other dimensions than the CAD's: links that are longer or shorter, and fingers that are moved or turned.

They are laid over the export each time that it is loaded, and never written to its files.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial

import mujoco
import numpy as np

from tendon_hand.compiler.bounding_boxes import rotation
from tendon_hand.compiler.cad_export import OURS, CadExport
from tendon_hand.compiler.cad_model import CadModel
from tendon_hand.spec.hand_spec import HandSpec
from tendon_hand.spec.patterns import MergedEntry
from tendon_hand.spec.schema import FingerEntry, JointEntry
from tendon_hand.tendons.readings import Array
from tendon_hand.yaml_file import Place

# The part of a link that stretches, in shares of its length. The rest keeps its distance from the nearer knuckle.
_STRETCHED = (0.4, 0.6)
_STRETCHED_IN_MESHES = (0.25, 0.75)  # wider, so that a mesh does not fold at half its length
_RATIOS = (0.55, 2.0)
_MAX_LINKAGE_GAP = 1e-5  # m
_UPRIGHT = np.array([1.0, 0.0, 0.0, 0.0])
_Geom = mujoco.mjtGeom
_LONG_AXES = {
    _Geom.mjGEOM_BOX.value: {0: 0, 1: 1, 2: 2},
    _Geom.mjGEOM_ELLIPSOID.value: {0: 0, 1: 1, 2: 2},
    _Geom.mjGEOM_CAPSULE.value: {2: 1},
    _Geom.mjGEOM_CYLINDER.value: {2: 1},
}  # by each axis that a shape can grow along: the index of that size

Edit = Callable[[mujoco.MjSpec], None]


def has_own_dimensions(spec: HandSpec) -> bool:
    lengths = (entry.link_length for file, _ in spec.files for entry in file.joints.values())
    return any(lengths) or any(map(_is_moved, spec.fingers))


def reshaped(export: CadExport, spec: HandSpec) -> CadExport:
    """The export with the spec's dimensions, in place of any that it had."""
    if not has_own_dimensions(spec):
        return export.as_drawn
    cad = CadModel(export.as_drawn)
    edits: list[Edit] = []
    knuckles = [knuckle for finger in spec.fingers for knuckle in finger.value.knuckles]
    joints = spec.joints.settings_among(cad.joints)
    for name, joint in joints.items():
        if joint.value.link_length and name not in knuckles:
            raise joint.at("link_length").error(f"{name} is no knuckle. Write <knuckle> for all of those.")
    for finger in spec.fingers:
        for index, name in enumerate(finger.value.knuckles):
            cad.check_joint(name, finger.at("knuckles") / index)
        for name in finger.value.knuckles:
            if joints[name].value.link_length:
                edits += _stretch_link(cad, finger, joints[name])
        if _is_moved(finger):
            edits += _move_finger(cad, spec, finger)
    _check_linkages(cad, edited := export.edited(edits), spec)
    return edited


def _check_linkages(drawn: CadModel, edited: CadExport, spec: HandSpec) -> None:
    """Two sites that an equality joins must still meet, or the linkage would start out strained."""
    model = drawn.model
    joins_sites = model.eq_objtype == mujoco.mjtObj.mjOBJ_SITE.value
    if not joins_sites.any():
        return

    def gap(cad: CadModel, first: str, second: str) -> float:
        mujoco.mj_kinematics(cad.model, data := mujoco.MjData(cad.model))
        return float(np.linalg.norm(data.site(first).xpos - data.site(second).xpos))

    changed = CadModel(edited)
    for pair in zip(model.eq_obj1id[joins_sites], model.eq_obj2id[joins_sites], strict=True):
        first, second = (model.site(at).name for at in pair)
        if (apart := abs(gap(changed, first, second) - gap(drawn, first, second))) > _MAX_LINKAGE_GAP:
            raise spec.files[-1][1].error(
                f"link_length, offset or rotation_deg pulls a linkage apart: {first} is {1000 * apart:.2f} mm from "
                f"{second}, to which it is joined. Change a linkage's dimensions in the CAD."
            )


def _is_moved(finger: MergedEntry[FingerEntry]) -> bool:
    return any(finger.value.offset) or any(finger.value.rotation_deg)


def _move_finger(cad: CadModel, spec: HandSpec, finger: MergedEntry[FingerEntry]) -> Iterator[Edit]:
    """Move a finger, with the guides on the palm that only its cords use, and a part named `<finger>_mount`."""
    model = cad.model
    knuckle = cad.joints[finger.value.knuckles[0]]
    first = int(knuckle.bodyid[0])
    palm = int(model.body_parentid[first])
    data = mujoco.MjData(model)
    mujoco.mj_kinematics(model, data)
    axes = data.xmat[palm].reshape(3, 3)
    turn = np.empty(4)
    mujoco.mju_euler2Quat(turn, np.radians(finger.value.rotation_deg), "XYZ")
    turn[1:] = turn[1:] @ axes
    pivot = (data.xanchor[knuckle.id] - data.xpos[palm]) @ axes
    shift = pivot - rotation(turn) @ pivot + np.array(finger.value.offset) @ axes
    move = partial(_mover, cad, finger.at("offset"), palm, shift=shift, turn=turn)
    own = _own_guides(cad, spec, finger)
    body = cad.spec.body(cad.body_name(palm))
    yield move("bodies", [each.id for each in body.bodies].index(first))
    yield from (move("sites", at) for at, site in enumerate(body.sites) if site.name in own)
    for at, geom in enumerate(body.geoms):
        if geom.name in own or f"{finger.name}_mount" in (geom.name, geom.meshname):
            yield move("geoms", at)


def _own_guides(cad: CadModel, spec: HandSpec, finger: MergedEntry[FingerEntry]) -> set[str]:
    """The CAD's names along the cords that reach this finger, less those along any other cord."""
    links = {int(cad.joints[name].bodyid[0]) for name in finger.value.knuckles}
    on_finger = {name for name, body in cad.links(finger.value.knuckles[0]).items() if body in links}
    placed_from = {each.name: each.value.at or each.name for each in spec.guides}
    placed_from |= {each.name: each.value.at or each.name for each in spec.pulleys}
    own: set[str] = set()
    others: set[str] = set()
    for cord in spec.cords:
        steps = [[step] if isinstance(step, str) else [step.wrap, step.side] for step in cord.value.route]
        names = {placed_from.get(name, name) for step in [*steps, cord.value.via[-1:]] for name in step if name}
        (own if (names | cord.value.arms.keys()) & on_finger else others).update(names)
    return own - others


def _stretch_link(cad: CadModel, finger: MergedEntry[FingerEntry], joint: MergedEntry[JointEntry]) -> Iterator[Edit]:
    model = cad.model
    place = joint.at("link_length")
    link = int(cad.joints[joint.name].bodyid[0])
    start = cad.joints[joint.name].pos
    end, next_link = _far_end(cad, finger, joint)
    drawn = float(np.linalg.norm(end - start))
    length = joint.value.link_length or drawn
    if not _RATIOS[0] * drawn <= length <= _RATIOS[1] * drawn:
        least, most = (ratio * drawn for ratio in _RATIOS)
        raise place.error(f"the link of {joint.name} is {drawn:.4g} m in the CAD. Give {least:.3g} to {most:.3g} m.")
    along = (end - start) / drawn
    growth = (length - drawn) * along

    def shifts(points: Array, stretched: tuple[float, float] = _STRETCHED) -> Array:
        return np.interp((points - start) @ along / drawn, stretched, (0.0, 1.0))[..., None] * growth

    name = cad.body_name(link)
    body = cad.spec.body(name)
    move = partial(_mover, cad, place, link, turn=_UPRIGHT)
    for at, child in enumerate(body.bodies):
        yield move("bodies", at, shift=growth if child.id == next_link else shifts(model.body_pos[child.id]))
    for at, site in enumerate(body.sites):
        if next_link is not None or site.name == finger.value.tip:  # the last link grows beyond its anchors
            yield move("sites", at, shift=shifts(model.site_pos[site.id]))
    for at, geom in enumerate(model.geom(each.id) for each in body.geoms):
        axes = rotation(geom.quat)
        axis = int(np.abs(along @ axes).argmax())
        size_at = _LONG_AXES.get(int(geom.type[0]), {}).get(axis)
        if geom.type[0] == _Geom.mjGEOM_MESH.value:
            mesh = model.mesh(geom.dataid[0])
            points = model.mesh_vert[mesh.vertadr[0] :][: mesh.vertnum[0]] @ axes.T + geom.pos
            faces = model.mesh_face[mesh.faceadr[0] :][: mesh.facenum[0]].copy()
            _check_has_no_frame(body.geoms[at], place)
            yield partial(_set_mesh, name, at, points + shifts(points, _STRETCHED_IN_MESHES), faces)
        elif size_at is None:
            yield move("geoms", at, shift=shifts(geom.pos))
        else:
            back, front = shifts(geom.pos + np.outer([-1, 1], geom.size[size_at] * axes[:, axis]))
            size = geom.size.copy()
            size[size_at] = max(size[size_at] + (front - back) @ axes[:, axis] / 2, 1e-6)
            _check_has_no_frame(body.geoms[at], place)
            yield partial(_set_geom, name, at, geom.pos + (back + front) / 2, geom.quat.copy(), size)
    if model.body_mass[link] > 0:
        yield partial(_set_inertia, name, *_stretched_inertia(model, link, start, along, length / drawn))


def _far_end(
    cad: CadModel, finger: MergedEntry[FingerEntry], joint: MergedEntry[JointEntry]
) -> tuple[Array, int | None]:
    """The next knuckle in the link's frame, with the body that it moves; or the fingertip, and None."""
    link = cad.joints[joint.name].bodyid[0]
    later = finger.value.knuckles[finger.value.knuckles.index(joint.name) + 1 :]
    if not later:
        tip = cad.sites.get(finger.value.tip or "")
        if tip is None or tip.bodyid[0] != link:
            raise joint.at("link_length").error(f"it ends at the tip. Name a CAD site on it as {finger.name}'s `tip`.")
        return tip.pos, None
    child = cad.model.body(cad.joints[later[0]].bodyid[0])
    if child.parentid[0] != link:
        raise joint.at("link_length").error(f"no single link joins {joint.name} to {later[0]}. Change it in the CAD.")
    return child.pos + rotation(child.quat) @ cad.joints[later[0]].pos, child.id


def _stretched_inertia(
    model: mujoco.MjModel, link: int, start: Array, along: Array, ratio: float
) -> tuple[float, Array, Array]:
    """The mass, its centre and the inertia tensor of a link that is stretched evenly, at the same density."""
    stretch = np.eye(3) + (ratio - 1) * np.outer(along, along)
    axes = stretch @ rotation(model.body_iquat[link])
    principal = model.body_inertia[link]
    moments = ratio * axes @ np.diag(principal.sum() / 2 - principal) @ axes.T
    centre = start + stretch @ (model.body_ipos[link] - start)
    return ratio * model.body_mass[link], centre, np.trace(moments) * np.eye(3) - moments


def _mover(cad: CadModel, place: Place, parent: int, kind: str, at: int, *, shift: Array, turn: Array) -> Edit:
    """The edit that turns and then shifts one of a body's `bodies`, `sites` or `geoms`, in that body's frame."""
    name = cad.body_name(parent)
    _check_has_no_frame(getattr(cad.spec.body(name), kind)[at], place)

    def move(spec: mujoco.MjSpec) -> None:
        body = spec.body(name)
        getattr(body, kind)[at].set_frame(body.add_frame(pos=shift, quat=turn))

    return move


def _check_has_no_frame(element: mujoco.MjsBody | mujoco.MjsSite | mujoco.MjsGeom, place: Place) -> None:
    if element.frame is not None:
        raise place.error("a part that this moves is inside a <frame>. Take it out, or change it in the CAD.")


def _set_mesh(body: str, at: int, points: Array, faces: Array, spec: mujoco.MjSpec) -> None:
    name = f"{OURS}stretched:{body}:{at}"
    mesh = spec.add_mesh(name=name, uservert=points.ravel().tolist(), userface=faces.ravel().tolist(), scale=(1, 1, 1))
    mesh.inertia = mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL  # any surface has this one, and the link has its own
    _set_geom(body, at, np.zeros(3), _UPRIGHT, np.zeros(3), spec)
    spec.body(body).geoms[at].meshname = name


def _set_geom(body: str, at: int, position: Array, orientation: Array, size: Array, spec: mujoco.MjSpec) -> None:
    geom = spec.body(body).geoms[at]
    geom.fromto[0] = math.nan
    geom.alt.type = mujoco.mjtOrientation.mjORIENTATION_QUAT
    geom.pos = position
    geom.quat = orientation
    geom.size = size


def _set_inertia(name: str, mass: float, centre: Array, inertia: Array, spec: mujoco.MjSpec) -> None:
    body = spec.body(name)
    body.explicitinertial = True
    body.mass = mass
    body.ipos = centre
    body.iquat = _UPRIGHT
    body.ialt.type = mujoco.mjtOrientation.mjORIENTATION_QUAT
    body.inertia = np.zeros(3)
    body.fullinertia = inertia[[0, 1, 2, 0, 0, 1], [0, 1, 2, 1, 2, 2]]
