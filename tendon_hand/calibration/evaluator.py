"""Residuals at many trial values, from one batch of rollouts.

Fingers hardly affect each other, so one rollout tries a change in each. A sensor's zero and a clock's offset need no
rollout of their own.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

import mujoco
import numpy as np
from numpy.typing import NDArray

from tendon_hand.calibration.dataset import Dataset, Source
from tendon_hand.calibration.gauss_newton import GaussNewton
from tendon_hand.calibration.idle_time import without_idle_time
from tendon_hand.calibration.known_values import KnownValues
from tendon_hand.calibration.observability import CLOCKS
from tendon_hand.calibration.prediction import Prediction, predict_batch
from tendon_hand.calibration.sensors import signals_of
from tendon_hand.description.hand_description import HandDescription, extended
from tendon_hand.logs.log import Log, Series
from tendon_hand.sim.hand import Hand
from tendon_hand.sim.parameters import Parameter, required_features, spec_entries_for
from tendon_hand.sim.rollouts import Rollouts
from tendon_hand.tendons.readings import Array

_COARSE_TOLERANCE = 1e-4  # of the constraint solver, which takes most of a long step's time
_COARSE_ITERATIONS = 10
_LONG_STEP = 0.004  # s, past which only the discrete integrator is stable and quick
_FROZEN_DAMPING = 1e6  # N·m·s/rad
_AROUND = 0.004 * np.arange(-6, 7)  # s

Trials = Mapping[GaussNewton, Sequence[Array]]


class Evaluator:
    """Plays the episodes at the hand's own time step, or at a longer one with no contact between fingers.

    Attributes:
        episodes: What is played.
        timestep: The hand's own [s].
        takes_shortcuts: Whether, at any time step, it leaves out the fingers that have no trial, the time in which a
            finger is idle, and contacts; and solves constraints roughly. `Fitter` checks that it may.
        keeps_contacts: Whether the shortcuts keep those contacts that are not between fingers.
        corrections: By dataset: what is added to residuals that took the shortcuts.
    """

    def __init__(
        self, description: HandDescription, episodes: Sequence[Log], problems: Sequence[GaussNewton], known: KnownValues
    ) -> None:
        """`problems` has one for each finger. A finger that has no trial in some rollout keeps that one's values."""
        self.episodes = list(episodes)
        self._problems = list(problems)
        self._simulated = [each for problem in problems for each in problem.parameters if not _is_sensor(each)]
        self._simulated += known.parameters
        self._known = known
        self._written = {each for each in self._simulated if required_features([each])}
        guides = [each for each in self._simulated if each.path.section == "guides"]
        entries = spec_entries_for(description, {each: each.initial for each in guides})
        self._description = extended(description, required_features(self._simulated) | entries)
        self._as_run = {log.name: known.applied(self._description, log) for log in episodes}
        self._exact = Hand(self._description)
        self.timestep = self._exact.world.timestep
        self.takes_shortcuts = self.keeps_contacts = False
        self.corrections: dict[Dataset, Array | float] = defaultdict(float)
        self._is_slow = all(episode.settled for episode in episodes) and not description.servos
        self._coarse: dict[frozenset[str], Hand] = {}  # by the fingers that are frozen in it

    def residuals(self, trials: Trials, timestep: float) -> dict[GaussNewton, Array]:
        """By problem: a row of residuals for each `x` in its trials. A rollout that diverged gives NaN."""
        by_finger: dict[Dataset, list[list[float]]] = defaultdict(list)
        spans = {}
        for problem, own in trials.items():
            rows = by_finger[problem.dataset]
            spans[problem] = slice(len(rows), len(rows) + len(own))
            rows += map(problem.values, own)
        count = max(map(len, by_finger.values()))
        columns: dict[Parameter, Array] = {}
        tables = {}
        for problem in self._problems:
            rows = by_finger.get(problem.dataset) or [problem.values(problem.x)]
            table = np.array(rows + rows[:1] * (count - len(rows))).T
            tables[problem.dataset] = dict(zip(problem.parameters, table, strict=True))
            columns |= tables[problem.dataset]
        predictions = list(self._predict(self.episodes, columns, timestep, by_finger))
        residuals = {
            dataset: dataset.residuals(predictions, partial(_as_sensed, tables[dataset], timestep))
            + self.takes_shortcuts * self.corrections[dataset]
            for dataset in by_finger
        }
        return {problem: residuals[problem.dataset][span] for problem, span in spans.items()}

    def ripples(self, problems: Sequence[GaussNewton]) -> dict[GaussNewton, Array]:
        """For each reading of a tension over time: the twin's standard deviation just around it [N]. Others get 0."""
        own = {each.dataset: each for each in (*self._problems, *problems)}.values()
        columns = {
            parameter: np.array([value])
            for each in own
            for parameter, value in zip(each.parameters, each.values(each.x), strict=True)
        }
        datasets = [each.dataset for each in problems]
        ringing = {at: log for at, log in enumerate(self.episodes) if log.tensions and not log.settled}
        predictions = self._predict(map(_around_tensions, ringing.values()), columns, self.timestep, datasets)
        around = dict(zip(ringing, predictions, strict=True))

        def ripple(source: Source) -> Array:
            if not source.can_ring:
                return np.zeros(len(source.times))
            return np.nan_to_num(around[source.episode][source.signal].reshape(len(source.times), -1).std(axis=1))

        return {each: np.concatenate([ripple(source) for source in each.dataset.sources]) for each in problems}

    def _predict(
        self, episodes: Iterable[Log], columns: Mapping[Parameter, Array], timestep: float, wanted: Iterable[Dataset]
    ) -> Iterator[Prediction]:
        """For each episode, with a row for each trial. It has at least the signals of the `wanted` datasets."""
        description = self._description
        signals = {source.signal for dataset in wanted for source in dataset.sources}
        fingers = [each for each in description.fingers if signals.intersection(signals_of(description, each))]
        frozen = frozenset(description.fingers).difference(fingers) if self.takes_shortcuts else frozenset()
        count = len(next(iter(columns.values())))
        for values, alike in groupby(episodes, self._known.of):
            known = {parameter: np.full(count, value) for parameter, value in values.items()}
            hands, of_trial = self._rollouts({**columns, **known}, count, timestep, frozen)
            for episode in alike:
                log = without_idle_time(description, episode, fingers) if self.takes_shortcuts else episode
                prediction = predict_batch(self._as_run[episode.name], hands, log)
                yield {signal: rows[of_trial] for signal, rows in prediction.items()}

    def _rollouts(
        self, columns: Mapping[Parameter, Array], count: int, timestep: float, frozen: frozenset[str]
    ) -> tuple[Rollouts, NDArray[np.intp]]:
        """One for each distinct trial, and which is each trial's."""
        # A hand keeps what was written into it, so a value that has varied once is written from then on.
        self._written |= {each for each in self._simulated if (columns[each] != each.initial).any()}
        still = {knuckle for finger in frozen for knuckle in self._description.knuckles[finger]}
        written = [each for each in self._simulated if each in self._written and each.path.name not in still]
        values = np.array([columns[each] for each in written]).reshape(-1, count).T
        is_delay = [each.path.key == "delay" for each in written]
        values[:, is_delay] = np.rint(values[:, is_delay] / timestep) * timestep
        distinct, of_trial = np.unique(values, axis=0, return_inverse=True)
        return Rollouts(self._hand_for(timestep, frozen), written, distinct), of_trial.reshape(-1)

    def _hand_for(self, timestep: float, frozen: frozenset[str]) -> Hand:
        if timestep == self.timestep and not self.takes_shortcuts:
            return self._exact
        if frozen not in self._coarse:
            # It is not compiled with a longer step, which would make its servos heavier.
            hand = self._coarse[frozen] = Hand(self._description)
            hand.model.opt.tolerance = _COARSE_TOLERANCE
            _disable_finger_contacts(hand)
            _freeze(hand, frozen)
        hand = self._coarse[frozen]
        options, exact = hand.model.opt, self._exact.model.opt
        options.timestep = timestep
        has_no_contacts = self.takes_shortcuts and not self.keeps_contacts
        options.disableflags = exact.disableflags | has_no_contacts * mujoco.mjtDisableBit.mjDSBL_CONTACT.value
        is_long = timestep > max(_LONG_STEP, self.timestep)
        options.integrator = mujoco.mjtIntegrator.mjINT_DISCRETE if is_long else exact.integrator
        # Gauss-Seidel is twice as quick as Newton. Under the discrete integrator, it is as good only for slow motion.
        is_rough = self._is_slow or (self.takes_shortcuts and not is_long)
        options.solver = mujoco.mjtSolver.mjSOL_PGS if is_rough else exact.solver
        options.iterations = _COARSE_ITERATIONS if is_rough else exact.iterations
        return hand


