"""`tendon-hand simulate`."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tendon_hand.cli.options import (
    AsJson,
    Cocontract,
    Commands,
    Drive,
    Fidelity,
    Flex,
    Force,
    Move,
    Plot,
    Pull,
    Rate,
    Reach,
    Reel,
    Seconds,
    Spec,
    flag_commands,
    load_hand,
    print_json,
    timed_commands,
    warn,
)
from tendon_hand.cli.progress import progress_bar
from tendon_hand.outputs import check_not_input, check_replaceable

if TYPE_CHECKING:
    from tendon_hand.description.state import HandState


def simulate(
    spec: Spec = None,
    fidelity: Fidelity = None,
    drive: Drive = None,
    pull: Pull = None,
    flex: Flex = None,
    reel: Reel = None,
    move: Move = None,
    reach: Reach = None,
    cocontract: Cocontract = None,
    commands: Commands = None,
    seconds: Seconds = None,
    out: Annotated[Path | None, typer.Option(metavar="CSV", help="Write the trajectory.")] = None,
    rate: Rate = 100.0,
    plot: Plot = None,
    as_json: AsJson = False,
    force: Force = False,
) -> None:
    """Run the hand with no ROS, and print where it ends up."""
    from tendon_hand.description.hand_description import source_files
    from tendon_hand.logs.log import Command
    from tendon_hand.logs.range_checks import clamped_commands
    from tendon_hand.logs.simulate import simulate
    from tendon_hand.view.plots.style import check_plot_file
    from tendon_hand.view.plots.time_series import plot_states

    if plot:
        check_plot_file(plot)
    given = flag_commands(cocontract=cocontract, move=move, reach=reach, flex=flex, pull=pull, reel=reel)
    schedule = [Command(0.0, verb, *each) for verb, values in given.items() for each in values.items()]
    hand = load_hand(spec, fidelity, drive)
    for warning in clamped_commands(schedule, hand.description):
        warn(warning)
    if commands:
        schedule += timed_commands(commands, hand)
    if out:
        check_not_input(out, [commands])
    if plot:
        check_replaceable(plot, source_files(hand.description, commands), force=force)
    with progress_bar("Simulating") as progress:
        run = simulate(
            hand, schedule, seconds=seconds, out=out, rate=rate, keep_states=bool(plot), force=force, progress=progress
        )
    if plot:
        plot_states(plot, hand, run.states)
    if as_json:
        print_json(run.to_dict())
    else:
        _print_tables(run.state, hand.knuckles)
        for path in filter(None, (out, plot)):
            print(f"Wrote {path}")


def _print_tables(state: "HandState", knuckles: dict[str, tuple[str, ...]]) -> None:
    width = max(map(len, [*knuckles, *state.lengths, "finger"]))
    print(f"After {state.time:g} s:\n\n{'finger':{width}}  closure  knuckles, degrees")
    for finger, names in knuckles.items():
        angles = " ".join(f"{math.degrees(state.angles[name]):z5.1f}" for name in names)
        print(f"{finger:{width}}  {state.closures[finger]:z7.0%}  {angles}")
    print(f"\n{'cord':{width}}  length, mm  tension, N  slack, mm")
    for cord, length in state.lengths.items():
        print(f"{cord:{width}}  {1e3 * length:10.1f}  {state.tensions[cord]:z10.2f}  {1e3 * state.slack[cord]:9.1f}")


VERBS = (simulate,)
