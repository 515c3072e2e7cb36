"""Upload or paste a table, choose what to predict from what, and train on it."""

import streamlit as st

from descentlab.errors import InputError
from ui import state
from ui.text import literal, show_error
from ui.your_data import table_columns, table_results, table_source, table_state

uploads = table_state.uploads()
table_state.act(uploads.follow, table_state.latest_on_a_table())
awaited, latest, loaded = table_state.awaited(), uploads.latest, uploads.loaded
if st.session_state.get("open-table") and latest and latest.experiment:  # the button below
    state.open_in_playground(latest.experiment)

if awaited and awaited.table:
    st.info(
        f"This experiment trains on **{literal(awaited.table.name)}**. "
        "Give that table here, and it is checked to be the same."
    )
table_source.upload_or_paste()
if not latest or (awaited and not latest.error):
    if not awaited:
        st.markdown(
            "Bring a table with **a row for each example** and **a column for each thing you know "
            "about it**. Then choose a column to predict, and watch a model learn it from the rest."
        )
        table_source.example()
    st.caption(f"Your table stays in this tab's session and is never stored. {table_source.LIMITS}")
    table_source.load_widgets()
    st.stop()

if not latest.table or not latest.columns:
    show_error(f"{latest.name}: {latest.error}")
if awaited:
    if latest.table:
        arguments = (latest.name, latest.data)
        st.button("Use it for a new experiment", on_click=table_state.start_afresh, args=arguments)
    st.stop()
if loaded and loaded.data is not latest.data:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{literal(loaded.name)}** is still loaded.", width="content")
        st.button("Go back to it", on_click=uploads.go_back)
table_source.reading_options(latest)
if not latest.table or not latest.columns:
    st.stop()

choices, rows = st.columns([2, 3], gap="medium")
with rows:
    table_columns.preview(latest.table)
with choices:
    table_columns.choose_columns(latest)
    if not latest.experiment:
        show_error(latest.error)
        table_columns.offer_repairs(latest)
        st.stop()
    try:
        table_columns.count_rows(latest)
    except InputError as error:
        state.refuse_link(error)
    st.button("Open in the Playground", "open-table", type="primary", icon=":material/play_arrow:")

st.divider()
with st.container():  # a progress bar that came and went would have the boxes below made anew
    run, result = table_results.finished(latest.experiment)
fit, predictions = st.columns([2, 3], gap="medium")
with fit:
    st.subheader("What it learned", anchor=False)
    table_results.score(run, result)
    if "by_class" in result:
        table_results.by_class(run, result)
    if "learned" in result:
        table_results.weights(run, result)
    table_results.download("Download predictions as CSV", "predictions", run)
with predictions:
    st.subheader("Predict for a row", anchor=False)
    table_results.predict_a_row(run)

st.subheader("Predict for new rows", anchor=False)
table_results.predict_rows(run)
