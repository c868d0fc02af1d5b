"""`grasp`, against two flat jaws, whose grip has a closed form."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest

from support import OUTSIDE_HANDS, needs_outside_hands, report
from tendon_hand import HandDescription, InputError, grasp
from tendon_hand.analysis.grasp_holds import GraspPlan
from tendon_hand.analysis.grasp_objects import EVERYDAY
from tendon_hand.analysis.grasp_trials import GraspBench, ObjectGrasp
from tendon_hand.design.scores import score
from tendon_hand.design.search_space import axes_of, grid
from tendon_hand.design.study import Study, grasp_trials

GRIP, FRICTION = 10.0, 0.5


@pytest.fixture
def jaws(tmp_path):
    """They slide together along y, and each presses with `GRIP`."""
    (tmp_path / "model").mkdir()
    bodies = "".join(
        f'<body name="{name}_jaw" pos="0 {0.04 * side} 0.3"><joint name="{name}_slide" type="slide" axis="0 {-side} 0" '
        f'range="0 0.035"/><geom type="box" size="0.06 0.005 0.06" mass="0.05"/>'
        f'<site name="{name}_tip" pos="0 0 0.05"/></body>'
        for name, side in (("thumb", 1), ("index", -1))
    )
    palm = f'<body name="palm"><geom size="0.01"/>{bodies}</body>'
    robot = f'<mujoco><compiler angle="radian"/><worldbody>{palm}</worldbody></mujoco>'
    (tmp_path / "model/robot.xml").write_text(robot)
    (tmp_path / "model/scene.xml").write_text('<mujoco><include file="robot.xml"/></mujoco>')
    spec = {
        "version": 2,
        "fingers": {name: {"knuckles": [f"{name}_slide"], "tip": f"{name}_tip"} for name in ("thumb", "index")},
        "joints": {"*": {"damping": 20, "stiffness": 1}},
        "cords": {"<finger>_cord": {"arms": {"<finger>_slide": 1}}},
        "drives": {"pull_<finger>": {"cord": "<finger>_cord", "closes": "<finger>", "flex_tension": GRIP}},
        "shapes": {"<knuckle>": {"shape": "box"}},
        "contacts": {"friction": FRICTION},
    }
    (tmp_path / "hand.yaml").write_text(json.dumps(spec))
    return tmp_path / "hand.yaml"


def between(jaws, mass):
    bench = GraspBench(HandDescription.load(jaws), replace(EVERYDAY["box"], mass=mass), 3, 0, 1)
    bench._outward = np.array([1.0, 0, 0])  # jaws have no palm
    return bench.measure(
        GraspPlan("power", np.array([0, 0, 0.3]), np.array([[0.0, -1, 0], [1, 0, 0], [0, 0, 1]]), (1, 1)), True
    )


def test_an_object_is_pulled_out_by_the_force_that_friction_gives(jaws):
    held = between(jaws, 0.2)
    assert held.success == 1 and held.diverged == 0
    assert held.pull_out_force == pytest.approx(2 * FRICTION * GRIP, rel=0.12)


def test_an_object_whose_weight_is_held_is_lost_in_the_shake(jaws):
    dropped = between(jaws, 0.9 * 2 * FRICTION * GRIP / 9.81)
    assert dropped.success == 0 and dropped.pull_out_force is None


@pytest.mark.parametrize(("held", "trials"), [(0, 1), (0, 20), (7, 20), (20, 20), (999, 1000)])
def test_the_interval_is_wilsons(held, trials):
    expected = binomtest(held, trials).proportion_ci(method="wilson")
    assert ObjectGrasp(held, trials, 0, None, None, 0).interval == pytest.approx(tuple(expected), abs=1e-6)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"objects": ["mugg"]}, "no object 'mugg'. Name a mesh file, or one of: can"),
        ({"objects": ["ball", "ball"]}, "two objects are called ball"),
        ({"mass": 0.2}, "that of a mesh file, and none is named"),
        ({"trials": 0}, "trials"),
        ({"out": "grasp.jpg"}, r"\.png"),
    ],
)
def test_bad_arguments_are_refused_before_any_trial(arguments, message):
    with pytest.raises(InputError, match=message):
        grasp(**arguments)


@pytest.mark.slow
def test_a_cluster_gives_what_one_process_does():
    words = ["grasp", "--object", "ball", "--trials", 5]
    alone = report(*words)
    assert alone["objects"]["ball"]["success"] >= 0.8
    assert report(*words, "--workers", 1) == alone


@pytest.mark.slow
def test_success_is_a_score_that_tells_a_weak_hand():
    axes = axes_of({"drives.*.flex_tension": [10, 1]})
    study = Study(None, {}, [axes[0].key], grid(axes), ["index"], grasp_trials(["ball"], 4, 0))
    study = study.with_designs(study.designs, frozenset(["grasp_success"]))
    assert [score(study.context, study.spec(number))["grasp_success"] for number in (0, 1)] == [1, 0]
    assert study.identity != Study(None, {}, [axes[0].key], grid(axes), ["index"], grasp_trials(["box"], 4, 0)).identity


@needs_outside_hands
@pytest.mark.slow
def test_a_thumb_that_flex_does_not_oppose_is_put_there_first(tmp_path):
    adopted = report("adopt", OUTSIDE_HANDS / "aero_hand/right_hand.xml", "--out", tmp_path)["spec"]
    assert grasp(adopted, objects=["can"], trials=5).success >= 0.8
