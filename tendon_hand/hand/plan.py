"""A spec worked out against an export: every name found and every number known."""

from dataclasses import dataclass

from tendon_hand.tendons.description import TendonDescription

Vector = tuple[float, ...]


@dataclass(frozen=True)
class Joint:
    """A hinge or slider. Users see `sign * (position - zero)`; the model keeps the CAD's own direction."""

    name: str
    sign: float
    zero: float
    travel: float
    """From stop to stop; 0 with no limits."""
    frictionloss: float
    armature: float
    damping: float
    stiffness: float
    preload: float


@dataclass(frozen=True)
class Finger:
    name: str
    knuckles: tuple[Joint, ...]
    tip: str
    flex_tensions: dict[str, float]
    """By each drive that closes the finger."""


@dataclass(frozen=True)
class Site:
    name: str
    body: str
    position: Vector


@dataclass(frozen=True)
class Shape:
    name: str
    body: str
    kind: str
    size: Vector
    position: Vector
    orientation: Vector
    mesh: str = ""


@dataclass(frozen=True)
class Plan:
    timestep: float
    friction: float
    fingers: tuple[Finger, ...]
    joints: tuple[Joint, ...]
    sites: tuple[Site, ...]
    shapes: tuple[Shape, ...]
    exclusions: tuple[tuple[str, str], ...]
    tendons: tuple[TendonDescription, ...]
    pulleys: tuple[Shape, ...] = ()
    fixed_roots: tuple[str, ...] = ()
    """The bodies that float free in the export, and that are fixed to the world here."""
