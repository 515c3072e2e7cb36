"""Saving the run on screen as files, and opening a saved experiment."""

from base64 import b64decode
from collections.abc import Callable
from functools import partial

from descentlab.analysis.rounding import expectation
from descentlab.errors import InputError
from descentlab.experiment.experiment import Experiment
from descentlab.live import nodes
from descentlab.live.lab import Lab
from descentlab.live.nodes import Node
from descentlab.sharing import downloads, files
from descentlab.training.run import TrainingRun
from descentlab.training.work import Work

Writer = Callable[[TrainingRun], Work[str]]


class Saving:
    def __init__(self, lab: Lab) -> None:
        self._lab, self._state = lab, lab.state
        self._making: dict[str, int] = {}  # by a file's name, the percentage that is done

    def describe(self) -> list[Node]:
        box = nodes.file_box("saved-file", "A saved experiment", files.MAX_BYTES, self._open)
        opening = nodes.dialog(self._state, "open-saved", "Open", box)
        # A lesson's first run is the student's own. Compare has no one run to save.
        lineup = self._lab.screen.display.lineup
        if lineup is None or self._state.page == "compare":
            return [opening]
        choices = self._choices(lineup.experiments[0]) if self._state.dialog == "save" else []
        return [nodes.dialog(self._state, "save", "Save", choices), opening]

    def _choices(self, experiment: Experiment) -> list[Node]:
        from descentlab.sharing.scripts import STYLES  # Jinja would hold up the page's start

        def choice(key: str, label: str, about: str, save: Callable[[], None]) -> Node:
            parts = nodes.button(key, label, save), nodes.words(f"{key}-about", about, "note")
            return nodes.group(f"{key}-row", parts, look="save-row")

        def made(key: str, label: str, about: str, name: str, write: Writer) -> Node:
            if f"save {name}" in self._state.jobs:
                about = f"Training the run first: {self._making[name]}%"
            return choice(key, label, about, partial(self._start, experiment, name, write))

        def save_experiment() -> None:
            self._state.outbox.download(f"{stem}.json", files.write_experiment(experiment))

        stem = experiment.dataset
        settings, history = "Every setting, to open again.", "The losses and scores, as CSV."
        return [
            choice("save-experiment", "Experiment", settings, save_experiment),
            made("save-history", "History", history, f"{stem}-history.csv", _history),
            *(
                made(
                    f"save-{name}",
                    f"{style.label} script",
                    style.about,
                    f"{stem}_{name}.py",
                    partial(_script, name),
                )
                for name, style in STYLES.items()
            ),
        ]

    def _start(self, experiment: Experiment, name: str, write: Writer) -> None:
        self._making[name] = 0
        work = write(self._state.start_run(experiment))
        self._state.jobs.start(f"save {name}", self._deliver(name, work))

    def _deliver(self, name: str, work: Work[str]) -> Work[None]:
        while True:
            try:
                done = next(work)
            except StopIteration as end:
                self._state.outbox.download(name, end.value)
                self._lab.screen.news = True
                return
            if (percentage := 5 * int(20 * done)) != self._making[name]:
                self._making[name], self._lab.screen.news = percentage, True
            yield done

    def _open(self, encoded: str) -> None:
        try:
            experiment = files.read_experiment(b64decode(encoded))
            if self._state.needs_table(experiment):
                raise InputError("it trains on a table of your own, which needs the full app")
            self._state.start_run(experiment)
        except ValueError as error:
            raise InputError(f"This file cannot be opened: {error}") from None
        self._state.open_in_playground(experiment)
        self._state.dialog = self._lab.link_error = ""


def _history(run: TrainingRun) -> Work[str]:
    yield from run.to_the_end()
    return downloads.history_csv(run)


def _script(style: str, run: TrainingRun) -> Work[str]:
    from descentlab.sharing.scripts import write_script

    expected = yield from expectation(run.experiment, run.dataset)
    return write_script(run.experiment, run.dataset, style, expected)
