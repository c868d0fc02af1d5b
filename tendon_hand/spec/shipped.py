"""Where the shipped hand is."""

from os import PathLike
from pathlib import Path

from tendon_hand.errors import InputError, TendonHandError, unknown

_SPEC = Path("config", "hand.yaml")
_SHARE = Path("share", "tendon_hand")
_PACKAGE = Path(__file__).resolve().parents[1]
PACKAGE_URI = "package://tendon_hand/"


def shipped_spec() -> Path:
    """The shipped hand's spec: in the checkout, or under the prefix that pip or colcon installed to."""
    package = _PACKAGE
    checkout = [package.parent] if (package.parent / "package.xml").is_file() else []
    for root in [*checkout, *(prefix / _SHARE for prefix in package.parents)]:
        if (root / _SPEC).is_file():
            return root / _SPEC
    raise TendonHandError(f"the shipped hand is missing: no {_SHARE / _SPEC} above {package}. Reinstall tendon_hand.")


def shipped_specs() -> dict[str, Path]:
    """Every spec that comes with the package, by the URI with which `extends` names it."""
    hand = shipped_spec()
    return {
        f"{PACKAGE_URI}config/hand.yaml": hand,
        f"{PACKAGE_URI}config/servo.yaml": hand.with_name("servo.yaml"),
        f"{PACKAGE_URI}config/pinch.yaml": hand.with_name("pinch.yaml"),
        f"{PACKAGE_URI}config/dexterous.yaml": hand.with_name("dexterous.yaml"),
        f"{PACKAGE_URI}scenes/bench/hand.yaml": _PACKAGE / "scenes" / "bench" / "hand.yaml",
    }


def spec_file(spec: str | PathLike[str] | None) -> Path:
    """The file that a `spec` argument names: by its path, by a shipped spec's URI, or by default the shipped hand's."""
    if spec is None:
        return shipped_spec()
    path = Path(spec)
    if path.parts[:1] != ("package:",):
        return path.expanduser()
    uri = "package://" + "/".join(path.parts[1:])  # a Path has merged the two slashes
    if uri not in shipped_specs():
        raise InputError(unknown("shipped spec", uri, shipped_specs()))
    return shipped_specs()[uri]


def package_uri(path: Path) -> str | None:
    """The URI of `path`, if it is a shipped spec."""
    return next((uri for uri, spec in shipped_specs().items() if spec.resolve() == path.resolve()), None)


def is_installed_copy(path: Path) -> bool:
    """Whether a package manager owns `path`, and would overwrite or orphan our changes to it."""
    return any(folder.parts[-2:] == _SHARE.parts for folder in path.resolve().parents)
