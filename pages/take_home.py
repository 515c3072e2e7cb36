"""The current experiment as scripts in three styles, and as files to keep."""

from functools import partial

import streamlit as st

from descentlab.errors import InputError
from descentlab.sharing.scripts import STYLES, sections, write_script
from ui import saved_files, state
from ui.source import show_python
from ui.take_home import Scripts

WHOLE = "Whole script"

experiment = state.current()
toolbar = st.container(horizontal=True, vertical_alignment="center")
with toolbar:
    st.subheader(experiment.entry.label, anchor=False, width="content")
    saved_files.experiment_buttons(experiment)

state.ask_for_table(experiment)
try:
    dataset = state.dataset(experiment)
    parts = list(sections(write_script(experiment, dataset, "numpy", abridged=True)))[2:]
except InputError as error:
    state.refuse_link(error)
with toolbar:
    saved_files.result_buttons(experiment, dataset)

if experiment.dataset == "table":
    st.warning(
        "Each **Script** and **Notebook** carries the rows and columns of your table that the "
        "model uses, and **Replay** carries rows too. Whoever gets the file can read them. "
        "**Save** and **Weights** hold column names, and Weights also labels and averages.",
        icon=":material/visibility:",
    )
scripts = state.kept("scripts", experiment, partial(Scripts, experiment), lasting=True)
expectation = st.container()

chooser = st.container(horizontal=True, vertical_alignment="center")
part = chooser.segmented_control(
    "Part to compare",
    [WHOLE, *parts],
    default=WHOLE,
    required=True,
    label_visibility="collapsed",
    wrap=True,
)
chooser.caption("Long lines of data are folded, and copy whole.", width="content")
columns = st.container(key="scripts").columns(len(STYLES), gap="xsmall")
listings = {}
for column, (name, style) in zip(columns, STYLES.items(), strict=True):
    with column:
        st.markdown(f"**{style.label}.** {style.about}")
        with st.container(horizontal=True):
            file = f"{experiment.dataset}_{name}"
            saved_files.download(
                "Script", state.on_demand(partial(scripts.script, dataset, name)), f"{file}.py"
            )
            saved_files.download(
                "Notebook",
                state.on_demand(partial(scripts.notebook, dataset, name)),
                f"{file}.ipynb",
            )
        listings[name] = st.empty()


def show_listings() -> None:
    for name, listing in listings.items():
        source = write_script(experiment, dataset, name, scripts.known, abridged=True)
        with listing:
            show_python(sections(source).get(part, source))


if scripts.known is None:
    show_listings()  # there is something to read while the run is tried
with expectation:
    expected = scripts.known or state.wait_for(
        scripts.expected(dataset), "Finding the loss to expect"
    )
(expectation.warning if expected.rounding_decides else expectation.info)(expected.sentence)
show_listings()
