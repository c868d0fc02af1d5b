"""Any synthetic finger is adopted so that it works, and closes the way that it was built to."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from support import slow
from tendon_hand import Hand, adopt


def words(numbers):
    return " ".join(f"{number:.6g}" for number in numbers)


def random_finger(seed):
    """The MJCF, and by joint its open and closed positions. Links lie along x and curl towards z, before a turn."""
    random = np.random.default_rng(seed)
    count = random.integers(1, 5)
    is_routed = random.random() < 0.5
    slides = (random.random(count) < 0.25) & (not is_routed)
    signs = random.choice([-1, 1], count)
    travels = np.where(slides, random.uniform(0.01, 0.03, count), random.uniform(0.8, 1.5, count))
    arms = np.where(slides, random.uniform(0.3, 0.6, count), random.uniform(0.004, 0.009, count))
    springs = random.choice([0, 1]) * random.uniform(3, 12) * arms / travels
    frictions = random.choice([0, 1]) * random.uniform(0.05, 1.5, count) * arms
    bodies = ""
    for at in reversed(range(count)):
        axis = np.array([0, 0, 1] if slides[at] else [0, -1, 0]) + (not is_routed) * random.uniform(-0.2, 0.2, 3)
        bodies = f"""<body pos="0.03 0 0"><joint name="q{at}" type="{"slide" if slides[at] else "hinge"}"
            axis="{words(signs[at] * axis)}" range="{words(sorted([0, signs[at] * travels[at]]))}"
            stiffness="{springs[at]}" frictionloss="{frictions[at]}" damping="{0.5 * arms[at] / travels[at]}"/>
          <geom type="capsule" size="0.003" fromto="0.004 0 0 0.026 0 0" mass="{random.uniform(0.003, 0.02)}"/>
          <geom name="drum{at}" type="cylinder" size="0.005 0.002" zaxis="0 1 0" contype="0" conaffinity="0" mass="0"/>
          <site name="in{at}" pos="0.015 0 0.006"/><site name="out{at}" pos="0.015 0 -0.006"/>
          <site name="back{at}" pos="0 0 -0.01"/>{bodies}</body>"""

    def fixed(name, way):
        terms = "".join(f'<joint joint="q{at}" coef="{way * signs[at] * arms[at]}"/>' for at in range(count))
        return f'<fixed name="{name}">{terms}</fixed>'

    # The cords' names and order say nothing.
    closer, opener = random.permutation(["c1", "c2"])
    cords = {closer: fixed(closer, -1), opener: fixed(opener, 1)}
    if is_routed:
        inner = "".join(f'<site site="in{at}"/>' for at in ["", *range(count)])
        outer = "".join(f'<geom geom="drum{at}" sidesite="back{at}"/><site site="out{at}"/>' for at in range(count))
        cords = {
            closer: f'<spatial name="{closer}">{inner}</spatial>',
            opener: f'<spatial name="{opener}"><site site="out"/>{outer}</spatial>',
        }
    names = sorted(cords) if random.random() < 0.5 else [closer]
    motor = random.choice(['motor gear="-60" ctrlrange="0 1"', 'position kp="2000" forcerange="-80 80"'])
    motors = "".join(f'<{motor} tendon="{name}"/>' for name in names)
    coupling = ""
    if count > 1 and random.random() < 0.4:
        ratio = signs[-1] * travels[-1] / (signs[-2] * travels[-2])
        stiffness = random.choice(["0.004 1", "0.02 1"])
        coupling = f'<joint joint1="q{count - 1}" joint2="q{count - 2}" polycoef="0 {ratio}" solref="{stiffness}"/>'
    turn = Rotation.random(random_state=random).as_quat()
    text = f"""<mujoco><compiler angle="radian"/><worldbody><body name="base" quat="{words(turn)}">
        <geom size="0.005"/><site name="in" pos="0.015 0 0.006"/><site name="out" pos="0.015 0 -0.006"/>{bodies}
        </body></worldbody><tendon>{"".join(cords[name] for name in names)}</tendon>
        <actuator>{motors}</actuator><equality>{coupling}</equality></mujoco>"""
    return text, signs * travels


@pytest.mark.parametrize("seed", [*range(4), *map(slow, range(4, 30))])
def test_a_random_finger_works(seed, tmp_path):
    text, closed = random_finger(seed)
    (source := tmp_path / "model.xml").write_text(text)
    adoption = adopt(source, tmp_path / "out")
    assert adoption.works, adoption.trials
    hand = Hand.load(adoption.spec)
    (finger,) = hand.fingers
    assert hand.data.qpos == pytest.approx(0)
    hand.flex({finger: 1})
    hand.advance(1)
    assert (hand.data.qpos / closed > 0.8).all()
