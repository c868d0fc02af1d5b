"""Reading a spec, and merging it with those that it extends."""

import os
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

from tendon_hand.assignments import assignments
from tendon_hand.errors import InputError, unknown
from tendon_hand.files import read_bytes
from tendon_hand.mjcf.xml_limits import model_files
from tendon_hand.spec import schema
from tendon_hand.spec.dimensions import DIMENSIONS, read_dimensions
from tendon_hand.spec.entry_checks import (
    check_cords,
    check_drives,
    check_fingers,
    check_objects,
)
from tendon_hand.spec.extends import beside, find_base
from tendon_hand.spec.joint_units import migrated
from tendon_hand.spec.patterns import Entry, Fingers, MergedEntry, Section, bindings, fill
from tendon_hand.spec.shipped import spec_file
from tendon_hand.spec.table_routing import table_entries
from tendon_hand.yaml_file import Place, read_yaml, validated

MAX_FILES = 16  # in a chain of `extends`
MAX_FINGERS = 32
MAX_MESH_BYTES = 64 * 1024 * 1024

_File = tuple[schema.SpecFile, Place]
SpecPath = str | os.PathLike[str] | None


@dataclass(frozen=True)
class Exclusion:
    links: tuple[str, str]
    place: Place


@dataclass(frozen=True)
class HandSpec:
    paths: tuple[Path, ...]
    """The root spec first, then each that extends the one before."""
    model_folder: Path
    timestep: float
    friction: float
    drive: str
    fingers: list[MergedEntry[schema.FingerEntry]]
    guides: list[MergedEntry[schema.GuideEntry]]
    pulleys: list[MergedEntry[schema.PulleyEntry]]
    cords: list[MergedEntry[schema.CordEntry]]
    drives: list[MergedEntry[schema.DriveEntry]]
    exclusions: list[Exclusion]
    objects: list[MergedEntry[schema.ObjectEntry]]
    intervals: dict[tuple[str, ...], tuple[float, float]]
    """Of each calibrated value, by its section, name and key. A later calibration's beats an earlier one's."""
    servos: Section[schema.ServoEntry]
    rods: Section[schema.RodEntry]
    # These two name things in the model, so their patterns wait for it.
    joints: Section[schema.JointEntry]
    shapes: Section[schema.ShapeEntry]
    mount: MergedEntry[schema.MountEntry] | None
    files: tuple[_File, ...]
    """What was read, and the entries that were laid over it."""
    meshes: dict[Path, bytes] = field(default_factory=dict, repr=False)
    """The content of each object's file, so that it goes wherever the spec does."""

    @property
    def knuckles(self) -> Fingers:
        return {finger.name: finger.value.knuckles for finger in self.fingers}

    @property
    def hardware(self) -> schema.Hardware:
        """The `hardware` table: of each key, the value in the last file that gives it."""
        tables = [file.hardware.model_dump(exclude_unset=True) for file, _ in self.files]
        return schema.Hardware(**{key: value for table in tables for key, value in table.items()})

    @property
    def mount_model(self) -> Path:
        """The arm's file."""
        assert self.mount
        return self._file(self.mount.at("model"), str(self.mount.value.model)).absolute()

    def mesh_path(self, each: MergedEntry[schema.ObjectEntry]) -> Path:
        """The file of an object that is a mesh."""
        return self._file(each.at("file"), str(each.value.file))

    def _file(self, place: Place, name: str) -> Path:
        """A name counts from the spec file that gives it, or from the working folder if an override does."""
        return beside(place, name) if place.path in self.paths else Path(name).expanduser()

    def source_files(self) -> Iterator[Path]:
        """Every file that the hand is made from. The model is read only once the specs have been taken."""
        yield from self.paths
        yield from (path.absolute() for path in self.meshes)
        yield self.model_folder / "config.json"
        yield self.model_folder / DIMENSIONS
        yield from self.model_folder.glob(".last_*")
        for model in [self.model_folder / name for name in ("scene.xml", "robot.xml", "tendons.xml")]:
            yield from model_files(model)
        if self.mount:
            yield from model_files(self.mount_model)

    def extended(self, entries: Mapping[str, object], argument: str = "an override") -> "HandSpec":
        """The spec with more entries laid over it. `argument` names those in messages. No file is read."""
        return _merge([*self.files, _overlay(entries, argument)], self.paths, lambda: self.model_folder, self.meshes)

    def held_joints(self, joints: Collection[str]) -> set[str]:
        """Those of `joints` that a servo holds still, or that have a motor."""
        return {
            name for name, each in self.joints.settings_among(joints).items() if each.value.hold or each.value.motor
        }


