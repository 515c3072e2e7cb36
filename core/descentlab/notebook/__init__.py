"""The Playground in a notebook."""

from collections.abc import Iterable
from importlib.util import find_spec

from descentlab.experiment.experiment import Experiment
from descentlab.library import Run
lazy from descentlab.notebook.widget import Playground


def playground(
    experiment_or_run: Experiment | Run | None = None, controls: str | Iterable[str] | None = None
) -> Playground:
    """The live player as a widget, with `.experiment` and `.run` as the user has left them.

    `controls` names the only controls to show. Without it, all are shown.
    """
    if find_spec("anywidget") is None:
        raise ModuleNotFoundError(
            "playground() needs anywidget, from the extra called notebook. Run "
            "%pip install anywidget, and then reload the notebook's page.",
            name="anywidget",
        )
    return Playground(Experiment() if experiment_or_run is None else experiment_or_run, controls)
