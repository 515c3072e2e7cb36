"""What a lesson's author should know about the run that students start from."""

from collections.abc import Callable

from descentlab.compare.variation import phrase
from descentlab.data.dataset import Dataset
from descentlab.experiment.datasets import data_key, make_dataset
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.plan import Plan
from descentlab.figures.frames import FrameEncoder
from descentlab.figures.scene import VIEWS, Permissions, Scene
from descentlab.lessons.lesson import Lesson
from descentlab.training.run import TrainingRun


def fitting_views(*runs: TrainingRun) -> dict[str, str]:
    """Of one run, or of a race."""
    return Scene([FrameEncoder(run) for run in runs], Permissions()).views


def view_mistake(lesson: Lesson) -> str:
    """Empty if the view that the lesson opens on fits its runs."""
    experiments = [lesson.experiment, *(rival for _, rival in lesson.rivals)]
    rows = {data_key(e): make_dataset(e) for e in experiments}  # runs on the same rows share them
    views = fitting_views(*(TrainingRun(e, rows[data_key(e)]) for e in experiments))
    if lesson.view in views:
        return ""
    return f"{VIEWS[lesson.view]} does not fit this run, which has {', '.join(views.values())}"


def continuation(experiment: Experiment, rows_of: Callable[[Experiment], Dataset]) -> str:
    """What changes part of the way through the run, which its controls do not show."""
    if not (changes := [change for change in experiment.changes if change.step]):
        return ""
    plan, phases = Plan(experiment, rows_of(experiment).train_rows), dict(experiment.phases())
    said = []
    for change in changes:
        parts = [phrase(name, getattr(phases[change.step], name)) for name, _ in change.settings]
        parts += ["weights set by hand"] * bool(change.weights)
        what = ", ".join(parts) or "the same settings"
        said.append(f"at epoch {round(plan.epoch_at(change.step), 2):,g} with {what}")
    return f"This run is continued {', and '.join(said)}. Its training controls act from there on."