def load_spec(path: SpecPath = None, overlay: Mapping[str, object] | None = None, *, exported: bool = True) -> HandSpec:
    """Read a spec file; by default, the shipped hand's. `overlay` is the content of one more spec that extends it."""
    files = _read_chain(spec_file(path))
    paths = tuple(top.path for _, top in files)
    if overlay:
        files.append(_overlay(overlay, "an override"))
    has_table = _last_set([file for file, _ in files], "table")
    under = [_table_layer(_model_folder(files, exported), exported)] if has_table else []
    return _merge(under + files, paths, lambda: _model_folder(files, exported), {})


def _table_layer(model_folder: Path, exported: bool) -> _File:
    table, top = read_dimensions(model_folder / DIMENSIONS)
    entries = table_entries(table, top)
    if exported and table.mark.encode() not in read_bytes(model_folder / "robot.xml", MAX_MESH_BYTES):
        raise InputError(f"{top.path} has changed since the hand was made from it. Run `tendon-hand reexport`.")
    return validated(entries, schema.SpecFile, top), top


def _overlay(entries: Mapping[str, object], argument: str) -> _File:
    top = Place.of_argument(argument)
    return validated({"version": schema.VERSION, **entries}, schema.SpecFile, top), top


def _merge(
    files: list[_File], paths: tuple[Path, ...], model_folder: Callable[[], Path], meshes: Mapping[Path, bytes]
) -> HandSpec:
    current = [(migrated(file), top) for file, top in files]

    def section(name: str, kind: str, entry: type[Entry], fingers: Fingers) -> Section[Entry]:
        return Section(kind, entry, [(getattr(file, name), top / name) for file, top in current], fingers)

    finger_section = section("fingers", "finger", schema.FingerEntry, {})
    if not 0 < len(names := finger_section.declared_names()) <= MAX_FINGERS:
        raise (files[0][1] / "fingers").error(f"a hand has 1 to {MAX_FINGERS} fingers, and this one {len(names)}.")
    fingers = finger_section.settings(names, binding="finger")
    knuckles = check_fingers(fingers)
    spec = HandSpec(
        paths=paths,
        files=tuple(files),
        model_folder=model_folder(),
        timestep=_last_set([file for file, _ in files], "timestep"),
        friction=_last_set([file.contacts for file, _ in files], "friction"),
        drive=_last_set([file for file, _ in files], "drive"),
        fingers=fingers,
        objects=section("objects", "object", schema.ObjectEntry, knuckles).declared(),
        intervals={
            (part, name, key): interval
            for file, _ in current
            for part, entries in file.calibration.intervals.items()
            for name, entry in entries.items()
            for key, interval in entry.items()
        },
        servos=section("servos", "drive", schema.ServoEntry, knuckles),
        rods=section("rods", "driven cord", schema.RodEntry, knuckles),
        guides=section("guides", "guide", schema.GuideEntry, knuckles).declared(),
        pulleys=section("pulleys", "pulley", schema.PulleyEntry, knuckles).declared(),
        cords=section("cords", "cord", schema.CordEntry, knuckles).declared(),
        drives=section("drives", "drive", schema.DriveEntry, knuckles).declared(),
        mount=_mount(files),
        exclusions=_exclusions(files, knuckles),
        joints=section("joints", "joint", schema.JointEntry, knuckles),
        shapes=section("shapes", "link", schema.ShapeEntry, knuckles),
    )
    check_cords(spec)
    check_drives(spec)
    check_objects(spec)
    for each in (each for each in spec.objects if each.value.file):
        path = spec.mesh_path(each)
        try:
            spec.meshes[path] = meshes.get(path) or read_bytes(path, MAX_MESH_BYTES)
        except InputError as error:
            raise each.at("file").error(str(error)) from None
    # A misspelt name is an error also while its rod is not in use.
    spec.rods.settings([str(drive.value.cord) for drive in spec.drives])
    return spec


