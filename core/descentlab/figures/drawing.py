"""A digit that a visitor draws, made into pixels as the pictures of the dataset were."""

from collections.abc import Sequence

import numpy as np

from descentlab.arrays import Array
from descentlab.data.dataset import Dataset
from descentlab.figures.theme import Spec, packed

Strokes = Sequence[Sequence[tuple[float, float]]]  # points from 0 to 1, across and then down

# Each of the dataset's pictures counts the inked dots in blocks of 4×4, on a grid that the digit
# fills from top to bottom.
_BLOCK, _WIDEST, _PEN = 4, 0.68, 0.1  # dots; then a digit's width and the pen's radius, as shares


def pixels_of(strokes: Strokes, side: int) -> Array:
    """(side, side) shares of ink from 0 to 1. The drawing is centred and scaled to fit."""
    lines = [np.array([stroke[0], *stroke]) for stroke in strokes if stroke]
    if not lines:
        return np.zeros((side, side))
    points = np.vstack(lines)
    width, height = np.maximum(np.ptp(points, axis=0), 1e-3)
    tall = (1 - 2 * _PEN) / max(height, width / 2)
    scale = np.array([min(tall, (_WIDEST - 2 * _PEN) / width), tall])
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    lines = [(line - middle) * scale + 0.5 for line in lines]

    starts = np.vstack([line[:-1] for line in lines])
    steps = np.vstack([np.diff(line, axis=0) for line in lines])
    ticks = (np.arange(side * _BLOCK) + 0.5) / (side * _BLOCK)
    offsets = np.stack(np.meshgrid(ticks, ticks), axis=-1)[:, :, None] - starts
    along = np.clip(np.vecdot(offsets, steps) / (np.vecdot(steps, steps) + 1e-12), 0, 1)
    inked = np.linalg.norm(offsets - along[..., None] * steps, axis=-1).min(axis=-1) < _PEN
    shares: Array = inked.reshape(side, _BLOCK, side, _BLOCK).mean(axis=(1, 3))
    return shares


def drawing_panel(dataset: Dataset, strokes: Strokes) -> Spec:
    pixels = pixels_of(strokes, dataset.image_side).ravel()
    x = dataset.encode(pixels[None] * dataset.inputs.max())[0, :-1]
    return {
        "kind": "drawing",
        "title": f"Draw a {dataset.target_name}",
        "note": "The small picture is what the model sees. The bars are its probabilities.",
        "side": dataset.image_side,
        "classes": dataset.class_names,
        "strokes": strokes,
        "pixels": packed(pixels),
        "rows": {"x": packed(x)} if pixels.any() else None,
    }
