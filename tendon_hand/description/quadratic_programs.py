"""The quadratic programs that the statics solver takes its steps with, and a linear one. DAQP solves them."""

from itertools import accumulate

import daqp
import numpy as np

from tendon_hand.tendons.readings import Array

_DAQP_EQUALITY = np.intc(5)  # DAQP's `sense` for a row that is an equality
_UNBOUNDED = 1e30
_ZERO = np.zeros(1)
Rows = tuple[Array, Array, Array]  # a matrix, and the least and greatest value of each row


def newton_step(curvature: Array, slope: Array, rows: Array, low: Array, high: Array) -> tuple[Array, Array]:
    """The step to a quadratic's minimum, and the reactions there. The bounds are on the step, and then on `rows`."""
    sense = (low >= high) * _DAQP_EQUALITY
    move, _, flag, found = daqp.solve(*_dense(curvature, slope, rows, high, low), sense, primal_tol=1e-10)
    if flag < 0:  # the stops and equalities cannot all be met from here
        count = len(slope)
        return prioritised_qp(low[:count], high[:count], [(rows, low[count:], high[count:])]), np.zeros(len(low))
    return move, -found["lam"]


def prioritised_qp(low: Array, high: Array, levels: list[Rows]) -> Array:
    """The smallest vector within bounds that meets each level as well as those before it allow."""
    levels = [level for level in levels if len(level[1])]
    if not levels:
        return np.zeros(len(low)).clip(low, high)
    matrices, lows, highs = zip(*levels, strict=True)
    rows = np.concatenate(matrices)
    # DAQP scales each row to a length of 1, which would undo their weights. A variable that is held at 0 evens them.
    squares = np.einsum("ij,ij->i", rows, rows)
    padded = np.empty((len(rows), len(low) + 1))
    padded[:, 1:] = rows
    padded[:, 0] = np.sqrt(squares.max() + 1e-12 - squares)
    ends = np.array(list(accumulate(map(len, lows), initial=len(low) + 1)), np.intc)
    lower, upper = np.concatenate([_ZERO, low, *lows]), np.concatenate([_ZERO, high, *highs])
    sense = np.zeros(len(lower), np.intc)
    found = daqp.solve(None, None, padded, upper, lower, sense, break_points=ends, primal_tol=1e-9, rho_soft=1e-8)[0]
    return np.minimum(np.maximum(found[1:], low), high)


def linear_program(costs: Array, rows: Array, sums: Array, low: Array, high: Array) -> Array | None:
    """The cheapest vector within bounds for which `rows` give `sums`; or None if there is none."""
    lower, upper = np.concatenate([low, sums]).clip(-_UNBOUNDED), np.concatenate([high, sums]).clip(None, _UNBOUNDED)
    sense = (lower >= upper) * _DAQP_EQUALITY
    found, _, flag, _ = daqp.solve(None, *_dense(costs, rows, upper, lower), sense, primal_tol=1e-7, eps_prox=1)
    return np.asarray(found) if flag > 0 else None


def _dense(*arrays: Array) -> list[Array]:
    """DAQP ignores strides, and reads any other layout wrongly."""
    return list(map(np.ascontiguousarray, arrays))
