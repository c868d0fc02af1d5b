"""A digital twin of a tendon-driven hand, on MuJoCo.

The names exported here are the public API. Everything under the subpackages is internal.
"""

from typing import TYPE_CHECKING, Any

from tendon_hand.errors import InputError, SimulationError, TendonHandError

if TYPE_CHECKING:
    from tendon_hand.hand.hand import Hand
    from tendon_hand.hand.state import HandState

__version__ = "0.1.0"
__all__ = ["Hand", "HandState", "InputError", "SimulationError", "TendonHandError"]

# Imported on first use, so that `tendon-hand --help` does not wait for the engine.
_HOMES = {"Hand": "tendon_hand.hand.hand", "HandState": "tendon_hand.hand.state"}


def __getattr__(name: str) -> Any:
    from importlib import import_module

    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
