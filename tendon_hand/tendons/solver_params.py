"""From physical terms for a constraint to the solver's `solref` and `solimp`."""

from typing import NamedTuple

import mujoco

_MAX_IMPEDANCE = 0.9999  # the highest impedance that the engine allows
_MIN_IMPEDANCE = 0.0001  # and the lowest


class SolverParams(NamedTuple):
    solref: tuple[float, float]
    solimp: tuple[float, ...]


def constraint_params(
    options: mujoco.MjOption, rate: float, compliance: float = 0.0, inverse_mass: float = 0.0
) -> SolverParams:
    """A constraint that stops a violation in one step, and then removes it at `rate` per second.

    With `compliance`, in m/N, it is a spring and a damper whose time constant is 1 / rate. The solver
    scales both by `inverse_mass`, which is known only once the model is compiled.
    """
    rate = min(rate, 1 / options.timestep)
    # Under `discrete` a constraint's damper is implicit: it takes a far stronger one to stop in a step.
    damping = (1000 if options.integrator == mujoco.mjtIntegrator.mjINT_DISCRETE else 1) / options.timestep
    stiffness = rate * damping
    impedance = _MAX_IMPEDANCE
    if compliance > 0 and inverse_mass > 0:
        impedance = min(max(inverse_mass / (inverse_mass + compliance * stiffness), _MIN_IMPEDANCE), _MAX_IMPEDANCE)
        stiffness = min((1 - impedance) * inverse_mass / compliance, stiffness)
    return SolverParams((-stiffness, -stiffness / rate), _constant(impedance))


def friction_params(options: mujoco.MjOption) -> SolverParams:
    """Dry friction that holds. The engine's default creeps at 10 mm/s."""
    return SolverParams((2 * options.timestep, 1.0), _constant(_MAX_IMPEDANCE))


def _constant(impedance: float) -> tuple[float, ...]:
    return impedance, impedance, 0.001, 0.5, 2.0
