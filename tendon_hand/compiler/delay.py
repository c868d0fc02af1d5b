"""A drive's command delay, which the engine keeps as a ring of past controls."""

import mujoco
import numpy as np

from tendon_hand.tendons.elementwise import Values


def delay_steps(seconds: Values, timestep: float) -> Values:
    """A delay is rounded up to whole steps."""
    return np.ceil(seconds / timestep - 1e-6)


def engine_delay(seconds: float, timestep: float) -> float:
    """Half a step short, since rounding in the engine's clock would now and then add a step to a whole number."""
    return max(float(delay_steps(seconds, timestep)) - 0.5, 0.0) * timestep


def add_delay(spec: mujoco.MjSpec, actuator: str, seconds: float) -> None:
    motor = spec.actuator(actuator)
    motor.delay = engine_delay(seconds, spec.option.timestep)
    motor.nsample = int(delay_steps(seconds, spec.option.timestep)) + 1


def controls_of(model: mujoco.MjModel, actuator: int) -> slice:
    """Where an actuator's inputs are in `ctrl`."""
    first = int(model.actuator_ctrladr[actuator])
    return slice(first, first + int(model.actuator_ctrlnum[actuator]))


def past_controls_of(model: mujoco.MjModel, actuator: int) -> slice:
    """Where its past inputs are in `history`: after two words of the engine's own, and the stamps."""
    samples = int(model.actuator_history[actuator, 0])
    first = int(model.actuator_historyadr[actuator]) + 2 + samples
    return slice(first, first + samples * int(model.actuator_ctrlnum[actuator]))


def skip_delay(model: mujoco.MjModel, data: mujoco.MjData, actuator: str) -> None:
    """Let an actuator's present control act at once."""
    at = model.actuator(actuator).id
    if model.actuator_history[at, 0]:
        now = data.ctrl[controls_of(model, at)]
        data.history[past_controls_of(model, at)].reshape(-1, *now.shape)[:] = now
