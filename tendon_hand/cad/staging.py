"""A scratch copy of the model's folder, in which an export is made and checked."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tendon_hand.cad.asset_record import INCOMING, file_digest
from tendon_hand.cad.exporter_config import CONFIG
from tendon_hand.cad.model_folder import ROBOT, SCENE, TENDONS
from tendon_hand.compiler.cad_export import CadExport
from tendon_hand.errors import InputError
from tendon_hand.mjcf.assets import asset_files, is_inside
from tendon_hand.mjcf.xml_file import read_xml

MAX_FILES = 10_000
MAX_GIB = 2
_NEVER_COPIED_BACK = frozenset(map(Path, (ROBOT, TENDONS, CONFIG)))


class Stage:
    """A copy of `model` at `path`. Its neighbours are links to the real ones, so that relative paths still resolve."""

    def __init__(self, model: Path, scratch: Path) -> None:
        self.model = model
        here = Path.cwd()
        top = here if here in model.parents else model.parent
        self.path = scratch / model.relative_to(top)
        self.working_folder = scratch if top == here else self.path
        self.path.mkdir(parents=True)
        for folder in model.relative_to(top).parents:
            for entry in (top / folder).iterdir():
                if not os.path.lexists(link := scratch / folder / entry.name):
                    link.symlink_to(entry)
        self._original = _digests(model)
        for name in self._original.keys() - {Path(ROBOT), Path(CONFIG)}:  # the config may hold API keys
            _copy(model / name, self.path / name)

    def take(self, export: Path) -> None:
        """Copy in an export that the user has made: its file, and the assets that it names."""
        root = read_xml(export).root
        _copy(export, self.path / ROBOT)
        if not (self.path / SCENE).exists() and export.with_name(SCENE).is_file():
            _copy(export.with_name(SCENE), self.path / SCENE)
        for name in (asset.path for asset in asset_files(root)):
            source = export.parent / name
            if not source.is_file():
                raise InputError(f"{export} needs {source}, which is not there. Export it again.")
            if is_inside(name):
                _copy(source, self.path / name)
            elif source.resolve() != (self.model / name).resolve():
                raise InputError(f"{export} needs {name}, outside its folder. Export with the meshes inside it.")

    def check_assets(self, export: CadExport) -> None:
        """Refuse an export that needs a hidden file, since those are never copied back."""
        for name in (asset.path for asset in asset_files(export.file.root)):
            if is_inside(name) and any(part.startswith(".") for part in name.parts):
                cut_short = name.parent.name.startswith(INCOMING)
                cure = "A reexport was cut short there: run that again." if cut_short else "Drop the leading dot."
                raise InputError(f"the export needs the hidden file {name}. {cure}")

    def new_files(self) -> list[Path]:
        """What the export added or changed, other than the files that we build and a scene that is there."""
        spared = _NEVER_COPIED_BACK | (self._original.keys() & {Path(SCENE)})
        staged = _digests(self.path).items()
        return [name for name, each in staged if each != self._original.get(name) and name not in spared]

    def check_model_unchanged(self) -> None:
        now = _digests(self.model)
        if changed := [str(name) for name in self._original | now if self._original.get(name) != now.get(name)]:
            raise InputError(f"{', '.join(changed[:5])} in {self.model} changed during the export. Run it again.")


@contextmanager
def staged(model: Path) -> Iterator[Stage]:
    with tempfile.TemporaryDirectory(prefix="tendon-hand-") as name:
        scratch = Path(name).resolve()
        try:
            yield Stage(model, scratch)
        except OSError as error:
            raise InputError(f"{error.filename or model}: {error.strerror}. Check it, and the free space.") from None


def _digests(folder: Path) -> dict[Path, str]:
    """Each file's SHA-256, but for hidden files such as .env, and pickles, which run code when loaded."""
    digests = {}
    size = 0
    for count, (parent, folders, files) in enumerate(os.walk(folder, followlinks=True)):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "__pycache__")
        for path in (Path(parent, name) for name in sorted(files) if not name.startswith(".")):
            if path.suffix != ".pkl" and path.is_file():
                if (size := size + path.stat().st_size) > MAX_GIB * 2**30:
                    raise InputError(f"{path}: takes the model's folder past the limit of {MAX_GIB} GiB. Move it out.")
                digests[path.relative_to(folder)] = file_digest(path)
        if count + len(digests) > MAX_FILES:
            raise InputError(f"{folder}: past the limit of {MAX_FILES:,} files. Give the model a folder of its own.")
    return digests


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
    target.chmod(source.stat().st_mode | 0o600)
