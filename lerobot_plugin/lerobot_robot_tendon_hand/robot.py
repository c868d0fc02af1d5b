"""`--robot.type=tendon_hand`: the twin, or with a port the real hand, and the arm that carries it."""

import sys
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import draccus
from lerobot.cameras import CameraConfig, make_cameras_from_configs
from lerobot.configs.parser import parse_arg
from lerobot.datasets import LeRobotDatasetMetadata
from lerobot.robots import Robot, RobotConfig, make_robot_from_config
from lerobot.utils.decorators import check_if_already_connected, check_if_not_connected
from numpy.typing import ArrayLike

from lerobot_robot_tendon_hand.devices import RealDevice, TwinDevice
from lerobot_robot_tendon_hand.features import UNATTENDED
from tendon_hand import HandDescription, InputError
from tendon_hand.errors import finite, unknown
from tendon_hand.logs.lerobot_dataset import REAL_ROBOT, SUFFIX, TWIN_ROBOT


class ArmConfig(RobotConfig, draccus.ChoiceRegistry):
    """Any other robot. Were a hand among the choices, the command line's flags would nest without end."""

    @classmethod
    def __subclasshook__(cls, subclass: type) -> bool:
        return RobotConfig in subclass.__mro__ if cls is ArmConfig else NotImplemented

    @classmethod
    def get_known_choices(cls) -> dict[str, Any]:
        return {name: each for name, each in RobotConfig.get_known_choices().items() if name not in (REAL_ROBOT, "sim")}

    @classmethod
    def get_choice_class(cls, name: str) -> Any:
        return cls.get_known_choices()[name]


@RobotConfig.register_subclass(REAL_ROBOT)
@dataclass(kw_only=True)
class TendonHandConfig(RobotConfig):
    # The hand's spec. Default: the shipped hand.
    spec: str | None = None
    # The real hand's serial port. With none the twin is driven, even if the spec has a port.
    port: str | None = None
    # Another of LeRobot's robots, which carries the hand. Its channels keep their own names and units.
    arm: ArmConfig | None = None
    # What is observed besides the joints: any of tensions, touch and, on the twin, objects.
    observe: list[str] = field(default_factory=lambda: ["tensions", "touch"])
    # Real cameras, as for any robot.
    cameras: dict[str, CameraConfig] = field(default_factory=dict)
    # The names of the model's cameras that the twin draws. Default: all.
    twin_cameras: list[str] | None = None
    # The twin runs for 1/fps seconds at each action. Default: the rate of the command that runs it, or 30.
    fps: float | None = None
    # Fingers close slowly, and press with this force once they touch, in newtons. Default: no limit.
    max_grip: float | None = None


