"""A digital twin of a tendon-driven hand, on MuJoCo.

The names exported here are the public API. Everything under the subpackages is internal.
"""

from typing import TYPE_CHECKING, Any

from tendon_hand.errors import HardwareError, InputError, SimulationError, TendonHandError

if TYPE_CHECKING:
    from tendon_hand.cad.adopt.adoption import Adoption, adopt
    from tendon_hand.cad.build import BuildResult, build
    from tendon_hand.cad.plain_mjcf import MjcfResult, export_mjcf
    from tendon_hand.cad.reexport import ReexportResult, reexport
    from tendon_hand.cad.urdf import urdf
    from tendon_hand.cad.verify import Verification, verify
    from tendon_hand.calibration.calibrate import calibrate
    from tendon_hand.calibration.replay import Replay, replay
    from tendon_hand.calibration.result import Calibration
    from tendon_hand.description.hand_description import HandDescription
    from tendon_hand.description.protocol import HandProtocol
    from tendon_hand.description.state import HandState
    from tendon_hand.design.grasping import GraspResult, grasp
    from tendon_hand.design.optimization import Optimization
    from tendon_hand.design.optimize import optimize
    from tendon_hand.design.sweep import SweepResult, sweep
    from tendon_hand.estimation.estimated_state import EstimatedState
    from tendon_hand.hardware.commissioning.commission import commission
    from tendon_hand.hardware.commissioning.result import Commissioning
    from tendon_hand.hardware.emulator.emulator import Emulator
    from tendon_hand.hardware.play import Playback, play
    from tendon_hand.hardware.real_hand import RealHand
    from tendon_hand.hardware.real_state import RealHandState
    from tendon_hand.learning.task import Task
    from tendon_hand.logs.log import Log
    from tendon_hand.logs.reading import read_log
    from tendon_hand.scenes.checks import SceneCheck
    from tendon_hand.scenes.scene import Scene
    from tendon_hand.sim.hand import Hand
    from tendon_hand.sim.hands import Hands
    from tendon_hand.tendons.description import Branch
    from tendon_hand.view.live.live_view import LiveView
    from tendon_hand.view.plots.report import report
    from tendon_hand.view.plots.report_data import DesignReport
    from tendon_hand.view.render.render import RenderResult, render
    from tendon_hand.vision.markers.sheet import MarkerSheet, marker_sheet
    from tendon_hand.vision.markers.track import MarkerTracking, track
    from tendon_hand.vision.retargeter import Retargeter
    from tendon_hand.vision.teleop import Teleoperation, teleop
    from tendon_hand.world.body import Body, Contact
    from tendon_hand.world.coupling import Coupling
    from tendon_hand.world.joint import Hinge, Joint, Slider
    from tendon_hand.world.shapes import Box, Capsule, Cone, Cylinder, Mesh, Sphere
    from tendon_hand.world.simulation import Checkpoint
    from tendon_hand.world.tendon import Tendon
    from tendon_hand.world.world import World

__version__ = "0.2.0"
__all__ = [
    "Adoption",
    "Body",
    "Box",
    "Branch",
    "BuildResult",
    "Calibration",
    "Capsule",
    "Checkpoint",
    "Commissioning",
    "Cone",
    "Contact",
    "Coupling",
    "Cylinder",
    "DesignReport",
    "Emulator",
    "EstimatedState",
    "GraspResult",
    "Hand",
    "HandDescription",
    "HandProtocol",
    "HandState",
    "Hands",
    "HardwareError",
    "Hinge",
    "InputError",
    "Joint",
    "LiveView",
    "Log",
    "MarkerSheet",
    "MarkerTracking",
    "Mesh",
    "MjcfResult",
    "Optimization",
    "Playback",
    "RealHand",
    "RealHandState",
    "ReexportResult",
    "RenderResult",
    "Replay",
    "Retargeter",
    "Scene",
    "SceneCheck",
    "SimulationError",
    "Slider",
    "Sphere",
    "SweepResult",
    "Task",
    "Teleoperation",
    "Tendon",
    "TendonHandError",
    "Verification",
    "World",
    "adopt",
    "build",
    "calibrate",
    "commission",
    "export_mjcf",
    "grasp",
    "marker_sheet",
    "optimize",
    "play",
    "read_log",
    "reexport",
    "render",
    "replay",
    "report",
    "sweep",
    "teleop",
    "track",
    "urdf",
    "verify",
]

# Imported on first use, so that `tendon-hand --help` does not wait for the engine.
_HOMES = {
    "calibration.calibrate": ("calibrate",),
    "calibration.replay": ("Replay", "replay"),
    "calibration.result": ("Calibration",),
    "learning.task": ("Task",),
    "logs.log": ("Log",),
    "logs.reading": ("read_log",),
    "cad.adopt.adoption": ("Adoption", "adopt"),
    "cad.build": ("BuildResult", "build"),
    "cad.plain_mjcf": ("MjcfResult", "export_mjcf"),
    "cad.reexport": ("ReexportResult", "reexport"),
    "cad.urdf": ("urdf",),
    "cad.verify": ("Verification", "verify"),
    "sim.hands": ("Hands",),
    "sim.hand": ("Hand",),
    "description.hand_description": ("HandDescription",),
    "description.protocol": ("HandProtocol",),
    "description.state": ("HandState",),
    "design.grasping": ("GraspResult", "grasp"),
    "design.optimization": ("Optimization",),
    "design.optimize": ("optimize",),
    "design.sweep": ("SweepResult", "sweep"),
    "hardware.emulator.emulator": ("Emulator",),
    "hardware.commissioning.commission": ("commission",),
    "hardware.commissioning.result": ("Commissioning",),
    "hardware.play": ("Playback", "play"),
    "hardware.real_hand": ("RealHand",),
    "estimation.estimated_state": ("EstimatedState",),
    "hardware.real_state": ("RealHandState",),
    "scenes.checks": ("SceneCheck",),
    "scenes.scene": ("Scene",),
    "tendons.description": ("Branch",),
    "view.live.live_view": ("LiveView",),
    "view.plots.report": ("report",),
    "view.plots.report_data": ("DesignReport",),
    "view.render.render": ("RenderResult", "render"),
    "vision.markers.sheet": ("MarkerSheet", "marker_sheet"),
    "vision.markers.track": ("MarkerTracking", "track"),
    "vision.retargeter": ("Retargeter",),
    "vision.teleop": ("Teleoperation", "teleop"),
    "world.body": ("Body", "Contact"),
    "world.coupling": ("Coupling",),
    "world.joint": ("Hinge", "Joint", "Slider"),
    "world.shapes": ("Box", "Capsule", "Cone", "Cylinder", "Mesh", "Sphere"),
    "world.simulation": ("Checkpoint",),
    "world.tendon": ("Tendon",),
    "world.world": ("World",),
}


def __getattr__(name: str) -> Any:
    from importlib import import_module

    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    """For completion in a shell, which would not otherwise see the names that are yet to be imported."""
    return [*__all__, "__version__"]
