"""What a finished run says about a table: its weights, and its predictions."""

from typing import Any

import pandas as pd
import streamlit as st

from descentlab.analysis.new_rows import NewRows, inputs_for
from descentlab.analysis.predictions import (
    as_dates,
    class_labels,
    predictions,
    predictions_csv,
    shown_value,
    with_mark,
)
from descentlab.analysis.report import reporting
from descentlab.analysis.scores import hides_test, revealed_sentence, stopping_sentence
from descentlab.data.tables.encoding import Encoder, TableDataset
from descentlab.errors import InputError
from descentlab.experiment.defaults import MODELS
from descentlab.experiment.experiment import Experiment
from descentlab.training.budget import MOST_PROBABILITIES
from descentlab.training.run import TrainingRun
from descentlab.training.work import Work
from ui import state
from ui.text import literal, show_error
from ui.your_data.table_state import uploads

_MOST_BOXES = 24
_LIKELIEST = 5
_SHOWN_ROWS, _SHOWN_COLUMNS = 200, 100


def finished(experiment: Experiment) -> tuple[TrainingRun, dict[str, Any]]:
    """The run at its end, and its report. A click interrupts training, which then goes on."""
    kept = uploads()
    if not kept.run or kept.run.experiment != experiment:
        kept.run, kept.report = TrainingRun(experiment, state.dataset(experiment)), None
    if kept.run.status == "running":
        state.wait_for(kept.run.to_the_end(), "Training")
    kept.report = kept.report or state.wait_for(reporting(kept.run), "Checking")
    return kept.run, kept.report


def score(run: TrainingRun, result: dict[str, Any]) -> None:
    name, form = ("accuracy", ".1%") if run.dataset.class_names else ("r2", ".3f")
    held_out = run.dataset.held_out_name
    scores = {
        "training": result["metrics"][f"train_{name}"],
        held_out: result["metrics"][f"{held_out}_{name}"],
    }
    listed = ", ".join(f"{v:{form}} on {rows} rows" for rows, v in scores.items() if v is not None)
    model = MODELS[run.experiment.model].label
    st.markdown(f"{model} after {run.epoch:,.0f} epochs: {name.replace('r2', 'R²')} {listed}.")
    if stopping := stopping_sentence(run):
        st.markdown(stopping)
    if hides_test(run.dataset) and st.button("Reveal the test score"):
        st.markdown(revealed_sentence(run))
    if result["message"]:
        st.warning(literal(result["message"]))


def by_class(run: TrainingRun, result: dict[str, Any]) -> None:
    data, measured = run.dataset, result["by_class"]
    part = data.held_out_name if data.rows > data.train_rows else "training"
    columns = {
        label: [_number(run, one[name], form) for one in measured.values()]
        for name, label, form in (
            ("precision", "Precision", ".1%"),
            ("recall", "Recall", ".1%"),
            ("rows", f"{part.capitalize()} rows", ",d"),
        )
    }
    st.dataframe(
        pd.DataFrame({"Class": list(measured)} | columns),
        hide_index=True,
        column_config={label: st.column_config.TextColumn(alignment="right") for label in columns},
        alt="Precision and recall by class",
    )
    if data.two_classes:
        threshold = _number(run, run.experiment.threshold, "g")
        about = (
            f"A row is predicted as {result['positive']} where the probability of that passes "
            f"{threshold}. The Playground's Threshold view moves this cut."
        )
        st.caption(literal(about))


def weights(run: TrainingRun, result: dict[str, Any]) -> None:
    """Linear regression's weights beside the exact answer, or logistic regression's."""
    exact = "closed_form" in result
    fits = {"Learned": result["learned"]} | (
        {"Closed form": result["closed_form"]} if exact else {}
    )
    columns = {"Input": ["(intercept)", *result["learned"]["coefficients"]]} | {
        label: [
            _number(run, value, ".6g")
            for value in (fit["intercept"], *fit["coefficients"].values())
        ]
        for label, fit in fits.items()
    }
    slopes = [*result["learned"]["coefficients"].values()]
    order = [0, *sorted(range(1, len(slopes) + 1), key=lambda at: 0 if exact else -slopes[at - 1])]
    st.dataframe(
        pd.DataFrame(columns).iloc[order],
        hide_index=True,
        column_config={label: st.column_config.TextColumn(alignment="right") for label in fits},
        alt="Learned and closed-form weights" if exact else "Learned weights",
    )
    assert isinstance(run.dataset, TableDataset)
    baselines = [
        f"{encoder.column.name}={encoder.column.labels[encoder.levels[0]]}"
        for encoder in run.dataset.encoders
        if encoder.levels is not None
    ]
    penalty = ", with the L2 penalty" if run.plan.settings_at(run.step).l2 else ""
    about = f"In the file's own units. The closed form is least squares on training rows{penalty}."
    if not exact:
        about = f"What one of the file's own units adds to the log odds of {result['positive']}."
    elif run.dataset.table.column(run.dataset.target_name).kind == "date":
        about += " The target counts days since 1 January 1970."
    if baselines:
        about += f" Labels are measured against {', '.join(baselines[:20])}."
    st.caption(literal(about))
    if exact and not result["closed_form_unique"]:
        st.info(
            "The closed form is not unique: some inputs are constant or follow from others, so "
            "many sets of weights fit equally well. Shown is the smallest."
        )


