"""Teleoperation on the shared film, and `track` on synthetic films. Exits 1 if a target is missed.

python benchmarks/vision.py [poses] [speed] [gap] [angles] [calibrate] [--keep FOLDER] [--spec FILE]
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import numpy as np
from table import Row, print_table

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "test"))
from calibration_support import error_deg, hand_with, perturbed, wandering
from film_support import motion, rendered, uneven_times, write_film
from hardware_support import write_spec
from vision_support import BALL, CURLED, FILM, commanded, jitter, lag, model_in

from tendon_hand import Hand, HandDescription, Retargeter, calibrate, teleop, track
from tendon_hand.calibration.routine import routine
from tendon_hand.logs.commands import write_commands
from tendon_hand.vision.landmarker import create_landmarker, mediapipe
from tendon_hand.vision.landmarks import FINGERS
from tendon_hand.vision.opencv import cv2
from tendon_hand.vision.robots import SimulatedRobot
from tendon_hand.vision.sources import LandmarkSource
from tendon_hand.vision.video import Film, VideoFrame

FILM_STARTS = 1.37  # s before the commands


def poses(folder: Path) -> list[Row]:
    model = model_in(folder)
    retargeter = Retargeter(HandDescription.load())
    with LandmarkSource(FILM, **model) as source:
        frames = source.observations(real_time=False, stopped=lambda: False)
        raw = np.array([list(retargeter.closures(each.points).values()) for each in frames])
    teleop(FILM, out=folder / "film.csv", force=True, **model)
    times, closures = commanded(folder / "film.csv")
    opened, alone, others, fist = [], [], [], []
    for instant, curled in CURLED.items():
        for finger, closure in zip(FINGERS, closures[np.abs(times - instant).argmin()], strict=True):
            if finger in curled:
                (fist if len(curled) > 1 else alone).append(closure)
            else:
                (others if curled else opened).append(closure)
    return [
        Row("open hand", "highest closure", max(opened), at_most=0.3),
        Row("fist", "lowest closure", min(fist), at_least=0.85),
        Row("one finger curled", "its closure", min(alone), at_least=0.5),
        Row("one finger curled", "the others' highest", max(others), at_most=0.3),
        Row(
            "still hand", "jitter", jitter(times, closures), at_most=0.02, detail=f"{jitter(times, raw):.3f} unfiltered"
        ),
        Row("the filter", "lag, ms", 1e3 * lag(times, raw, closures), at_most=80),
    ]


def speed(folder: Path, spec: Path | None = None) -> list[Row]:
    """MediaPipe alone and all of `teleop` take each frame in turn, alternately first. Decoding is left out.

    A dexterous hand, given as `spec`, is timed from picture to command, with no log.
    """
    model = model_in(folder)
    landmarker = create_landmarker(model["model"].read_bytes(), hands=1)
    film = Film(FILM).frames()
    alone, ours, physics = [], [], []

    def advance_to(robot: SimulatedRobot, until: float, advance: Callable = SimulatedRobot.advance_to) -> float:
        start = time.process_time()
        now = advance(robot, until)
        physics.append(time.process_time() - start)
        return now

    def detect(frame: VideoFrame) -> None:
        start = time.process_time()
        image = mediapipe.Image(mediapipe.ImageFormat.SRGB, cv2.cvtColor(frame.picture, cv2.COLOR_BGR2RGB))
        landmarker.detect_for_video(image, round(1e3 * frame.time))
        alone.append(time.process_time() - start)

    def frames(_: Film) -> Iterator[VideoFrame]:
        for at, frame in enumerate(islice(film, 330)):
            if at % 2:
                detect(frame)
            start = time.process_time()
            yield frame
            ours.append(time.process_time() - start)
            if not at % 2:
                detect(frame)

    with (
        closing(landmarker),
        patch.object(Film, "frames", frames),
        patch.object(SimulatedRobot, "advance_to", advance_to),
    ):
        teleop(FILM, spec=spec, out=None if spec else folder / "speed.csv", force=True, **model)
    whole, bare, stepping = (1e3 * np.mean(each[10:]) for each in (ours, alone, physics))
    detail = f"{whole:.1f} ms of CPU, {stepping:.1f} of it physics, against {bare:.1f}"
    work = "a frame, from picture to command" + ("" if spec else " and log")
    return [
        Row(work, "MediaPipe", (whole - stepping) / bare, at_most=1.2 if spec else 1.15),
        Row("the same, and simulating the twin", "MediaPipe", whole / bare, detail=detail),
    ]


def gap(folder: Path) -> list[Row]:
    """The film's fist is held, the picture goes black for a second, and the fist is back; or, as a control, opens."""
    pictures = [frame.picture[:, :, ::-1] for frame in islice(Film(FILM).frames(), 235, 271)]
    fist = pictures[-8:] + pictures[:-9:-1]
    spec = write_spec(folder / "ball.yaml", drive="servo", objects={"ball": BALL})
    rows = []
    for name, between in (("a second with no hand", 0 * pictures[0]), ("a second with the hand open", pictures[0])):
        cut = pictures + 3 * fist + 30 * [between] + 2 * fist
        film = write_film(folder / "gap.mp4", np.arange(len(cut)) / 30, cut, blur=0, noise=0, quality=18)
        result = teleop(film, spec=spec, **model_in(folder))
        target = {"at_most": 0} if between.any() else {"at_least": 1}
        detail = f"a hand in {result.frames_with_hand} of {result.frames} frames"
        rows.append(Row(name, "the ball is held at the end", result.grasped["ball"], detail=detail, **target))
    return rows


