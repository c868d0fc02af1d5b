"""The markers and the lens board, and finding them in a film."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from tendon_hand.errors import InputError
from tendon_hand.tendons.readings import Array
from tendon_hand.vision.landmarks import Picture
from tendon_hand.vision.markers.layout import MAX_MARKERS
from tendon_hand.vision.opencv import cv2
from tendon_hand.vision.video import Film

DICTIONARY = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_100)
BOARD_SQUARES = (8, 5)
BOARD_SQUARE_MM = 20.0
_MAX_FRAMES = 40_000
_LENS_VIEWS = 40
_MIN_LENS_VIEWS = 8
_MIN_BOARD_CORNERS = 12
_MAX_FOCAL_STD = 0.02  # of the focal length


def marker_cells(number: int) -> Picture:
    """Six by six, with the black border: 0 is black."""
    return np.asarray(cv2.aruco.generateImageMarker(DICTIONARY, number, 6))


def lens_board() -> Any:
    ids = MAX_MARKERS + np.arange(BOARD_SQUARES[0] * BOARD_SQUARES[1] // 2)
    return cv2.aruco.CharucoBoard(BOARD_SQUARES, BOARD_SQUARE_MM / 1e3, 0.75 * BOARD_SQUARE_MM / 1e3, DICTIONARY, ids)


@dataclass(frozen=True)
class Detections:
    """`times` [s], `corners` [pixels] by frame, id, corner and axis, and the pictures' `size`. Unseen ones are NaN."""

    times: Array
    corners: Array
    size: tuple[int, int]


def detect_markers(film: Film, count: int, progress: Callable[[float], None]) -> Detections:
    """Find the markers with an id below `count` in each frame. One that is in a picture twice counts as unseen."""
    settings = cv2.aruco.DetectorParameters()
    settings.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    settings.relativeCornerRefinmentWinSize = 0.6  # of a cell; the default is too small for a blurred corner
    settings.cornerRefinementWinSize = 12
    settings.adaptiveThreshConstant = 12  # or a sensor's grain makes thousands of outlines
    settings.minMarkerDistanceRate = 0.03  # or the edge of the white margin takes the marker's place
    detector = cv2.aruco.ArucoDetector(DICTIONARY, settings)
    times = []
    frames = []
    for time, picture in film.frames():
        corners, ids, _ = detector.detectMarkers(picture)
        numbers = [] if ids is None else ids.ravel().tolist()
        found = np.full((count, 4, 2), np.nan)
        for number, each in zip(numbers, corners, strict=True):
            if number < count and numbers.count(number) == 1:
                found[number] = each
        times.append(time)
        frames.append(found)
        if len(frames) > _MAX_FRAMES:
            raise InputError(f"{film.path}: past the limit of {_MAX_FRAMES:,} frames. Cut it shorter.")
        progress(time / (film.duration or 1))
    return Detections(np.array(times), np.array(frames), (picture.shape[1], picture.shape[0]))


@dataclass(frozen=True)
class Lens:
    """OpenCV's camera `matrix` and `distortion`, for pictures of this `size`."""

    matrix: Array
    distortion: Array
    size: tuple[int, int]

    @property
    def focal_length(self) -> float:
        """The focal length in pixels."""
        return float(self.matrix[0, 0])

    def undistorted(self, corners: Array) -> Array:
        """The corners as a perfect lens would show them, from the optical axis [pixels]."""
        ideal = cv2.undistortPoints(np.nan_to_num(corners).reshape(-1, 1, 2), self.matrix, self.distortion)
        return np.where(np.isnan(corners), np.nan, self.focal_length * ideal.reshape(corners.shape))


def measure_lens(path: Path) -> Lens:
    """Calibrate a lens from a film of the board, tilted in several ways."""
    film = Film(path)
    board = lens_board()
    detector = cv2.aruco.CharucoDetector(board)
    views = []
    due = 0.0
    for time, picture in film.frames():
        if time >= due:
            due = time + film.duration / _LENS_VIEWS
            corners, ids, *_ = detector.detectBoard(picture)
            if ids is not None and len(ids) >= _MIN_BOARD_CORNERS:
                views.append((board.getChessboardCorners()[ids.ravel()], corners.reshape(-1, 2)))
    cure = "Film the flat board from near by, and tilt it about 30° to each side."
    if len(views) < _MIN_LENS_VIEWS:
        raise InputError(f"{path}: the lens board was found in only {len(views)} frames. {cure}")
    size = (picture.shape[1], picture.shape[0])
    flags = cv2.CALIB_FIX_ASPECT_RATIO | cv2.CALIB_ZERO_TANGENT_DIST | cv2.CALIB_FIX_K3
    points, pixels = zip(*views, strict=True)
    _, matrix, distortion, turns, _, spreads, *_ = cv2.calibrateCameraExtended(
        points, pixels, size, np.eye(3), None, flags=flags
    )
    normals = np.array([cv2.Rodrigues(turn)[0][:, 2] for turn in turns])
    is_tilted = (normals @ normals.T).min() < np.cos(np.radians(15))
    if not (is_tilted and spreads.ravel()[1] < _MAX_FOCAL_STD * matrix[1, 1]):
        raise InputError(f"{path}: the board is not seen from enough sides to tell the lens. {cure}")
    return Lens(matrix, distortion, size)
