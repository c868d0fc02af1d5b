"""A digital twin of a tendon-driven hand, on MuJoCo.

The names in `__init__.pyi` are the public API. Everything under the subpackages is internal.
"""

import lazy_loader

__version__ = "0.3.0"

# Each name is imported on first use, so that `tendon-hand --help` does not wait for the engine.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
