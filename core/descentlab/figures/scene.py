"""Scene: which views a run offers, and which panels each view shows."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from hashlib import blake2b
from itertools import accumulate, takewhile
from typing import Annotated, Any, NamedTuple
from weakref import WeakKeyDictionary

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from descentlab.data.dataset import Dataset
from descentlab.figures import curves, depth, inside, results, theme, threshold
from descentlab.figures.by_hand import is_a_line, line_panel
from descentlab.figures.drawing import Strokes, drawing_panel
from descentlab.figures.field import field_panel
from descentlab.figures.frames import MEASURED, FrameEncoder
from descentlab.figures.plane import fits_on_paper
from descentlab.figures.surface import hand_surface_panel, has_surface, surface_panel
from descentlab.figures.theme import Spec
from descentlab.figures.weights import sorted_weights_panel, weights_panel

VIEWS = {
    "overview": "Overview",
    "hand": "By hand",
    "network": "Network",
    "hidden": "Hidden space",
    "gradients": "Gradients",
    "surface": "Loss surface",
    "results": "Predictions",
    "threshold": "Threshold",
    "draw": "Draw",
}
# The panels that a lesson may hide, each with the kinds of panel that it stands for.
OPTIONAL_PANELS = {
    "picture": ("field", "fit", "confusion", "predicted"),
    "loss": ("curves",),
    "network": ("network",),
    "weights": ("weights", "sorted-weights", "images"),
    "contours": ("path",),
    "published": ("published",),
    "tradeoffs": ("tradeoff", "calibration"),
    # These stand around the panels, and the lesson's style sheet hides them.
    "notes": (),
    "diagnosis": (),
    "playback": (),
}

Share = Annotated[float, Field(ge=0, le=1)]
Cost = Annotated[float, Field(ge=0, le=threshold.MAX_COST)]
_MOST_POINTS = 1000


def _bounded(strokes: Strokes) -> Strokes:
    """Points beyond the limit are left out, since each costs work."""
    starts = accumulate(map(len, strokes), initial=0)
    kept = zip(strokes, takewhile(lambda start: start < _MOST_POINTS, starts), strict=False)
    return tuple(stroke[: _MOST_POINTS - start] for stroke, start in kept)


class ViewOptions(BaseModel):
    """What a viewer has chosen to look at. It never changes a run."""

    model_config = ConfigDict(frozen=True)

    view: str = "overview"
    truth: bool = False
    test: bool = False
    across: int = 0
    up: int = 1
    miss_cost: Cost = 1
    alarm_cost: Cost = 1
    drawing: Annotated[tuple[tuple[tuple[Share, Share], ...], ...], AfterValidator(_bounded)] = ()


@dataclass(frozen=True)
class Permissions:
    """What a viewer may change from inside the player."""

    points: bool = False
    weights: bool = False
    layers: bool = False
    settings: bool = False  # continue from here, and remedies
    threshold: bool = False
    drawing: bool = True  # Python makes the pixels, so a recording cannot offer it
    views: tuple[str, ...] = ()  # those that the viewer may turn to; with none named, all
    hide: tuple[str, ...] = ()  # names in OPTIONAL_PANELS


class Part(NamedTuple):
    """JSON under a key from its content. A browser that has the key is not sent it again."""

    key: str
    text: str
    kind: str

    @classmethod
    def of(cls, spec: Spec) -> Part:
        text = json.dumps(spec, separators=(",", ":"), allow_nan=False)
        return cls(blake2b(text.encode(), digest_size=6).hexdigest(), text, spec.get("kind", ""))


# Panels that depend on the data alone outlive a change of model or learning rate.
_BY_DATASET: WeakKeyDictionary[Dataset, dict[tuple[Any, ...], Part]] = WeakKeyDictionary()


def _of_data(build: Callable[..., Spec], dataset: Dataset, *options: Any) -> Part:
    parts = _BY_DATASET.setdefault(dataset, {})
    if (build, *options) not in parts:
        parts[build, *options] = Part.of(build(dataset, *options))
    return parts[build, *options]


class Scene:
    def __init__(self, lanes: Sequence[FrameEncoder], permissions: Permissions) -> None:
        self.lanes, self.permissions = lanes, permissions
        first, alone = lanes[0], len(lanes) == 1
        layered = alone and bool(first.settings.hidden)
        offered = {
            "overview": True,
            "hand": alone and is_a_line(first.settings, first.dataset),
            "draw": alone and first.dataset.image_side > 2 and permissions.drawing,
            "network": alone,
            "hidden": layered,
            "gradients": layered,
            "threshold": alone and first.dataset.two_classes,
            "surface": has_surface(lanes),
            "results": alone and (fits_on_paper(first.dataset) or first.dataset.image_side > 0),
        }
        fitting = [name for name in VIEWS if offered[name]]
        wanted = [name for name in fitting if name in permissions.views]
        self.views = {name: VIEWS[name] for name in wanted or fitting}
        used = {name for lane in lanes for name in lane.settings.activations}
        self.tables = {name: Part.of(inside.activation_table(name)) for name in sorted(used)}
        self._latest: tuple[ViewOptions, list[tuple[Spec, Part]]] | None = None

    def describe(self) -> Spec:
        """How to read a frame and run its forward pass."""
        lanes, start = [], 0
        for lane in self.lanes:
            lanes.append(
                {
                    "name": lane.name,
                    "sizes": lane.run.network.sizes,
                    "tables": [self.tables[name].key for name in lane.settings.activations],
                    "columns": lane.columns,
                    "span": [start, start := start + lane.width],
                }
            )
        palette = {name.lower(): getattr(theme, name) for name in _NAMED_COLORS}
        palette["classes"] = [theme.color(k) for k in range(10)]
        return {"lanes": lanes, "views": self.views, "palette": palette, "measured": len(MEASURED)}

    def cuts(self, with_rows: bool) -> tuple[list[Spec | None], list[Part]]:
        """Each two-class run's cut, and perhaps the rows that the player counts on either side."""
        cuts: list[Spec | None] = []
        parts = []
        for lane in self.lanes:
            cut = lane.meter.cut._asdict() if lane.dataset.two_classes else None
            if cut and with_rows:
                parts.append(_of_data(threshold.counted_rows, lane.dataset))
                cut["rows"] = parts[-1].key
            cuts.append(cut)
        return cuts, parts

    def panels(self, options: ViewOptions) -> list[tuple[Spec, Part]]:
        """Each panel of a view: where it goes, and what it is."""
        if self._latest is None or self._latest[0] != options:
            main, side = self._alone(options) if len(self.lanes) == 1 else self._race(options)
            main, side = self._without_hidden(main, side)
            named = len(main) == len(self.lanes) > 1  # a panel for each run of a race
            placed: list[tuple[Spec, Part]] = [
                ({"place": "main", "lane": i * named, "named": named}, part)
                for i, part in enumerate(main)
            ]
            placed += [({"place": "side", "lane": 0, "named": False}, part) for part in side]
            self._latest = options, placed
        return self._latest[1]

    def _without_hidden(self, main: list[Part], side: list[Part]) -> tuple[list[Part], list[Part]]:
        hidden = {kind for name in self.permissions.hide for kind in OPTIONAL_PANELS[name]}
        large, small = (
            [part for part in parts if part.kind not in hidden] for parts in (main, side)
        )
        return (large, small) if large else (small or main, [])

    def _view(self, options: ViewOptions) -> str:
        return options.view if options.view in self.views else next(iter(self.views))

    def _picture(self, lane: FrameEncoder, options: ViewOptions, small: bool = False) -> Part:
        if not fits_on_paper(lane.dataset):
            return _of_data(results.results_panel, lane.dataset)
        editable = self.permissions.points and lane.settings.applies("added")
        return _of_data(field_panel, lane.dataset, options.truth, editable, small)

    def _alone(self, options: ViewOptions) -> tuple[list[Part], list[Part]]:
        lane, permissions = self.lanes[0], self.permissions
        dataset, hidden = lane.dataset, lane.settings.hidden
        picture, loss = self._picture(lane, options), Part.of(curves.loss_panel(lane))
        network = partial(inside.network_panel, lane, permissions.weights, permissions.layers)
        match self._view(options):
            case "network":
                main = [Part.of(network())]
            case "hand":
                line = _of_data(line_panel, dataset, options.truth, permissions.weights)
                return [line], [Part.of(hand_surface_panel(lane, permissions.weights))]
            case "draw":
                main = [Part.of(drawing_panel(dataset, options.drawing))]
            case "hidden":
                main = [Part.of(inside.hidden_panel(lane))]
            case "gradients":
                main = [
                    Part.of(depth.activations_panel(lane)),
                    Part.of(depth.gradients_panel(lane)),
                ]
            case "surface":
                axes = options.across, options.up
                main = [Part.of(surface_panel(self.lanes, *axes, permissions.weights))]
            case "threshold":
                costs = options.alarm_cost, options.miss_cost
                main = [Part.of(threshold.scores_panel(dataset, permissions.threshold, *costs))]
                main += [_of_data(curve, dataset) for curve in threshold.CURVES]
                counts = _of_data(results.results_panel, dataset)
                return main, [picture, counts if fits_on_paper(dataset) else loss]
            case "results" if dataset.image_side:
                images = _of_data(results.images_panel, dataset, hidden)
                main = [images, _of_data(results.mistakes_panel, dataset)]
            case "results":
                main = [_of_data(results.results_panel, dataset)]
            case _:
                published = curves.published_panel(lane)
                main, side = [picture], [loss]
                if dataset.image_side > 2:
                    side.insert(0, _of_data(results.images_panel, dataset, hidden))
                elif lane.settings.model == "logistic":
                    side.insert(0, Part.of(sorted_weights_panel(lane)))
                    if not fits_on_paper(dataset):  # many names need the tall panel
                        main[0], side[0] = side[0], main[0]
                elif not hidden:
                    side.insert(0, Part.of(weights_panel(lane)))
                elif permissions.layers and not published:
                    side.insert(0, Part.of(network()))
                if published:
                    (side if hidden else main).append(Part.of(published))
                return main, side
        return main, [picture, loss]

    def _race(self, options: ViewOptions) -> tuple[list[Part], list[Part]]:
        loss = Part.of(curves.race_panel(self.lanes, options.test))
        if self._view(options) == "surface":
            return [Part.of(surface_panel(self.lanes, options.across, options.up))], [loss]
        return [self._picture(lane, options, small=True) for lane in self.lanes], [loss]


_NAMED_COLORS = ("INK", "BLANK", "TEST", "MUTED", "LEARNED", "NEGATIVE", "POSITIVE")
