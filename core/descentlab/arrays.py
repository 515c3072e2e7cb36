"""The array type, and a constant that is cheap to compute with."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# At classroom sizes the cost of training is the number of NumPy calls. So functions here write
# into an array that they are given (a ufunc's last argument is its output), and constants are
# arrays already: NumPy would convert a Python number again on every call.
ONE = {np.dtype(precision): np.ones((), precision) for precision in (np.float32, np.float64)}
