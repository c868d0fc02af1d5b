"""`teleop`: the twin or a real hand follows a person's hand."""

import os
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tendon_hand.description.hand_description import HandDescription, source_files
from tendon_hand.errors import HardwareError, InputError, finite
from tendon_hand.hardware.connection import Port
from tendon_hand.hardware.real_hand import RealHand
from tendon_hand.logs.log import Command
from tendon_hand.logs.recorder import live_log, repeatable_log
from tendon_hand.outputs import check_replaceable
from tendon_hand.sim.hand import Hand
from tendon_hand.spec.hand_spec import SpecPath
from tendon_hand.view.desktop import LOOPBACK
from tendon_hand.vision.follower import Follower
from tendon_hand.vision.grip_limit import GripLimit
from tendon_hand.vision.retargeter import Retargeter
from tendon_hand.vision.robots import RealRobot, SimulatedRobot
from tendon_hand.vision.sources import LandmarkSource, Source, camera_of


@dataclass(frozen=True)
class Teleoperation:
    """What `teleop` returns.

    Attributes:
        seconds: The time of the last frame.
        frames: How many were looked at.
        frames_with_hand: How many of those showed the operator's hand.
        dropped: How many more were skipped, to keep up.
        follows: By robot finger: the operator's finger that it followed.
        closures: The last command, by finger.
        grasped: By each of the twin's objects: whether the hand held it at the end.
        out: The log, if one was written.
        angles: The last command to a dexterous hand, by joint [rad]. Empty for a hand that takes closures.
    """

    seconds: float
    frames: int
    frames_with_hand: int
    dropped: int
    follows: dict[str, str]
    closures: dict[str, float]
    grasped: dict[str, bool]
    out: Path | None
    angles: dict[str, float] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        """As `teleop --json` prints it."""
        return vars(self) | {"seconds": round(self.seconds, 3), "out": self.out and str(self.out)}


