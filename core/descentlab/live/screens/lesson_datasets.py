"""The menu of a lesson that frees the dataset. It offers only those that the lesson can use."""

from collections.abc import Callable

from descentlab.data.catalogue import DATASETS
from descentlab.experiment.experiment import SETTINGS
from descentlab.lessons.lesson import Lesson
from descentlab.lessons.progress import Progress
from descentlab.lessons.rules import fitting_datasets
from descentlab.live import nodes
from descentlab.live.nodes import Node


class DatasetMenu:
    def __init__(self) -> None:
        self._fitting: tuple[Lesson, list[str]] | None = None  # finding them makes each one's rows

    def describe(self, progress: Progress, take: Callable[[Progress], None]) -> Node | None:
        lesson, now, setting = progress.lesson, progress.experiment, SETTINGS["dataset"]
        if "dataset" not in lesson.controls:
            return None
        if self._fitting is None or self._fitting[0] != lesson:
            self._fitting = lesson, fitting_datasets(lesson)
        offered = {*self._fitting[1], now.dataset}
        return nodes.menu(
            "dataset",
            setting.label,
            {name: entry.label for name, entry in DATASETS.items() if name in offered},
            now.dataset,
            lambda name: take(progress.on_dataset(name)),
            setting="dataset",
            help=f"{setting.help} {now.entry.about}",
            disabled=False,
        )