def _around_tensions(log: Log) -> Log:
    """The log with each reading of a tension repeated at times around its own."""
    tensions = {
        cord: Series(np.maximum(times[:, None] + _AROUND, 0).ravel(), values.repeat(len(_AROUND)))
        for cord, (times, values) in log.tensions.items()
    }
    return replace(log, tensions=tensions)


def _is_sensor(parameter: Parameter) -> bool:
    return parameter.path.section == CLOCKS or parameter.path.key == "sensor_zero_deg"


def _as_sensed(columns: Mapping[Parameter, Array], timestep: float, source: Source, simulated: Array) -> Array:
    """A row for each trial: moved by its sensor's zero, its clock's offset, and what is left of a rounded delay."""
    leads = np.zeros(len(simulated))
    delays = [values for each, values in columns.items() if each.path.key == "delay"]
    for values in delays:
        leads -= (values - np.rint(values / timestep) * timestep) / len(delays)
    for parameter, values in columns.items():
        path = parameter.path
        if path.section == CLOCKS and path.name == source.clock:
            leads += values
        elif path.key == "sensor_zero_deg" and source.signal == ("angles", path.name):
            simulated = simulated + math.radians(1) * (values - parameter.initial)[:, None]
    if source.settled or not leads.any():
        return simulated
    times = source.times
    return np.array([np.interp(times + lead, times, row) for lead, row in zip(leads, simulated, strict=True)])


