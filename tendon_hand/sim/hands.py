"""`Hands`: many simulated hands of one design."""

from collections.abc import Callable, Mapping
from functools import partial, wraps
from types import MappingProxyType
from typing import Any, Self, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tendon_hand.description.hand_description import HandDescription, extended
from tendon_hand.errors import InputError, OutOfMemoryError, shown, unknown
from tendon_hand.sim.hand import Hand
from tendon_hand.sim.parameters import required_features, why_recompiled
from tendon_hand.sim.randomization import Vary, draw, varied_parameters
from tendon_hand.sim.rollouts import Rollouts
from tendon_hand.spec.hand_spec import SpecPath
from tendon_hand.spec.overrides import Fidelity, Overrides
from tendon_hand.tendons import values
from tendon_hand.tendons.readings import Array
from tendon_hand.world.simulation import step_count
from tendon_hand.world.steps import steps_due

MAX_HANDS = 1_000_000
MAX_THREADS = 1024
Commands = ArrayLike | Mapping[str, ArrayLike] | None
_Method = TypeVar("_Method", bound=Callable[..., Any])


def _explains_memory(method: _Method) -> _Method:
    """For each method whose memory grows with the number of hands."""

    @wraps(method)
    def explaining(hands: "Hands", *arguments: Any, **keywords: Any) -> Any:
        try:
            return method(hands, *arguments, **keywords)
        except (MemoryError, ValueError) as error:
            # The engine's batch reports a failed allocation as a ValueError.
            if not isinstance(error, MemoryError) and "bad_alloc" not in str(error):
                raise
        # Raising outside the handler lets go of what the failed call had allocated.
        raise OutOfMemoryError(
            f"there is not enough memory for {len(hands):,} hands, at about 5 kB each for the shipped hand and more "
            "with `vary`. Lower `count`, or raise the process's memory limit."
        )

    return cast(_Method, explaining)


