"""A cheap lens, which bends straight lines."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from edge.arrays import Floats, Picture


@dataclass(frozen=True)
class Lens:
    barrel: float  # below 0 for a pincushion

    def bent(self, picture: Picture) -> Picture:
        if not self.barrel:
            return picture
        height, width = picture.shape[:2]
        x, y = (np.linspace(-0.5, 0.5, side, dtype=np.float32) for side in (width, height))
        spread = self._spread(x, y[:, None])
        across, down = (x * spread + 0.5) * (width - 1), (y[:, None] * spread + 0.5) * (height - 1)
        return cv2.remap(picture, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)

    def shows(self, fractions: Sequence[float]) -> list[float]:
        """Where a point of the straight picture is in the bent one."""
        straight = bent = np.subtract(fractions, 0.5)
        for _ in range(8):
            bent = straight / self._spread(*bent)
        return list(map(float, (bent + 0.5).round(5)))

    def _spread(self, x: Floats, y: Floats) -> Floats:
        return np.asarray(1 + 2 * self.barrel * (x**2 + y**2))
