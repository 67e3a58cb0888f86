"""Short names for the kinds of array that the packages hand each other."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]
Ints = NDArray[np.signedinteger[Any]]
Light = NDArray[np.uint8]  # cards × photocells, row by row; 0 is dark and 255 is full light
