"""The reset, step and state services of `simulation_interfaces`, on top of the node's own."""

from typing import Any

from simulation_interfaces.msg import Result, SimulationState, SimulatorFeatures
from simulation_interfaces.srv import (
    GetSimulationState,
    GetSimulatorFeatures,
    ResetSimulation,
    SetSimulationState,
    StepSimulation,
)

from mujoco_twin.node.twin_node import TwinNode

_MAX_STEPS = 100_000
_FEATURES = (
    "SIMULATION_RESET", "SIMULATION_RESET_STATE", "SIMULATION_STATE_GETTING", "SIMULATION_STATE_SETTING",
    "SIMULATION_STATE_PAUSE", "STEP_SIMULATION_SINGLE", "STEP_SIMULATION_MULTIPLE",
)  # fmt: skip


def offer_simulation_services(node: TwinNode) -> None:
    def features(_: Any, response: Any) -> Any:
        response.features.features = [getattr(SimulatorFeatures, name) for name in _FEATURES]
        return response

    def reset(request: Any, response: Any) -> Any:
        if request.scope != request.SCOPE_ALL and request.scope & request.SCOPE_TIME:
            return _answer(response, Result.RESULT_FEATURE_UNSUPPORTED, "the clock never goes back")
        return _outcome(response, node.reset())

    def step(request: Any, response: Any) -> Any:
        if request.steps > _MAX_STEPS:
            return _answer(response, Result.RESULT_OPERATION_FAILED, f"the limit is {_MAX_STEPS:,} steps a call")
        for _ in range(request.steps):
            if not (stepped := node.step()).success:
                return _outcome(response, stepped)
        return _answer(response, Result.RESULT_OK)

    def get_state(_: Any, response: Any) -> Any:
        response.state.state = SimulationState.STATE_PAUSED if node.paused else SimulationState.STATE_PLAYING
        return _answer(response, Result.RESULT_OK)

    def set_state(request: Any, response: Any) -> Any:
        state = request.state.state
        if state not in (SimulationState.STATE_PLAYING, SimulationState.STATE_PAUSED, SimulationState.STATE_STOPPED):
            return _answer(response, Result.RESULT_FEATURE_UNSUPPORTED, "it can only play, pause and stop")
        node.pause(state != SimulationState.STATE_PLAYING)
        if state == SimulationState.STATE_STOPPED:
            return _outcome(response, node.reset())
        return _answer(response, Result.RESULT_OK)

    node.create_service(GetSimulatorFeatures, "get_simulator_features", features)
    node.create_service(ResetSimulation, "reset_simulation", reset)
    node.create_service(StepSimulation, "step_simulation", step)
    node.create_service(GetSimulationState, "get_simulation_state", get_state)
    node.create_service(SetSimulationState, "set_simulation_state", set_state)


def _outcome(response: Any, own: Any) -> Any:
    """Fill a standard service's response from that of one of the node's own services."""
    if own.success:
        return _answer(response, Result.RESULT_OK)
    return _answer(response, Result.RESULT_OPERATION_FAILED, own.message)


def _answer(response: Any, code: int, message: str = "") -> Any:
    response.result = Result(result=code, error_message=message)
    return response
