"""A camera's picture, below the page's controls."""

from collections.abc import Callable

import numpy as np
import viser
from numpy.typing import NDArray

CameraFeed = Callable[[], NDArray[np.uint8] | None]
"""Gives the latest RGB picture, if there is one."""


class CameraPanel:
    """It runs in the server's event loop."""

    def __init__(self, gui: viser.GuiApi) -> None:
        self._image = gui.add_image(np.zeros((2, 2, 3), np.uint8), format="jpeg", jpeg_quality=70, visible=False)

    def show(self, picture: NDArray[np.uint8] | None) -> None:
        if picture is not None:
            self._image.image = picture
        self._image.visible = picture is not None
