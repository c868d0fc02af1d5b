"""The verb as a process, on real Dask. The bench is the hand here, since it is quick to score."""

import csv
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from types import SimpleNamespace

import numpy as np
import pytest

from support import ROOT, cli, refusal, report, succeeds
from tendon_hand import Hand, InputError, __version__, sweep
from tendon_hand.design.cluster import connect, outcomes
from tendon_hand.design.scores import ScoringContext
from tendon_hand.scenes.hands import BENCH

distributed = pytest.importorskip("distributed", reason="the `sweep` extra is not installed")
psutil = pytest.importorskip("psutil")
pytest.importorskip("matplotlib", reason="the `plot` extra is not installed")

PROGRAM = ("-c", "from tendon_hand.cli.main import main; main()")
HEIGHTS = "guides.eyelet_1.offset[2]"


@pytest.fixture
def bench(tmp_path):
    return shutil.copytree(BENCH.parent, tmp_path / "bench") / BENCH.name


@pytest.fixture
def start(tmp_path):
    """Starts Python in a process group of its own, which ends with the test."""
    started = []

    def start(*words):
        environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT), os.environ.get("PYTHONPATH", "")])}
        environment["DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT"] = "5s"  # how long a dead worker is waited for
        with (log := tmp_path / f"{len(started)}.log").open("w") as file:
            command = [sys.executable, *map(str, words)]
            process = subprocess.Popen(
                command, stdout=file, stderr=file, env=environment, cwd=tmp_path, process_group=0
            )
        process.log = log
        started.append(process)
        return process

    yield start
    for process in started:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def until(condition, *processes):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        for process in processes:
            assert process.poll() is None and time.monotonic() < deadline, process.log.read_text()
        time.sleep(0.01)
    return result


def recorded(out):
    path = out / "journal.jsonl"
    return [json.loads(line)["design"] for line in path.read_text().split("\n")[1:-1]] if path.exists() else []


def table(out):
    with (out / "designs.csv").open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.slow
def test_a_worker_is_killed_midway_and_no_row_is_lost_or_doubled(bench, start, tmp_path):
    out, contact = tmp_path / "out", tmp_path / "scheduler.json"
    loopback = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    scheduler = start("-m", "distributed.cli.dask_scheduler", *loopback, "--port", 0, "--scheduler-file", contact)
    until(lambda: contact.exists() and contact.read_text().endswith("}"), scheduler)
    address = json.loads(contact.read_text())["address"]
    words = ("--spec", bench, "--vary", f"{HEIGHTS}=0:0.023:24", "--out", out, "--scheduler", address)
    sweep = start(*PROGRAM, "sweep", *words)
    until(lambda: "no workers yet" in sweep.log.read_text(), sweep)
    for name in ("robot.xml", "scene.xml"):  # so the workers cannot have read the model from a disk
        bench.with_name(name).write_text("")

    alone = ("--nthreads", 1, "--no-nanny", "--local-directory", tmp_path)
    doomed = start("-m", "distributed.cli.dask_worker", address, *loopback, *alone, "--name", "doomed")
    survivor = start("-m", "distributed.cli.dask_worker", address, *loopback, *alone)
    with distributed.Client(address, set_as_default=False) as client:

        def is_midway():
            workers = {each["name"]: worker for worker, each in client.scheduler_info()["workers"].items()}
            tasks = client.processing().get(workers.get("doomed"), ())
            return len(workers) == 2 and len(recorded(out)) >= 3 and any(key.startswith("design") for key in tasks)

        until(is_midway, sweep, doomed, survivor)
        doomed.kill()
        assert len(recorded(out)) < 24
    assert sweep.wait(120) == 0, sweep.log.read_text()

    assert sorted(recorded(out)) == list(range(24))
    rows = table(out)
    assert [(int(row["design"]), float(row[HEIGHTS]), row["error"]) for row in rows] == [
        (number, number / 1000, "") for number in range(24)
    ]
    travels = [float(row["cord_travel"]) for row in rows]
    assert travels == sorted(set(travels))  # a higher guide takes more cord, so each row has its own scores


