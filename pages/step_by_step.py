"""Follow one update by hand, a stage at a time."""

import streamlit as st

from descentlab.analysis.one_update import Stepper
from descentlab.errors import InputError
from descentlab.figures.stepping.stages import stage, stage_names
from descentlab.sharing.script_lines import stage_lines
from descentlab.sharing.scripts import write_script
from ui import state, stepping
from ui.source import show_python

place = stepping.place()
experiment = place.experiment
state.ask_for_table(experiment)
try:
    stepper = state.kept(
        "stepper", experiment, lambda: Stepper(experiment, state.dataset(experiment))
    )
except InputError as error:
    state.refuse_link(error)

stepping.controls(place, stepper)
update = stepping.replay_to(place, stepper)
if update is None:
    st.warning("This run diverges in its first update. Try a lower learning rate.")
    st.page_link("playground.py", label="Open the Playground", icon=":material/tune:")
    st.stop()

shown = stage(update, place.stage)
picture, working = st.columns([2, 5])
with picture:
    st.markdown(
        f"**{experiment.entry.label}**, epoch {update.epoch:,}, "
        f"batch {update.batch:,} of {update.batches:,}"
    )
    st.plotly_chart(shown.figure, height=440, alt=shown.caption, config={"displayModeBar": False})
    st.caption(shown.caption)
    if stepper.run.diverged and update.number == stepper.last:
        st.warning("The next update diverges, so the run stops here.")
with working:
    st.markdown(shown.sentence)
    with st.container(key="equations", gap=None):
        for equation in shown.equations:
            st.latex(equation.symbols)
            st.latex(equation.numbers)
    st.markdown(shown.note)
    code = st.expander("The NumPy code for this stage", key="stage_code", on_change="rerun")
    if code.open:
        with code:
            script = write_script(experiment, update.dataset, "numpy", abridged=True)
            name = stage_names(experiment)[place.stage]
            show_python(stage_lines(script, name, update.settings.optimizer))
            st.caption(
                "These lines are from the script on Take it home. It has a row for each example, "
                "so its `x @ W + b` is the *W a* above, transposed."
            )
