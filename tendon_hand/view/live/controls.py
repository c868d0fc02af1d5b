"""The page's buttons and sliders."""

import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import viser

from tendon_hand.view.frame import Frame
from tendon_hand.view.live.backend import Backend, Capabilities, Status, Verb
from tendon_hand.view.live.requests import Requests
from tendon_hand.view.live.scene_graph import SceneGraph

_SPEEDS = (0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0)
_FLEXION = "flexion, 0 to 1"
_FORCE = "force, N"
_GRIP = "grip, N"
_MAX_GRIP = 10.0  # N
_VERBS: dict[str, Verb] = {_FLEXION: "flex", _FORCE: "pull", _GRIP: "grip"}
_NO_OBJECT = "none"
_SETTLING_TIME = 2.0  # simulated s for which a slider shows a new command, before it follows the hand again
_DEADBAND = 0.02  # of a slider's range, so that a command of 0.5 does not turn into 0.49


class Controls:
    """Runs in the server's event loop. Calls on the backend are put in `requests`, in order, for the page's thread."""

    def __init__(
        self,
        gui: viser.GuiApi,
        backend: Backend,
        capabilities: Capabilities,
        scene: SceneGraph,
        requests: Requests,
    ) -> None:
        self._backend = backend
        self._capabilities = capabilities
        self._scene = scene
        self._requests = requests
        self._request = requests.put
        self._paused = False
        self._frame: Frame | None = None
        self._shown_at = time.monotonic()
        self._sliders: dict[str, Any] = {}
        self._joints: dict[str, Any] = {}
        self._cocontractions: dict[str, Any] = {}
        self._commands: list[Any] = []  # the controls that a stopped hand ignores
        self._settling: dict[int, float] = {}  # simulated seconds left, by each slider's id
        if len(capabilities.scenes) > 1:
            scenes = gui.add_dropdown("Scene", capabilities.scenes, initial_value=capabilities.scene)
            _on_input(scenes, partial(self._request, backend.load_scene))
        timed = capabilities.controls_time
        self._pause = gui.add_button("Pause", icon=viser.Icon.PLAYER_PAUSE, visible=timed)
        _on_input(self._pause, lambda _: self._request(backend.pause, not self._paused))
        offered = {"Step": timed, "Reset": capabilities.can_reset, "Reload": capabilities.can_reload}
        if buttons := [button for button, is_offered in offered.items() if is_offered]:
            _on_input(gui.add_button_group("Time" if timed else "Start over", buttons), self._press)
        self._speed: Any = gui.add_dropdown(
            "Speed", list(map(_speed_label, _SPEEDS)), initial_value=_speed_label(1), visible=timed
        )
        _on_input(self._speed, lambda label: self._request(backend.set_speed, float(label.split()[0])))
        self._see_through: Any = gui.add_checkbox("See through", scene.see_through)
        _on_input(self._see_through, partial(setattr, scene, "see_through"))
        if capabilities.fingers:
            with gui.add_folder("Hand"):
                self._add_hand(gui)
        for finger, joints in capabilities.joints.items():
            if joints:  # the fingers start folded, or a hand of 17 joints would push all else out of sight
                with gui.add_folder(
                    f"{finger}: joints, rad" if finger else "Joints, rad or m", expand_by_default=not finger
                ):
                    self._add_joints(gui, finger)
        for name, start in capabilities.movable.items():
            with gui.add_folder(name):
                self._add_object(gui, name, start)

    def show(self, status: Status, frame: Frame) -> None:
        """Follow the simulation, which another page or program may also command."""
        self._frame = frame
        if status.paused != self._paused:
            self._paused = status.paused
            self._pause.label = "Resume" if status.paused else "Pause"
            self._pause.icon = viser.Icon.PLAYER_PLAY if status.paused else viser.Icon.PLAYER_PAUSE
        if self._see_through.value != self._scene.see_through:
            self._see_through.value = self._scene.see_through
        if self._requests.is_empty and self._speed.value != _speed_label(status.speed):
            self._speed.options = [_speed_label(speed) for speed in sorted({*_SPEEDS, status.speed})]
            self._speed.value = _speed_label(status.speed)
        now = time.monotonic()
        simulated = 0.0 if status.paused else (now - self._shown_at) * (status.factor or status.speed)
        self._shown_at = now
        self._settling = {slider: left - simulated for slider, left in self._settling.items() if left > simulated}
        self._follow_hand(_DEADBAND)
        for joint, slider in self._joints.items():
            if joint in status.angles:
                self._follow(slider, round(status.angles[joint], 3), _DEADBAND)
        for finger, slider in self._cocontractions.items():
            least = min(_tensions(frame, self._capabilities.opposed_cords[finger]), default=0.0)
            self._follow(slider, round(least, 1), _DEADBAND)
        for control in self._commands:
            if control.disabled == status.takes_commands:
                control.disabled = not status.takes_commands

    def _add_hand(self, gui: viser.GuiApi) -> None:
        _on_input(gui.add_button_group("Pose", tuple(self._capabilities.poses)), self._pose)
        if self._capabilities.objects:  # buttons, since a dropdown cannot choose the same one again
            _on_input(gui.add_button_group("Object", (*self._capabilities.objects, _NO_OBJECT)), self._choose_object)
        self._mode: Any = gui.add_dropdown("Sliders", tuple(_VERBS))
        _on_input(self._mode, self._set_mode)
        for finger in self._capabilities.fingers:
            self._sliders[finger] = gui.add_slider(finger, 0.0, 1.0, 0.01, 0.0)
            _on_input(self._sliders[finger], partial(self._slide, finger))
        self._commands += self._sliders.values()

    def _add_joints(self, gui: viser.GuiApi, finger: str) -> None:
        for joint, (low, high) in self._capabilities.joints[finger].items():
            low, high = round(low, 3), round(high, 3)
            slider = self._joints[joint] = gui.add_slider(joint, low, high, 0.001, min(max(0.0, low), high))
            _on_input(slider, partial(self._command, slider, "move", joint))
            self._commands.append(slider)
        if finger in self._capabilities.opposed_cords:
            top = round(self._capabilities.fingers[finger] / 2, 1)  # its other cords need more than the least
            slider = self._cocontractions[finger] = gui.add_slider("cocontract, N", 0.0, top, 0.1, 0.0)
            _on_input(slider, partial(self._command, slider, "cocontract", finger))
            self._commands.append(slider)

    def _add_object(self, gui: viser.GuiApi, name: str, start: Any) -> None:
        position = gui.add_vector3("Position, m", start, step=0.001)

        def act(button: str) -> None:
            self._request(self._backend.place, name, position.value if button == "Place" else None, button != "Let go")

        _on_input(gui.add_button_group("Hold", ("Place", "Pin", "Let go")), act)

    def _press(self, button: str) -> None:
        if button == "Step":
            self._request(self._backend.pause, True)
            self._request(self._backend.step)
        else:
            self._request(self._backend.reset if button == "Reset" else self._backend.reload)
            self._settling.clear()

    def _command(self, slider: Any, verb: Verb, name: str, value: float) -> None:
        self._request(self._backend.command, verb, {name: value})
        self._settling[id(slider)] = _SETTLING_TIME

    def _slide(self, finger: str, value: float) -> None:
        verb = _VERBS[self._mode.value]
        self._command(self._sliders[finger], "flex" if verb == "grip" and not value else verb, finger, value)

    def _pose(self, pose: str) -> None:
        closures = self._capabilities.poses[pose]
        self._request(self._backend.command, "flex", closures)
        self._set_mode(_FLEXION)
        for finger, closure in closures.items():
            self._sliders[finger].value = round(closure, 2)
            self._settling[id(self._sliders[finger])] = _SETTLING_TIME

    def _choose_object(self, shape: str) -> None:
        self._request(self._backend.spawn_object, None if shape == _NO_OBJECT else shape)
        self._settling.clear()

    def _set_mode(self, mode: str) -> None:
        self._mode.value = mode
        self._settling.clear()
        for finger, slider in self._sliders.items():
            slider.max = self._capabilities.fingers[finger] if mode == _FORCE else _MAX_GRIP if mode == _GRIP else 1.0
            if mode == _GRIP:
                slider.value = 0.0
        self._follow_hand(0.0)

    def _follow_hand(self, deadband: float) -> None:
        if self._frame is None or not self._sliders or self._mode.value == _GRIP:
            return
        for finger, slider in self._sliders.items():
            self._follow(slider, round(self._measured(self._frame, finger), 2), deadband)

    def _follow(self, slider: Any, measured: float, deadband: float) -> None:
        value = min(max(measured, slider.min), slider.max)
        is_off = abs(value - slider.value) > deadband * (slider.max - slider.min) or value == 0 != slider.value
        if is_off and id(slider) not in self._settling:
            slider.value = value

    def _measured(self, frame: Frame, finger: str) -> float:
        if self._mode.value == _FLEXION:
            return float(frame.closures[finger])
        return max(_tensions(frame, self._capabilities.closing_cords[finger]), default=0.0)


def _tensions(frame: Frame, cords: Iterable[str]) -> list[float]:
    return [float(frame.readings[cord].tension) for cord in cords if cord in frame.readings]


def _on_input(handle: Any, act: Callable[[Any], None]) -> None:
    """Call `act` with the handle's value when a user, and not this program, has set it."""

    async def callback(event: viser.GuiEvent[Any]) -> None:  # viser runs only coroutines in its loop, and in order
        if event.client is not None:
            act(handle.value)

    (handle.on_click if hasattr(type(handle), "on_click") else handle.on_update)(callback)


def _speed_label(speed: float) -> str:
    return f"{speed:g} \N{MULTIPLICATION SIGN} real time"
