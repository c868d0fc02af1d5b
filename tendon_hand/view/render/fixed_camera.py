"""Pictures of a hand as it moves, from a camera that stays put."""

import numpy as np
from numpy.typing import NDArray

from tendon_hand.sim.hand import Hand
from tendon_hand.view.camera import framing, hand_viewpoint
from tendon_hand.view.frame import capture
from tendon_hand.view.occlusion import cords_are_hidden
from tendon_hand.view.render.renderer import Renderer


class FixedCamera:
    """Faces the palm, and frames the hand both open and as it is now. It holds an OpenGL context until `close`."""

    def __init__(self, hand: Hand, size: tuple[int, int]) -> None:
        opened = Hand(hand.description)
        viewpoint = hand_viewpoint(hand.model, hand.indices)
        camera = framing([capture(each.world, each) for each in (opened, hand)], *viewpoint, size[0] / size[1])
        self._renderer = Renderer(hand.model, camera, size, cords_are_hidden(hand.model, *viewpoint))

    def render(self, hand: Hand) -> NDArray[np.uint8]:
        """RGB pixels, height by width by 3, of a hand of the same design."""
        return np.array(self._renderer.render(capture(hand.world, hand)))

    def close(self) -> None:
        """Free the OpenGL context."""
        self._renderer.close()
