"""The ways in which the package reaches a user: make, a wheel, a container's entry point, a launch file."""

import json
import os
import re
import runpy
import shutil
import signal
import subprocess
import sys
import sysconfig
import urllib.request
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest

import tendon_hand
from support import ROOT, replace_in

NO_DESKTOP = {"DISPLAY": "", "WAYLAND_DISPLAY": ""}


def assert_serves(peer, program):
    pytest.importorskip("mjviser", reason="the `view` extra is not installed")
    peer.logged(program, "The live view is at")
    url = re.search(r"http://127\.0\.0\.1:\d+", program.log)[0]
    assert b"<html" in urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=30).read()


def on_path():
    path = f"{sysconfig.get_path('scripts')}{os.pathsep}{os.environ['PATH']}"
    if not all(shutil.which(program, path=path) for program in ("mujoco_twin", "view_twin")):
        pytest.skip("the executables are not installed")
    return os.environ | {"PATH": path}


def test_the_two_manifests_have_one_version():
    assert ET.parse(ROOT / "package.xml").findtext("version") == tendon_hand.__version__


@pytest.mark.slow
@pytest.mark.parametrize(("hand", "curled"), [("hand", 1.2), ("dexterous", 1.0)])
def test_make_runs_script_plays_the_routine_and_stays_up_until_ctrl_c(peer, hand, curled):
    # That script takes no namespace, and no other test uses the root one.
    from sensor_msgs.msg import JointState

    states = peer.listen(JointState, "/joint_states")
    command = [ROOT / "scripts/run", "--ros-args", "-p", f"spec:={ROOT}/config/{hand}.yaml"]
    run = peer.run(*command, env=on_path() | NO_DESKTOP | {"PORT": "0"}, start_new_session=True)
    peer.logged(run, "Ctrl-C stops it")
    assert_serves(peer, run)
    for joint in ("thumb_ip", "index_pip", "middle_pip", "ring_pip", "pinky_pip"):
        angles = [state.position[state.name.index(joint)] for state in states]
        assert max(angles) > curled and angles[-1] < 0.05
    assert "fist" in run.log and run.process.poll() is None
    os.killpg(run.process.pid, signal.SIGINT)
    assert run.wait() == 0 and "Traceback" not in run.log


def compose_services(**variables):
    """The services, as the real Compose reads them. It needs no container engine for that."""
    for command in (["docker-compose"], ["docker", "compose"]):
        version = shutil.which(command[0]) and subprocess.run([*command, "version"], capture_output=True, text=True)
        if version and version.stdout.startswith("Docker Compose"):  # release 1 says docker-compose
            break
    else:
        pytest.skip("Docker Compose 2 is not installed; conda-forge has it as docker-compose")
    command += ["--env-file", os.devnull, "--profile", "teleop", "config", "--format", "json"]
    environment = {key: os.environ[key] for key in ("PATH", "HOME")} | variables
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["services"]


def compose_twin(folder, **variables):
    """The twin's service, with copies of its mounts laid out in `folder`."""
    service = compose_services(**variables)["mujoco_twin"]
    for volume in service["volumes"]:
        shutil.copytree(volume["source"], folder / Path(volume["target"]).relative_to(service["working_dir"]))
    return service


def test_compose_takes_device_names_with_colons_and_folders_by_their_bare_names():
    port, camera = "/dev/serial/by-id/usb-Espressif_B8:F8:62:D1-if00", "/dev/v4l/by-path/pci-0000:00:14.0-video-index0"
    services = compose_services(HAND_PORT=port, CAMERA=camera, HAND_DIR="myhand", RECORD_DIR="runs 12:30")
    twin = services["mujoco_twin"]
    assert [(each["source"], each["target"]) for each in twin["devices"]] == [(port, "/dev/servos")]
    assert "port:=/dev/servos" in twin["command"] and services["tracker"]["devices"][0]["source"] == camera
    mounts = {each["target"]: (each["type"], each["source"], each.get("read_only")) for each in twin["volumes"]}
    assert mounts["/hand/spec"] == ("bind", str(ROOT / "myhand"), True)
    assert mounts["/hand/recordings"] == ("bind", str(ROOT / "runs 12:30"), None)


@pytest.mark.slow
def test_the_compose_service_mirrors_and_records_another_hand_in_good_health(peer, spec, tmp_path):
    replace_in(spec, "stiffness: 0.042", "stiffness: 0.05")
    spec.rename(spec.with_name("my hand.yaml"))
    arguments = "-p mirror:=true -p record:=recordings/real.csv"
    service = compose_twin(tmp_path / "in", HAND_DIR=str(spec.parent), HAND_SPEC="my hand.yaml", TWIN_ARGS=arguments)
    here = {"cwd": tmp_path / "in", "env": on_path()}
    entry, namespace = ROOT / "scripts/entrypoint", ["--ros-args", "-r", f"__ns:={peer.namespace}"]
    twin = peer.heard(peer.run(entry, *service["command"], *namespace, **here))
    peer.logged(twin, "stale", "mirroring")
    assert (tmp_path / "in/recordings/real.csv").is_file()
    assert peer.run(entry, *service["healthcheck"]["test"][2:], *namespace, **here).wait() == 0
    pull = peer.start("client.pull_fingers", "index=5", "--timeout", "5")
    assert pull.wait() == 1 and "mirror mode" in pull.log


