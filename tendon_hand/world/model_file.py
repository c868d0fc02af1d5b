"""A world as a file of plain MJCF, and a world from MJCF or URDF."""

import re
import xml.etree.ElementTree as ET
from pathlib import Path

import mujoco

from tendon_hand.errors import InputError
from tendon_hand.files import read_text
from tendon_hand.mjcf.assets import make_paths_absolute, spec_asset_paths
from tendon_hand.mjcf.packages import find_package_files
from tendon_hand.mjcf.xml_limits import MAX_BYTES, check_expansion
from tendon_hand.outputs import XML_COMMENT, write_output
from tendon_hand.world.engine_errors import engine_errors_in
from tendon_hand.world.export_metadata import read_notes, write_notes
from tendon_hand.world.from_mjspec import register_spec, registry_of
from tendon_hand.world.named_state import NamedState
from tendon_hand.world.shapes import mesh_as_given
from tendon_hand.world.simulation import Records, Simulation

NOTES = "tendon_hand"  # names the notes, and the keyframe that holds the state


def export(sim: Simulation, path: Path) -> None:
    write_root(exported_root(sim, path), path)


def write_root(root: ET.Element, path: Path) -> None:
    ET.indent(root)
    write_output(path, ET.tostring(root, encoding="utf-8") + b"\n", XML_COMMENT)


def exported_root(sim: Simulation, path: Path, inline_all_meshes: bool = False) -> ET.Element:
    """The world as it is now. A mesh with texture coordinates stays a file, unless `inline_all_meshes` drops those."""
    compiled = sim.ready()
    compiled.raise_on_fault()
    if sim.records.switches:
        raise InputError(f"{path}: a command to {min(sim.records.switches)} is on its way. Advance by its delay first.")
    model = compiled.model
    data = compiled.data
    spec = sim.spec.copy()
    for winch in sim.records.tendons.winches():
        winch.save_law(spec)
    for equality in spec.equalities:
        equality.active = bool(data.eq_active[model.equality(equality.name).id])
    for mesh in spec.meshes:
        if mesh.file and (inline_all_meshes or model.mesh_texcoordnum[model.mesh(mesh.name).id] == 0):
            vertices, faces = mesh_as_given(model, model.mesh(mesh.name).id)
            mesh.file = ""
            mesh.content_type = ""
            mesh.uservert = vertices.ravel()
            mesh.userface = faces.ravel()
            mesh.scale = (1, 1, 1)
            mesh.refpos = (0, 0, 0)
            mesh.refquat = (1, 0, 0, 0)
            mesh.usernormal = []
            mesh.userfacenormal = []
            mesh.usertexcoord = []
            mesh.userfacetexcoord = []
    make_paths_absolute(spec)
    with engine_errors_in(path):
        spec.compile()
        text = spec.to_xml()
        read_back = Records(registry_of(mujoco.MjModel.from_xml_string(text)))

    # The engine writes six digits. The state and the notes keep them all.
    root = ET.fromstring(text)
    state = {
        "time": [data.time], "qpos": data.qpos, "qvel": data.qvel, "act": data.act, "ctrl": data.ctrl,
        "mpos": data.mocap_pos.ravel(), "mquat": data.mocap_quat.ravel(),
    }  # fmt: skip
    numbers = {name: " ".join(repr(float(each)) for each in part) for name, part in state.items() if len(part)}
    ET.SubElement(ET.SubElement(root, "keyframe"), "key", {"name": NOTES, **numbers})
    ET.SubElement(ET.SubElement(root, "custom"), "text", name=NOTES, data=write_notes(sim.records, read_back))
    return root


def asset_paths(sim: Simulation) -> list[Path]:
    """The meshes and textures that the world reads."""
    return [Path(sim.spec.modelfiledir, each) for each in spec_asset_paths(sim.spec)]


def read_spec(path: Path) -> mujoco.MjSpec:
    """Parse MJCF or URDF, within the limits on size and nesting. The paths of its assets are made absolute."""
    text = read_text(path, MAX_BYTES)
    if not re.search(r"<(mujoco|robot)\b", text):
        raise InputError(f"{path}: not MJCF or URDF: it has no <mujoco> or <robot> element. Is it the right file?")
    check_expansion(path)
    with engine_errors_in(path):
        # The engine finds included files only if it opens the file itself.
        has_includes = re.search(r"<(include|model)\b", text)
        spec = mujoco.MjSpec.from_file(str(path)) if has_includes else mujoco.MjSpec.from_string(text.lstrip())
        spec.modelfiledir = f"{path.resolve().parent}/"
        find_package_files(spec, path)
        make_paths_absolute(spec)
    return spec


def load(path: Path, floating: bool = False) -> Simulation:
    """Read MJCF or URDF. With `floating`, bodies that the file fixes to the world are set free."""
    spec = read_spec(path)
    with engine_errors_in(path):
        for body in spec.worldbody.bodies if floating else ():
            if not body.joints:
                body.add_freejoint()
        sim, model = register_spec(spec)
    if notes := spec.text(NOTES):
        read_notes(notes.data, sim.records, {joint.name for joint in spec.joints}, path)
        spec.delete(notes)
    if key := spec.key(NOTES):
        data = mujoco.MjData(model)
        mujoco.mj_resetDataKeyframe(model, data, model.key(NOTES).id)
        sim.saved_state = NamedState.of(model, data)
        spec.delete(key)
    spec.nkey = 0
    try:
        sim.ready()
    except (InputError, KeyError, AttributeError) as error:
        raise InputError(f"{path}: its tendon_hand notes do not fit its model: {error}. Export it again.") from None
    return sim