def _freeze(hand: Hand, fingers: Collection[str]) -> None:
    """Hold these fingers by damping alone, and let them sleep, so that they give the engine no work."""
    model = hand.model
    bodies = [body for body, finger in hand.indices.finger_of.items() if finger in fingers]
    dofs = np.isin(model.dof_bodyid, bodies)
    model.dof_damping[dofs] = _FROZEN_DAMPING
    model.dof_frictionloss[dofs] = 0.0
    model.jnt_limited[np.isin(model.jnt_bodyid, bodies)] = False
    for masks in (model.geom_contype, model.geom_conaffinity):
        masks[np.isin(model.geom_bodyid, bodies)] = 0
    if fingers:
        policy = mujoco.mjtSleepPolicy
        is_frozen = np.bincount(model.dof_treeid, ~dofs) == 0
        model.tree_sleep_policy[:] = np.where(is_frozen, policy.mjSLEEP_ALLOWED.value, policy.mjSLEEP_NEVER.value)
        model.opt.enableflags |= mujoco.mjtEnableBit.mjENBL_SLEEP.value


def _disable_finger_contacts(hand: Hand) -> None:
    """Let fingers pass through each other, so that a change in one cannot show in another's Jacobian."""
    model = hand.model
    finger_of = hand.indices.finger_of
    for geom, body in enumerate(model.geom_bodyid.tolist()):
        own = 1 << hand.fingers.index(finger_of[body]) % 31 if body in finger_of else 2**31 - 1
        for masks in (model.geom_contype, model.geom_conaffinity):
            masks[geom] = own if masks[geom] & 1 else 0
