"""A run as one HTML file that plays offline."""

import re
from base64 import b64encode
from functools import cache
from pathlib import Path
from posixpath import normpath

from jinja2 import Environment, Template

from descentlab.figures.scene import ViewOptions
from descentlab.live.stream import Request, Stream
from descentlab.player import assets
from descentlab.training.run import TrainingRun

_FRAME_BYTES = 8e6
_SCRIPT = "data:text/javascript;charset=utf-8;base64,"


def replay_html(run: TrainingRun) -> str:
    """The whole run with every view, whatever point `run` itself has reached."""
    stream = Stream([TrainingRun(run.experiment, run.dataset)])
    frames = max(8, min(stream.rate * stream.seconds, _FRAME_BYTES / (4 * stream.width)))
    stride = max(1, round(stream.timeline.ticks / frames))
    batches, has = [], list[str]()

    def record(request: Request) -> None:
        batches.append(stream.answer(request.model_copy(update={"has": has})))
        has.extend(part.key for _, part in stream.scene.panels(request.look))
        has.extend(part.key for part in stream.scene.tables.values())

    start, known = 0, 0
    while stream.timeline.end is None:
        record(Request(start=start, stride=stride, count=1000, flowing=False, records=[known]))
        start = (stream.timeline.reached // stride + 1) * stride
        known = len(stream.runs[0].records())
    for view in stream.scene.views:
        for truth in (False, True):
            record(Request(look=ViewOptions(view=view, truth=truth), records=[known]))

    shape = "-".join(map(str, run.network.sizes))
    page: str = _page().render(
        title=f"{run.experiment.entry.label}: {run.experiment.model} {shape}",
        batches=[_base64(batch) for batch in batches],
    )
    return page


@cache
def _page() -> Template:
    """The template, with the player and Plotly filled in."""
    files = assets.files()
    # Modules in data: addresses have no folder, so they find each other through an import map.
    modules = {
        f"player/{name}": _SCRIPT + _base64(_with_full_names(name, code))
        for name, code in files.items()
        if name.endswith(".js") and name != assets.PLOTLY
    }
    shared = {
        "style": files["player.css"].decode(),
        "plotly": _base64(assets.compressed(assets.PLOTLY)),
        "modules": modules,
    }
    text = Path(__file__).with_name("replay.html").read_text("utf-8")
    return Environment(autoescape=True).from_string(text, shared)


def _with_full_names(name: str, code: bytes) -> bytes:
    """A module whose relative imports name their modules as the import map does."""
    folder = f"player/{name}".rpartition("/")[0].encode()
    return re.sub(rb'(?<=from ")\.[^"]+', lambda found: normpath(folder + b"/" + found[0]), code)


def _base64(data: bytes) -> str:
    return b64encode(data).decode()
