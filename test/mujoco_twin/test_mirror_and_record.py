import math
import resource

import numpy as np
import pytest
from calibration_support import Hardware

from support import report

pytest.importorskip("rclpy", reason="no ROS is sourced, and the `ros` extra is not installed")
from rcl_interfaces.srv import GetParameters
from sensor_msgs.msg import JointState

OK, ERROR, STALE = 0, 2, 3


@pytest.mark.slow
def test_a_mirror_follows_a_second_twin_and_reports_its_silence(peer, tmp_path):
    peer.twin(mirror="true", record=(log := tmp_path / "real.csv"))
    assert peer.diagnostic("mirror")["level"] == STALE
    real = peer.listen(JointState, "hardware/joint_states")
    hardware = peer.start("node.main", namespace="/hardware", drive="servo")
    peer.send("hardware/hand/target_horns", JointState(name=["index"], position=[1.5]))
    at = peer.states[-1].name.index("index_pip")
    peer.until(lambda: real and real[-1].position[at] > 0.5 and abs(real[-1].velocity[at]) < 0.01)
    peer.until(lambda: abs(peer.angle("index_pip") - math.degrees(real[-1].position[at])) < 0.5)
    peer.until(lambda: peer.diagnostic("mirror")["level"] == OK)
    peer.until(lambda: int(peer.diagnostic("commands")["accepted"]) > 50)
    hardware.process.kill()
    peer.until(lambda: peer.diagnostic("mirror")["level"] == STALE)
    assert "silent" in peer.diagnostic("mirror")["message"]
    errors = report("replay", log, "--drive", "servo")
    assert errors["angles"]["index_pip"]["readings"] > 10
    assert abs(errors["angles"]["index_pip"]["mean"]) < math.radians(5)


def test_diagnostics_name_a_blocked_finger_and_a_broken_cord(peer):
    peer.twin(mirror="true")
    assert peer.call("get_parameters", GetParameters, names=["drive"]).values[0].string_value == "servo"
    hardware = Hardware()
    hardware.hand.turn(index=1.5)
    hardware.cut("index")
    hardware.block("ring")
    hardware.advance(1)
    positions, efforts = hardware.reading()
    message = JointState(name=list(positions), position=list(positions.values()), effort=list(efforts.values()))
    said = "index: cord broken; ring: blocked"
    peer.until(
        lambda: peer.diagnostic("mirror")["message"] == said, lambda: peer.send("hardware/joint_states", message)
    )
    assert [peer.diagnostic("mirror")[key] for key in ("level", "thumb", "ring")] == [ERROR, "ok", "blocked"]
    peer.send("hardware/joint_states", JointState(name=["index"], position=[90.0]))
    peer.until(lambda: peer.diagnostic("commands")["dropped"] == "1")


def test_a_killed_recording_replays_exactly_and_is_never_overwritten(peer, tmp_path):
    twin = peer.twin(record=(log := tmp_path / "twin.csv"))
    peer.pull("index", 5)
    peer.send("hand/target_reels", JointState(name=["ring"], position=[0.02]))
    peer.until(lambda: min(peer.angle("index_mcp"), peer.angle("ring_mcp")) > 20)
    for _ in range(2):  # a reset opens the hand at once, which no command does
        assert peer.call("reset").success
        peer.more_states(2)
        peer.pull("index", 5)
        peer.until(lambda: peer.angle("index_mcp") > 20)
    peer.more_states(3)
    seen = math.radians(peer.angle("index_mcp"))
    peer.more_states(2)
    twin.process.kill()
    twin.wait()
    assert np.genfromtxt(log, delimiter=",", names=True)["index_mcp"][-1] >= seen - 1e-6
    assert report("replay", log)["rms"]["angles"] < 1e-6
    before, again = log.read_bytes(), peer.start("node.main", record=log)
    assert again.wait() == 1
    assert "already there" in again.log
    assert log.read_bytes() == before


def test_a_recording_that_fails_is_an_error_in_diagnostics(peer, tmp_path):
    twin = peer.twin(record=(log := tmp_path / "Twin.csv"))
    assert peer.diagnostic("recording") == {"level": OK, "message": "recording", "file": str(log)}
    peer.until(lambda: log.stat().st_size > 10_000)
    resource.prlimit(twin.process.pid, resource.RLIMIT_FSIZE, (10_000, 10_000))  # as a full disk does
    peer.until(lambda: peer.diagnostic("recording")["level"] == ERROR)
    assert all(words in peer.diagnostic("recording")["message"] for words in (str(log), "has stopped"))
    peer.until(lambda: peer.angle("index_pip") > 89, lambda: peer.pull("index", 20))
    assert peer.diagnostic("recording")["level"] == ERROR