@pytest.mark.slow
def test_a_local_sweep_stays_on_loopback_and_resumes_after_an_interrupt(bench, start, tmp_path):
    out = tmp_path / "out"
    varied = ("--vary", f"{HEIGHTS}=0:0.02:8", "--vary", "guides.eyelet_2.at=eyelet_2,=nowhere")
    words = ("sweep", "--spec", bench, *varied, "--vary", "joints.*.damping=0.5,-1", "--out", out, "--workers", 1)
    sweep = start(*PROGRAM, *words)
    until(lambda: 0 in recorded(out), sweep)
    family = [psutil.Process(sweep.pid), *psutil.Process(sweep.pid).children(recursive=True)]
    assert {each.laddr.ip for process in family for each in process.net_connections()} == {"127.0.0.1"}
    os.killpg(sweep.pid, signal.SIGINT)  # as a terminal does
    assert sweep.wait(60) == 130
    assert "same command to resume" in sweep.log.read_text() and "Traceback" not in sweep.log.read_text()
    before = recorded(out)
    assert len(table(out)) == len(before) < 32

    said = report(*words, "--keep", 28)
    assert said["resumed"] == len(before) and recorded(out)[: len(before)] == before
    assert sorted(recorded(out)) == [row["design"] for row in said["rows"]] == list(range(32))
    good, negative, nowhere, _ = table(out)[:4]
    assert good["error"] == "" and float(good["closing_force"]) > 0
    assert "damping" in negative["error"] and negative["closing_force"] == ""
    assert "unknown site" in nowhere["error"] and nowhere["guides.eyelet_2.at"] == "'=nowhere"
    assert (out / "trade_offs.png").read_bytes().startswith(b"\x89PNG")
    assert Hand.load(said["kept"][0]).statics.travel("bench", 1) == pytest.approx(said["rows"][28]["cord_travel"], 1e-3)

    assert "32 designs (32 from an earlier run): 24 failed" in succeeds(*words)
    assert "What differs: values" in refusal(*words, "--samples", 32)
    bench.with_name("robot.xml").write_text(bench.with_name("robot.xml").read_text().replace('mass="2"', 'mass="3"'))
    assert "What differs: model" in refusal(*words)


def test_only_the_design_that_crashes_its_worker_is_blamed():
    import dask

    def compile_design(number):
        if number == 1:
            time.sleep(0.3)  # until the others wait behind it
            os._exit(1)
        raise InputError(f"reached {number}")

    context = ScoringContext(SimpleNamespace(hand=compile_design), (), "", __version__)
    study = SimpleNamespace(context=context, spec=int, check_spec_is_unchanged=lambda: None)
    with dask.config.set({"distributed.scheduler.allowed-failures": 0}), connect(None, 1, 3) as client:
        errors = sorted((number, each["error"]) for number, each in outcomes(client, study, [1, 0, 2], print))
    assert errors == [(0, "reached 0"), (1, "its worker died each time that it was tried"), (2, "reached 2")]


def test_a_local_cluster_takes_no_client_without_its_keys():
    from distributed import Client

    with connect(None, 1, 1) as client:
        assert client.submit(abs, -2).result() == 2
        protocol, _, place = client.scheduler.address.partition("://")
        assert protocol == "tls" and place.startswith("127.0.0.1:")
        with pytest.raises(OSError, match=r"reset|closed|Timed out"):
            Client(f"tcp://{place}", timeout=0.3, set_as_default=False)


def test_mistakes_are_refused_before_any_work(bench, tmp_path):
    words = ("sweep", "--spec", bench, "--out", tmp_path / "out", "--vary")
    assert "Did you mean 'hinge_" in refusal(*words, "joints.hinge1.damping=0,1")
    assert "unknown finger" in refusal(*words, "timestep=0.001", "--finger", "index")
    assert "from 0 to 0" in refusal(*words, "timestep=0.001", "--keep", 1)
    assert cli(*words, "timestep=0.001", "--workers", 1, "--scheduler", "tcp://127.0.0.1:1").code == 2
    assert cli(*words, "timestep=0.001", "--scheduler", "").code == 2
    assert not (tmp_path / "out").exists()
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "designs.csv").write_text("mine")
    assert "would be overwritten" in refusal(*words, "timestep=0.001")


def test_a_scheduler_that_does_not_answer_is_named(bench, tmp_path, monkeypatch):
    monkeypatch.setattr("tendon_hand.design.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        said = refusal("sweep", "--spec", bench, "--vary", "timestep=0.001", "--out", tmp_path, "--scheduler", address)
    assert f"--scheduler '{address}'" in said


def test_the_function_is_the_verb(bench, tmp_path):
    result = sweep({"joints.*.damping": np.array([0.5, 1.0])}, out=tmp_path / "out", spec=bench, workers=1)
    said = report("sweep", "--spec", bench, "--vary", "joints.*.damping=0.5,1.0", "--out", tmp_path / "out")
    assert said == result.to_dict() | {"resumed": 2}
    assert [row["joints.*.damping"] for row in result.rows] == [0.5, 1.0]


@pytest.mark.parametrize(
    ("vary", "said"),
    [
        ({"joints.*.damping": (0.1, 0.2)}, "a grid needs a count.*`samples=`"),
        ({"joints.*.damping": (0.1, 0.2, 0.3)}, "give choices as a list"),
        ({"joints.*.damping": 0.1}, "takes a list of values"),
        ({"joints.*.damping": [float("nan")]}, "takes a list of values"),
        (["joints.*.damping=1"], "takes values by path"),
    ],
)
def test_the_function_s_errors_name_its_arguments(vary, said, tmp_path):
    with pytest.raises(InputError, match=said):
        sweep(vary, out=tmp_path)
