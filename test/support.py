"""What tests share that is not a fixture."""

import contextlib
import io
import itertools
import json
import os
import signal
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from tendon_hand.cli.main import main

ROOT = Path(__file__).resolve().parents[1]
FINGERS = ("thumb", "index", "middle", "ring", "pinky")
FILE_OPERATIONS = {"open", "os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.chmod"}
OUTSIDE_HANDS = ROOT.parent / "shared" / "hands"
needs_outside_hands = pytest.mark.skipif(not OUTSIDE_HANDS.is_dir(), reason="other people's hands are not here")


@dataclass
class Outcome:
    code: int
    out: str
    err: str


def cli(*words):
    """Run `tendon-hand` in this process. What would be a traceback fails the test."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err), pytest.raises(SystemExit) as ended:
        main([str(word) for word in words])
    return Outcome(ended.value.code, out.getvalue(), err.getvalue())


def succeeds(*words):
    outcome = cli(*words)
    assert outcome.code == 0, outcome.out + outcome.err
    return outcome.out


def report(*words):
    return json.loads(succeeds(*words, "--json"))


def refusal(*words):
    outcome = cli(*words)
    assert outcome.code == 1, outcome.out + outcome.err
    return outcome.out + outcome.err


def killed(work, folder, at):
    """Run `work`, and kill it just before its operation number `at` under `folder`. False if it ended first."""
    if pid := os.fork():
        code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        assert code in (0, -signal.SIGKILL)
        return code != 0
    try:
        count = itertools.count()

        def watch(event, details):
            if event in FILE_OPERATIONS and str(details[0]).startswith(str(folder)) and next(count) == at:
                os.kill(os.getpid(), signal.SIGKILL)

        sys.addaudithook(watch)
        work()
        os._exit(0)
    finally:
        os._exit(1)


def replace_in(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def slow(*values):
    """A case that only `make test-all` runs, since others like it are in `make test`."""
    return pytest.param(*values, marks=pytest.mark.slow)


def each_once(firsts, seconds):
    """Every pair as a case. Enough of them to have each value once are quick, and the rest are `slow`."""
    firsts, seconds = list(firsts), list(seconds)
    quick = {(at % len(firsts), at % len(seconds)) for at in range(max(len(firsts), len(seconds)))}
    return [
        (pytest.param if (row, column) in quick else slow)(first, second)
        for row, first in enumerate(firsts)
        for column, second in enumerate(seconds)
    ]


def overlay(spec, text, name="overlay.yaml"):
    """A spec that extends `spec` with `text`."""
    path = spec.with_name(name)
    path.write_text(f"version: 1\nextends: {spec.name}\n{text}\n")
    return path


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def degrees(hand, finger):
    angles = hand.state().angles
    return np.degrees([angles[name] for name in hand.knuckles[finger]])