def test_setup_py_runs_through_a_link_as_colcon_makes_it(tmp_path):
    (tmp_path / "setup.py").symlink_to(ROOT / "setup.py")
    done = subprocess.run([sys.executable, "setup.py", "--version"], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.strip() == tendon_hand.__version__, done.stderr


def test_the_library_imports_without_what_windows_lacks():
    script = (
        "import signal, subprocess, sys, tendon_hand\n"
        "sys.modules.update(dict.fromkeys(['fcntl', 'rclpy']))\n"
        "del signal.SIGHUP, signal.pthread_sigmask\n"
        "for name in tendon_hand.__all__: getattr(tendon_hand, name)\n"
        "import tendon_hand.cli.main, tendon_hand.design.journal, tendon_hand.design.interrupts\n"
        "with tendon_hand.signals.StopRequest(): tendon_hand.Hand.load().step()"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.slow
def test_the_compose_service_picks_up_an_edit_at_a_restart(peer, tmp_path):
    service = compose_twin(tmp_path)
    here = {"cwd": tmp_path, "env": on_path()}
    entry, namespace = ROOT / "scripts/entrypoint", ["--ros-args", "-r", f"__ns:={peer.namespace}"]

    def start_and_pull(low, high):
        twin = peer.heard(peer.run(entry, *service["command"], *namespace, **here))
        peer.until(
            lambda: low < peer.angle("index_pip") < high and max(map(abs, peer.states[-1].velocity)) < 0.05,
            lambda: peer.pull("index", 9),
        )
        assert peer.run(entry, *service["healthcheck"]["test"][2:], *namespace, **here).wait() == 0
        twin.process.send_signal(signal.Signals[service["stop_signal"]])
        assert twin.wait() == 0

    start_and_pull(89, 91)
    replace_in(tmp_path / "spec/hand.yaml", "stiffness: 0.042", "stiffness: 0.2")
    start_and_pull(8, 15)


def test_the_compose_view_listens_on_loopback_unless_told_otherwise(peer):
    service = compose_services(VIEW_PORT="0")["view"]
    assert service["network_mode"] == "host" and "ports" not in service
    words = [*service["command"], "--ros-args", "-r", f"__ns:={peer.namespace}"]
    view = peer.run(ROOT / "scripts/entrypoint", *words, env=on_path())
    assert_serves(peer, view)
    view.process.send_signal(signal.Signals[service["stop_signal"]])
    assert view.wait() == 0


def test_the_manual_has_the_pictures_that_make_figures_makes(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    pytest.importorskip("playwright")
    made = set(runpy.run_path(str(ROOT / "scripts/figures.py"))["FIGURES"])
    pages = "".join(page.read_text() for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
    assert made == set(re.findall(r"images/([\w.]+)", pages)) == {each.name for each in ROOT.glob("docs/images/*")}
    assert (ROOT / "docs/images/hand.gif").stat().st_size < 10**6


def test_a_wheel_runs_the_shipped_hand_outside_the_checkout(peer, tmp_path):
    source, prefix = tmp_path / "source", tmp_path / "prefix"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".git", ".venv", "build", "*.egg-info", ".*_cache"))
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    offline = ["--no-deps", "--no-index"]
    subprocess.run([*pip, "wheel", *offline, "--no-build-isolation", source, "--wheel-dir", tmp_path], check=True)
    shutil.rmtree(source)
    (wheel,) = tmp_path.glob("*.whl")
    subprocess.run(
        [*pip, "install", *offline, "--ignore-installed", "--no-compile", "--prefix", prefix, wheel], check=True
    )
    (package,) = prefix.rglob("*-packages/tendon_hand")
    assert (package / "view/plots/report.css").is_file() and (prefix / "share/tendon_hand/config/twin.rviz").is_file()
    paths = [str(package.parent), *filter(None, [os.environ.get("PYTHONPATH")])]
    there = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": os.pathsep.join(paths)}}

    build = peer.run(next(prefix.rglob("bin/tendon-hand")), "build", **there)
    assert build.wait() == 1 and f"{prefix}" in build.log and "installed copy" in build.log
    node = next(prefix.rglob("bin/mujoco_twin"))
    twin = peer.heard(peer.run(node, "--ros-args", "-r", f"__ns:={peer.namespace}", **there))
    peer.until(lambda: peer.angle("index_pip") > 89, lambda: peer.pull("index", 20))
    twin.process.terminate()  # so that its log is whole
    assert twin.wait() == 0 and "WARN" not in twin.log


def test_the_launch_file_starts_the_twin_with_its_arguments(peer, spec):
    pytest.importorskip("launch_ros", reason="launch_ros comes only with an installed ROS")
    if not any(Path(each, "lib/tendon_hand").is_dir() for each in os.environ.get("AMENT_PREFIX_PATH", "").split(":")):
        pytest.skip("no colcon workspace with tendon_hand is sourced")
    replace_in(spec, "  pinky:\n", "")
    arguments = [f"namespace:={peer.namespace}", f"spec:={spec}", f"params_file:={ROOT}/config/mujoco_twin.yaml"]
    command = ["ros2", "launch", ROOT / "launch/twin.launch.py", *arguments, "demo:=true"]
    command += ["view:=true", "view_port:=0", "rviz:=false"]
    launch = peer.heard(peer.run(*command, start_new_session=True))
    try:
        peer.until(lambda: peer.angle("index_pip") > 60)
        assert peer.node.count_subscribers(f"{peer.namespace}/pull_pinky") == 0
        assert_serves(peer, launch)
    finally:
        os.killpg(launch.process.pid, signal.SIGINT)
    assert launch.wait() == 0
