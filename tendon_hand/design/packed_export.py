"""A hand's model with all of its files in memory, so that a worker needs no shared disk."""

import hashlib
import xml.etree.ElementTree as ET
from pathlib import Path

import mujoco

from tendon_hand.compiler.cad_export import CadExport
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.errors import InputError
from tendon_hand.files import read_bytes
from tendon_hand.mjcf.assets import spec_asset_paths
from tendon_hand.mjcf.xml_file import read_xml
from tendon_hand.sim.hand import Hand
from tendon_hand.spec.hand_spec import HandSpec
from tendon_hand.world.engine_errors import engine_errors_in

MAX_BYTES = 512 * 1024 * 1024  # of meshes and textures together


class PackedExport(CadExport):
    def __init__(self, folder: Path) -> None:
        super().__init__(read_xml(folder / "robot.xml"))
        scene = read_xml(folder / "scene.xml").root
        self._scene = ET.tostring(scene, encoding="unicode")
        self._includes = {"robot.xml": ET.tostring(self.bare)}
        self._assets: dict[str, bytes] = {}
        room = MAX_BYTES
        for name in map(str, spec_asset_paths(super()._parse_scene(with_robot=True))):
            self._assets[name] = read_bytes(folder / name, MAX_BYTES)
            if (room := room - len(self._assets[name])) < 0:
                raise InputError(f"{folder}: its assets are past the limit of {MAX_BYTES >> 20} MiB. Simplify them.")
        self._pack_includes(scene)
        self._pack_includes(self.bare)

    def hand(self, spec: HandSpec) -> Hand:
        return Hand(HandDescription(spec, self))

    def digest(self) -> str:
        digest = hashlib.sha256(self._scene.encode())
        for content in (*self._includes.values(), *self._assets.values()):
            digest.update(hashlib.sha256(content).digest())
        return digest.hexdigest()

    def _parse_robot(self) -> mujoco.MjSpec:
        return self._parse(self._includes["robot.xml"].decode(), self.file.path)

    def _parse_scene(self, with_robot: bool) -> mujoco.MjSpec:
        return self._parse(self._scene, self.file.path.with_name("scene.xml"), with_robot)

    def _parse(self, text: str, path: Path, with_robot: bool = True) -> mujoco.MjSpec:
        includes = self._includes if with_robot else self._includes | {"robot.xml": self.included(with_robot)}
        with engine_errors_in(path):
            return mujoco.MjSpec.from_string(text, include=includes, assets=self._assets)

    def _pack_includes(self, root: ET.Element) -> None:
        for include in root.iter("include"):
            if (name := str(Path(include.get("file", "")))) not in self._includes:
                included = read_xml(self.file.path.parent / name).root
                self._includes[name] = ET.tostring(included)
                self._pack_includes(included)
