"""Import this before NumPy, to keep its linear algebra on one thread.

Several threads add in another order, and so round differently. threadpoolctl cannot limit Apple's
Accelerate, and it limits MKL only in the thread that asks, but both read a variable as they load.
"""

import os

VARIABLES = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
os.environ.update(dict.fromkeys(VARIABLES, "1"))
