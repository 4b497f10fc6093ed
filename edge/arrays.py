"""Names for the kinds of array that pass between the stages."""

from typing import Any

from numpy.typing import NDArray

# OpenCV's stubs do not track element types, so these name the intent rather than enforce it.
type Picture = NDArray[Any]  # rows x columns (x blue, green, red), 0 to 255
type Floats = NDArray[Any]
type Ints = NDArray[Any]
type Mask = NDArray[Any]
