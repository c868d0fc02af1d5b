import hashlib
import http.server
import threading
from collections import namedtuple
from itertools import islice

import numpy as np
import pytest
from hardware_support import wired, write_spec
from vision_support import (
    BALL,
    FILM,
    commanded,
    landmarks,
    model_in,
    needs_recordings,
    synthetic_landmarks,
    write_landmarks,
)

from support import refusal, report, succeeds
from tendon_hand import Emulator, HardwareError, TendonHandError, replay, teleop
from tendon_hand.vision import landmark_model
from tendon_hand.vision.real_time import NewestFrames

OPEN, FIST = 200, 264  # frames of the film


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return model_in(tmp_path_factory.mktemp("model"))


@pytest.fixture(scope="module")
def pictures(model):
    """An open hand and a fist, as RGB."""
    from tendon_hand.vision.video import Film

    frames = islice(Film(FILM).frames(), OPEN, FIST + 1, FIST - OPEN)
    return [np.ascontiguousarray(frame.picture[::2, 400:1040:2, ::-1]) for frame in frames]


def film_of(path, pictures):
    pytest.importorskip("av", reason="the `video` extra is not installed")
    from film_support import write_film

    return write_film(path, np.arange(len(pictures)) / 10, pictures, blur=0, noise=0, quality=18)


@needs_recordings
def test_its_log_replays_and_plays_and_its_profile_is_saved(tmp_path):
    source, log = write_landmarks(tmp_path / "hand.csv", [None, *landmarks()[235:290]]), tmp_path / "run.csv"
    result = report("teleop", source, "--out", log, "--learn", 1.1, "--operator", tmp_path / "me.json")
    times, closures = commanded(log)
    assert (result["frames"], result["frames_with_hand"]) == (56, 55) and times[0] == pytest.approx(1.15, abs=0.03)
    assert closures[0].max() == 0 and closures.max() > 0.3 and "fist_deg" in (tmp_path / "me.json").read_text()
    assert report("replay", log)["rms"]["angles"] < 1e-3
    succeeds("play", log, "--seconds", 0.1)
    succeeds("teleop", source, "--out", log, "--seconds", 0.2)
    assert "is an input" in refusal("teleop", source, "--out", source, "--force")


@needs_recordings
@pytest.mark.parametrize("is_lost", [True, False])
def test_a_second_without_the_hand_keeps_the_ball_and_an_open_hand_drops_it(tmp_path, is_lost):
    frames = list(landmarks())
    between = None if is_lost else frames[OPEN]
    source = write_landmarks(
        tmp_path / "a.csv", frames[235:FIST] + 45 * [frames[FIST]] + 30 * [between] + frames[260:270]
    )
    spec = write_spec(tmp_path / "ball.yaml", drive="servo", objects={"ball": BALL})
    assert teleop(source, spec=spec, out=tmp_path / "run.csv").grasped == {"ball": is_lost}
    replayed = replay(tmp_path / "run.csv", spec=spec)
    assert replayed.log.pinned["ball"].values[[0, -1]].tolist() == [1, 0]
    assert replayed.rms["angles"] < 1e-4


@needs_recordings
def test_it_drives_a_real_hand_and_leaves_its_torque_off(tmp_path):
    spec = wired(tmp_path, hardware={"stall_seconds": 600})
    source = write_landmarks(tmp_path / "a.csv", 3000 * [landmarks()[120]])  # the middle finger is curled
    with Emulator(spec) as emulator:

        def is_curled():
            return emulator.state().closures["middle"] > 0.6

        teleop(source, spec=spec, port=emulator.port, out=tmp_path / "run.csv", stopped=is_curled)
        assert not any(motor.has_torque for motor in emulator.device.motors)
    header = (tmp_path / "run.csv").read_text().splitlines()[0]
    assert "angle_servo_middle" in header and "middle_pip" not in header
    times, closures = commanded(tmp_path / "run.csv")
    assert times[-1] < 90 and closures[-1, 2] > 0.6 > 0.3 > closures[-1, 1]


@pytest.mark.parametrize("is_silent", [False, True], ids=["no hand in the picture", "no picture"])
def test_a_hobby_servo_is_released_once_the_operator_is_lost(tmp_path, is_silent):
    spec = wired(tmp_path, "firmata", hardware={"stall_seconds": 0.3})
    source = write_landmarks(tmp_path / "a.csv", 40 * [synthetic_landmarks(curl=0.8)] + 1800 * [None])
    if is_silent:
        rows = source.read_text().splitlines()
        source.write_text("\n".join([*rows[:41], rows[-1]]))
    closures = [0.0]
    with Emulator(spec) as emulator:

        def has_opened_again():
            closures.append(emulator.state().closures["index"])
            return max(closures) > 0.3 and closures[-1] < 0.05

        assert teleop(source, spec=spec, port=emulator.port, stopped=has_opened_again).seconds < 59
    assert max(closures) > 0.3 and closures[-1] < 0.05


