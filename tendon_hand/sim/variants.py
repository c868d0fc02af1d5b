"""One hand after another, each with a row of parameter values: written into one hand, or else recompiled."""

from collections.abc import Sequence

from tendon_hand.description.hand_description import extended
from tendon_hand.errors import InputError
from tendon_hand.sim.hand import Hand
from tendon_hand.sim.parameter_table import row_of
from tendon_hand.sim.parameters import Parameter, set_parameters, why_recompiled
from tendon_hand.spec.overrides import spec_entries


class Variants:
    """`hand` must have been loaded with `required_features(parameters)`. It is left with the last row's values.

    Attributes:
        recompiled: The columns of the parameters that need a model of their own.
    """

    def __init__(self, hand: Hand, parameters: Sequence[Parameter]) -> None:
        self._hand = hand
        self.description = hand.description
        self._parameters = parameters
        columns = range(len(parameters))
        self.recompiled = [
            at for at, each in enumerate(parameters) if why_recompiled(hand.description, each.path, each.in_fit)
        ]
        self._written = [at for at in columns if at not in self.recompiled]

    def with_values(self, row: Sequence[float]) -> Hand:
        """A hand with these values. It may be the one that the last call returned, changed."""
        hand = self._recompile(row) if self.recompiled else self._hand
        set_parameters(hand, [self._parameters[at] for at in self._written], [row[at] for at in self._written])
        return hand

    def static_columns(self, finger: str | None = None) -> list[int]:
        """The columns of the values that a finger's statics may depend on; by default, any finger's."""
        closers = self._hand.closers
        apart = [name for name in closers if finger and set(closers[name]).isdisjoint(closers[finger])]
        others = {joint for name in apart for joint in self._hand.knuckles[name]}
        paths = [parameter.path for parameter in self._parameters]
        return [
            at
            for at, path in enumerate(paths)
            if (row_of(path).affects_statics or at in self.recompiled)
            and not (path.section == "joints" and path.name in others)
        ]

    def _recompile(self, row: Sequence[float]) -> Hand:
        first = self._hand
        changes = [(self._parameters[at].path, row[at]) for at in self.recompiled]
        hand = Hand(extended(first.description, spec_entries(first.description.spec, changes)))
        if _structure(hand) != _structure(first):
            values = ", ".join(f"{path} = {value:.4g}" for path, value in changes[:4])
            raise InputError(
                f"vary: with {values}, the hand has other parts, directions or time step than its spec gives it, and "
                "the hands of a batch share those. Give the spec a value inside the range, narrow it, or use a sweep."
            )
        return hand


def _structure(hand: Hand) -> tuple[object, ...]:
    indices = hand.indices
    model = hand.model
    homes = [joint.home for joint in hand.description.plan.motor_joints.values()]
    return model.nbuffer, model.names, model.opt.timestep, indices.signs.tolist(), indices.zeros.tolist(), homes
