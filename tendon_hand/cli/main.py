"""The program and its verbs."""

import sys
import warnings
from collections.abc import Callable
from functools import cache
from typing import Annotated, NoReturn

import typer

from tendon_hand import __version__
from tendon_hand.cli import (
    adopt,
    compare,
    emulate,
    grasp,
    hardware,
    logs,
    model_files,
    optimize,
    scene,
    simulate,
    sweep,
    teleop,
    track,
    view,
)
from tendon_hand.cli.options import as_flags, warn
from tendon_hand.errors import TendonHandError

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
for module in (
    simulate,
    model_files,
    adopt,
    scene,
    compare,
    view,
    logs,
    hardware,
    emulate,
    teleop,
    track,
    grasp,
    sweep,
    optimize,
):
    for verb in module.VERBS:
        app.command()(verb)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"tendon-hand {__version__}")
        raise typer.Exit


@app.callback()
def _before_any_verb(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """A digital twin of a tendon-driven hand. Exits 0 on success, 1 on bad input or a failed check, 2 on bad usage."""
    from tendon_hand.world.engine_errors import keep_engine_log_out_of_files

    keep_engine_log_out_of_files()


@cache
def _command() -> Callable[..., object]:
    """Typer would read every verb's signature again at each call."""
    return typer.main.get_command(app)


def main(arguments: list[str] | None = None) -> None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("default", UserWarning)
            warnings.showwarning = lambda message, *_, **__: warn(str(message))
            _command()(arguments, prog_name="tendon-hand")
    except TendonHandError as error:
        _fail(as_flags(str(error)))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}. Check the path." if error.filename else str(error))
    except MemoryError:
        _fail("out of memory. Try a smaller input, or allow the program more.")


def _fail(message: str) -> NoReturn:
    print(f"error: {message}", file=sys.stderr)
    sys.exit(1)
