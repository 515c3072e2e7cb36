"""The preview of a table, and the choice of its target and features."""

import pandas as pd
import streamlit as st

from descentlab.data.tables.choice import not_chosen
from descentlab.data.tables.reference import kinds_text
from descentlab.data.tables.table import Table
from descentlab.experiment.defaults import TASKS
from ui import state
from ui.text import literal
from ui.widgets import bound
from ui.your_data import table_state
from ui.your_data.table_source import stated_kinds
from ui.your_data.table_state import Upload

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 50, 100


def preview(table: Table) -> None:
    """The first rows as they were understood, under each column's kind."""
    cells = {
        column.name: [
            f"{column.kind} ({column.unit})" if column.unit else column.kind,
            *map(column.text, column.values[:_PREVIEW_ROWS]),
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
    table, choice = upload.table, upload.choice
    assert table and choice

    def set_task(task: str) -> None:
        table_state.set_columns(upload, choice.target, choice.features, task)

    def set_features(names: list[str]) -> None:
        ordered = tuple(name for name in table.names if name in names)
        table_state.set_columns(upload, choice.target, ordered, choice.task)

    left, right = st.columns([3, 2])
    left.selectbox(
        "Target",
        table.names,
        table.names.index(choice.target),
        help="The column to predict.",
        **bound("table-target", choice.target, lambda name: table_state.set_target(upload, name)),
    )
    right.selectbox(
        "Predict",
        list(TASKS),
        list(TASKS).index(choice.task),
        format_func=lambda task: TASKS[task].label,
        help="A quantity is learned by regression, a class by classification.",
        **bound("table-task", choice.task, set_task),
    )
    st.multiselect(
        "Features",
        [name for name in table.names if name != choice.target],
        choice.features,
        help="The columns to predict it from. A category becomes a 0/1 input for each label.",
        wrap=True,
        **bound("table-features", list(choice.features), set_features),
    )
    if choice.passed_over:
        st.caption(literal(not_chosen(choice.passed_over)))


def offer_repairs(upload: Upload) -> None:
    """If stray cells are what stops the run, a button for each way out."""
    assert upload.table
    for column in upload.table.columns:
        if column.strays and column.problem == upload.error:
            rows = "that row" if column.strays == 1 else f"those {column.strays:,} rows"
            repairs = {column.kind: f"Leave out {rows}", "category": "Read as categories"}
            with st.container(horizontal=True):
                for kind, label in repairs.items():
                    kinds = kinds_text(stated_kinds(upload) | {column.name: kind})
                    st.button(label, on_click=table_state.set_options, kwargs={"kinds": kinds})


def count_rows(upload: Upload) -> None:
    assert upload.table and upload.choice and upload.experiment
    dataset = state.dataset(upload.experiment)
    text = (
        f"**{dataset.rows:,} rows** are used: {dataset.train_rows:,} to train and "
        f"{dataset.rows - dataset.train_rows:,} to test"
    )
    st.markdown(text + (f", in {dataset.outputs} classes." if dataset.class_names else "."))
    if dataset.rows_left_out:
        chosen = {upload.choice.target, *upload.choice.features}
        gaps = {c.name: int((~c.present).sum()) for c in upload.table.columns if c.name in chosen}
        worst = sorted(filter(gaps.get, gaps), key=lambda name: -gaps[name])
        listed = ", ".join(f"{gaps[name]:,} in “{name}”" for name in worst[:3])
        rows = "1 row is" if dataset.rows_left_out == 1 else f"{dataset.rows_left_out:,} rows are"
        listed += ", …" if len(worst) > 3 else ""
        st.markdown(f"**{rows} left out** for a missing value ({literal(listed)}).")
