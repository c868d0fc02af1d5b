import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from support import refusal, report, slow, succeeds
from tendon_hand import Hand, HandDescription, InputError, track
from tendon_hand.logs.log import Command

cv2 = pytest.importorskip("cv2", reason="the `vision` extra is not installed")
pytest.importorskip("av", reason="the `video` extra is not installed")
from film_support import motion, rendered, uneven_times, write_film  # noqa: E402

from tendon_hand.view.render.opengl import NoOpenGLError  # noqa: E402
from tendon_hand.vision.markers import detection  # noqa: E402
from tendon_hand.vision.video import Film  # noqa: E402

LENGTHS = (0.044, 0.026, 0.024)  # of the shipped index finger
CAMERA = np.array([[1300, 0, 639.5], [0, 1300, 359.5], [0, 0, 1.0]])


def test_a_rendered_film_on_its_side_with_uneven_and_hidden_frames(tmp_path):
    times = uneven_times(2.2, 10)
    commands = [Command(0.25 + at / 20, "flex", "index", 0.9 * np.sin(at / 12)) for at in range(30)]
    joints, truth = motion(Hand.load(), commands, times)
    try:
        pictures = list(rendered(joints, seed=1, size=(560, 640)))
    except NoOpenGLError as error:
        pytest.skip(str(error))
    pictures[8][:] = 0
    film = write_film(tmp_path / "film.mp4", times, pictures, rotation=90)
    found = report("track", film, "--out", log := tmp_path / "angles.csv")
    table = np.genfromtxt(log, delimiter=",", names=True)
    angles = np.column_stack([table[f"index_{knuckle}"] for knuckle in ("mcp", "pip", "dip")])
    assert table["time"] == pytest.approx(times) and np.isnan(angles[8]).all()
    assert np.degrees(np.sqrt(np.nanmean((angles - truth) ** 2, axis=0))).max() < 1
    assert found["seen"]["index_pip"] == pytest.approx(1 - 1 / len(times))
    assert np.degrees(found["tilts"]["index"]) == pytest.approx(25, abs=3)
    assert cv2.imread(found["preview"]).shape[:2] == (960, 840)
    log.write_text(log.read_text() + "\n")
    assert "edited" in refusal("track", film, "--out", log)


def projected(angles, side=1, seed=0):
    """The index finger's corners, through OpenCV's model of a distorting lens, from a hand-held camera."""
    draw = np.random.default_rng(seed)
    square = 0.005 * np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
    markers = [
        Rotation.from_euler("xyz", [*draw.normal(0, 0.06, 2), draw.uniform(0, 6)]).apply(square)
        + (centre, 0, 0)
        + draw.normal(0, 0.0007, 3)
        for centre in (-0.03, *np.divide(LENGTHS, 2))
    ]
    corners = np.full((len(angles), 20, 4, 2), np.nan)
    for at, pose in enumerate(angles):
        origin, points = np.zeros(3), []
        for marker, turn, length in zip(markers, np.cumsum([0, *pose]), (0, *LENGTHS), strict=True):
            link = Rotation.from_euler("z", side * turn)
            points.append(origin + link.apply(marker))
            origin = origin + link.apply([length, 0, 0])
        turn, place = np.array([[0.3, -0.3, 1.0], [0, -0.03, 0.33]]) + 0.02 * np.sin(at / 7)
        pixels, _ = cv2.projectPoints(np.vstack(points), turn, place, CAMERA, np.array([0.08, 0, 0, 0]))
        corners[at, 4:8] = pixels.reshape(4, 4, 2) + draw.normal(0, 0.15, (4, 4, 2))
    return corners


@pytest.fixture
def tracked(tmp_path, monkeypatch):
    """`track`, on corners that are given."""
    film = write_film(tmp_path / "blank.mp4", [0, 0.1], 2 * [np.zeros((32, 32, 3), np.uint8)])

    def run(corners, **options):
        found = detection.Detections(np.arange(len(corners)) / 30, corners, (1280, 720))
        monkeypatch.setattr(detection, "detect_markers", lambda *_: found)
        return track(film, **options)

    return run


CURLING = np.outer(np.clip(np.sin(np.linspace(2, 8, 50)), 0, 1), [1.2, 1.4, 0.9])  # it starts curled


@pytest.mark.parametrize("side", [slow(1), -1])
def test_either_side_of_a_finger_and_a_wild_or_hidden_marker(tracked, side):
    corners = projected(CURLING, side, seed=side + 1)
    corners[5:9, 7] = np.nan
    corners[40, 5] += 60
    angles = np.column_stack(list(tracked(corners).angles.values()))
    assert np.isnan(angles[5:9, 2]).all() and not np.isnan(angles[5:9, :2]).any() and np.isnan(angles[40, :2]).all()
    assert np.degrees(np.nanmax(np.abs(angles - CURLING))) < 1.5


