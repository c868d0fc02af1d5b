"""What a tendon is, apart from any model."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Point:
    """A guide that the cord runs through."""

    site: str


Route = tuple[Point, ...]


@dataclass(frozen=True)
class Drive:
    """A winch on the tendon. It can only pull."""

    name: str
    max_tension: float
    axial_stiffness: float
    """N/m: how far the cord gives while the winch holds a length."""


@dataclass(frozen=True)
class TendonDescription:
    name: str
    route: Route
    stiffness: float = 0.0
    """N/m of the passive spring."""
    rest: tuple[float, float] = (0.0, 0.0)
    """The lengths between which the spring is slack. From 0, it never pushes and its damper lets go too."""
    damping: float = 0.0
    width: float = 0.001
    color: tuple[float, float, float, float] = (0.9, 0.3, 0.1, 1.0)
    drive: Drive | None = None
