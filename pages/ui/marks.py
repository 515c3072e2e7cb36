"""The parts of the page Mark homework."""

import io
from collections import Counter
from pathlib import PurePosixPath

import pandas as pd
import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from descentlab.errors import InputError
from descentlab.lessons.checker import Row, columns, write_rows
from descentlab.lessons.files import file_name
from descentlab.lessons.goals import MEASURES
from descentlab.lessons.lesson import Lesson
from descentlab.lessons.marking import Marking
from descentlab.lessons.pile import Pile
from ui import state
from ui.text import literal, show_error

_FIRST = ("student", "student_id", "status", "same_as")
_WIDTHS = {"same_as": 130, "reason": 290, "settings": 290, "written": 290, "file": 290}
_LAST = ("reason", "settings", "written", "file", "lesson")


def drop_box(pile: Pile) -> None:
    """Files go on the pile, which outlasts a visit to another page, and the box is made anew."""
    drops = st.session_state.setdefault("homework-drops", 0)
    key = f"homework-{drops}"
    label = "Result files, or the zip from your course system"
    files = st.file_uploader(label, accept_multiple_files=True, key=key)
    if files:
        try:
            for file in files:
                pile.add(file.name, file.getvalue())
        except InputError as error:
            st.session_state["homework-refusal"] = f"{error}. Files after it were left out too"
        _let_go(files)
        st.session_state["homework-drops"] += 1
        st.rerun()
    if refusal := st.session_state.get("homework-refusal"):
        show_error(refusal)

    def clear() -> None:
        pile.clear()
        st.session_state.pop("homework-refusal", None)

    if count := len(pile.submissions):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(f"{count:,} so far. They are kept until you close or reload this tab.")
            st.button("Clear the results", on_click=clear)


def _let_go(files: list[UploadedFile]) -> None:
    """Streamlit would hold each zip until the tab closes, and has no public way to drop one."""
    context = get_script_run_ctx()
    if context and isinstance(held := context.uploaded_file_mgr, MemoryUploadedFileManager):
        for file in files:
            held.remove_file(context.session_id, file.file_id)


def table(lesson: Lesson, rows: list[Row]) -> None:
    counts = Counter(row["status"] for row in rows)
    tally = [f"{counts[s]:,} {s}" for s in ("met", "not met", "refused", "broken") if counts[s]]
    if alike := sum("same_as" in row for row in rows):
        tally.append(f"{alike:,} the same as another")
    text = io.StringIO()
    write_rows(lesson, rows, text)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(f"3. The marks: {', '.join(tally)}", anchor=False)
        name, data = file_name("marks", lesson.title, suffix=".csv"), text.getvalue()
        st.download_button(
            "Download the CSV",
            data.encode("utf-8-sig"),  # the byte order mark tells Excel that it is UTF-8
            name,
            "text/csv",
            type="primary",
            on_click="ignore",
        )
    # Read back from the CSV, since the table has a download button of its own.
    frame = pd.read_csv(io.StringIO(data), dtype=str, keep_default_na=False)
    names = dict(zip(frame["file"], frame["student"], strict=True))
    frame["same_as"] = [names.get(file) or file for file in frame["same_as"]]
    numbers = [name for name in frame if name in (*MEASURES, "epochs")]
    order = [*_FIRST, *(n for n in columns(lesson) if n not in (*_FIRST, *_LAST)), *_LAST]
    filled = [name for name in order if (frame[name] != "").any()]
    frame[numbers] = frame[numbers].apply(pd.to_numeric, errors="coerce")
    widths = {name: st.column_config.Column(width=px) for name, px in _WIDTHS.items()}
    height = min(35 * len(rows) + 38, 318)
    st.dataframe(
        frame[filled], hide_index=True, height=height, placeholder="", column_config=widths
    )


def one_student(marking: Marking, rows: list[Row]) -> None:
    def whose(position: int) -> str:
        row = rows[position]
        name = row.get("student") or PurePosixPath(row["file"]).name
        return f"{position + 1}. {name}: {row['status']}"

    looked_at = state.kept("homework row", marking, lambda: [0], lasting=True)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        key = f"homework-row-{id(marking)}"
        st.session_state.setdefault(key, looked_at[0])
        looked_at[0] = st.selectbox("One result", range(len(rows)), format_func=whose, key=key)
        row, entry = rows[looked_at[0]], marking.entries[looked_at[0]]
        wanted = st.button("Open this run", disabled=entry.experiment is None)
    if wanted and entry.experiment:
        try:
            state.start_run(entry.experiment)
        except InputError as error:
            show_error(f"This run cannot be opened: {error.on_screen}")
        else:
            state.open_in_playground(entry.experiment)
    details = {"reason": "Reason", "same_as": "The same as", "settings": "Changed"}
    lines = (f"**{label}:** {literal(row[n])}" for n, label in details.items() if row.get(n))
    st.markdown("  \n".join(lines))
    if row.get("written"):
        st.container(border=True).text(row["written"])
