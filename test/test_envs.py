import re
import sys

import numpy as np
import pytest

pytest.importorskip("gymnasium", reason="the `learn` extra is not installed")

import gymnasium
from gymnasium.utils.env_checker import check_env
from routed_hands import spooled_finger

from support import ROOT
from tendon_hand import Emulator, Hand, InputError, RealHand, Task
from tendon_hand.envs import register

REACH, HOLD = (f"tendon_hand.envs:tendon_hand/{name}-v0" for name in ("Reach", "Hold"))
CALIBRATED = ROOT / "examples/learning/calibrated.yaml"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("drive", [pytest.param("force", marks=pytest.mark.slow), "servo"])
@pytest.mark.parametrize("name", [REACH, HOLD])
def test_gymnasiums_checker_passes(name, drive):
    check_env(gymnasium.make(name, drive=drive).unwrapped)


@pytest.mark.parametrize("name", [REACH, HOLD])
def test_a_vector_of_one_is_the_single_environment_and_starts_again_after_an_end(name):
    single, vector = gymnasium.make(name), gymnasium.make_vec(name, 1)
    assert (single.reset(seed=3)[0] == vector.reset(seed=3)[0][0]).all()
    action, ended = np.full(5, -0.9, np.float32), False
    while not ended:
        one, many = single.step(action), vector.step(action[None])
        assert (one[0] == many[0][0]).all() and one[1:4] == tuple(part[0] for part in many[1:4])
        ended = one[2] or one[3]
    observations, rewards, failed, timed_out, _ = vector.step(action[None])
    assert observations in vector.observation_space and not (rewards[0] or failed[0] or timed_out[0])
    assert (observations[0, :30] == single.reset()[0][:30]).all()


def test_reach_rewards_the_tensions_that_the_statics_give(hand):
    env = gymnasium.make(REACH)
    targets = env.reset(seed=0)[0][-5:]
    tensions = np.array([hand.statics.tension(*pair) for pair in zip(hand.fingers, targets.tolist(), strict=True)])
    steps = [env.step((tensions / 5 - 1).astype(np.float32)) for _ in range(100)]
    assert steps[0][1] == pytest.approx(1 - targets.mean(), abs=0.05) and steps[-1][1] > 0.97
    assert [step[3] for step in steps] == [False] * 99 + [True]


def test_hold_needs_a_firmer_grip_as_the_tugs_grow():
    def survivors(disturbance):
        envs = gymnasium.make_vec(HOLD, 6, disturbance=disturbance)
        envs.reset(seed=0)
        actions = np.repeat([[-1.0], [-1.0], [0.2], [0.2], [1.0], [1.0]], 5, axis=1)
        return (~np.any([envs.step(actions)[2] for _ in range(100)], axis=0)).tolist()

    assert survivors(3.0) == [False, False, True, True, True, True]
    assert not any(survivors(100.0))


@pytest.mark.slow
def test_the_example_trains_a_policy_that_drives_the_node(peer):
    pytest.importorskip("cma", reason="the `learn` extra is not installed")
    peer.twin()
    script = ROOT / "examples/learning/train_and_drive.py"
    run = peer.run(sys.executable, script, "--generations", 5, "--ros-args", "-r", f"__ns:={peer.namespace}")
    assert run.process.wait(240) == 0, run.log
    asked, reached = (np.array(part.split(), float) for part in re.findall(r"\[([\d. -]+)\]", run.log)[-2:])
    assert reached == pytest.approx(asked, abs=0.08)


def test_hold_says_so_if_its_object_cannot_be_held():
    heavy = {"objects.ball.radius": 0.03, "objects.ball.position": [0.041, -0.002, 0.182], "objects.ball.mass": 20}
    with pytest.warns(UserWarning, match="cannot hold ball"):
        gymnasium.make(HOLD, overrides=heavy)


def test_a_task_that_returns_the_wrong_shape_is_told_so():
    class Flat(Task):
        def reset(self, which, random):
            pass

        def observe(self):
            return self.hands.closures

        def reward(self, actions):
            return self.hands.closures

    register("Flat-v0", Flat)
    envs = gymnasium.make_vec("Flat-v0", 5, vary=["calibration", {"contacts.friction": (0.5, 1)}], spec=CALIBRATED)
    assert len(envs.task.hands.values) == 11
    envs.reset()
    with pytest.raises(InputError, match=r"Flat: reward\(\) has the shape \(5, 5\)"):
        envs.step(np.zeros((5, 5)))


def test_angles_as_actions_run_on_a_real_hand_as_on_the_batch():
    pytest.importorskip("dynamixel_sdk", reason="the `hardware` extra is not installed")
    from hardware_support import lock_step

    def last_observation(env):
        env.reset(seed=1)
        return [env.step(np.array([-1, -0.5, 0, 0.2, -0.8], np.float32)) for _ in range(50)][-1][0]

    simulated = last_observation(gymnasium.make(REACH, spec=CALIBRATED, actions="angle"))
    with lock_step(), Emulator(CALIBRATED) as emulator, RealHand.connect(CALIBRATED, port=emulator.port) as real:
        observed = last_observation(gymnasium.make(REACH, actions="angle", hand=real))
        assert emulator.state().angles["servo_middle"] == pytest.approx(np.pi / 2, abs=0.03)
    assert observed == pytest.approx(simulated, abs=0.03)


@pytest.mark.parametrize("is_batched", [True, False])
def test_an_action_by_joint_spans_each_joint_s_range_of_both_signs(is_batched, tmp_path):
    spec = spooled_finger(tmp_path)  # from -0.5 to 1.5 rad
    env = gymnasium.make(REACH, actions="joint", **({"spec": spec} if is_batched else {"hand": Hand.load(spec)}))
    env.reset(seed=0)
    observed = [env.step(np.array([-0.8, 0.4], np.float32)) for _ in range(50)][-1][0]
    assert env.unwrapped.task.hands.angles[0] == pytest.approx([-0.3, 0.9], abs=0.02)
    assert observed[:2] == pytest.approx([-0.15, 0.45], abs=0.01)


def test_a_seed_repeats_the_hands_that_are_drawn():
    envs = gymnasium.make_vec(REACH, 2, vary={"contacts.friction": (0.5, 1)}, resample=True)
    drawn = [envs.reset(seed=seed) and envs.task.hands.values["contacts.friction"].tolist() for seed in (0, 1, 0)]
    assert drawn[0] == drawn[2] != drawn[1]
