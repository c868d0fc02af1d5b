"""`play`: a file of commands run on the real hand or on its twin, and recorded as a log."""

import os
import warnings
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tendon_hand.description.hand_description import HandDescription, source_files
from tendon_hand.description.state import HandState
from tendon_hand.errors import InputError
from tendon_hand.hardware.connection import Port
from tendon_hand.hardware.real_hand import RealHand
from tendon_hand.hardware.real_state import RealHandState, servo_columns
from tendon_hand.hardware.servo_channel import pull_target
from tendon_hand.hardware.wiring import COMMISSION, wiring_of
from tendon_hand.logs import playback
from tendon_hand.logs.column_names import target_of
from tendon_hand.logs.commands import read_commands
from tendon_hand.logs.log import Command
from tendon_hand.logs.recorder import live_log
from tendon_hand.logs.simulate import checked_duration, simulate
from tendon_hand.outputs import check_replaceable
from tendon_hand.sim.hand import Hand
from tendon_hand.spec.hand_spec import SpecPath
from tendon_hand.spec.overrides import Fidelity

_LATE = 0.25  # s


@dataclass(frozen=True)
class Playback:
    """What `play` returns.

    Attributes:
        state: The hand's at the end; a `RealHandState` if it was the real one.
        record: The log, if one was asked for.
    """

    state: HandState
    record: Path | None

    def to_dict(self) -> dict[str, Any]:
        """As `play --json` prints it."""
        state = self.state
        report = {
            "real": isinstance(state, RealHandState),
            "seconds": round(state.time, 3),
            "record": self.record and str(self.record),
            "closures": dict(state.closures),
        }
        return report | ({"temperatures": state.temperatures} if isinstance(state, RealHandState) else {})


def play(
    commands: str | os.PathLike[str],
    *,
    spec: SpecPath = None,
    fidelity: Fidelity = None,
    drive: str | None = None,
    port: Port = None,
    record: str | os.PathLike[str] | None = None,
    seconds: float | None = None,
    rate: float = 50.0,
    force: bool = False,
    progress: Callable[[float], None] = lambda share: None,
) -> Playback:
    """Run timed commands, such as calibration's routine, from the open hand.

    A real hand's log has the commands and what its servos measured, and no estimate. Its torque goes off at the end.
    A hobby servo's `pull` is only an angle, and is logged as that. It warns if the machine made a command late.

    Args:
        commands: A CSV with `time`, and columns such as `flex_index`.
        spec: The hand's. Default: the shipped hand.
        fidelity: As for `Hand.load`.
        drive: As for `Hand.load`. A real hand's is "servo".
        port: The real hand's serial port. With none the twin plays, even if the spec has a port.
        record: A CSV to record to, which `replay` and `calibrate` read.
        seconds: How long to run. Default: until 2 s after the last command.
        rate: Rows a second, besides one at each command.
        force: Replace `record` even if it holds a real hand's log, or anything else but an input.
        progress: Called with the share that is done, from 0 to 1.

    Raises:
        InputError: The commands, the spec or an argument is wrong, or `record` cannot be written.
        HardwareError: The hand cannot be reached, or stopped on the way. The rows so far are kept.
    """
    source = Path(commands)
    out = Path(record) if record else None
    if port and drive not in (None, "servo"):
        raise InputError("a real hand's drives are servos. Leave out `drive=`, or `port=` to play the twin.")
    description = HandDescription.load(spec, fidelity=fidelity, drive="servo" if port else drive)
    timed = read_commands(source, description)
    if out:
        check_replaceable(out, source_files(description, source), force=force)
    if not port:
        run = simulate(Hand(description), timed, seconds=seconds, out=out, rate=rate, force=force, progress=progress)
        return Playback(run.state, out)

    unwired = set(description.motors) - wiring_of(description).keys()
    if moved := next((each for each in timed if each.verb == "move" and each.target in unwired), None):
        raise InputError(f"{source}: {moved.column}: there is no servos.{moved.target}.id. Find it with {COMMISSION}.")
    seconds = checked_duration(timed, seconds, rate)
    with RealHand(description, port) as hand, ExitStack() as stack:
        timed = [each for command in timed for each in _as_sent(hand, command)]
        recorder = None
        if out:
            columns = list(dict.fromkeys(command.column for command in timed))
            recorder = stack.enter_context(live_log(out, columns, list(servo_columns(description, hand.measure()))))
        for channel in hand.servo_loop.channels.values():  # so the player's reset waits until the hand is open
            channel.target = pull_target(channel.wiring, 0.0)
        late = 0.0
        for time, state, in_force in playback.play(hand, timed, seconds, 1 / rate, read=hand.measure):
            assert isinstance(state, RealHandState)
            late = max(late, state.time - time)
            if recorder:
                recorder.write(state.time, in_force, servo_columns(description, state))
            progress(time / (seconds or 1))
        hand.advance(0)
        state = hand.state()
    if late > _LATE:
        warnings.warn(
            f"{source}: this machine was too busy to keep time, and fell {late:.1f} s behind. "
            "A log has the times at which the commands were really sent.",
            stacklevel=2,
        )
    return Playback(state, out)


def _as_sent(hand: RealHand, command: Command) -> list[Command]:
    if command.verb != "pull" or hand.servo_loop.line.bus.HAS_FEEDBACK:
        return [command]
    description = hand.description
    return [
        replace(
            command,
            verb="turn",
            target=target_of(description, drive),
            value=description.plan.horn_of[drive].zero + target.angle,
        )
        for drive in description.closers.get(command.target, (command.target,))
        for target in [pull_target(hand.servo_loop.channels[drive].wiring, command.value)]
    ]
