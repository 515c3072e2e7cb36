"""Gives the memory of visitors who have left back to the operating system."""

import ctypes
import gc
import sys
from contextlib import suppress


def give_back() -> None:
    gc.collect()  # a Lab's screens and its state refer to each other
    if arrow := sys.modules.get("pyarrow"):
        arrow.default_memory_pool().release_unused()
    # glibc keeps freed memory that lies between memory in use. Other C libraries lack this call.
    with suppress(AttributeError, OSError, TypeError):
        ctypes.CDLL(None).malloc_trim(0)
