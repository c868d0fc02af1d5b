"""One sweep or search: a hand, its designs, and the identity by which its journal is resumed."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import asdict, replace
from functools import cache
from typing import Any, Self

import numpy as np

from tendon_hand import __version__
from tendon_hand.analysis.design_figures import servos_named
from tendon_hand.analysis.grasp import choose_ball
from tendon_hand.analysis.grasp_objects import ObjectNames, graspables
from tendon_hand.analysis.grasp_trials import MAX_TRIALS
from tendon_hand.design.packed_export import PackedExport
from tendon_hand.design.scores import GRASP_SCORES, GraspTrials, ScoringContext
from tendon_hand.design.search_space import Design
from tendon_hand.errors import InputError, unknown
from tendon_hand.files import read_text
from tendon_hand.spec.hand_spec import HandSpec, SpecPath, load_spec
from tendon_hand.spec.overlay import merged
from tendon_hand.spec.overrides import spec_entries
from tendon_hand.spec.paths import ParameterPath
from tendon_hand.tendons import values
from tendon_hand.yaml_file import MAX_BYTES

_BALL = "sweep_ball"
_TRIALS = 10
_PROBES = 12  # designs that are tried here, before a sweep is refused as hopeless


class Study:
    def __init__(
        self,
        spec: SpecPath,
        shorthands: Mapping[str, Any],
        keys: Sequence[ParameterPath],
        designs: Sequence[Design | None],
        fingers: Sequence[str] = (),
        grasps: GraspTrials | None = None,
    ) -> None:
        """A design that is None is the unchanged hand."""
        fingers = [fingers] if isinstance(fingers, str) else fingers
        self.path = spec
        self.keys = keys
        self.designs = designs
        self._shorthands = shorthands
        self._base = load_spec(spec, shorthands)
        known = [finger.name for finger in self._base.fingers]
        for finger in set(fingers) - set(known):
            raise InputError(f"`fingers=`: {unknown('finger', finger, known)}")
        self._export = PackedExport(self._base.model_folder)
        self._spec_digest = self._digest_of_specs()
        own = [each.name for each in self._base.objects if each.value.kind == "dynamic"]
        scored = tuple(name for name in known if name in fingers or not fingers)
        self.context = ScoringContext(self._export, scored, own[0] if own else _BALL, __version__, grasps=grasps)
        self._needs_ball = not own
        self._chosen_ball = cache(lambda: choose_ball(lambda: self._export.hand(self._base), _BALL))

    @property
    def identity(self) -> dict[str, Any]:
        """Two sweeps give the same rows if these agree. Each key is worded for a message."""
        return {
            "varied keys": [str(key) for key in self.keys],
            "values": _digest(self.designs),
            "fingers": list(self.context.fingers),
            "drive or fidelity": self._shorthands,
            "spec": self._spec_digest,
            "model": self._export.digest(),
            "objects to grasp": self.context.grasps and _digest(asdict(self.context.grasps)),
        }

    @property
    def servos(self) -> str:
        """Names the servos by which the scored fingers' force and margins are judged."""
        drives = [each.name for each in self._base.drives if set(each.value.fingers) & set(self.context.fingers)]
        if any(key.section == "servos" and key.key in ("preset", "stall_torque") for key in self.keys):
            return "those that each design gives"
        return servos_named(self._base, drives)

    @property
    def ball(self) -> dict[str, Any] | None:
        """The ball to grasp, if one is needed. It is chosen for the unchanged hand, and serves every design."""
        return self._chosen_ball() if self._needs_ball and self.context.wanted & GRASP_SCORES else None

    def with_designs(self, designs: Sequence[Design | None], wanted: frozenset[str] = frozenset()) -> Self:
        """The same hand and keys, with other designs, of which only these scores are needed."""
        study = copy(self)
        study.designs = designs
        study.context = replace(self.context, wanted=wanted)
        return study

    @property
    def other_fingers(self) -> list[str]:
        """The fingers that are not scored."""
        return [finger.name for finger in self._base.fingers if finger.name not in self.context.fingers]

    def of_fingers(self, fingers: Sequence[str]) -> Self:
        """The same, but scoring these."""
        study = copy(self)
        study.context = replace(self.context, fingers=tuple(fingers))
        return study

    def changes(self, number: int) -> list[tuple[ParameterPath, Any]]:
        design = self.designs[number]
        return [] if design is None else list(zip(self.keys, design, strict=True))

    def entries(self, number: int) -> dict[str, Any]:
        """What makes the spec into this design."""
        return merged(self._shorthands, spec_entries(self._base, self.changes(number)))

    def spec(self, number: int) -> HandSpec:
        """The design, with its object to grasp."""
        ball = {"objects": {_BALL: self.ball}} if self.ball else {}
        return self._base.extended(merged(self.entries(number), ball))

    def check_some_design_loads(self) -> None:
        """A misspelt name would otherwise fail every row, one by one."""
        errors = []
        for number in np.random.default_rng(0).permutation(len(self.designs))[:_PROBES].tolist():
            try:
                self._export.hand(self._base.extended(self.entries(number)))
                return
            except InputError as error:
                errors.append((number, str(error)))
        raise InputError(f"none of the {len(errors)} designs tried can be loaded. {min(errors)[1]}")

    def check_spec_is_unchanged(self) -> None:
        if self._digest_of_specs() != self._spec_digest:
            raise InputError(
                f"{self._base.paths[-1]}: the spec changed during the sweep or search. Undo that, and resume."
            )

    def _digest_of_specs(self) -> str:
        meshes = [hashlib.sha256(content).hexdigest() for content in self._base.meshes.values()]
        return _digest([read_text(path, MAX_BYTES) for path in self._base.paths] + meshes)


def grasp_trials(objects: ObjectNames, trials: int | None, seed: int, is_wanted: bool = False) -> GraspTrials | None:
    """The grasp trials to run, or None unless something asks for them. They take far longer than any other score."""
    if not (objects or trials is not None or is_wanted):
        return None
    count = values.whole(_TRIALS if trials is None else trials, "`trials=`", 1, MAX_TRIALS)
    return GraspTrials(tuple(graspables(objects)), count, values.whole(seed, "`seed=`", 0, 2**128))


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, default=np.ndarray.tolist).encode()).hexdigest()
