"""Reads the player's batches as the browser does."""

import json
import struct

import numpy as np


def read_batch(data, width):
    """(header, frames)"""
    (length,) = struct.unpack_from("<I", data)
    header = json.loads(data[4 : 4 + length], parse_constant=lambda name: 1 / 0)
    numbers = np.frombuffer(data[4 + length :], "<f4")
    return header, numbers[: len(header["ticks"]) * width].reshape(-1, width)
