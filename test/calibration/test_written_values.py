"""A value that a fit writes into a compiled hand acts as it does when the spec is compiled with it."""

import numpy as np
import pytest
from calibration_support import SMALL_HAND

from tendon_hand import Hand, HandDescription
from tendon_hand.sim.parameters import default_parameter
from tendon_hand.sim.rollouts import Rollouts
from tendon_hand.spec.paths import parse_path


def motion(hand, read):
    rows = []
    for angle in (2.0, 0.5):
        hand.turn({"alpha": angle})
        for _ in range(20):
            hand.advance(0.025)
            rows.append(read())
    return np.array(rows)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("joints.alpha_j0.closed_deg", 35),
        ("guides.alpha_in0.offset[2]", 0.001),
        ("servos.pull_alpha.gain", 0.9),
        ("servos.pull_alpha.seconds_per_60_deg", 0.2),
        ("servos.pull_alpha.spin_up_time", 0.1),
        ("servos.pull_alpha.droop_deg", 10),
        ("servos.pull_alpha.friction", 0.05),
    ],
)
def test_written_is_as_compiled(path, value):
    base = {"servos.*.radius": 0.01, "guides.alpha_in0.offset": [0, 0, 0]}
    description = HandDescription.load(SMALL_HAND, drive="servo", overrides=base)
    parameter = default_parameter(description, parse_path(path, "path"))
    hands = Rollouts(Hand(description), [parameter], [[parameter.initial], [value]])
    compiled = Hand.load(SMALL_HAND, drive="servo", overrides=base | {path: value})
    expected = motion(compiled, lambda: list(compiled.state().angles.values()))
    unchanged, written = np.abs(motion(hands, hands.angles) - expected[:, None]).max(axis=(0, 2))
    assert written < 0.1 * unchanged
    assert unchanged > 0.02
