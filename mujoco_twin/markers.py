"""Cords and objects as markers, and back again.

Each cord is a line list in the namespace `cords/<name>`, and each object a shape in `objects/<name>`.
"""

from dataclasses import replace

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point
from visualization_msgs.msg import Marker, MarkerArray

from tendon_hand import Hand
from tendon_hand.estimation.estimated_state import EstimatedState
from tendon_hand.tendons.readings import Array
from tendon_hand.view.cords import CordGeometry, draw_cords, full_tension, read_cords
from tendon_hand.view.primitives import object_primitives
from tendon_hand.view.touches import touch_geometry

_CORDS = "cords/"
_OBJECTS = "objects/"
_SHAPES = {"sphere": Marker.SPHERE, "box": Marker.CUBE, "cylinder": Marker.CYLINDER}


class MarkerWriter:
    """Writes a hand's markers. It reuses its messages, since making a `Point` costs far more than filling one."""

    def __init__(self, hand: Hand, frame: str) -> None:
        self._hand = hand
        self._frame = frame
        self._full_tension = full_tension(hand.world, hand)
        self._markers: dict[tuple[str, int], Marker] = {}
        self._touches: set[str] = set()
        self._points: dict[str, list[Point]] = {}

    def write(self, stamp: Time, estimate: EstimatedState | None = None) -> MarkerArray:
        """Fill the markers. With an `estimate`, the cords show its tensions, and its contacts are drawn too."""
        world = self._hand.world
        markers = []
        readings = read_cords(world, self._hand)
        touches = {}
        if estimate:
            tensions = estimate.tensions
            readings = {
                name: replace(each, tension=tensions.get(name, each.tension)) for name, each in readings.items()
            }
            touches = touch_geometry(estimate.contacts)
        for name in self._touches - touches.keys():
            markers.append(Marker(ns=_CORDS + name, action=Marker.DELETE))
        self._touches = set(touches)
        for name, cord in (draw_cords(world, readings, self._full_tension) | touches).items():
            marker = self._marker(_CORDS + name, 0, Marker.LINE_LIST, [*cord.color, 1.0])
            marker.scale.x = 2.0 * cord.radius
            ends = cord.segments.reshape(-1, 3).tolist()
            points = self._points.setdefault(name, [])
            points += [Point() for _ in range(len(ends) - len(points))]
            for point, end in zip(points, ends, strict=False):
                point.x, point.y, point.z = end
            marker.points[:] = points[: len(ends)]
            markers.append(marker)
        for number, primitive in enumerate(object_primitives(self._hand)):
            marker = self._marker(_OBJECTS + primitive.name, number, _SHAPES[primitive.shape], primitive.color.tolist())
            size = marker.scale
            at = marker.pose.position
            turn = marker.pose.orientation
            size.x, size.y, size.z = primitive.extents
            at.x, at.y, at.z = primitive.position.tolist()
            turn.w, turn.x, turn.y, turn.z = primitive.orientation.tolist()
            markers.append(marker)
        for marker in markers:
            marker.header.stamp = stamp
        return MarkerArray(markers=markers)

    def _marker(self, namespace: str, number: int, kind: int, color: list[float]) -> Marker:
        if (namespace, number) not in self._markers:
            self._markers[namespace, number] = Marker(ns=namespace, id=number, type=kind)
            self._markers[namespace, number].header.frame_id = self._frame
        marker = self._markers[namespace, number]
        marker.color.r, marker.color.g, marker.color.b, marker.color.a = color
        return marker


def read_markers(message: MarkerArray) -> tuple[dict[str, CordGeometry], dict[str, tuple[Array, Array]]]:
    """The cords, and each object's position and orientation."""
    cords: dict[str, CordGeometry] = {}
    objects: dict[str, tuple[Array, Array]] = {}
    for marker in message.markers:
        at = marker.pose.position
        turn = marker.pose.orientation
        color = marker.color
        if marker.ns.startswith(_CORDS) and marker.points:
            segments = np.array([(point.x, point.y, point.z) for point in marker.points]).reshape(-1, 2, 3)
            cords[marker.ns.removeprefix(_CORDS)] = CordGeometry(
                segments, marker.scale.x / 2, (color.r, color.g, color.b)
            )
        elif marker.ns.startswith(_OBJECTS):
            pose = np.array([at.x, at.y, at.z]), np.array([turn.w, turn.x, turn.y, turn.z])
            objects.setdefault(marker.ns.removeprefix(_OBJECTS), pose)
    return cords, objects