@st.fragment
def predict_a_row(run: TrainingRun) -> None:
    dataset = _dataset(run)
    table, first = dataset.table, dataset.row_ids[0]
    row = {e.column.name: shown_value(e.column, e.column.values[first]) for e in dataset.encoders}
    if len(row) <= _MOST_BOXES:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            row = {e.column.name: _box(e, row[e.column.name]) for e in dataset.encoders}
    else:
        listed = pd.DataFrame({"Feature": list(row), "Value": list(row.values())})
        edited = st.data_editor(listed, hide_index=True, disabled=["Feature"], height=250)
        row = dict(zip(row, edited["Value"], strict=True))
    try:
        outputs = run.outputs(inputs := inputs_for(dataset, row))
    except InputError as error:
        show_error(error)
        return
    target, (output,) = table.column(dataset.target_name), outputs
    label = literal(f"Predicted {target.name}")
    if dataset.class_names:
        names, ranked = class_labels(dataset, table.decimal), (-output).argsort()[:_LIKELIEST]
        st.metric(label, literal(names[run.classes(inputs)[0]]))
        chances = (f"{names[c]}: {_number(run, output[c], '.1%')}" for c in ranked)
        st.caption(literal(" · ".join(chances)))
    elif target.kind == "date":
        st.metric(label, str(as_dates(target, outputs)[0]).replace("T", " "))
    else:
        st.metric(label, _number(run, output, ",.0f" if 1e5 <= abs(output) < 1e15 else ",.5g"))


@st.fragment
def predict_rows(run: TrainingRun) -> None:
    """Rows from a second file or paste. The table and its trained model stay as they are."""

    def uploaded() -> None:
        file = st.session_state["rows-file"]
        uploads().rows_to_predict = file.getvalue() if file else None

    def typed() -> None:
        uploads().rows_to_predict = st.session_state["rows-text"].encode(errors="replace") or None

    dataset = _dataset(run)
    left, right = st.columns(2)
    left.file_uploader("A file of new rows", key="rows-file", on_change=uploaded)
    with right.form("rows", border=False):
        names = ", ".join(encoder.column.name for encoder in dataset.encoders[:_MOST_BOXES])
        st.text_area("Or new rows as text", key="rows-text", height=96, placeholder=names)
        st.form_submit_button("Predict these rows", on_click=typed)
    try:
        if not (rows := uploads().new_rows(dataset)):
            return
        found = predictions(run, rows, MOST_PROBABILITIES)
    except InputError as error:
        show_error(error)
        return
    # The answer comes before the rows' own cells, which may fill the screen.
    added = found.column_names[len(rows.cells) + 1 :]
    chances = added[1 : 1 + len(dataset.class_names)]
    first = [found.column_names[0], *(name for name in added if name not in chances)]
    shown = found.select([*first, *list(rows.cells)[:_SHOWN_COLUMNS], *chances])
    frame = shown.slice(0, _SHOWN_ROWS).to_pandas().map(lambda cell: _cell(cell, rows.decimal))
    st.dataframe(frame, hide_index=True, alt="Predictions for the new rows")
    lacking = found[added[0]].null_count
    about = f"Predicted {len(found) - lacking:,} of {len(found):,} rows."
    about += " The column note says why not the others." * bool(lacking)
    about += f" Shown are the first {_SHOWN_ROWS}." * (len(found) > _SHOWN_ROWS)
    st.caption(literal(" ".join([about, *rows.notes])))
    download("Download these predictions", "new-predictions", run, rows)


def download(label: str, name: str, run: TrainingRun, rows: NewRows | None = None) -> None:
    def write() -> Work[bytes]:
        yield 0.0
        return predictions_csv(run, rows, MOST_PROBABILITIES)

    make, icon = state.on_demand(write), ":material/download:"
    st.download_button(label, make, f"{name}.csv", "text/csv", on_click="ignore", icon=icon)


def _dataset(run: TrainingRun) -> TableDataset:
    assert isinstance(run.dataset, TableDataset)
    return run.dataset


def _number(run: TrainingRun, value: float, form: str) -> str:
    decimal = _dataset(run).table.decimal
    # In an English sentence 19.558 would pass for a fraction, so points never group thousands.
    return with_mark(format(value, form.lstrip(",") if decimal == "comma" else form), decimal)


def _cell(cell: Any, decimal: str) -> str:
    if pd.isna(cell):
        return ""
    if isinstance(cell, float):
        return with_mark(format(cell, ".0f" if 1e5 <= abs(cell) < 1e15 else ".6g"), decimal)
    return str(cell)


def _box(encoder: Encoder, start: str) -> str:
    column = encoder.column
    label = literal(f"{column.name} ({column.unit})" if column.unit else column.name)
    if encoder.levels is None:
        return st.text_input(label, start, width=170)
    labels = [column.labels[level] for level in encoder.levels]
    return str(st.selectbox(label, labels, labels.index(start), width=170))