@pytest.mark.parametrize("size_mm", [7, slow(15)])
def test_a_wrong_size_of_marker_does_not_change_the_angles(tracked, size_mm):
    angles = np.column_stack(list(tracked(projected(CURLING), size_mm=size_mm).angles.values()))
    assert np.degrees(np.nanmax(np.abs(angles - CURLING))) < 1.5


def test_a_doubtful_film_is_refused_or_warned_of(tracked):
    with pytest.raises(InputError, match="hardly moves"):
        tracked(projected(0.02 * CURLING))
    swapped = projected(CURLING)
    swapped[:, [5, 7]] = swapped[:, [7, 5]]
    with pytest.raises(InputError, match="do not move as its links would"):
        tracked(swapped)
    with pytest.warns(UserWarning, match="never to be fully open"):
        tracked(projected(0.5 + 0.6 * CURLING))
    baseless = projected(CURLING)
    baseless[:, 4] = np.nan
    with pytest.warns(UserWarning, match="index_mcp: not measured"):
        result = tracked(baseless)
    assert result.seen["index base"] == 0 and result.angles["index_dip"] == pytest.approx(CURLING[:, 2], abs=0.03)


def test_the_sheet_is_true_to_size_and_its_board_measures_a_lens(tmp_path):
    succeeds("track", "--sheet", tmp_path / "sheet.pdf")
    assert b"/MediaBox [ 0 0 595.2" in (tmp_path / "sheet.pdf").read_bytes()  # 210 mm, in points
    sheet = report("track", "--sheet", tmp_path / "sheet.png", "--size-mm", 12)
    page = cv2.imread(sheet["out"])
    per_mm = page.shape[1] / 210
    corners, ids, _ = cv2.aruco.ArucoDetector(detection.DICTIONARY).detectMarkers(page)
    sides = {int(n): np.ptp(each[0, :, 0]) / per_mm for n, each in zip(ids.ravel(), corners, strict=True) if n < 50}
    assert sides == pytest.approx(dict.fromkeys(sheet["markers"].values(), 12), abs=0.15)
    assert set(HandDescription.load().knuckles["ring"]) < set(sheet["markers"])

    small = cv2.resize(page, None, fx=4 / per_mm, fy=4 / per_mm, interpolation=cv2.INTER_AREA)
    lens = np.array([[700, 0, 319.5], [0, 700, 239.5], [0, 0, 1]])

    def views(tilt):
        for way in np.linspace(0, 2 * np.pi, 10):
            turn = Rotation.from_rotvec(tilt * np.array([np.cos(way), np.sin(way), 0])).as_matrix()
            plane = np.column_stack([turn[:, :2] / 4, (0, 0, 260) - turn @ (95, 216, 0)])
            yield cv2.warpPerspective(small, lens @ plane, (640, 480))

    tilted, flat = (write_film(tmp_path / f"{tilt}.mp4", np.arange(10) / 10, views(tilt), 0.5) for tilt in (0.5, 0))
    measured = detection.measure_lens(tilted)
    assert measured.focal_length == pytest.approx(700, rel=0.02)
    assert measured.undistorted(np.array([[419.5, 239.5], [319.5, 239.5]])) == pytest.approx(
        np.eye(2) * [100, 0], abs=5
    )
    with pytest.raises(InputError, match="enough sides"):
        detection.measure_lens(flat)


def test_a_film_with_no_marker_writes_no_log(tmp_path):
    film = write_film(tmp_path / "wall.mp4", [0, 0.1], 2 * [np.zeros((32, 32, 3), np.uint8)])
    assert "no marker was found" in refusal("track", film, "--out", tmp_path / "a.csv", "--preview", tmp_path / "a.mp4")
    assert not (tmp_path / "a.csv").exists() and (tmp_path / "a.mp4").exists()
    assert "is an input" in refusal("track", film, "--preview", film)


@pytest.mark.parametrize(
    ("played", "captured", "real"),
    [(30, "240.000000", 240), (30, "120", 120), (240, "240", 240), (30, "60", 30), (30, "2", 2), (30, "fast", 30)],
    ids=["slow motion", "less slow", "true stamps", "dim light", "time lapse", "not a rate"],
)
def test_a_films_times_are_those_of_the_camera(tmp_path, played, captured, real):
    pictures = 25 * [np.zeros((32, 32, 3), np.uint8)]
    tags = {"com.android.capture.fps": captured}
    film = Film(write_film(tmp_path / "film.mp4", np.arange(25) / played, pictures, tags=tags))
    assert [frame.time for frame in film.frames()] == pytest.approx(np.arange(25) / real, abs=0.2 / real)
