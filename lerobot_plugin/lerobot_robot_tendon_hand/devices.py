"""What is behind the robot: the twin, which takes one step for each action, or a real hand."""

import time
from collections.abc import Collection, Mapping
from typing import Any

import mujoco
import numpy as np
from numpy.typing import ArrayLike

from lerobot_robot_tendon_hand.commander import Commander
from lerobot_robot_tendon_hand.features import HandFeatures, key_of
from tendon_hand import Hand, HandDescription, InputError, RealHand
from tendon_hand.description.sensors import cameras_of
from tendon_hand.errors import unknown
from tendon_hand.hardware.wiring import wiring_of
from tendon_hand.logs.lerobot_dataset import OBJECT_PREFIX, SUFFIX
from tendon_hand.logs.log import AXES
from tendon_hand.logs.timeline import LEAD_IN
from tendon_hand.view.render.camera_process import CameraProcess
from tendon_hand.vision.robots import SimulatedRobot

_STATE = mujoco.mjtState.mjSTATE_INTEGRATION.value


def object_values(name: str, position: ArrayLike) -> dict[str, float]:
    """An object's observations."""
    pairs = zip(AXES, np.asarray(position).tolist(), strict=True)
    return {f"{OBJECT_PREFIX}{name}_{axis}{SUFFIX}": at for axis, at in pairs}


class TwinDevice:
    """Its time is that of the frames, so a dataset replays exactly however slowly it was recorded.

    Attributes:
        actions: By key: the verb and the name that it commands.
        observations: By key: `float`, or a picture's shape.
    """

    def __init__(
        self,
        description: HandDescription,
        observe: Collection[str],
        cameras: Collection[str] | None,
        fps: float,
        max_grip: float | None,
    ) -> None:
        """`cameras` are among the model's own. None is all of them."""
        self._description = description
        self._fps = fps
        self._max_grip = max_grip
        self._features = HandFeatures(description, observe)
        mount = description.plan.mount
        self._arm = {key_of("move", each): each for each in description.motors if mount and each in mount.joints}
        self._objects = description.objects if "objects" in observe else ()
        own = {camera.name: camera for camera in cameras_of(description.shared_model)}
        if strangers := set(cameras or ()) - own.keys():
            raise InputError(f"--robot.twin_cameras: {unknown('camera', min(strangers), own)}")
        self._cameras = [own[name] for name in (own if cameras is None else cameras)]
        self._process: CameraProcess | None = None
        self.actions = self._features.actions | {key: ("move", joint) for key, joint in self._arm.items()}
        objects = [key for name in self._objects for key in object_values(name, np.zeros(3))]
        self.observations: dict[str, Any] = dict.fromkeys([*self._features.observations, *self._arm, *objects], float)
        self.observations |= {camera.name: (*camera.size[::-1], 3) for camera in self._cameras}

    def connect(self) -> None:
        self.hand = Hand(self._description)
        self._process = CameraProcess(self.hand.model) if self._cameras else None
        self.reset({})

    def reset(self, objects: Mapping[str, ArrayLike]) -> None:
        """It then holds its open pose for as long as a replay's lead-in does."""
        self.hand.reset()
        for name, position in objects.items():
            self.hand.place(name, position)
        self._robot = SimulatedRobot(self.hand, real_time=False)
        self._commander = Commander(self.hand, self.actions, self._max_grip)
        self._frames = 0
        opened = self.hand.state()
        pose = self._features.values(opened) | {key: opened.angles[joint] for key, joint in self._arm.items()}
        self.held = {key: pose[key] for key in self.actions}
        self._run(self.held)

    def observe(self) -> dict[str, Any]:
        hand, state = self.hand, self.hand.state()
        values: dict[str, Any] = self._features.values(state)
        values |= {key: state.angles[joint] for key, joint in self._arm.items()}
        for name in self._objects:
            values |= object_values(name, hand.world.bodies[name].position)
        if self._process:
            mujoco.mj_getState(hand.model, hand.data, now := np.empty(mujoco.mj_stateSize(hand.model, _STATE)), _STATE)
            for camera in self._cameras:
                pixels = bytearray(self._process.render(camera, now))
                values[camera.name] = np.frombuffer(pixels, np.uint8).reshape(self.observations[camera.name])
        return values

    def send(self, action: Mapping[str, float], is_attended: bool) -> dict[str, float]:
        self._robot.advance_to(self.hand.time + self.hand.world.timestep)  # as a replay has it
        self._frames += 1
        return self._run(action)

    def close(self) -> None:
        if self._process:
            self._process.close()

    def _run(self, action: Mapping[str, float]) -> dict[str, float]:
        sent = self._commander.send(action, self._frames / self._fps)
        self._robot.advance_to(LEAD_IN + self._frames / self._fps)
        return sent


class RealDevice:
    """The same for a real hand. The arm and the objects of its spec are no part of it."""

    def __init__(
        self, description: HandDescription, observe: Collection[str], port: str, max_grip: float | None
    ) -> None:
        self._description = description
        self._port = port
        self._max_grip = max_grip
        self._features = HandFeatures(description, observe, set(description.motors) - wiring_of(description).keys())
        self.actions = self._features.actions
        self.observations: dict[str, Any] = dict.fromkeys(self._features.observations, float)

    def connect(self) -> None:
        self.hand = RealHand(self._description, self._port)
        if self._max_grip and not self.hand.measure().motor_torques:
            self.hand.close()
            raise InputError("--robot.max_grip needs servos that report their load, and these do not. Leave it out.")
        self._hold_here()

    def reset(self, objects: Mapping[str, ArrayLike]) -> None:
        if objects:
            raise InputError(f"reset: only the twin can place {min(objects)}.")
        self.hand.reset()
        self._hold_here()

    def observe(self) -> dict[str, Any]:
        return self._features.values(self.hand.state())

    def send(self, action: Mapping[str, float], is_attended: bool) -> dict[str, float]:
        if not is_attended:
            self.hand.unattended()
            self.hand.advance(0)  # which raises if a servo has been switched off
        return self._commander.send(action, time.monotonic(), only_grips=not is_attended)

    def close(self) -> None:
        self.hand.close()

    def _hold_here(self) -> None:
        self._commander = Commander(self.hand, self.actions, self._max_grip)
        pose = self.observe()
        self.held = {key: pose[key] for key in self.actions}
