"""The files of the hand that a node runs, as one archive. A client loads the same hand from it, whatever is on disk."""

import io
import json
import os
import shutil
import tempfile
import weakref
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from tendon_hand import HandDescription, InputError

_VERSION = b"tendon_hand files 1"


def pack_hand(description: HandDescription) -> bytes:
    """A ZIP archive of the spec's layers, overrides included, and of the model's files under their absolute paths."""
    spec = description.spec
    folder = spec.model_folder
    files = [path for path in spec.source_files() if path not in spec.paths]
    layers = [
        file.model_dump(mode="json", exclude_unset=True, exclude={"extends": True, "model": True, "table": True})
        for file, _ in spec.files
    ]
    layers[0]["model"] = _member(folder)
    if mount := description.plan.mount:
        arm = mount.model.resolve()
        files += [each / "package.xml" for each in arm.parents]  # by which a URDF finds its meshes
        layers.append({"version": layers[0]["version"], "mount": {"model": _member(arm)}})
    if meshes := {each.name: spec.mesh_path(each).absolute() for each in spec.objects if each.value.file}:
        objects = {name: {"file": _member(path)} for name, path in meshes.items()}
        layers.append({"version": layers[0]["version"], "objects": objects})
    content = io.BytesIO()
    with ZipFile(content, "w", strict_timestamps=False) as archive:
        archive.comment = _VERSION
        for number, layer in enumerate(layers):
            base = {"extends": f"{number - 1}.yaml"} if number else {}
            archive.writestr("hand.yaml" if layer is layers[-1] else f"{number}.yaml", json.dumps(layer | base))
        for member, path in {_member(path): path for path in files if path.is_file()}.items():
            archive.write(path, member)
    return content.getvalue()


def unpack_hand(content: bytes) -> HandDescription:
    """The hand of `pack_hand`. Its files are in a temporary folder for as long as the description lives."""
    folder = Path(tempfile.mkdtemp(prefix="tendon_hand_"))
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            if archive.comment != _VERSION:
                raise BadZipFile
            archive.extractall(folder)
        description = HandDescription.load(folder / "hand.yaml")
    except BadZipFile:
        shutil.rmtree(folder)
        raise InputError("its files are not in this release's format. Run the same release on both sides.") from None
    except BaseException:
        shutil.rmtree(folder)
        raise
    weakref.finalize(description, shutil.rmtree, folder, ignore_errors=True)
    return description


def _member(path: Path) -> str:
    return "/".join(("files", *Path(os.path.normpath(path)).parts[1:]))
