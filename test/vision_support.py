"""The shared film of a person's hand, the maker's weights, and what is measured on both."""

import csv
import hashlib
import zipfile

import mujoco
import numpy as np
import pytest

from support import FINGERS, ROOT
from tendon_hand.vision.smoothing import Smoother

RECORDINGS = ROOT.parent / "shared" / "recordings"
FILM = RECORDINGS / "hand_video" / "human_hand_video.mp4"
LANDMARKS = FILM.with_name("landmarks.csv")
needs_recordings = pytest.mark.skipif(not RECORDINGS.is_dir(), reason="the recordings of people's hands are not here")
# Model-labelled instants of the film [s], with the fingers that are curled; and spans in which the hand is still.
CURLED = {3.33: (), 4.0: ("middle",), 5.33: ("ring",), 6.67: (), 8.8: FINGERS}
PINCHES = {"index": 10.7, "middle": 12.0, "ring": 13.7, "pinky": 15.3}
STILL = ((0.6, 1.0), (2.1, 2.5), (3.6, 4.0), (4.6, 5.0), (9.6, 10.0), (10.6, 11.0), (13.1, 13.5), (16.1, 16.5))
BALL = {"shape": "sphere", "radius": 0.03, "mass": 0.1, "position": [0.041, -0.002, 0.182], "pinned": True}
_PARTS = {
    "hand_detector.tflite": "mediapipe/modules/palm_detection/palm_detection_full.tflite",
    "hand_landmarks_detector.tflite": "mediapipe/modules/hand_landmark/hand_landmark_full.tflite",
}


def model_in(folder):
    """The arguments `model` and `sha256`, for the weights in MediaPipe 0.10.21's own wheel."""
    pytest.importorskip("mediapipe", reason="the `vision` extra is not installed")
    if not (wheels := list(ROOT.glob(".venv/weights/mediapipe-0.10.21-*.whl"))):
        pytest.skip("MediaPipe's weights are not here: run `make weights`")
    path = folder / "hand_landmarker.task"
    with zipfile.ZipFile(wheels[0]) as wheel, zipfile.ZipFile(path, "w") as task:
        for name, source in _PARTS.items():
            task.writestr(name, wheel.read(source))
    return {"model": path, "sha256": hashlib.sha256(path.read_bytes()).hexdigest()}


def landmarks():
    return np.loadtxt(LANDMARKS, delimiter=",", skiprows=1)[:, 1:].reshape(-1, 21, 3)


def synthetic_landmarks(curl):
    """A flat hand whose every joint is bent by `curl` [rad]."""
    points = [np.zeros(3)]
    for spread in np.linspace(-0.7, 0.5, 5):
        along = np.array([np.sin(spread), -np.cos(spread), 0])
        bones = [size * (np.cos(at * curl) * along - [0, 0, np.sin(at * curl)]) for at, size in enumerate((9, 4, 3, 2))]
        points += list(np.cumsum(bones, axis=0) / 100)
    return np.array(points)


def deepest_overlap(description, angles):
    """Of two fingers' shapes in a pose, by the engine's own collision test [m]."""
    transmission = description.statics.transmission
    model, data, pose = transmission.model, transmission.configuration.data, transmission.base.copy()
    pose[[transmission.joint_at[joint] for joint in angles]] = list(angles.values())
    transmission.configuration.update(pose)
    mujoco.mj_collision(model, data)
    pairs = [
        {transmission.indices.finger_of.get(body) for body in model.geom_bodyid[geoms]} for geoms in data.contact.geom
    ]
    return max([0, *(-gap for gap, pair in zip(data.contact.dist, pairs, strict=True) if len(pair - {None}) == 2)])


def write_landmarks(path, frames):
    """At 30 Hz. A frame of None has no hand."""
    rows = [[at / 30, *([""] * 63 if points is None else points.ravel())] for at, points in enumerate(frames)]
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([["time", *(f"{axis}{at}" for at in range(21) for axis in "xyz")], *rows])
    return path


def commanded(log):
    """The times of a log's commands, and the closures by row and finger."""
    with log.open() as file:
        rows = [row for row in csv.DictReader(file) if row["flex_index"]]
    table = np.array([[row["time"], *(row[f"flex_{finger}"] for finger in FINGERS)] for row in rows], float)
    return table[:, 0], table[:, 1:]


def jitter(times, closures):
    """The greatest standard deviation of any finger in any still span."""
    return max(closures[(start <= times) & (times < end)].std(axis=0).max() for start, end in STILL)


def smoothed(times, closures):
    smoother = Smoother(closures[0])
    return np.array([smoother.update(time, row) for time, row in zip(times, closures, strict=True)])


def lag(times, raw, filtered):
    """The delay of `raw` that best matches `filtered`, on the slowest finger [s]."""
    delays = np.arange(0, 0.3, 0.001)
    return max(
        min(delays, key=lambda delay: np.sum((np.interp(times - delay, times, before) - after) ** 2))
        for before, after in zip(raw.T, filtered.T, strict=True)
    )
