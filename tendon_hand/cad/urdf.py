"""A URDF of a hand, whose joints take the angles that the twin publishes."""

import math
import xml.etree.ElementTree as ET
from pathlib import Path

import mujoco
import numpy as np

from tendon_hand.cad.urdf_limits import joint_limits
from tendon_hand.cad.urdf_links import LinkContents, add_origin, numbers, pose
from tendon_hand.compiler.arm import HAND_BASE, load_arm
from tendon_hand.compiler.cad_model import PALM
from tendon_hand.compiler.plan import JointPlan
from tendon_hand.description.hand_description import (
    HandDescription,
    source_files,
)
from tendon_hand.description.sensors import cameras_of, sensors_of, site_frame
from tendon_hand.files import write_atomically
from tendon_hand.mjcf.assets import asset_files
from tendon_hand.names import unused
from tendon_hand.outputs import XML_COMMENT, check_replaceable, with_mark
from tendon_hand.tendons.readings import Array

_WORLD = "world"
_OPTICAL = np.diag([1.0, -1.0, -1.0, 1.0])  # MuJoCo's cameras look along -z with y up, and REP 103's along z
_X_ALONG_Z = pose(np.zeros(3), np.array([1.0, 0.0, -1.0, 0.0]) / math.sqrt(2))


def root_frame(description: HandDescription) -> str:
    """The name of the simulation's world frame, in the URDF and over ROS."""
    return _WORLD if description.plan.mount else HAND_BASE


def urdf(description: HandDescription) -> str:
    """A hand's URDF. Its joints have the names, signs and zeros of a state's `angles`.

    Args:
        description: The hand, with the arm of its spec's `mount`. Edits to a simulated world do not show in it.

    Returns:
        The XML text. Its root link is `hand_base`, or with an arm `world`. Its meshes are absolute `file://` paths.
    """
    return with_mark(_Writer(description).text().encode(), XML_COMMENT).decode()


def write_urdf(description: HandDescription, out: Path, *, force: bool = False) -> None:
    """Write the URDF to `out`, which must not be one of the hand's own files, nor without `force` someone else's."""
    check_replaceable(out, source_files(description), comment=XML_COMMENT, force=force)
    write_atomically(out, urdf(description).encode())