def test_the_other_fingers_follow_when_one_servo_is_switched_off(tmp_path):
    spec = wired(tmp_path, "hls")
    source = write_landmarks(tmp_path / "a.csv", 1800 * [synthetic_landmarks(curl=0.8)])
    said = [""]
    with Emulator(spec) as emulator:

        def note(words):
            said.append(words)
            emulator.add_fault("hot", "thumb", 90)

        def is_done():
            return "Switched off pull_thumb" in said[-1] and emulator.state().closures["index"] > 0.5

        with pytest.raises(HardwareError, match="Switched off pull_thumb"):
            teleop(source, spec=spec, port=emulator.port, out=tmp_path / "run.csv", stopped=is_done, progress=note)
    assert commanded(tmp_path / "run.csv")[0][-1] < 59


@needs_recordings
def test_in_a_film_it_keeps_to_the_first_hand(tmp_path, model, pictures):
    opened, fist = pictures
    wall, other = np.full_like(opened, 110), opened[:, ::-1]
    scenes = 3 * [(opened, wall)] + 7 * [(fist, other)] + 10 * [(wall, other)] + 9 * [(opened, other)]
    result = teleop(film_of(tmp_path / "two.mp4", list(map(np.hstack, scenes))), out=tmp_path / "run.csv", **model)
    _, closures = commanded(tmp_path / "run.csv")
    assert closures[9:20, 1:].min() > 0.8 and closures[-1].max() < 0.3
    assert 16 <= result.frames_with_hand <= 19


def test_what_is_missing_is_named(tmp_path, model):
    blank = film_of(tmp_path / "wall.mp4", 3 * [np.zeros((64, 64, 3), np.uint8)])
    given = ["--model", model["model"], "--sha256", model["sha256"]]
    (broken := tmp_path / "broken.mp4").write_bytes(blank.read_bytes()[:200])
    assert "no hand was found in 3 frames" in refusal("teleop", blank, *given, "--out", tmp_path / "run.csv")
    assert not (tmp_path / "run.csv").exists()
    assert "cannot be read as a video" in refusal("teleop", broken, *given)
    assert "camera 999 cannot be opened" in refusal("teleop", "999", *given)
    assert "no such model file" in refusal("teleop", blank, "--model", tmp_path / "none.task")
    assert "--sha256" in refusal("teleop", blank, *given[:2])
    checksum = hashlib.sha256(blank.read_bytes()).hexdigest()
    assert "--model is not a hand_landmarker" in refusal("teleop", blank, "--model", blank, "--sha256", checksum)


def test_a_wrong_file_of_landmarks_is_named(tmp_path):
    path = write_landmarks(tmp_path / "a.csv", [None, None])
    assert "no hand was found" in refusal("teleop", path)
    path.write_text(path.read_text() + "0.01\n")
    assert "a.csv:4: column 'time'" in refusal("teleop", path)
    path.write_text("time,x0,y0\n0,1,2\n")
    assert "no column z0" in refusal("teleop", path)
    header = ",".join(f"{axis}{point}" for point in range(21) for axis in "xyz")
    path.write_text(f"time,{header}\n0{',1,2,' * 21}\n")
    assert "column 'z0': it is empty" in refusal("teleop", path)
    path.write_text(f"frame,{header}\n")
    assert "has time, x0" in refusal("teleop", path)


def test_the_model_is_downloaded_once_and_only_kept_if_its_checksum_holds(tmp_path, monkeypatch):
    answers = [b"other", b"weights"]

    class Maker(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(answers.pop(0))

    with http.server.HTTPServer(("127.0.0.1", 0), Maker) as server:
        threading.Thread(target=lambda: [server.handle_request() for _ in range(2)], daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
        monkeypatch.setattr(landmark_model, "URL", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setattr(landmark_model, "SHA256", hashlib.sha256(b"weights").hexdigest())
        with pytest.raises(TendonHandError, match="wrong checksum"):
            landmark_model.load_model()
        assert not list(tmp_path.iterdir())
        assert landmark_model.load_model() == landmark_model.load_model() == b"weights"


def test_a_slow_reader_gets_only_the_newest_frame():
    Frame = namedtuple("Frame", "time number")
    taken, sent = threading.Event(), threading.Event()

    def camera():
        yield Frame(0, 0)
        taken.wait()
        yield from (Frame(0, number) for number in range(1, 10))
        sent.set()
        raise TendonHandError("unplugged")

    numbers = []
    with NewestFrames(camera()) as frames, pytest.raises(TendonHandError, match="unplugged"):
        for frame in filter(None, frames):
            numbers.append(frame.number)
            taken.set()
            sent.wait()
    assert numbers == [0, 9] and frames.dropped == 8


@needs_recordings
def test_hand_tracker_closes_the_twin_from_an_image_topic(peer, model, pictures):
    from sensor_msgs.msg import Image

    fist = pictures[1]
    image = Image(height=360, width=320, encoding="rgb8", step=960, data=fist.tobytes())
    tracker = peer.start("tracker.main", "--topic", "image", "--model", model["model"], "--sha256", model["sha256"])
    peer.twin(publish_rate=10)
    peer.until(lambda: "unknown encoding" in tracker.log, lambda: peer.send("image", Image(encoding="16UC1")))
    peer.until(lambda: peer.angle("pinky_mcp") > 50, lambda: peer.send("image", image))
    tracker.process.terminate()
    assert tracker.wait() == 0 and "Following" in tracker.log and "Traceback" not in tracker.log
