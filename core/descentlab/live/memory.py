"""Gives the memory of visitors who have left back to the operating system."""

import ctypes
import gc
import os
import sys
from contextlib import suppress

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # in glibc's malloc.h


def limit_spare_memory() -> None:
    """Call it before pyarrow is imported. `give_back` cannot reach what each thread keeps spare."""
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # After a large table, glibc would raise its limits until each thread's heap kept up to 64 MB.
    with suppress(AttributeError, OSError, TypeError):
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 4 * 2**20)
        ctypes.CDLL(None).mallopt(_M_TRIM_THRESHOLD, 8 * 2**20)


def give_back() -> None:
    gc.collect()  # a Lab's screens and its state refer to each other
    if arrow := sys.modules.get("pyarrow"):
        arrow.default_memory_pool().release_unused()
    # glibc keeps freed memory that lies between memory in use. Other C libraries lack this call.
    with suppress(AttributeError, OSError, TypeError):
        ctypes.CDLL(None).malloc_trim(0)
