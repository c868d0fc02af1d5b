"""The one fitter: each finger's Gauss-Newton steps, evaluated together.

Most of the way is made at a long time step. The last steps take their residuals from the exact hand, so the long step
biases nothing.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from tendon_hand.calibration.evaluator import Evaluator
from tendon_hand.calibration.gauss_newton import GaussNewton
from tendon_hand.calibration.known_values import KnownValues
from tendon_hand.calibration.noise import rms
from tendon_hand.calibration.observability import USUAL_DROOP_DEG
from tendon_hand.calibration.uncertainty import is_misfit, needless
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.errors import SimulationError
from tendon_hand.logs.log import Log
from tendon_hand.tendons.readings import Array

_TIMESTEPS = (0.02, 0.01, 0.005)  # s
_SETTLED_TIMESTEPS = (0.05, 0.025, *_TIMESTEPS[1:])
_JACOBIAN_TIMESTEP = 0.004  # s; at this step a stiff cord's tension rings
_TENSION_TIMESTEP = 0.005  # s; this one gets the discrete integrator, which does not ring
_FINE_TIMESTEP = 0.002  # s; for where that one moves the jolts of a stiff winch's commands onto the readings
_MISFIT_TIMESTEP = 0.01  # s
_ROUGH_TIMESTEP = 0.005  # s, of Jacobians that are not checked; at twice that, gears with friction can chatter
_RIPPLES = 2.0  # standard deviations of the twin's tension around a reading, by which that reading may be off
_SEARCH_ERROR = 0.02  # of the readings' range: by how much a long step may change them
_JACOBIAN_ERROR = 0.01  # likewise, for the step of a Jacobian; unless the change is within `_UNFAITHFUL`
_UNFAITHFUL = 0.5  # of the residuals' size
_NEGLIGIBLE = 0.15  # of the residuals' size: by how much shortcuts may change them. That adds 2% to the squared error
_DIFFERENCE = 0.08  # normalised; wide, since stops and dry friction make the residuals rough
_MAX_ITERATIONS = 12
_MAX_REFITS = 3
_FIRST_STEPS = 2  # with the first Jacobian of a polish, which is taken where the long step left the fit
_LATER_STEPS = 6
_CONVERGED = 4.0  # chi squared; a step that gains less has moved hardly anything by more than its interval
_USUAL_DISCOUNT = 3.0  # readings that count as one, where the twin lacks nothing
_SLOW = 0.03  # of the squared error: a gain that is worth no new Jacobian
_HANDOVER = 0.4  # likewise, where a finer stage of the fit follows
_HARMLESS = 10.0  # chi squared
_UNFITTED_STD = 0.5  # normalised: a term that was not fitted is taken to be within one large change of the spec's
_UNFITTED_STEP = 0.2  # normalised

Problems = Sequence[GaussNewton]


class Fitter:
    """Moves problems' `x`. Several problems of one finger, such as its starts, can be moved together.

    Attributes:
        evaluator: It gives their residuals.
        is_settled: Whether all episodes are tables of resting poses.
        search_timestep: Of `search` [s].
    """

    def __init__(
        self,
        description: HandDescription,
        episodes: Sequence[Log],
        problems: Problems,
        progress: Callable[[str], None] = lambda doing: None,
        known: KnownValues | None = None,
    ) -> None:
        """`problems` has one for each finger. Call `start` or `preview` first."""
        self.evaluator = Evaluator(description, episodes, problems, known or KnownValues(description))
        self.is_settled = all(episode.settled for episode in episodes)
        self._progress = progress
        self._iteration = 0
        self._direction = 1.0
        self._jacobian_timestep = np.inf

    def start(self, problems: Problems) -> None:
        """Take the first residuals, from the exact hand, and choose the shortcuts and time steps.

        Raises:
            SimulationError: The twin diverges under the episodes' commands.
        """
        self.evaluator.takes_shortcuts = not any(episode.settled for episode in self.evaluator.episodes)
        self.evaluate(problems, self.evaluator.timestep)
        if self.evaluator.takes_shortcuts:
            self._check_shortcuts(problems)
        if any(np.isnan(problem.residuals).any() for problem in problems):
            raise SimulationError("the twin diverges under these commands. Replay the log to see where.")
        self.choose_timesteps([each for each in problems if not each.dataset.has_only_motors])

    def preview(self, problems: Problems) -> None:
        """Take the Jacobians that intervals need, roughly, for fingers that do not touch. Nothing is fitted."""
        self.evaluator.takes_shortcuts = True
        self.search_timestep = self._jacobian_timestep = max(_ROUGH_TIMESTEP, self.evaluator.timestep)
        for _ in range(2):
            while self._take_jacobians(problems, self._jacobian_timestep) is None:
                self.search_timestep = self._jacobian_timestep = self._halved(self._jacobian_timestep)

    def choose_timesteps(self, problems: Problems) -> None:
        """The longest that serve near these problems' `x`. Their residuals must be the exact hand's."""
        exact = self.evaluator.timestep

        def serves(timestep: float, with_tensions: bool = False) -> bool:
            residuals = self._residuals_at_x(problems, timestep)
            return all(_relative_change(each, residuals[each], with_tensions) < _SEARCH_ERROR for each in problems)

        if not problems:
            self.search_timestep = self._jacobian_timestep = max(_ROUGH_TIMESTEP, exact)
            return
        has_tensions = any(episode.tensions for episode in self.evaluator.episodes)
        shortest = max(_TENSION_TIMESTEP if has_tensions else _JACOBIAN_TIMESTEP, exact)
        if any(each.dataset.can_ring.any() for each in problems) and not serves(shortest, with_tensions=True):
            shortest = max(_FINE_TIMESTEP, exact)
        steps = [step for step in (_SETTLED_TIMESTEPS if self.is_settled else _TIMESTEPS) if step > shortest]
        self.search_timestep = next(filter(serves, steps), shortest)
        self._jacobian_timestep = self.search_timestep if self.is_settled else min(shortest, self._jacobian_timestep)

    def lengthen_timesteps(self, problems: Problems) -> float:
        """Where the twin lacks something, a longer step's own error may be lost in the residuals.

        Returns a time step whose residuals can stand in for the exact hand's.
        """

        def serves(timestep: float, tolerance: float) -> bool:
            residuals = self._residuals_at_x(problems, timestep)
            return all(_change_over_noise(each, residuals[each], with_tensions=True) < tolerance for each in problems)

        if self.is_settled:
            return self.search_timestep
        exact = self.evaluator.timestep
        if self._jacobian_timestep < _MISFIT_TIMESTEP <= self.search_timestep and serves(_MISFIT_TIMESTEP, _UNFAITHFUL):
            self._jacobian_timestep = _MISFIT_TIMESTEP
        return _FINE_TIMESTEP if exact < _FINE_TIMESTEP and serves(_FINE_TIMESTEP, _NEGLIGIBLE) else exact

    def evaluate(self, problems: Problems, timestep: float) -> None:
        """Take each problem's residuals at its `x`."""
        for problem, residuals in self._residuals_at_x(problems, timestep).items():
            problem.set_residuals(residuals)

    def start_from_best(self, starts: Mapping[GaussNewton, list[Array]]) -> None:
        """Move each problem to the best of its `starts`, if that beats where it is."""
        for problem, residuals in self.evaluator.residuals(starts, self.evaluator.timestep).items():
            problem.accept_best(starts[problem], residuals)
            problem.reset_trust_region()

    def search(self, problems: Problems, iterations: int = _MAX_ITERATIONS) -> None:
        """Iterate at the long time step, until progress is slow. The residuals are left as that step gives them.

        Tensions over time are left out, since that step gets their jolts wrong.
        """
        for problem in problems:
            problem.spread = np.where(problem.dataset.can_ring, np.inf, 1.0)
        share = _SLOW if self.is_settled else _HANDOVER
        for iteration in range(iterations):
            coarse = self._take_jacobians(problems, self.search_timestep, may_diverge=True)
            for problem, residuals in (coarse or {}).items():
                problem.set_residuals(residuals)
            gains = self._step(problems, self.search_timestep)
            problems = [each for each in problems if not iteration or gains[each] > _share_of_readings(each, share)]
            if not problems:
                return

    def polish(self, problems: Problems) -> None:
        """Iterate on the exact hand's residuals, until every problem has converged or is down to its noise.

        With one problem for each finger, the shortcuts are checked after the first steps, near where the fit ends.
        """
        has_rivals = len({each.dataset for each in problems}) < len(problems)
        exact = self.evaluator.timestep
        self._restart(problems, exact)
        for iteration, (timestep, is_pair) in enumerate(self._jacobian_timesteps()):
            self._update_jacobians(problems)
            gains = self.refit(problems, exact, _LATER_STEPS if iteration else _FIRST_STEPS)
            if not iteration and not has_rivals and self.evaluator.takes_shortcuts:
                self._check_shortcuts(problems)
            if is_pair:
                may_gain = [each for each in gains if gains[each] > _share_of_readings(each, _SLOW)]
                problems = list(filter(is_misfit, problems if self._jacobian_timestep < timestep else may_gain))
            if not problems:
                return

    def polish_roughly(self, problems: Problems, timestep: float) -> None:
        """Iterate on the residuals of a short time step, until progress is slow. `polish` must follow."""
        self._restart(problems, timestep)
        for _ in range(_MAX_ITERATIONS):
            self._update_jacobians(problems)
            gains = self.refit(problems, timestep, _LATER_STEPS)
            if not (problems := [each for each in problems if gains[each] > _share_of_readings(each, _HANDOVER)]):
                return

    def refit_roughly(self, problems: Problems) -> None:
        """A few steps on the exact hand's residuals, with a Jacobian that takes a long time step and every shortcut."""
        timestep = max(_ROUGH_TIMESTEP, self.search_timestep * self.is_settled, self.evaluator.timestep)
        took_shortcuts, self.evaluator.takes_shortcuts = self.evaluator.takes_shortcuts, not self.is_settled
        while self._take_jacobians(problems, timestep) is None:
            timestep = self._halved(timestep)
        self.evaluator.takes_shortcuts = took_shortcuts
        for problem in problems:
            problem.reset_trust_region()
        self.refit(problems, self.evaluator.timestep)

    def with_unfitted_terms(self, problems: Problems) -> dict[GaussNewton, GaussNewton]:
        """Each problem as its intervals see it: with the terms that it left at the spec's values active too.

        The column of such a term is the effect of one standard deviation of its prior. A servo's droop counts as one
        even if it was fitted, since a fit can stop far short of it and make up the rest with other values.
        """
        fitted = {
            each.variant(active=each.is_active & [one.path.key != "droop_deg" for one in each.parameters]): each
            for each in problems
        }
        steps = {each: _unfitted_steps(each) for each in fitted if not each.is_active.all()}
        trials = {each: [each.x, *(each.x + own)] for each, (own, _) in steps.items()}
        widened = {each: each for each in problems}
        # These differences are wider than a Jacobian's, and so bear a longer time step.
        timestep = max(min(2 * self._jacobian_timestep, self.search_timestep), self._jacobian_timestep)
        for problem, rows in self.evaluator.residuals(trials, timestep).items() if trials else ():
            widened[fitted[problem]] = problem.with_all_terms((rows[1:] - rows[0]).T / steps[problem][1])
        return widened

    def refit(self, problems: Problems, timestep: float, steps: int = _MAX_REFITS) -> dict[GaussNewton, float]:
        """A few steps with the Jacobians that they have. Returns each one's fall in chi squared."""
        total = dict.fromkeys(problems, 0.0)
        for _ in range(steps):
            gains = self._step(problems, timestep)
            total |= {each: total[each] + gain for each, gain in gains.items()}
            problems = [each for each in problems if gains[each] > self._worthwhile_gain(each)]
        return total

    def put_back_needless(self, problems: Problems) -> None:
        """Return to the spec's value what the data does not call for, and refit the rest; unless that spoils a fit."""
        trials = {problem: problem.variant() for problem in problems}
        for problem, trial in trials.items():
            trial.is_free = problem.is_active & ~needless(problem)
        self.refit([trial for trial in trials.values() if not trial.is_feasible], self.evaluator.timestep)
        for problem, trial in trials.items():
            harm = problem.cost(trial.x, trial.residuals) - problem.cost(problem.x, problem.residuals)
            if harm <= _HARMLESS and trial.is_feasible:
                problem.adopt(trial)

    def _update_jacobians(self, problems: Problems) -> None:
        """At the longest time step that is faithful to the exact hand. A step that proves not to be is then halved."""
        while (coarse := self._take_jacobians(problems, self._jacobian_timestep)) is None:
            self._jacobian_timestep = self._halved(self._jacobian_timestep)
        if not self.is_settled and any(
            _change_over_noise(each, coarse[each]) > _UNFAITHFUL
            and _relative_change(each, coarse[each]) > _JACOBIAN_ERROR
            for each in problems
        ):
            self._jacobian_timestep = self._halved(self._jacobian_timestep)

    def _take_jacobians(
        self, problems: Problems, timestep: float, may_diverge: bool = False
    ) -> dict[GaussNewton, Array] | None:
        """By one-sided finite differences, in the other direction from the last.

        Returns the residuals at each `x`; or None, with nothing taken, if the hand diverges at this long step.
        """
        self._iteration += 1
        self._progress(f"Fitting: iteration {self._iteration}")
        differences = {each: self._differences(each, timestep) for each in problems}
        trials = {each: [each.x, *(each.x + np.diag(differences[each]))[each.is_active]] for each in problems}
        residuals = self.evaluator.residuals(trials, timestep)
        has_diverged = any(np.isnan(each[0]).any() for each in residuals.values())
        if has_diverged and not may_diverge and timestep > self.evaluator.timestep:
            return None
        for problem, (at_x, *moved) in residuals.items():
            problem.set_jacobian((moved - at_x).T / differences[problem][problem.is_active])
        self._direction *= -1
        return {problem: rows[0] for problem, rows in residuals.items()}

    def _worthwhile_gain(self, problem: GaussNewton) -> float:
        """In chi squared. Over time, residuals that are strongly correlated widen the intervals, and so raise it."""
        return _CONVERGED * (1.0 if self.is_settled else max(1.0, problem.discount / _USUAL_DISCOUNT))

    def _halved(self, timestep: float) -> float:
        return max(timestep / 2, self.evaluator.timestep)

    def _check_shortcuts(self, problems: Problems) -> None:
        """Replace residuals that took the shortcuts by exact ones. Keep the shortcuts if they hardly changed those.

        What they did change, as where two fingers brush, is corrected for from now on, and so biases no value.
        """
        evaluator = self.evaluator
        quick = {each: each.residuals for each in problems}

        def are_faithful() -> bool:
            return all(_change_over_noise(each, quick[each], with_tensions=True) < _NEGLIGIBLE for each in problems)

        evaluator.takes_shortcuts = False
        self.evaluate(problems, evaluator.timestep)
        if not are_faithful() and not evaluator.keeps_contacts:
            evaluator.takes_shortcuts = evaluator.keeps_contacts = True
            quick = self._residuals_at_x(problems, evaluator.timestep)
        evaluator.takes_shortcuts = are_faithful()
        for each in problems if evaluator.takes_shortcuts else ():
            evaluator.corrections[each.dataset] += each.residuals - quick[each]

    def _residuals_at_x(self, problems: Problems, timestep: float) -> dict[GaussNewton, Array]:
        residuals = self.evaluator.residuals({each: [each.x] for each in problems}, timestep)
        return {each: rows[0] for each, rows in residuals.items()}

    def _jacobian_timesteps(self) -> Iterator[tuple[float, bool]]:
        """For each iteration: its Jacobian's time step, and whether the last one had the same.

        Intervals need such a pair. They take what differs between the two for noise, and so would come out too wide.
        """
        last = None
        for _ in range(_MAX_ITERATIONS):
            timestep = self._jacobian_timestep
            yield timestep, timestep == last
            last = timestep

    def _restart(self, problems: Problems, timestep: float) -> None:
        self.evaluate(problems, timestep)
        self._discount_ringing(problems)
        for problem in problems:
            problem.reset_trust_region()

    def _discount_ringing(self, problems: Problems) -> None:
        """Trust a tension less where the twin's rings or jumps. There it hangs on a millisecond, and misleads a fit."""
        if ringing := [each for each in problems if each.dataset.can_ring.any()]:
            for problem, ripple in self.evaluator.ripples(ringing).items():
                dataset = problem.dataset
                usual = max(dataset.noise["tensions"], float(np.median(np.abs(problem.residuals[dataset.can_ring]))))
                problem.spread = np.hypot(1, _RIPPLES * ripple / usual)
                problem.set_residuals(problem.residuals)

    def _differences(self, problem: GaussNewton, timestep: float) -> Array:
        # The engine's delay is a whole number of steps.
        sizes = [
            timestep * np.ceil(_DIFFERENCE * each.scale / timestep) / each.scale
            if each.path.key == "delay"
            else _DIFFERENCE
            for each in problem.parameters
        ]
        differences = self._direction * np.array(sizes)
        moved = problem.x + differences
        return np.where((problem.lower <= moved) & (moved <= problem.upper), differences, -differences)

    def _step(self, problems: Problems, timestep: float) -> dict[GaussNewton, float]:
        """One step for each problem that is promised a gain, and a shorter one if that fails."""
        gains = dict.fromkeys(problems, 0.0)
        is_costly = timestep < self.search_timestep
        for attempt in range(2):
            candidates = {each: each.candidates() for each in problems if not gains[each]}
            # At a short time step the full step is tried alone, and then the damped one.
            trials = {
                each: [own[attempt]] if is_costly and each.is_feasible else own
                for each, own in candidates.items()
                if each.predicted_gain > _CONVERGED * (1 + 3 * attempt) or not each.is_feasible
            }
            for each, residuals in self.evaluator.residuals(trials, timestep).items() if trials else ():
                gains[each] = each.accept_best(trials[each], residuals)
        return gains


