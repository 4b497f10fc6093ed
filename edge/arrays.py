"""Names for the kinds of array that pass between the stages."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

# OpenCV's stubs do not track element types, so these name the intent rather than enforce it.
Picture: TypeAlias = NDArray[Any]  # rows x columns (x blue, green, red), 0 to 255
Floats: TypeAlias = NDArray[Any]
Ints: TypeAlias = NDArray[Any]
Mask: TypeAlias = NDArray[Any]