def teleop(
    source: Source = 0,
    *,
    spec: SpecPath = None,
    port: Port = None,
    out: str | os.PathLike[str] | None = None,
    operator: str | os.PathLike[str] | None = None,
    learn: float = 0.0,
    follow: Mapping[str, str] | None = None,
    model: str | os.PathLike[str] | None = None,
    sha256: str | None = None,
    seconds: float | None = None,
    max_grip: float | None = None,
    view: Callable[[str], None] | None = None,
    view_host: str = LOOPBACK,
    view_port: int | None = None,
    force: bool = False,
    stopped: Callable[[], bool] = lambda: False,
    progress: Callable[[str], None] = lambda doing: None,
) -> Teleoperation:
    """Drive the twin or a real hand from a person's hand, until the source ends.

    A hand with more freedom than a closure for each finger is sent `Retargeter.angles`, and any other closures.
    With a camera, a real hand or a view it runs in real time, and skips frames where it must. Otherwise it takes
    every frame, as fast as it can. A real hand's torque goes off at the end.

    Args:
        source: A camera's number, a video, or a CSV of landmarks. The first two need the `vision` extra.
        spec: The hand's. Default: the shipped hand.
        port: The real hand's serial port. With none the twin is driven, even if the spec has a port.
        out: A CSV to record to, which `replay`, `calibrate` and `play` read.
        operator: The operator's profile, as JSON. It is read; or, with `learn`, written.
        learn: For this long after the hand is first seen [s], watch it open and make a fist, and move nothing.
        follow: As `Retargeter` takes it.
        model: MediaPipe's `hand_landmarker.task`. Default: Google's, downloaded once.
        sha256: The checksum of `model`, if it is not Google's file.
        seconds: End after this long.
        max_grip: The force to press with [N]. The lower it is, the more slowly fingers close, so that they do not
            strike harder. A real hand needs servos that report a load.
        view: If given, the live view is served, and this is called with its address. A file then waits for a browser,
            for a minute at most.
        view_host: The address that the view listens on. Default: this machine alone.
        view_port: Its port; 0 is any free one. Default: the first free one from 8080.
        force: Replace `out` and `operator` whatever they hold, unless one is an input.
        stopped: Polled at each frame; it ends when this is true.
        progress: Called with a few words, whenever the hand is found or lost.

    Raises:
        InputError: A file or an argument is wrong, or no hand was seen.
        HardwareError: The camera or the real hand cannot be reached, or stopped on the way. If only some servos
            stopped, the others follow until the end, and it is raised then. The rows so far are kept.
    """
    log = Path(out) if out else None
    profile = Path(operator) if operator else None
    for name, value in (("learn", learn), ("seconds", seconds or 0)):
        if finite(value, f"`{name}=`") < 0:
            raise InputError(f"`{name}=` must not be negative, and is {value:g}")
    description = HandDescription.load(spec, drive="servo" if port else None)
    is_camera = camera_of(source) is not None
    inputs = [None if is_camera else str(source), model]
    if log:
        if profile and log.resolve() == profile.resolve():
            raise InputError(f"`out=` and `operator=` are both {log}. Name another file.")
        check_replaceable(log, source_files(description, *inputs), force=force)
    if learn and profile:
        check_replaceable(profile, source_files(description, *inputs), force=force)
    open_log = live_log if port or is_camera else repeatable_log
    retargeter = Retargeter(description, operator=None if learn else profile, follow=follow)
    limit = None if max_grip is None else GripLimit(description, max_grip)
    real_time = bool(port or view) or is_camera

    with ExitStack() as stack:
        landmarks = stack.enter_context(LandmarkSource(source, model, sha256))
        robot: RealRobot | SimulatedRobot
        if port:
            robot = RealRobot(stack.enter_context(RealHand(description, port)))
        else:
            robot = SimulatedRobot(Hand(description), real_time)
        if limit and isinstance(robot, RealRobot) and not robot.hand.measure().motor_torques:
            raise InputError("`max_grip=` needs servos that report their load, and these do not. Leave it out.")
        feed = None
        if view:
            from tendon_hand.vision.teleop_view import served, wait_for_a_browser

            feed, page = stack.enter_context(served(robot, view_host, view_port))
            view(page.url)
            if not is_camera:
                progress("Waiting for a browser to open the page")
                wait_for_a_browser(page, stopped)
        with robot.lock:
            follower = Follower(retargeter, robot.hand.state().angles, learn, profile)
            first_row = robot.measured()
        # The columns of the node's recordings.
        columns = [f"{verb}_{finger}" for verb in ("pull", "flex", "reel") for finger in description.fingers]
        columns += [f"move_{joint}" for joint in description.movable if retargeter.is_dexterous]
        columns += [f"grip_{finger}" for finger in description.fingers if limit]
        recorder = None
        status = ""

        def on_silence() -> None:
            robot.lose_operator()
            if feed:
                feed.show("No picture is coming: holding the grip")
            if isinstance(robot, RealRobot):
                robot.check()

        for observation in landmarks.observations(real_time, stopped, on_silence):
            if seconds is not None and observation.time > seconds:
                break
            targets = follower.update(observation)
            with robot.lock:
                now = robot.advance_to(observation.time)
                calls = {follower.verb: dict(targets)} if targets else {}
                if targets and limit:
                    state = robot.hand.state()
                    calls = limit.commands(now, follower.verb, targets, state.angles, state.contact_forces)
                if observation.points is None:
                    robot.lose_operator()
                for verb, values in calls.items():
                    if observation.points is not None or verb == "grip":
                        robot.follow(verb, values)
                if calls and log:
                    commands = [Command(now, verb, *each) for verb, values in calls.items() for each in values.items()]
                    if recorder is None:  # opened late, so that a film with no hand costs no earlier log
                        recorder = stack.enter_context(open_log(log, columns, list(first_row)))
                        if now > 0:
                            recorder.write(0.0, [], first_row)
                    recorder.write(now, commands, robot.measured())
            if feed:
                feed.show(follower.status, observation)
            if (robot.fault or follower.status) != status:
                progress(status := robot.fault or follower.status)
        if robot.fault:
            raise HardwareError(robot.fault)
        if not follower.frames_with_hand:
            raise InputError(
                f"{'camera ' * is_camera}{source}: no hand was found in {follower.frames} "
                "frames. Show the whole hand and its wrist, well lit, with no glove."
            )
        follower.finish_learning()
        with robot.lock:
            grasped = robot.hand.grasped if isinstance(robot, SimulatedRobot) else {}
    last = follower.targets or {}
    angles = last if retargeter.is_dexterous else {}
    return Teleoperation(
        seconds=follower.time,
        frames=follower.frames,
        frames_with_hand=follower.frames_with_hand,
        dropped=landmarks.dropped,
        follows=retargeter.follows,
        closures=description.closures(angles) if angles else last,
        grasped=grasped,
        out=log if recorder else None,
        angles=angles,
    )
