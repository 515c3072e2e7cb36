"""Saving the experiment and its results, and opening a saved experiment again."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from descentlab.data.dataset import Dataset
from descentlab.errors import InputError
from descentlab.experiment.experiment import Experiment
from descentlab.live.replay import replay_html
from descentlab.sharing import downloads, files
from descentlab.training.run import TrainingRun
from descentlab.training.work import Work
from ui import state
from ui.text import show_error


def download(label: str, make: Callable[[], str | bytes], name: str, about: str = "") -> None:
    """A button whose file is made only when it is clicked."""
    icon = ":material/download:"
    st.download_button(
        label, make, name, key=name, help=about or None, on_click="ignore", icon=icon
    )


def experiment_buttons(experiment: Experiment) -> None:
    write = partial(files.write_experiment, experiment)
    download("Save", write, f"{experiment.dataset}.json", "The experiment: every setting, as JSON.")
    with st.popover("Open", icon=":material/folder_open:"):
        st.file_uploader(
            "A saved experiment",
            "json",
            key="saved_experiment",
            on_change=_open,
            max_upload_size=files.MAX_BYTES // 10**6,
        )
        if error := st.session_state.pop("saved_experiment_error", None):
            show_error(f"This file cannot be opened: {error}")
        elif st.session_state.pop("saved_experiment_opened", False):
            st.success("Opened. Every page now shows this experiment.")


def _open() -> None:
    if file := st.session_state["saved_experiment"]:
        try:
            experiment = files.read_experiment(file.getvalue())
            if not state.needs_table(experiment):
                state.start_run(experiment)  # refuses what cannot be trained
        except InputError as error:
            st.session_state["saved_experiment_error"] = str(error)
        else:
            state.set_current(experiment)
            st.session_state["saved_experiment_opened"] = True


def result_buttons(experiment: Experiment, dataset: Dataset) -> None:
    name = experiment.dataset

    def of_finished_run(write: Callable[[TrainingRun], str | bytes]) -> Work[str | bytes]:
        run = TrainingRun(experiment, dataset)
        yield from run.to_the_end()
        return write(run)

    download(
        "History",
        state.on_demand(partial(of_finished_run, downloads.history_csv)),
        f"{name}-history.csv",
        "The whole run's losses and scores, epoch by epoch, as CSV.",
    )
    download(
        "Weights",
        state.on_demand(partial(of_finished_run, downloads.weights_npz)),
        f"{name}-weights.npz",
        "The final weights and the scaling of the inputs, for numpy.load.",
    )
    download(
        "Replay",
        state.on_demand(lambda: replay_html(TrainingRun(experiment, dataset))),
        f"{name}-replay.html",
        "One HTML file that plays the run offline, for slides.",
    )
