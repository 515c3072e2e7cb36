"""Where a table comes from, and how it is to be read."""

from contextlib import suppress
from typing import get_args

import streamlit as st

from descentlab.data.tables import limits
from descentlab.data.tables.reference import Reading
from descentlab.data.tables.workbook import is_workbook, sheet_names
from descentlab.errors import InputError
from ui.text import show_error
from ui.your_data import table_state
from ui.your_data.table_state import showing, uploads
from ui.your_data.uploads import Upload

_EXAMPLE = "size, town, price\n72, Oslo, 410"
LIMITS = (
    f"Up to {limits.MAX_MEGABYTES} MB, {limits.MAX_ROWS:,} rows, {limits.MAX_INPUTS:,} columns "
    f"after encoding, {limits.MAX_CELLS:,} cells and {limits.MAX_CLASSES} classes; a workbook may "
    f"unpack to {limits.MAX_UNPACKED_MEGABYTES} MB."
)


def upload_or_paste() -> None:
    """No callback is used, because Streamlit has none at the first change after a restart."""
    left, right = st.columns(2)
    file = left.file_uploader("Upload a CSV, TSV, text or Excel file", key="table-file")
    with (
        right.form("paste", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        text = st.text_area(
            "Or paste cells from a spreadsheet", key="table-text", height=96, placeholder=_EXAMPLE
        )
        pasted = st.form_submit_button("Read")
    if pasted:
        table_state.receive("pasted table", text.encode(errors="replace"))
        st.rerun()
    if file and file.file_id != st.session_state.get("table-file-read"):
        table_state.receive(file.name, file.getvalue())
        st.session_state["table-file-read"] = file.file_id
        st.rerun()


def example() -> None:
    rows = {"size": [72, 45, 120], "town": ["Oslo", "Bergen", "Oslo"], "price": [410, 230, 690]}
    st.dataframe(rows, width=320, alt="An example of a table")


def load_widgets() -> None:
    """Hidden widgets have the browser fetch their code while the visitor looks for a file."""
    if st.session_state.get("widgets-loaded"):
        return
    st.session_state["widgets-loaded"] = True
    with st.container(key="loaded-ahead"):
        st.selectbox("ahead", (), disabled=True)
        st.multiselect("ahead", (), disabled=True)
        st.text_input("ahead", disabled=True)
        st.button("ahead", disabled=True)
        st.progress(0)


def reading_options(upload: Upload) -> None:
    """A widget for each field of Reading that this kind of file has a use for."""
    workbook = is_workbook(upload.data)
    unused = {"delimiter", "encoding", "kinds"} if workbook else {"sheet", "kinds"}
    # A message that names an option opens the drawer, unless it comes with buttons of its own.
    asked = "the option" in upload.error.lower() and "option kinds" not in upload.error
    with st.expander("Reading options", expanded=asked):
        with st.container(horizontal=True):
            for name in Reading.model_fields:
                if name not in unused:
                    _option(upload, name)
        if refusal := uploads().refusal:
            uploads().refusal = ""
            show_error(refusal)
        if upload.table:
            with st.container(horizontal=True):
                for kind in ("number", "category", "date"):
                    _columns_read_as(upload, kind)


def _option(upload: Upload, name: str) -> None:
    field, value = Reading.model_fields[name], getattr(upload.choices.reading, name)
    choices = list(get_args(field.annotation))
    if name == "sheet":
        with suppress(InputError):
            choices = list(dict.fromkeys(["", *sheet_names(upload.data), value]))

    def change(new: str) -> None:
        uploads().set_option(name, (new if choices else new.strip()) or field.default)

    label = name.replace("_", " ").capitalize()
    more = {"help": field.description, "width": 140, **showing(f"reading-{name}", value, change)}
    if choices:
        st.selectbox(label, choices, format_func=lambda choice: choice or "auto", **more)
    else:
        st.text_input(label, **more)


def _columns_read_as(upload: Upload, kind: str) -> None:
    assert upload.table
    stated = upload.kinds

    def change(names: list[str]) -> None:
        others = {name: other for name, other in stated.items() if other != kind}
        uploads().set_kinds(others | dict.fromkeys(names, kind))

    st.multiselect(
        f"Kinds: read as {kind}",
        upload.table.names,
        placeholder="As guessed",
        width=336,
        **showing(f"reading-as-{kind}", [name for name in stated if stated[name] == kind], change),
    )