class Hands:
    """Many hands of one design, stepped together on the engine's threads. Make them with `Hands.load`.

    Each reading is a read-only array with a row for each hand, which is NaN for one that has diverged. A command is an
    array with a column for each finger; or it is given by finger or drive, as one value for all hands or one for each.
    Commands mean what they do to a `Hand`, and raise `InputError` as they do there.

    Attributes:
        description: The design, before any value is varied.
        fingers: Names the columns of commands, `closures` and `fingertips`.
        joints: Names the columns of `angles` and `speeds`.
        cords: Names the columns of `tensions`.
        knuckles: By finger: its joints, from the palm outwards.
        timestep: Of the engine [s].
        values: By the path of each varied value: what each hand drew last.
    """

    @_explains_memory
    def __init__(
        self,
        description: HandDescription,
        count: int,
        vary: Vary = None,
        seed: int = 0,
        threads: int = 0,
    ) -> None:
        self._count = values.whole(count, "count", 1, MAX_HANDS)
        threads = values.whole(threads, "threads", 0, MAX_THREADS)
        parameters = varied_parameters(description, vary)
        self._parameters = parameters
        self._random = np.random.default_rng(values.whole(seed, "seed", 0, 2**63))
        self._drawn = drawn = draw(parameters, count, self._random)
        written = [each for each in parameters if not why_recompiled(description, each.path)]
        hand = Hand(extended(description, required_features(written)))
        self._rollouts = Rollouts(hand, parameters, drawn, threads)
        self._steps_owed = 0.0
        self.description = description
        self.fingers = description.fingers
        self.knuckles = dict(description.knuckles)
        self.timestep = self._rollouts.timestep
        self.joints = description.joints
        self.cords = description.cords
        self._name_values()

    @classmethod
    def load(
        cls,
        spec: SpecPath = None,
        *,
        count: int,
        fidelity: Fidelity = None,
        drive: str | None = None,
        overrides: Overrides = None,
        vary: Vary = None,
        seed: int = 0,
        threads: int = 0,
    ) -> Self:
        """Compile a spec, and make copies of its hand.

        Args:
            spec: The path of a `hand.yaml`. Default: the shipped hand.
            count: The number of hands, up to 1,000,000.
            fidelity: "linear", "spatial" or "rod", or a mapping from finger to one. Default: the spec's.
            drive: "force" or "servo". Default: the spec's.
            overrides: Spec values by path, the same for all hands.
            vary: By path: the range (least, most) from which each hand draws a value of its own. Or "calibration", for
                the distribution of the spec's calibration. Or a list of both, in which the later wins.
            seed: Of those draws.
            threads: The number that step the hands; 0 is one a core.

        Returns:
            The hands at time 0, open and at rest.

        Raises:
            InputError: The spec, its model or an argument is wrong, or the hands do not fit in memory.
        """
        description = HandDescription.load(spec, fidelity=fidelity, drive=drive, overrides=overrides)
        return cls(description, count, vary, seed, threads)

    def __len__(self) -> int:
        return self._count

    @_explains_memory
    def pull(self, tensions: Commands = None, /, **more: ArrayLike) -> None:
        """Pull with steady tensions.

        Args:
            tensions: Hands by fingers, or a mapping by finger or drive [N].
            **more: By finger or drive.
        """
        self._rollouts.pull(self._checked("pull", tensions, more))

    @_explains_memory
    def reel(self, travels: Commands = None, /, **more: ArrayLike) -> None:
        """Take in cord, counted from the open hand.

        Args:
            travels: Hands by fingers, or a mapping by finger or drive [m].
            **more: By finger or drive.
        """
        self._rollouts.reel(self._checked("reel", travels, more))

    @_explains_memory
    def flex(self, closures: Commands = None, /, **more: ArrayLike) -> None:
        """Reel to closures. A finger's first `flex` solves its statics, for each hand in which they differ.

        Args:
            closures: Hands by fingers, or a mapping by finger, from 0 (open) to 1 (closed).
            **more: By finger.
        """
        self._rollouts.flex(self._checked("flex", closures, more))

    @_explains_memory
    def turn(self, angles: Commands = None, /, **more: ArrayLike) -> None:
        """Turn servo horns.

        Args:
            angles: Hands by fingers, or a mapping by finger or drive [rad].
            **more: By finger or drive.
        """
        self._rollouts.turn(self._checked("turn", angles, more))

    @_explains_memory
    def move(self, angles: Commands = None, /, **more: ArrayLike) -> None:
        """Send joints to angles. The statics of cords are solved hand by hand, for each that differs.

        Args:
            angles: A mapping by joint, or hands by `description.motors` [rad, or m for a slider].
            **more: By joint.
        """
        self._rollouts.move(self._checked("move", angles, more))

    @_explains_memory
    def reach(self, positions: Commands = None, /, **more: ArrayLike) -> None:
        """Send fingertips to points, or as near as they come.

        Args:
            positions: Hands by fingers by 3, or a mapping by finger, in the world frame [m].
            **more: By finger.
        """
        self._rollouts.reach(self._checked("reach", positions, more, 3))

    @_explains_memory
    def cocontract(self, tensions: Commands = None, /, **more: ArrayLike) -> None:
        """Set the least tension in fingers' driven cords, in the same poses.

        Args:
            tensions: Hands by fingers, or a mapping by finger [N].
            **more: By finger.
        """
        self._rollouts.cocontract(self._checked("cocontract", tensions, more))

    @_explains_memory
    def grip(self, forces: Commands = None, /, **more: ArrayLike) -> None:
        """Close fingers until they touch, and press with a force. While any grips, stepping is far slower.

        Args:
            forces: Hands by fingers, or a mapping by finger [N].
            **more: By finger.
        """
        self._rollouts.grip(self._checked("grip", forces, more))

    @_explains_memory
    def step(self, n: int = 1) -> None:
        """Step every hand. One that diverges raises nothing: see `diverged`.

        Args:
            n: The number of engine steps.
        """
        if step_count(n):
            self._rollouts.step(n)

    def advance(self, seconds: float) -> None:
        """Take the nearest whole number of steps. The remainder counts towards the next call.

        Args:
            seconds: Simulated time [s].
        """
        steps, owed = steps_due(values.not_negative(seconds, "seconds"), self.timestep, self._steps_owed)
        self.step(steps)
        self._steps_owed = owed

    def place(
        self,
        name: str,
        positions: ArrayLike | None = None,
        orientations: ArrayLike | None = None,
        *,
        pinned: ArrayLike | None = None,
        which: ArrayLike | None = None,
    ) -> None:
        """Put one of the spec's objects somewhere at rest, pin it there, or let it go, as `Hand.place` does.

        Each array has one row for all, a row for each hand, or a row for each hand that `which` chooses.

        Args:
            name: The object.
            positions: In the world frame, by 3 [m]. Default: where it is.
            orientations: Quaternions (w, x, y, z), by 4. Default: as it is.
            pinned: Whether it stays in mid-air. Default: as it is.
            which: A mask, or a list of hands' numbers. Default: all.

        Raises:
            InputError: The object is unknown or static, or a value is wrong. Nothing has changed.
        """
        movable = [each.name for each in self.description.plan.objects if each.value.kind == "dynamic"]
        if name not in movable:
            raise InputError(f"place: {unknown('dynamic object', name, movable)}")
        chosen = self._chosen("place", which)
        listed = which is not None and np.asarray(which).dtype != bool and np.size(which) > 0
        numbers = np.arange(len(self))[np.ravel(np.asarray(which))] if listed else np.flatnonzero(chosen)

        def rows(given: ArrayLike | None, what: str, *columns: int) -> Array | None:
            if given is None:
                return None
            if np.ndim(given) > len(columns) and len(np.asarray(given)) == len(self) != len(numbers):
                return _shaped((len(self), *columns), given, f"place: {what}")[numbers]
            return _shaped((len(numbers), *columns), given, f"place: {what}")

        places = rows(positions, "positions", 3)
        turns = rows(orientations, "orientations", 4)
        pins = rows(pinned, "pinned")
        if turns is not None:
            if not (norms := np.linalg.norm(turns, axis=1, keepdims=True)).all():
                raise InputError("place: an orientation is all zeros. For no rotation, give (1, 0, 0, 0).")
            turns = turns / norms
        if pins is not None:
            self._rollouts.objects.pin(name, pins != 0, numbers)
        if places is not None or turns is not None:
            self._rollouts.objects.place(name, places, turns, numbers)

    @_explains_memory
    def reset(self, which: ArrayLike | None = None, *, resample: bool = False) -> None:
        """Return hands to time 0, open and at rest, with no command in force, and their objects as the spec has them.

        Args:
            which: A mask, or a list of hands' numbers. Default: all.
            resample: Draw their varied values anew. Otherwise they keep them.
        """
        chosen = self._chosen("reset", which)
        if resample and self._parameters and chosen.any():
            self._drawn[chosen] = draw(self._parameters, int(chosen.sum()), self._random)
            self._rollouts.set_values(chosen, self._drawn[chosen])
            self._name_values()
        if chosen.all():
            self._steps_owed = 0.0
            self._rollouts.reset()
        elif chosen.any():
            self._rollouts.reset(chosen)

    @property
    def diverged(self) -> NDArray[np.bool_]:
        """A mask of the hands that have diverged, or whose rod has left an eyelet, since they were last reset."""
        return _read_only(self._rollouts.failed)

    @property
    @_explains_memory
    def times(self) -> Array:
        """Each hand's simulated time since its last reset [s]."""
        return self._flagged(self._rollouts.batch.bind("time").copy())

    @property
    @_explains_memory
    def angles(self) -> Array:
        """Hands by `joints` [rad]."""
        return self._flagged(self._rollouts.angles())

    @property
    @_explains_memory
    def speeds(self) -> Array:
        """Hands by `joints` [rad/s]."""
        return self._flagged(self._rollouts.speeds())

    @property
    @_explains_memory
    def closures(self) -> Array:
        """Hands by `fingers`, from 0 (open) to 1 (closed)."""
        return self._flagged(self._rollouts.closures())

    @property
    @_explains_memory
    def tensions(self) -> Array:
        """Hands by `cords`, as in `HandState.tensions` [N]. It costs about a step; more if a cord has stops."""
        return self._flagged(self._rollouts.tensions())

    @property
    @_explains_memory
    def fingertips(self) -> Array:
        """Hands by `fingers` by 3, in the world frame [m]."""
        return self._flagged(self._rollouts.placed("site_xpos")[:, list(self._rollouts.indices.tips.values())])

    @property
    @_explains_memory
    def objects(self) -> Mapping[str, Array]:
        """By each of the spec's objects: its positions in the world frame, hands by 3 [m]. `place` sets them."""
        return self._by_object("xpos")

    @property
    @_explains_memory
    def orientations(self) -> Mapping[str, Array]:
        """By each of the spec's objects: its quaternions (w, x, y, z), hands by 4."""
        return self._by_object("xquat")

    @property
    @_explains_memory
    def contact_forces(self) -> Array:
        """Hands by `fingers`, as in `HandState.contact_forces` [N]. Those that touch are read on one thread."""
        return self._flagged(self._rollouts.contact_forces())

    @property
    def touching(self) -> NDArray[np.bool_]:
        """Hands by `fingers`: whether it presses on anything."""
        return _read_only(self.contact_forces > 0)

    def _by_object(self, field: str) -> Mapping[str, Array]:
        poses = self._rollouts.placed(field)
        model = self._rollouts.batch.model
        names = self.description.objects
        return MappingProxyType({name: self._flagged(poses[:, model.body(name).id].copy()) for name in names})

    def _name_values(self) -> None:
        columns = _read_only(self._drawn.T.copy())
        self.values = {str(each.path): column for each, column in zip(self._parameters, columns, strict=True)}

    def _chosen(self, verb: str, which: ArrayLike | None) -> NDArray[np.bool_]:
        chosen = np.full(len(self), which is None)
        if which is not None:
            try:
                chosen[np.asarray(which) if np.size(which) else []] = True
            except (IndexError, ValueError):
                message = f"{verb} takes a mask of {len(self)} hands, or their numbers, not {shown(which)}"
                raise InputError(message) from None
        return chosen

    def _flagged(self, readings: Array) -> Array:
        readings[self._rollouts.failed] = np.nan
        return _read_only(readings)

    def _checked(self, verb: str, commands: Commands, more: Mapping[str, ArrayLike], *parts: int) -> dict[str, Array]:
        if commands is not None and not isinstance(commands, Mapping):
            names = self.description.motors if verb == "move" else self.fingers
            table = _shaped((len(self), len(names), *parts), commands, verb)
            commands = dict(zip(names, table.swapaxes(0, 1), strict=True))
        return self._rollouts.checker.check(verb, commands, more, partial(_shaped, (len(self), *parts)))

    @property
    def rollouts(self) -> Rollouts:
        """Internal: the engine's batch, and what commands and reads it."""
        return self._rollouts


def draw_with(hands: Hands, random: np.random.Generator) -> None:
    """Let `reset(resample=True)` draw from this generator."""
    hands._random = random


def _read_only(array: Any) -> Any:
    """So that a write to a reading, which would change nothing in the simulation, is an error."""
    array.flags.writeable = False
    return array


def _shaped(shape: tuple[int, ...], numbers: ArrayLike, what: str) -> Array:
    try:
        given = np.asarray(numbers)
        array = np.broadcast_to(given.astype(float, casting="same_kind", copy=False), shape)
    except (TypeError, ValueError):
        raise InputError(f"{what} takes numbers in the shape {shape}, not {shown(numbers)}") from None
    if not np.isfinite(given).all():
        raise InputError(f"{what} must be finite, and is not for hand {np.argwhere(~np.isfinite(array))[0, 0]}")
    return array