class TendonHand(Robot):
    """Angles are in radians, closures from 0 to 1, and forces in newtons. A key that an action lacks is held.

    Attributes:
        device: The twin or the real hand. Its `hand` is there once it is connected.
        arm: The other robot that carries it, or None.
    """

    config_class = TendonHandConfig
    name = REAL_ROBOT
    record_sent_action = True
    supports_position_hold = True

    def __init__(self, config: TendonHandConfig) -> None:
        self._stack: ExitStack | None = None
        super().__init__(config)
        self.config = config
        if config.max_grip is not None and not finite(config.max_grip, "--robot.max_grip") > 0:
            raise InputError(f"--robot.max_grip must be above 0 N, and is {config.max_grip:g}")
        description = HandDescription.load(config.spec, drive="servo" if config.port else None)
        self.device: RealDevice | TwinDevice
        if config.port:
            self.device = RealDevice(description, config.observe, config.port, config.max_grip)
        else:
            if not (fps := finite(_command_rate() if config.fps is None else config.fps, "--robot.fps")) > 0:
                raise InputError(f"--robot.fps must be above 0, and is {fps:g}")
            self.device = TwinDevice(description, config.observe, config.twin_cameras, fps, config.max_grip)
            self.robot_type = TWIN_ROBOT
        self.arm = make_robot_from_config(config.arm) if config.arm else None
        self._arm_actions = self.arm.action_features if self.arm else {}
        self._cameras = make_cameras_from_configs(config.cameras)
        self._observations = dict(self.device.observations)
        pictures = {name: (each.height, each.width, 3) for name, each in config.cameras.items()}
        for more in (self.arm.observation_features if self.arm else {}, pictures):
            if twice := more.keys() & self._observations.keys():
                raise InputError(f"the hand, its arm and its cameras have {min(twice)} twice. Rename or remove one.")
            self._observations |= more
        self.cameras = {name: shape for name, shape in self._observations.items() if isinstance(shape, tuple)}

    @property
    def observation_features(self) -> dict[str, Any]:
        return dict(self._observations)

    @property
    def action_features(self) -> dict[str, Any]:
        return dict.fromkeys(self.device.actions, float) | self._arm_actions

    @property
    def is_connected(self) -> bool:
        return self._stack is not None

    @property
    def is_calibrated(self) -> bool:
        """The hand's own wiring is in its spec, from `tendon-hand commission`."""
        return self.arm is None or self.arm.is_calibrated

    def calibrate(self) -> None:
        if self.arm:
            self.arm.calibrate()

    def configure(self) -> None:
        """`connect` does all that is needed."""

    @check_if_already_connected
    def connect(self, calibrate: bool = True) -> None:
        with ExitStack() as stack:
            for camera in self._cameras.values():
                camera.connect()
                stack.callback(camera.disconnect)
            if self.arm:
                self.arm.connect(calibrate)
                stack.callback(self.arm.disconnect)
            self.device.connect()
            stack.callback(self.device.close)
            self.device.observe()  # so that the first frame does not wait for a renderer
            self._hold_arm()
            self._stack = stack.pop_all()

    @check_if_not_connected
    def reset(self, objects: Mapping[str, ArrayLike] | None = None) -> None:
        """For a script, between episodes: open the hand, and put the twin's `objects` at these positions [m]."""
        self.device.reset(objects or {})
        self._hold_arm()

    @check_if_not_connected
    def get_observation(self) -> dict[str, Any]:
        observation = self.device.observe() | (self.arm.get_observation() if self.arm else {})
        return observation | {name: camera.read_latest() for name, camera in self._cameras.items()}

    @check_if_not_connected
    def send_action(self, action: dict[str, Any]) -> dict[str, Any]:
        known = self.action_features
        # A rollout ends by sending back all that it first observed.
        if strangers := action.keys() - known.keys() - self._observations.keys() - {UNATTENDED}:
            raise InputError(
                f"{unknown('action', min(strangers), known)} Give the robot the spec that the action is for."
            )
        given = {key: finite(value, key) for key, value in action.items() if key in known}
        if not given and UNATTENDED not in action:
            raise InputError(f"the action has none of this robot's keys, such as {next(iter(known))}.")
        held = self.device.held | {key: given[key] for key in self.device.actions if key in given}
        taken = self.device.send(held, is_attended=not action.get(UNATTENDED))
        self.device.held = held
        if self.arm:
            self._arm_held |= {key: given[key] for key in self._arm_actions if key in given}
            stopped = dict.fromkeys(self._arm_actions, 0.0)  # a speed is not held
            sent = stopped | self._arm_held
            self._arm_held = {key: value for key, value in sent.items() if key.endswith(SUFFIX)}
            return taken | sent | self.arm.send_action(sent)
        return taken

    @check_if_not_connected
    def disconnect(self) -> None:
        """A real hand's torque goes off."""
        stack, self._stack = self._stack, None
        assert stack
        stack.close()

    def _hold_arm(self) -> None:
        seen = self.arm.get_observation() if self.arm else {}
        self._arm_held = {key: seen[key] for key in self._arm_actions if key.endswith(SUFFIX)}


def _command_rate() -> float:
    """How many actions a second the LeRobot command that is running sends. It does not tell a robot."""
    if parse_arg("dataset.episode") is not None:
        return LeRobotDatasetMetadata(parse_arg("dataset.repo_id"), parse_arg("dataset.root")).fps
    usual = 60 if Path(sys.argv[0]).stem.endswith("teleoperate") else 30
    return float(parse_arg("fps") or parse_arg("dataset.fps") or usual) * int(
        parse_arg("interpolation_multiplier") or 1
    )
