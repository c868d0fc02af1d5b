"""Refusing a file's name before the work that would fill it."""

from importlib import import_module
from pathlib import Path

from tendon_hand.errors import InputError, needs_extra


def check_output(path: Path, kinds: str, needs: dict[str, tuple[str, str]]) -> None:
    """`needs` has, by each suffix that will do, a module that writes it and that module's extra."""
    if path.suffix.lower() not in needs:
        raise InputError(f"{path}: {kinds}. Give the name that ending.")
    if not path.parent.is_dir():
        raise InputError(f"{path}: cannot be written: there is no folder {path.parent}.")
    module, extra = needs[path.suffix.lower()]
    with needs_extra(extra):
        import_module(module)
