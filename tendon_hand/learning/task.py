"""`Task`: the base class of a learning task."""

from abc import ABC, abstractmethod
from typing import Literal, cast

import numpy as np
from numpy.typing import NDArray

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.description.protocol import HandProtocol
from tendon_hand.errors import InputError, unknown
from tendon_hand.learning.one_hand import OneHand
from tendon_hand.sim.hands import Hands
from tendon_hand.sim.randomization import Vary
from tendon_hand.spec.hand_spec import SpecPath
from tendon_hand.spec.overrides import Fidelity, Overrides, with_overrides
from tendon_hand.tendons.readings import Array

Mask = NDArray[np.bool_]

SPEED_SCALE = 0.1  # s: a speed is observed as the distance covered in this time
_VERBS = {"tension": "pull", "angle": "turn", "joint": "move"}  # by kind of action


class Task(ABC):
    """A task on a batch of hands. A subclass gives `reset`, `observe` and `reward`, on arrays with a row for each hand.

    `tendon_hand.envs.register` makes it a Gymnasium environment, whose keywords are these arguments but for `count`.

    Args:
        count: The number of hands.
        spec: The path of a `hand.yaml`. Default: the shipped hand.
        fidelity: As for `Hands.load`.
        drive: As for `Hands.load`. Angles as actions need servos, which are then the default.
        overrides: Spec values by path.
        vary: As for `Hands.load`.
        vary_seed: Of those draws.
        resample: Draw a hand's varied values anew for each of its episodes.
        threads: The number that step the hands; 0 is one a core.
        actions: "tension" has one for each finger, from -1 for none to 1 for its `flex_tension`. "angle" has one for
            each servo, from -1 for the start of its travel to 1 for the end. "joint" has one for each of
            `description.movable`, from -1 for its lower stop to 1 for its upper.
        hand: Run on this one hand, such as a `RealHand`, in place of a simulation. The task may then read only the
            hand, and no objects.

    Attributes:
        hands: The `Hands`.
        seconds: After which an episode is cut off [s].
        control_period: Between two actions [s].
        action_size: The number of columns of an action.

    Raises:
        InputError: The spec, its model or an argument is wrong.
    """

    seconds = 2.0
    control_period = 0.02

    def __init__(
        self,
        count: int = 1,
        *,
        spec: SpecPath = None,
        fidelity: Fidelity = None,
        drive: str | None = None,
        overrides: Overrides = None,
        vary: Vary = None,
        vary_seed: int = 0,
        resample: bool = False,
        threads: int = 0,
        actions: Literal["tension", "angle", "joint"] = "tension",
        hand: HandProtocol | None = None,
    ) -> None:
        if not isinstance(actions, str) or actions not in _VERBS:
            raise InputError(f"actions: {unknown('kind of action', actions, _VERBS)}")
        if hand is None:
            drive = drive or ("servo" if actions == "angle" else None)
            description = HandDescription.load(spec, fidelity=fidelity, drive=drive, overrides=overrides)
            if additions := self.additions(description):
                description = HandDescription(with_overrides(description.spec, additions))
            self.hands = Hands(description, count, vary, vary_seed, threads)
        else:
            if count != 1 or spec or fidelity or drive or overrides or vary or self.additions(hand.description):
                raise InputError("with `hand=`, a task has that one hand as it is: no spec, variation or objects.")
            description = hand.description
            self.hands = cast(Hands, OneHand(hand))
        if actions == "angle" and not description.servos:
            raise InputError('actions="angle" needs servos. Leave out `drive=`, or give a hand with drive="servo".')
        self._resample = resample
        self._verb = _VERBS[actions]
        joints = {joint.name: joint for joint in description.plan.joints}
        if actions == "joint":
            self._targets = list(description.movable)
            self._lows, highs = np.transpose([joints[name].sweep for name in self._targets])
            self._spans = highs - self._lows
        elif actions == "angle":
            horns = description.plan.horns
            self._targets = [horn.servo.name for horn in horns]
            self._lows = np.array([horn.zero for horn in horns])
            self._spans = np.array([horn.servo.travel / horn.gain for horn in horns])
        else:
            self._targets = list(description.fingers)
            self._lows = np.zeros(len(self._targets))
            self._spans = np.array([min(finger.flex_tensions.values()) for finger in description.plan.fingers])
        self.action_size = len(self._targets)
        knuckles = [joint for own in description.knuckles.values() for joint in own]
        self._knuckles = np.array([description.joints.index(joint) for joint in knuckles])
        self._homes = np.array([joints[name].home for name in knuckles])
        self._travels = np.ptp([joints[name].sweep for name in knuckles], axis=1)

    def additions(self, description: HandDescription) -> Overrides:
        """What the task lays over the spec, such as its objects. By default, nothing.

        Args:
            description: The hand without them.

        Returns:
            Spec values by path, as in `{"objects.ball.radius": 0.03}`.
        """
        return None

    @abstractmethod
    def reset(self, which: Mask, random: np.random.Generator) -> None:
        """Start new episodes: draw goals and place objects. These hands have just been reset.

        Args:
            which: A mask of the hands.
            random: The environment's seeded generator.
        """

    def act(self, actions: Array, random: np.random.Generator) -> None:
        """Command the hands, before each period is simulated. Extend it to add noise or disturbances.

        Args:
            actions: Hands by `action_size`, from -1 to 1.
            random: The environment's seeded generator.
        """
        commands = dict(zip(self._targets, (self._lows + self._spans * (actions + 1) / 2).T, strict=True))
        getattr(self.hands, self._verb)(commands)

    @abstractmethod
    def observe(self) -> Array:
        """What the policy sees: hands by any number of columns. The environment clips it to ±10."""

    @abstractmethod
    def reward(self, actions: Array) -> Array:
        """Each hand's reward, after a period.

        Args:
            actions: Those that were just taken, from -1 to 1.
        """

    def terminated(self) -> Mask:
        """The hands whose episodes have ended by themselves. By default, none. One that diverges always ends."""
        return np.zeros(len(self.hands), bool)

    def knuckle_state(self) -> Array:
        """For `observe`: each knuckle's angle from open, and then a tenth of its speed, both over its range."""
        angles = self.hands.angles[:, self._knuckles] - self._homes
        speeds = self.hands.speeds[:, self._knuckles]
        return np.hstack([angles / self._travels, SPEED_SCALE * (speeds / self._travels)])


def resamples(task: Task) -> bool:
    return task._resample