def _tracked(film: Path, times: np.ndarray, truth: np.ndarray) -> Row:
    start = time.process_time()
    result = track(film, out=film.with_suffix(".csv"), force=True)
    errors = np.degrees(np.column_stack(list(result.angles.values())) - truth)
    detail = (
        f"{len(times)} frames, {np.isnan(errors).mean():.1%} unmeasured, {time.process_time() - start:.0f} s of CPU"
    )
    return Row(
        film.stem, "worst knuckle, ° RMS", np.sqrt(np.nanmean(errors**2, axis=0)).max(), at_most=1, detail=detail
    )


def angles(folder: Path) -> list[Row]:
    """Four short films, each with its own twin, markers and direction of tilt. The last two are hand-held."""
    rows = []
    for seed in (2, 3, 4, 5):
        times = uneven_times(5, 15, seed)
        commands = [replace(each, time=each.time + 0.7) for each in wandering(["index"], seed, 4.3)]
        joints, truth = motion(hand_with(perturbed(["index"], seed)), commands, times)
        if not (film := folder / f"short film {seed}.mp4").exists():
            write_film(film, times, rendered(joints, seed, shake=2.0 * (seed > 3)), rotation=90 * (seed % 2))
        rows.append(_tracked(film, times, truth))
    return rows


def calibrated(folder: Path) -> list[Row]:
    real = hand_with(perturbed(["index"], seed=1))
    commands = [each for each in routine(HandDescription.load()) if each.target == "index"]
    commands = [replace(each, time=round(each.time - commands[0].time, 6)) for each in commands]
    times = uneven_times(commands[-1].time + FILM_STARTS + 1, 30)
    joints, truth = motion(real, [replace(each, time=each.time + FILM_STARTS) for each in commands], times)
    if not (film := folder / "film of the routine.mp4").exists():
        write_film(film, times, rendered(joints), rotation=90)
    rows = [_tracked(film, times, truth)]
    print_table(rows)
    write_commands(folder / "routine.csv", commands)
    calibrate([folder / "routine.csv", film.with_suffix(".csv")]).save(folder / "fitted.yaml", force=True)
    unseen = wandering(["index"], seed=7, seconds=12)
    before, after = (
        error_deg(Hand.load(spec), real, unseen, 12, ["index"])["index"] for spec in (None, folder / "fitted.yaml")
    )
    return [*rows, Row("calibrated from it", "unseen motion, ° RMS", after, at_most=2, detail=f"{before:.1f}° before")]


def main() -> int:
    groups: dict[str, Callable] = {
        "poses": poses,
        "speed": speed,
        "gap": gap,
        "angles": angles,
        "calibrate": calibrated,
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("groups", nargs="*", default=list(groups))
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the films here, and use those that are there")
    parser.add_argument("--spec", type=Path, metavar="FILE", help="a dexterous hand, for `speed`")
    arguments = parser.parse_args()
    groups["speed"] = partial(speed, spec=arguments.spec)
    with tempfile.TemporaryDirectory() as scratch:
        return print_table([row for name in arguments.groups for row in groups[name](arguments.keep or Path(scratch))])


if __name__ == "__main__":
    sys.exit(main())
