"""The printed parts, as solids in millimetres.

A phalanx lies along x from its knuckle, curls towards +y and hinges about z.
"""

from collections.abc import Collection, Iterable, Sequence

from manifold3d import Manifold, OpType

from tendon_hand.cad.reference.eyelet_table import EyeletTable, Finger

GAP = 0.4  # between parts that move against each other
GROOVE = 3.0  # width of a cord's channel
HORN_THICKNESS = 4.0
_FAR = 200.0

Point = tuple[float, float, float]


def guide_points(table: EyeletTable, finger: Finger) -> list[dict[str, Point]]:
    """The guides on the mount and on each phalanx, by site name less the finger, in that part's frame."""
    proximal, intermediate, _ = finger.lengths_mm
    parts: list[dict[str, Point]] = [{}, {}, {}, {}]
    for cord, side, guides in table.sides:
        for part, segment, along in [
            (0, "palm_in", -finger.palm_in_mm),
            (0, "palm_out", -guides.setback_mm),
            (1, "proximal", proximal / 2),
            (2, "intermediate_in", guides.setback_mm),
            (2, "intermediate_out", intermediate - guides.setback_mm),
            (3, "anchor", guides.anchor_mm),
        ]:
            parts[part][f"{segment}_{cord}"] = (along, side * guides.offset_mm, 0.0)
    return parts


def finger_solids(table: EyeletTable, finger: Finger) -> list[Manifold]:
    """The mount and the three phalanges. Forks and tongues alternate, so that each pair makes a hinge."""
    proximal, intermediate, distal = finger.lengths_mm
    radius = table.phalanx.thickness_mm / 2
    fingertip = Manifold.sphere(radius, 20).scale((1, 1, table.phalanx.width_mm / 2 / radius))
    solids = [
        _tongue(table, _bar(table, -finger.mount_mm, 0), 0),
        _fork(table, _fork(table, _bar(table, 0, proximal), 0), proximal),
        _tongue(table, _tongue(table, _bar(table, 0, intermediate), 0), intermediate),
        _fork(table, (_barrel(table) + fingertip.translate((distal - radius, 0, 0))).hull(), 0),
    ]
    points = guide_points(table, finger)
    return [solid - channels(list(guides.values())) for solid, guides in zip(solids, points, strict=True)]


def channels(guides: Sequence[Point], start: float = -_FAR, end: float = _FAR) -> Manifold:
    """What to cut away for the cords: open grooves, bridged by an eyelet at each guide."""
    cuts = []
    for offset in sorted({y for _, y, _ in guides}):
        side = 1 if offset > 0 else -1
        groove = box((end - start, 8, GROOVE), ((start + end) / 2, offset + side * 2.5, 0))
        bridges = union([box((2.5, _FAR, _FAR), (x, 0, 0)) for x, y, _ in guides if y == offset])
        hole = Manifold.cylinder(end - start, 0.8, -1, 6).rotate((0, 90, 0)).translate((start, offset, 0))
        cuts += [groove - bridges, hole]
    return union(cuts)


def horn(radius: float) -> Manifold:
    """A spoked pulley about z, with a groove of the horn's radius."""
    flange = Manifold.cylinder(HORN_THICKNESS / 2, radius, radius + 1.2, 24)
    window = Manifold.cylinder(_FAR, radius / 5, -1, 8, True).translate((0.55 * radius, 0, 0))
    return flange + flange.mirror((0, 0, 1)) - union([window.rotate((0, 0, turn)) for turn in range(0, 360, 90)])


def box(size: Iterable[float], centre: Iterable[float]) -> Manifold:
    return Manifold.cube(tuple(size), True).translate(tuple(centre))


def rounded_box(size: Collection[float], centre: Iterable[float]) -> Manifold:
    radius = min(4.0, min(size) / 3)
    core = box([side - 2 * radius for side in size], centre)
    return core.minkowski_sum(Manifold.sphere(radius, 12)).hull()


def union(solids: Sequence[Manifold]) -> Manifold:
    return Manifold.batch_boolean(list(solids), OpType.Add)


def _barrel(table: EyeletTable) -> Manifold:
    """The rounded end of a phalanx, with chamfered edges."""
    radius = table.phalanx.thickness_mm / 2
    width = table.phalanx.width_mm
    chamfer = min(radius, width) / 5
    middle = Manifold.cylinder(width - 2 * chamfer, radius, -1, 20, True)
    return (middle + Manifold.cylinder(width, radius - chamfer, -1, 20, True)).hull()


def _bar(table: EyeletTable, start: float, end: float) -> Manifold:
    return (_barrel(table).translate((start, 0, 0)) + _barrel(table).translate((end, 0, 0))).hull()


def _hinge_zone(table: EyeletTable, at: float, width: float) -> Manifold:
    return box((table.phalanx.thickness_mm + 2 * GAP, _FAR, width), (at, 0, 0))


def _pin(at: float) -> Manifold:
    return Manifold.cylinder(_FAR, 1.5, -1, 8, True).translate((at, 0, 0))


def _fork(table: EyeletTable, solid: Manifold, at: float) -> Manifold:
    return solid - _hinge_zone(table, at, table.phalanx.width_mm / 2 + GAP) - _pin(at)


def _tongue(table: EyeletTable, solid: Manifold, at: float) -> Manifold:
    cheeks = _hinge_zone(table, at, _FAR) - _hinge_zone(table, at, table.phalanx.width_mm / 2 - GAP)
    return solid - cheeks - _pin(at)
