"""The preview of a table, and the choice of its target and features."""

import pandas as pd
import streamlit as st

from descentlab.analysis.gaps import gap_notes
from descentlab.analysis.predictions import shown_value
from descentlab.data.tables.choice import not_chosen
from descentlab.data.tables.table import Table
from descentlab.experiment.defaults import TASKS
from ui import state
from ui.text import literal
from ui.your_data.table_state import act, showing, uploads
from ui.your_data.uploads import Upload

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 50, 100


def preview(table: Table) -> None:
    """The first rows as they were understood, under each column's kind."""
    cells = {
        column.name: [
            f"{column.kind} ({column.unit})" if column.unit else column.kind,
            *(shown_value(column, value) for value in column.values[:_PREVIEW_ROWS]),
        ]
        for column in table.columns[:_PREVIEW_COLUMNS]
    }
    frame = pd.DataFrame(cells, index=["kind", *map(str, table.lines[:_PREVIEW_ROWS])])
    styled = frame.style.set_properties(
        (["kind"], slice(None)), **{"background-color": "rgba(43, 124, 196, 0.18)"}
    )
    about = f"{table.rows:,} rows and {len(table.columns):,} columns"
    if table.rows > _PREVIEW_ROWS or len(table.columns) > _PREVIEW_COLUMNS:
        about += f"; shown are the first {len(frame) - 1} rows"
        about += f" of {_PREVIEW_COLUMNS} columns" if len(table.columns) > _PREVIEW_COLUMNS else ""
    st.markdown(f"**{literal(table.reference.name)}**: {about}.")
    st.dataframe(styled, height=min(353, 35 * len(frame) + 38), alt="The first rows of the table")
    for note in table.notes:
        st.caption(literal(note))


def choose_columns(upload: Upload) -> None:
    table, choice = upload.table, upload.columns
    assert table and choice

    def set_features(names: list[str]) -> None:
        uploads().choose(features=tuple(name for name in table.names if name in names))

    left, right = st.columns([3, 2])
    left.selectbox(
        "Target",
        table.names,
        help="The column to predict.",
        **showing("table-target", choice.target, uploads().set_target),
    )
    right.selectbox(
        "Predict",
        list(TASKS),
        format_func=lambda task: TASKS[task].label,
        help="A quantity is learned by regression, a class by classification.",
        **showing("table-task", choice.task, lambda task: uploads().choose(task=task)),
    )
    st.multiselect(
        "Features",
        [name for name in table.names if name != choice.target],
        help="The columns to predict it from. A category becomes a 0/1 input for each label.",
        wrap=True,
        **showing("table-features", list(choice.features), set_features),
    )
    if choice.passed_over:
        st.caption(literal(not_chosen(choice.passed_over)))


def offer_repairs(upload: Upload) -> None:
    """If stray cells are what stops the run, a button for each way out."""
    if "option kinds" not in upload.error or not (strays := upload.with_strays):
        return
    repairs = {
        "Count them as missing": strays,
        "Read as categories": dict.fromkeys(strays, "category"),
    }
    with st.container(horizontal=True):
        for label, kinds in repairs.items():
            st.button(label, on_click=act, args=(uploads().set_kinds, upload.kinds | kinds))


def count_rows(upload: Upload) -> None:
    assert upload.experiment
    dataset = state.dataset(upload.experiment)
    validating = f", {dataset.validation_rows:,} to validate" * bool(dataset.validation_rows)
    text = (
        f"**{dataset.rows:,} rows** are used: {dataset.train_rows:,} to train{validating} and "
        f"{dataset.test_rows:,} to test"
    )
    st.markdown(text + (f", in {dataset.outputs} classes." if dataset.class_names else "."))
    for note in gap_notes(dataset):
        st.markdown(literal(note))
