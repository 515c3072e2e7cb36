"""The current experiment as scripts in three styles, and as files to keep."""

from functools import partial

import streamlit as st

from descentlab.errors import InputError
from descentlab.sharing.scripts import STYLES, sections, write_notebook, write_script
from ui import saved_files, state
from ui.source import show_python

WHOLE = "Whole script"

experiment = state.sync_link()
toolbar = st.container(horizontal=True, vertical_alignment="center")
with toolbar:
    st.subheader(experiment.entry.label, anchor=False, width="content")
    saved_files.experiment_buttons(experiment)

state.ask_for_table(experiment)
try:
    dataset = state.dataset(experiment)
    previews = {name: write_script(experiment, dataset, name, abridged=True) for name in STYLES}
except InputError as error:
    state.refuse_link(error)
with toolbar:
    saved_files.result_buttons(experiment, dataset)

chooser = st.container(horizontal=True, vertical_alignment="center")
part = chooser.segmented_control(
    "Part to compare",
    [WHOLE, *list(sections(previews["numpy"]))[2:]],
    default=WHOLE,
    required=True,
    label_visibility="collapsed",
    wrap=True,
)
chooser.caption(
    "Each script trains as the app does. Long lines of data are cut here, not in downloads.",
    width="content",
)
columns = st.container(key="scripts").columns(len(STYLES), gap="xsmall")
for column, (name, style) in zip(columns, STYLES.items(), strict=True):
    with column:
        st.markdown(f"**{style.label}.** {style.about}")
        with st.container(horizontal=True):
            file = f"{experiment.dataset}_{name}"
            for label, write, ending in (
                ("Script", write_script, "py"),
                ("Notebook", write_notebook, "ipynb"),
            ):
                saved_files.download(
                    label, partial(write, experiment, dataset, name), f"{file}.{ending}"
                )
        show_python(sections(previews[name]).get(part, previews[name]))
