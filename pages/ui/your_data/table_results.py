"""What a finished run says about a table: its weights, and its predictions."""

from typing import Any

import pandas as pd
import streamlit as st

from descentlab.analysis.predictions import predictions_csv
from descentlab.analysis.report import report
from descentlab.data.tables.column import Column
from descentlab.data.tables.encoding import Encoder, TableDataset
from descentlab.data.tables.new_rows import inputs_for
from descentlab.data.tables.table import Table
from descentlab.errors import InputError
from descentlab.experiment.defaults import MODELS
from descentlab.experiment.experiment import Experiment
from descentlab.training.run import TrainingRun
from descentlab.training.turns import finish
from ui import state
from ui.text import literal, show_error

_MOST_BOXES = 24
_LIKELIEST = 5


def finished(experiment: Experiment) -> tuple[TrainingRun, dict[str, Any]]:
    """The run at its end, and its report. A click interrupts training, which then goes on."""
    kept = st.session_state.get("table run")
    if not kept or kept["run"].experiment != experiment:
        kept = st.session_state["table run"] = {
            "run": TrainingRun(experiment, state.dataset(experiment))
        }
    run, bar = kept["run"], st.empty()
    if run.status == "running":
        finish(run, lambda done: bar.progress(done, "Training"))
    if "report" not in kept:
        kept["report"] = report(run)
    bar.empty()
    return run, kept["report"]


def score(run: TrainingRun, result: dict[str, Any]) -> None:
    name, form = ("accuracy", ".1%") if run.dataset.class_names else ("r2", ".3f")
    scores = {
        "training": result["metrics"][f"train_{name}"],
        "test": result["metrics"][f"test_{name}"],
    }
    listed = ", ".join(f"{v:{form}} on {rows} rows" for rows, v in scores.items() if v is not None)
    model = MODELS[run.experiment.model].label
    st.markdown(f"{model} after {run.epoch:,.0f} epochs: {name.replace('r2', 'R²')} {listed}.")
    if run.diverged:
        st.warning(literal(result["message"]))


def weights(run: TrainingRun, result: dict[str, Any]) -> None:
    """Linear regression's weights beside the exact answer."""
    fits = {"Learned": result["learned"], "Closed form": result["closed_form"]}
    columns = {"Input": ["(intercept)", *result["learned"]["coefficients"]]} | {
        label: [f"{value:.6g}" for value in (fit["intercept"], *fit["coefficients"].values())]
        for label, fit in fits.items()
    }
    st.dataframe(
        pd.DataFrame(columns),
        hide_index=True,
        column_config={label: st.column_config.TextColumn(alignment="right") for label in fits},
        alt="Learned and closed-form weights",
    )
    assert isinstance(run.dataset, TableDataset)
    baselines = [
        f"{encoder.column.name}={encoder.column.labels[encoder.levels[0]]}"
        for encoder in run.dataset.encoders
        if encoder.levels is not None
    ]
    penalty = ", with the L2 penalty" if run.plan.settings_at(run.step).l2 else ""
    about = f"In the file's own units. The closed form is least squares on training rows{penalty}."
    if baselines:
        about += f" Labels are measured against {', '.join(baselines[:20])}."
    st.caption(literal(about))
    if not result["closed_form_unique"]:
        st.info(
            "The closed form is not unique: some inputs are constant or follow from others, so "
            "many sets of weights fit equally well. Shown is the smallest."
        )


@st.fragment
def predict_a_row(run: TrainingRun) -> None:
    dataset = run.dataset
    assert isinstance(dataset, TableDataset)
    first = dataset.row_ids[0]
    row = {encoder.column.name: _as_typed(encoder.column, first) for encoder in dataset.encoders}
    if len(row) <= _MOST_BOXES:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            row = {e.column.name: _box(e, row[e.column.name]) for e in dataset.encoders}
    else:
        listed = pd.DataFrame({"Feature": list(row), "Value": list(row.values())})
        edited = st.data_editor(listed, hide_index=True, disabled=["Feature"], height=250)
        row = dict(zip(row, edited["Value"], strict=True))
    try:
        (output,) = run.outputs(inputs_for(dataset, row))
    except InputError as error:
        show_error(error)
        return
    label = literal(f"Predicted {dataset.target_name}")
    if dataset.class_names:
        ranked = (-output).argsort()[:_LIKELIEST]
        st.metric(label, literal(dataset.class_names[ranked[0]]))
        st.caption(
            literal(" · ".join(f"{dataset.class_names[c]}: {output[c]:.1%}" for c in ranked))
        )
    else:
        st.metric(label, f"{output:,.0f}" if 1e5 <= abs(output) < 1e15 else f"{output:,.5g}")


def download(run: TrainingRun, table: Table) -> None:
    st.download_button(
        "Download predictions as CSV",
        lambda: predictions_csv(run, table),
        "predictions.csv",
        "text/csv",
        on_click="ignore",
        icon=":material/download:",
    )


def _as_typed(column: Column, row: int) -> str:
    text = column.text(column.values[row])
    return text.replace(".", ",") if column.convention == "comma" else text


def _box(encoder: Encoder, start: str) -> str:
    column = encoder.column
    label = literal(f"{column.name} ({column.unit})" if column.unit else column.name)
    if encoder.levels is None:
        return st.text_input(label, start, width=170)
    labels = [column.labels[level] for level in encoder.levels]
    return str(st.selectbox(label, labels, labels.index(start), width=170))
