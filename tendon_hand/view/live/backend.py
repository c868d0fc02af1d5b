"""The interface between the page and what it shows: a simulation here, a ROS node, or any other hand."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, Self

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.errors import TendonHandError
from tendon_hand.view.camera import ALONG_Y, Viewpoint
from tendon_hand.view.frame import Frame
from tendon_hand.view.poses import POSES, pose_closures

Verb = Literal["flex", "pull", "move", "cocontract", "grip"]


class NoAnswerError(TendonHandError):
    """A request has not reached the hand, as far as is known."""


class Alert(NamedTuple):
    """A message over the 3D view. A `danger` stays in sight when the page is no longer live."""

    level: Literal["danger", "fault", "warning", "note"]
    text: str


@dataclass(frozen=True)
class Capabilities:
    """Which controls a page has. It builds them anew when these change.

    Attributes:
        viewpoint: The camera's first azimuth and elevation [°].
        fingers: By finger: the top of its force slider [N].
        closing_cords: By finger: the cords that its commands pull.
        poses: By named pose: each finger's closure.
        joints: By finger, or "" for the rest, then by each joint that `move` takes: its slider's ends [rad, or m].
        opposed_cords: By each finger that can cocontract: its driven cords.
        objects: The shapes that `spawn_object` takes.
        movable: By each of the spec's objects that `place` takes: where it starts [m].
        scenes: The names that `load_scene` takes.
        scene: The present one.
        controls_time: Whether `pause`, `step` and `set_speed` work.
        can_reset: Whether `reset` works.
        can_reload: Whether `reload` works.
        can_stop: Whether `stop` works.
    """

    viewpoint: Viewpoint = ALONG_Y
    fingers: Mapping[str, float] = field(default_factory=dict)
    closing_cords: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    poses: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    joints: Mapping[str, Mapping[str, tuple[float, float]]] = field(default_factory=dict)
    opposed_cords: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    objects: tuple[str, ...] = ()
    movable: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    scenes: tuple[str, ...] = ()
    scene: str = ""
    controls_time: bool = True
    can_reset: bool = True
    can_reload: bool = False
    can_stop: bool = False

    @classmethod
    def of_hand(cls, description: HandDescription, viewpoint: Viewpoint) -> Self:
        """Sliders and poses for a hand's fingers."""
        tops = {}
        cords = {}
        for finger in description.plan.fingers:
            drives = [description.drive_params[drive] for drive in description.closers[finger.name]]
            tops[finger.name] = min(2 * max(finger.flex_tensions.values()), *(each.max_tension for each in drives))
            cords[finger.name] = tuple(each.cord for each in drives)
        poses = {pose: pose_closures(description, pose) for pose in POSES}
        return cls(viewpoint, tops, cords, poses, _joint_ranges(description), _opposed_cords(description))

    def of_real_hand(self, description: HandDescription) -> Self:
        """It keeps its own time, can be stopped, and has no arm."""
        arm = mount.joints if (mount := description.plan.mount) else ()
        others = {joint: ends for joint, ends in self.joints[""].items() if joint not in arm}
        return replace(self, joints={**self.joints, "": others}, controls_time=False, can_stop=True)


def _joint_ranges(description: HandDescription) -> dict[str, dict[str, tuple[float, float]]]:
    """A joint with no stops gets one turn."""
    finger_of = {joint: finger for finger, joints in description.knuckles.items() for joint in joints}
    ranges: dict[str, dict[str, tuple[float, float]]] = {name: {} for name in ("", *description.fingers)}
    for joint in description.movable:
        ranges[finger_of.get(joint, "")][joint] = description.limits.get(joint) or (-math.pi, math.pi)
    return ranges


def _opposed_cords(description: HandDescription) -> dict[str, tuple[str, ...]]:
    """A spool's pretension is fixed, and a cord that works only against springs has the tension that they set."""
    transmission = description.statics.transmission
    opposed = {}
    for finger in description.fingers:
        channels = transmission.routing.closing(finger)[1]
        cords = tuple(each.params.cord for each in channels if each.params and each.is_one_cord)
        if cords and len(channels) > 1 and transmission.curve(finger).is_driven:
            opposed[finger] = cords
    return opposed


def movable_objects(description: HandDescription) -> dict[str, tuple[float, ...]]:
    return {each.name: each.value.position for each in description.plan.objects if each.value.kind == "dynamic"}


@dataclass(frozen=True)
class Status:
    """All that the page shows beside the frame.

    Attributes:
        activity: The first words of the status line. Default: "running" or "paused".
        paused: Whether time stands still.
        speed: The real-time factor that is asked for.
        factor: The real-time factor that is measured, if it is known.
        time: Since the last reset [s], if it is known.
        stale: Why there is no current frame, if there is none.
        alerts: What else the user must know.
        takes_commands: False while the hand is stopped.
        angles: By joint: its position [rad, or m for a slide].
        temperatures: Of a real hand's servos, by drive [°C].
    """

    activity: str = ""
    paused: bool = False
    speed: float = 1.0
    factor: float | None = None
    time: float | None = None
    stale: str = ""
    alerts: tuple[Alert, ...] = ()
    takes_commands: bool = True
    angles: Mapping[str, float] = field(default_factory=dict)
    temperatures: Mapping[str, float] = field(default_factory=dict)


class Backend(ABC):
    """What a page shows and controls. A `TendonHandError` is shown to the user.

    Only the page's thread calls it, but for `stop`. The methods that are not abstract are called only if the
    backend's `Capabilities` offer them.
    """

    @abstractmethod
    def snapshot(self) -> tuple[Capabilities, Status, Frame | None]:
        """The present state. With no current frame, the status's `stale` says why."""

    def command(self, verb: Verb, values: Mapping[str, float]) -> None:
        """Send closures, tensions, cocontraction or grips [N] by finger, or positions by joint."""
        raise NotImplementedError

    def reset(self) -> None:
        """Drop every command, and start again from time 0."""
        raise NotImplementedError

    def reload(self) -> None:
        """Read the spec and the model again."""
        raise NotImplementedError

    def stop(self) -> None:
        """Let every cord go, until `reset`. Another thread calls it, again and again if it raises `NoAnswerError`."""
        raise NotImplementedError

    def pause(self, paused: bool) -> None:
        """Stop or resume time."""
        raise NotImplementedError

    def step(self) -> None:
        """Advance a little while paused."""
        raise NotImplementedError

    def set_speed(self, speed: float) -> None:
        """Ask for a real-time factor."""
        raise NotImplementedError

    def spawn_object(self, shape: str | None) -> None:
        """Hold out an object to the hand, or with None remove it."""
        raise NotImplementedError

    def place(self, name: str, position: tuple[float, ...] | None, pinned: bool) -> None:
        """As `Hand.place`."""
        raise NotImplementedError

    def load_scene(self, scene: str) -> None:
        """Show another scene."""
        raise NotImplementedError
