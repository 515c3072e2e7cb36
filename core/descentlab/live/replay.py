"""A run as one HTML file that plays offline."""

from base64 import b64encode
from functools import cache
from pathlib import Path

from jinja2 import Environment, Template

from descentlab.figures.scene import Permissions, ViewOptions
from descentlab.live.messages import Frames
from descentlab.live.stream import Frame, Stream
from descentlab.player import assets
from descentlab.training.run import TrainingRun
from descentlab.training.work import Work

_FRAME_BYTES = 8e6
_SCRIPT = "data:text/javascript;charset=utf-8;base64,"


def replay_html(run: TrainingRun) -> Work[str]:
    """The whole run with every view, whatever point `run` itself has reached."""
    stream = Stream(
        [TrainingRun(run.experiment, run.dataset)], (), Permissions(threshold=True, drawing=False)
    )
    count = max(8, min(stream.rate * stream.seconds, _FRAME_BYTES / (4 * stream.width)))
    stride = max(1, round(stream.timeline.ticks / count))
    batches, known = list[bytes](), set[str]()

    def record(frames: list[Frame], options: ViewOptions) -> None:
        batch = stream.batch(frames, options)
        batches.append(batch.encode(known))
        known.update(part.key for part in batch.parts)

    start = 0
    while stream.timeline.end is None:
        request = Frames(start=start, stride=stride, count=1000, flowing=False)
        frames = yield from stream.frames(request)
        stream.findings.look_at(stream.timeline.reached)
        record(frames, ViewOptions())
        start = (stream.timeline.reached // stride + 1) * stride
    for view in stream.scene.views:
        for truth in (False, True):
            record([], ViewOptions(view=view, truth=truth))
            yield 1.0

    shape = "-".join(map(str, run.network.sizes))
    page: str = _page().render(
        title=f"{run.experiment.entry.label}: {run.experiment.model} {shape}",
        batches=[_base64(batch) for batch in batches],
    )
    return page


@cache
def _page() -> Template:
    """The template, with the player and Plotly filled in."""
    # Modules in data: addresses have no folder, so they find each other through an import map.
    modules = {
        name: _SCRIPT + _base64(code.encode()) for name, code in assets.linked("replay.js").items()
    }
    shared = {
        "style": assets.style(),
        "plotly": _base64(assets.compressed(assets.PLOTLY)),
        "modules": modules,
    }
    text = Path(__file__).with_name("replay.html").read_text("utf-8")
    return Environment(autoescape=True).from_string(text, shared)


def _base64(data: bytes) -> str:
    return b64encode(data).decode()