def _unfitted_steps(problem: GaussNewton) -> tuple[Array, Array]:
    """A step in each inactive parameter: as rows to add to `x`, and in its prior's standard deviations."""
    unfitted = np.flatnonzero(~problem.is_active)
    steps = np.full(len(unfitted), _UNFITTED_STEP)
    deviations = steps / _UNFITTED_STD
    for column, at in enumerate(unfitted):
        parameter = problem.parameters[at]
        if parameter.path.key == "droop_deg":  # many times the default, on a real servo
            steps[column], deviations[column] = parameter.normalised(parameter.initial + USUAL_DROOP_DEG), 1.0
        elif parameter.path.key == "closed_deg":  # a stop that moves away is not felt
            steps[column], deviations[column] = -steps[column], -deviations[column]
    return np.eye(len(problem.x))[unfitted] * steps[:, None], deviations


def _share_of_readings(problem: GaussNewton, share: float) -> float:
    """As a gain in chi squared: about that share of the squared error."""
    return max(_CONVERGED, share * int(problem.dataset.is_training.sum()))


def _change_over_noise(problem: GaussNewton, residuals: Array, with_tensions: bool = False) -> float:
    """The RMS difference from its own residuals, over their noise, with outliers clipped."""
    changes = np.where(problem.dataset.can_ring & (not with_tensions), 0.0, residuals - problem.residuals)
    return rms(np.clip(changes[problem.dataset.is_training] / problem.noise_std, -3, 3))


def _relative_change(problem: GaussNewton, residuals: Array, with_tensions: bool = False) -> float:
    """The mean difference from its own residuals, over the readings' range, for the worst kind of reading."""
    dataset = problem.dataset
    changes = np.where(dataset.can_ring & (not with_tensions), 0.0, np.abs(residuals - problem.residuals))
    simulated = problem.residuals + dataset.values
    shares = []
    for part in np.unique(dataset.parts):
        own = np.unique(dataset.source_of[dataset.parts == part])
        span = max(np.ptp(values[dataset.source_of == at]) for at in own for values in (simulated, dataset.values))
        shares.append(changes[dataset.parts == part].mean() / max(span, 1e-9))
    return float(np.max(shares))