class _Writer:
    """Links are named after their joints, since the CAD's body names change between exports."""

    def __init__(self, description: HandDescription) -> None:
        model = description.shared_model
        self._model = model
        self._limits = joint_limits(description)
        plan = description.plan
        export = description.export
        root = export.file.root
        self._joints = {model.joint(joint.name).id: joint for joint in plan.joints}
        meshes = [asset for asset in asset_files(root) if asset.element.tag == "mesh"]
        files = {each.element.get("name") or each.path.stem: export.file.path.parent / each.path for each in meshes}
        self._arm_links: set[str] = set()
        if mount := plan.mount:
            arm = load_arm(mount.model, mount.prefix)
            files |= {mesh.name: Path(mesh.file) for mesh in arm.meshes if mesh.file}
            self._arm_links = {body.name for body in arm.bodies if body.name} | {HAND_BASE}
        self._contents = LinkContents(model, files)
        self._robot = ET.Element("robot", name=root.get("model") or "hand")
        self._names = {root_frame(description)}
        self._joint_names = {joint.name for joint in plan.joints}
        # For each body: its link, and the body's frame in that link's.
        self._placed = {0: (ET.SubElement(self._robot, "link", name=root_frame(description)), np.eye(4))}
        self._palm = int(model.body_parentid[model.joint(plan.fingers[0].knuckles[0].name).bodyid[0]])

        exported = {body.get("name") for body in root.iterfind("worldbody/body")}
        tops = {int(model.body_rootid[model.jnt_bodyid[index]]) for index in self._joints}
        for body in range(1, model.nbody):  # parents come first
            parent = model.body_parentid[body]
            if parent in self._placed and (parent or body in tops or model.body(body).name in exported):
                self._add_body(body)
        for finger in plan.fingers:
            site = model.site(finger.tip)
            link, offset = self._placed[int(site.bodyid[0])]
            self._attach(f"{finger.name}_tip", link, offset @ pose(site.pos, site.quat))
        self._add_sensor_frames()

    def text(self) -> str:
        ET.indent(self._robot)
        return f'<?xml version="1.0"?>\n{ET.tostring(self._robot, encoding="unicode")}\n'

    def _add_sensor_frames(self) -> None:
        """Add a frame for each site with a sensor, and each camera that is fixed to a link."""
        model = self._model
        frames = {}
        for sensor in sensors_of(model):
            if sensor.site >= 0:
                site = model.site(sensor.site)
                is_ray = sensor.kind == "rangefinder"
                origin = pose(site.pos, site.quat) @ (_X_ALONG_Z if is_ray else np.eye(4))
                frames[site_frame(model, sensor.site, is_ray)] = int(site.bodyid[0]), origin
        for each in cameras_of(model):
            camera = model.camera(each.id)
            if camera.mode[0] == mujoco.mjtCamLight.mjCAMLIGHT_FIXED.value:
                frames[each.frame] = int(camera.bodyid[0]), pose(camera.pos, camera.quat) @ _OPTICAL
        for name, (body, origin) in frames.items():
            while body not in self._placed and not model.body_weldid[body]:  # a fixed part of the scene
                origin = pose(model.body_pos[body], model.body_quat[body]) @ origin
                body = int(model.body_parentid[body])
            if body in self._placed:
                link, offset = self._placed[body]
                self._attach(name, link, offset @ origin)

    def _add_body(self, body: int) -> None:
        """A URDF joint has one axis, at its link's origin. So a body gets one link for each of its joints."""
        model = self._model
        link, offset = self._placed[int(model.body_parentid[body])]
        offset = offset @ pose(model.body_pos[body], model.body_quat[body])
        own_name = model.body(body).name  # an arm keeps the names of its links
        first = int(model.body_jntadr[body])
        # A joint that is not published, such as a ball, stays as it is at rest.
        indices = [index for index in range(first, first + model.body_jntnum[body]) if index in self._joints]
        for index in indices:
            joint = self._joints[index]
            origin = offset @ pose(model.jnt_pos[index]) @ self._motion_to_zero(index, joint)
            is_whole_link = own_name in self._arm_links and index == indices[-1] and not model.jnt_pos[index].any()
            link = self._attach(own_name if is_whole_link else f"{joint.name}_link", link, origin, index)
            offset = pose(-model.jnt_pos[index])
        if not indices:
            part = own_name if own_name in self._arm_links else f"{link.get('name')}_part"
            name = PALM if body == self._palm and own_name != HAND_BASE else part
            link = self._attach(name, link, offset)
            offset = np.eye(4)
        self._placed[body] = link, offset
        self._contents.fill(link, body, offset)

    def _motion_to_zero(self, index: int, joint: JointPlan) -> Array:
        """The transform from a joint's zero in the CAD to its published zero."""
        axis = self._model.jnt_axis[index]
        amount = joint.zero - self._model.qpos0[self._model.jnt_qposadr[index]]
        if self._slides(index):
            return pose(axis * amount)
        return pose(np.zeros(3), np.array([math.cos(amount / 2), *(axis * math.sin(amount / 2))]))

    def _slides(self, index: int) -> bool:
        return bool(self._model.jnt_type[index] == mujoco.mjtJoint.mjJNT_SLIDE.value)

    def _attach(self, name: str, parent: ET.Element, origin: Array, index: int | None = None) -> ET.Element:
        name = unused(name, self._names)
        link = ET.SubElement(self._robot, "link", name=name)
        joint_name = unused(f"{name}_fixed", self._joint_names) if index is None else self._joints[index].name
        element = ET.SubElement(self._robot, "joint", name=joint_name, type="fixed")
        ET.SubElement(element, "parent", link=parent.attrib["name"])
        ET.SubElement(element, "child", link=name)
        add_origin(element, origin)
        if index is not None:
            self._make_movable(element, index)
        return link

    def _make_movable(self, element: ET.Element, index: int) -> None:
        model = self._model
        joint = self._joints[index]
        limited = model.jnt_limited[index]
        element.set("type", "prismatic" if self._slides(index) else "revolute" if limited else "continuous")
        ET.SubElement(element, "axis", xyz=numbers(*joint.sign * model.jnt_axis[index]))
        limits = {key: f"{value:.4g}" for key, value in self._limits[joint.name]._asdict().items()}
        if limited or self._slides(index):
            lower, upper = sorted(joint.sign * (model.jnt_range[index] - joint.zero)) if limited else (-1e3, 1e3)
            limits |= {"lower": numbers(lower), "upper": numbers(upper)}
        ET.SubElement(element, "limit", limits)
        ET.SubElement(element, "dynamics", damping=numbers(joint.damping), friction=numbers(joint.frictionloss))