def fidelities_in(text: str) -> dict[str, str] | None:
    """The fidelities by finger in words such as "linear index=rod", as a flag or a ROS parameter gives them."""
    return assignments(text.replace(",", " ").split(), "fidelity", "[FINGER=]NAME", default_name="*") or None


def shorthands(path: SpecPath, fidelity: str | Mapping[str, str] | None, drive: str | None) -> dict[str, object]:
    """The overlay that these two arguments stand for."""
    overlay: dict[str, object] = {}
    if drive is not None:
        if drive not in get_args(schema.DriveKind):
            raise InputError(unknown("drive", drive, get_args(schema.DriveKind)))
        overlay["drive"] = drive
    if fidelity is not None:
        by_finger = dict(fidelity) if isinstance(fidelity, Mapping) else {"*": fidelity}
        fingers = [finger.name for finger in load_spec(path).fingers] if by_finger.keys() - {"*"} else []
        for finger, each in by_finger.items():
            if finger not in ["*", *fingers]:
                raise InputError(f"fidelity: {unknown('finger', finger, fingers)}")
            if each not in get_args(schema.Fidelity):
                raise InputError(unknown("fidelity", each, get_args(schema.Fidelity)))
        overlay["fingers"] = {finger: {"fidelity": each} for finger, each in by_finger.items()}
    return overlay


def _read_chain(path: Path) -> list[_File]:
    if path.is_dir():
        raise InputError(f"{path}: is a folder. Name the spec file, such as {path / 'hand.yaml'}.")
    files = [read_yaml(path, schema.SpecFile, schema.VERSION)]
    while (base := files[0][0].extends) is not None:
        place = files[0][1] / "extends"
        path = find_base(place, base)
        if len(files) == MAX_FILES or any(path.samefile(top.path) for _, top in files):
            raise place.error(f"the specs extend each other in a circle, or more than {MAX_FILES} deep.")
        files.insert(0, read_yaml(path, schema.SpecFile, schema.VERSION))
    return files


def _model_folder(files: list[_File], exported: bool) -> Path:
    """Unless `exported`, the folder may still be waiting for its first export."""
    file, top = next(((file, top) for file, top in reversed(files) if file.model is not None), files[0])
    folder = beside(top / "model", "model" if file.model is None else file.model)
    for name in ("scene.xml", "robot.xml"):
        if not (os.path.isfile(folder / name) if exported else os.path.isdir(folder)):  # noqa: PTH112, PTH113
            first = " For a first export, run `tendon-hand reexport`." if os.path.isdir(folder) else ""  # noqa: PTH112
            raise (top / "model").error(
                f"there is no {folder / name}. Name the folder that holds scene.xml and robot.xml, from this file's."
                + first
            )
    return folder.resolve()


def _last_set(tables: list[schema.SpecFile] | list[schema.Contacts], key: str) -> Any:
    return getattr(next((table for table in reversed(tables) if key in table.model_fields_set), tables[0]), key)


def _mount(files: list[_File]) -> MergedEntry[schema.MountEntry] | None:
    values: dict[str, Any] = {}
    places: dict[str, Place] = {}
    place = files[0][1]
    for file, top in files:
        for key, value in file.mount.model_dump(exclude_unset=True).items():
            place = top / "mount"
            values[key] = value
            places[key] = place / key
    entry = schema.MountEntry(**values)
    if not values or ("model" in values and entry.model is None):  # `model: null` takes the hand off its arm
        return None
    if entry.model is None or entry.body is None:
        raise place.error("a mount needs the arm's file and a body of it, as in {model: arm.xml, body: flange}.")
    return MergedEntry("mount", entry, place, places)


def _exclusions(files: list[_File], fingers: Fingers) -> list[Exclusion]:
    exclusions = []
    for file, top in files:
        for index, pair in enumerate(file.contacts.exclude):
            place = top / "contacts" / "exclude" / index
            for binding in bindings(" ".join(pair), fingers, place):
                exclusions.append(Exclusion(tuple(fill(pair, binding, place)), place))
    return exclusions
