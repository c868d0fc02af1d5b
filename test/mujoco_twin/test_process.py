"""Starting, configuring and ending the node and its client."""

import math
import signal

import pytest

pytest.importorskip("rclpy", reason="no ROS is sourced, and the `ros` extra is not installed")

from dataclasses import asdict

from rcl_interfaces.srv import DescribeParameters
from ruamel.yaml import YAML

from mujoco_twin.node.parameters import Settings
from support import ROOT, replace_in


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_cleanly(peer, number):
    twin = peer.twin(cold=number == signal.SIGINT)
    twin.process.send_signal(number)
    assert twin.wait() == 0 and "Traceback" not in twin.log


def test_a_bad_spec_model_or_parameter_ends_it_with_one_message(peer, spec):
    typo = spec.with_name("typo.yaml")
    typo.write_text(spec.read_text().replace("timestep", "timestpe"))
    (spec.parent / "model" / "robot.xml").write_text("")
    programs = {
        "Did you mean 'timestep'": peer.start("node.main", spec=typo),
        "robot.xml: is empty": peer.start("node.main", spec=spec),
        "publish_rate must be a number from 1 to 1000": peer.start("node.main", publish_rate=0),
    }
    for said, program in programs.items():
        assert program.wait() == 1
        assert said in program.log and len(program.log.splitlines()) == 1


def test_parameters_are_listed_described_and_checked(peer, spec):
    listed = YAML(typ="safe").load(ROOT / "config/mujoco_twin.yaml")["/**/mujoco_twin"]["ros__parameters"]
    assert listed == asdict(Settings())
    replace_in(spec, "stiffness: 0.042", "stiffness: 0.05")
    twin = peer.twin(spec=spec, publish_rat=5)
    peer.logged(twin, "Did you mean 'publish_rate'", "stale")
    descriptors = peer.call("describe_parameters", DescribeParameters, names=list(listed)).descriptors
    assert len(descriptors) == len(listed)
    assert all(each.description and (each.read_only or each.floating_point_range) for each in descriptors)
    assert peer.set_parameter("real_time_factor", 4).successful
    for name, value in [("publish_rate", 0.0), ("real_time_factor", math.nan), ("publish_rate", "x"), ("spec", "x")]:
        assert not peer.set_parameter(name, value).successful
    peer.more_states(3)


def test_the_client_pulls_and_prints_what_comes_back(peer):
    peer.twin(real_time_factor=4)
    client, typo = peer.start("client.pull_fingers", "index=20", "thumb=4"), peer.start("client.pull_fingers", "indx=1")
    assert client.wait() == 0
    rows = {line.split()[0]: line.split()[1:5] for line in client.log.splitlines()}
    assert rows["index"] == ["20.0", "90.0", "90.0", "90.0"] and rows["ring"] == ["-", "0.0", "0.0", "0.0"]
    assert 20 < float(rows["thumb"][1]) < 60
    assert typo.wait() == 1 and "Did you mean 'index'" in typo.log


def test_the_client_explains_bad_usage_and_a_missing_twin(peer):
    negative, alone = (
        peer.start("client.pull_fingers", "index=-3"),
        peer.start("client.pull_fingers", "--timeout", "0.2"),
    )
    assert negative.wait() == 2 and "0 or more" in negative.log
    assert alone.wait() == 1 and "no twin was heard" in alone.log
