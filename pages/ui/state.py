"""What a visitor's session holds across pages, and how the address bar mirrors it."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, NoReturn

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from descentlab.data.dataset import Dataset
from descentlab.errors import InputError
from descentlab.experiment.datasets import data_key, make_dataset
from descentlab.experiment.experiment import Experiment
from descentlab.sharing import links
from descentlab.training.trainer import check_batch_fits
from ui.text import literal, show_error

if TYPE_CHECKING:
    from descentlab.data.tables.table import Table

PLAYER_KEYS = ("speed", "view", "truth")
_MOST_VALUES = 500_000  # rows of a batch × units: about 20 MB of a visitor's share
_KEPT_DATASETS, _KEPT_CELLS, _KEPT_LINKS = 8, 500_000, 20


def enter(page: str) -> None:
    """Called by the shell before each page runs."""
    before, st.session_state["page"] = st.session_state.get("page"), page
    st.session_state["arrived"] = before != page
    watched = st.session_state.setdefault("watched", {})  # how each page's player was left
    watched[before] = {key: value for key, value in link().items() if key in PLAYER_KEYS}
    # A quick visitor's browser still sends an address that has since been rewritten. It must
    # not be taken for a new link, which would undo the latest change.
    query, written = st.query_params.to_dict(), st.session_state.get("links", [])
    changed = arrived() or query not in written or (_went_back() and query != written[-1])
    st.session_state["link_changed"] = changed
    if changed:
        st.session_state["links"] = [query]
    if arrived() and not query and watched.get(page):
        st.session_state["links"].append(watched[page])


def arrived() -> bool:
    """Whether this is the page's first run since the visitor came to it."""
    return bool(st.session_state.get("arrived", True))


def current() -> Experiment:
    """The experiment that the Playground shows, and the other pages work on."""
    experiment: Experiment = st.session_state.get("experiment") or Experiment()
    return experiment


def set_current(experiment: Experiment) -> None:
    st.session_state["experiment"] = experiment


def open_in_playground(experiment: Experiment) -> NoReturn:
    """Not for use in a callback."""
    set_current(experiment)
    st.switch_page("playground.py")


def paused_step() -> int:
    """The update at which the Playground was last paused on the current experiment, or 0."""
    experiment, step = st.session_state.get("paused", (None, 0))
    return int(step) if experiment == current() else 0


def set_paused_step(step: int) -> None:
    st.session_state["paused"] = (current(), step)


def table() -> "Table | None":
    """The visitor's own table. It lives in this session's memory and nowhere else."""
    loaded: Table | None = st.session_state.get("table")
    return loaded


def set_table(loaded: "Table") -> None:
    st.session_state["table"] = loaded
    st.session_state.pop("datasets", None)


def needs_table(experiment: Experiment) -> bool:
    """Whether the experiment trains on a table that this visitor has not loaded."""
    loaded = table()
    return experiment.dataset == "table" and (not loaded or loaded.reference != experiment.table)


def ask_for_table(experiment: Experiment) -> None:
    """Stop the page, with a way to load the table, if the experiment needs one."""
    if needs_table(experiment):
        name = literal(experiment.table.name) if experiment.table else "a table"
        st.info(f"This experiment trains on **{name}**. A link does not carry the rows.")
        st.page_link("your_data.py", label="Load the table", icon=":material/upload_file:")
        st.stop()


def dataset(experiment: Experiment) -> Dataset:
    """The experiment's rows, or InputError if it cannot run here. The latest few are kept."""
    kept: dict[object, Dataset] = st.session_state.setdefault("datasets", {})
    key = data_key(experiment)
    found = kept.pop(key, None) or make_dataset(experiment, table())
    while len(kept) >= _KEPT_DATASETS or sum(d.inputs.size for d in kept.values()) > _KEPT_CELLS:
        del kept[next(iter(kept))]
    kept[key] = found
    check_batch_fits(experiment, found, _MOST_VALUES)
    return found


def presenting() -> bool:
    if "present" in st.query_params and link_changed():
        st.session_state["presenting"] = st.query_params["present"] not in ("0", "false")
    return bool(st.session_state.get("presenting"))


def set_presenting(on: bool) -> None:
    st.session_state["presenting"] = on
    write_link(link())


def link_changed() -> bool:
    """Whether the address came from outside: a pasted link, a reload, or back and forward."""
    return bool(st.session_state.get("link_changed", True))


def _went_back() -> bool:
    context = get_script_run_ctx()
    return context is not None and context.is_history_navigation


def link() -> dict[str, str]:
    """The address bar's query, as it will be once the browser has caught up."""
    return dict(st.session_state.get("links", [st.query_params.to_dict()])[-1])


def write_link(query: Mapping[str, str], keep: Collection[str] = PLAYER_KEYS) -> None:
    """Make the address bar hold `query`, and what it has now under the keys in `keep`."""
    if _went_back():  # a new entry in the history would trap the back button
        return
    now = link()
    wanted = {**query, **{key: now[key] for key in keep if key in now and key not in query}}
    wanted.pop("present", None)
    if st.session_state.get("presenting"):
        wanted["present"] = "1"
    # There and back again: the request's address is right, but a wrong one is on its way.
    if wanted != now or wanted != st.query_params.to_dict():
        st.query_params.from_dict(wanted)
    if wanted != now:
        st.session_state["links"] = [*st.session_state.get("links", [])[-_KEPT_LINKS:], wanted]


def read_link(own_keys: Collection[str] = ()) -> Experiment:
    """The current experiment, taken from the address if that is new. `own_keys` are the page's.

    A bad link gets a message and stays in the address bar to be mended.
    """
    others = {*PLAYER_KEYS, *own_keys, "present"}
    query = {key: value for key, value in st.query_params.items() if key not in others}
    try:
        if link_changed() and query:
            set_current(links.from_query(query))
    except InputError as error:
        refuse_link(error)
    return current()


def sync_link(own: Mapping[str, str] | None = None) -> Experiment:
    """`read_link`, then write the experiment into the address, with the page's own values."""
    own = own or {}
    experiment = read_link(own)
    write_link(links.to_query(experiment) | {key: text for key, text in own.items() if text})
    return experiment


def refuse_link(error: InputError) -> NoReturn:
    show_error(f"This link cannot be opened: {error}")
    st.button("Start afresh", on_click=_start_afresh)
    st.stop()


def _start_afresh() -> None:
    st.query_params.clear()
    st.session_state.pop("experiment", None)
