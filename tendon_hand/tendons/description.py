"""What a tendon is, apart from any model."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Point:
    """A guide that the cord runs through."""

    site: str


@dataclass(frozen=True)
class Wrap:
    """A sphere or cylinder that the cord runs round, on the side where the site `side` is."""

    geom: str
    side: str | None = None


@dataclass(frozen=True)
class Branch:
    """Starts an independent strand, whose length counts over `divisor`."""

    divisor: float = 1.0


@dataclass(frozen=True)
class JointTerm:
    """A joint's position times `coefficient`. A route of these alone is a fixed tendon."""

    joint: str
    coefficient: float


Route = tuple[Point | Wrap | Branch | JointTerm, ...]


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
