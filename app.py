"""Launches Descent Lab: `streamlit run app.py`."""

import asyncio
import gc
import logging
import sys
from collections.abc import AsyncIterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from urllib.parse import urlencode

import streamlit as st
from jinja2 import Template
from starlette.convertors import StringConvertor, register_url_convertor
from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route, WebSocketRoute
from streamlit import file_util, net_util, runtime
from streamlit.runtime.state import SessionState, query_params
from threadpoolctl import threadpool_limits
from uvicorn.protocols.http import h11_impl

import descentlab.one_thread  # noqa: F401
from descentlab.live import memory, socket, tcp
from descentlab.live.class_page import pulse
from descentlab.live.visitors import MOST_DOWNLOADS, MOST_LABS, VISITORS
from descentlab.player import assets
from descentlab.sharing import links

PAGES = Path(__file__).with_name("pages")
BASE = "/".join(["", *filter(None, st.get_option("server.baseUrlPath").split("/"))])

memory.limit_spare_memory()
tcp.send_without_delay()
# Streamlit would ask an outside service for this computer's address, to judge a page from
# another origin. It has no setting for that.
net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
# Starlette would move an upload of over 1 MB to a temporary file. Streamlit bounds its size.
MultiPartParser.spool_max_size = 2**40
# A link holds the whole state. uvicorn would refuse one over 16 kB that arrives in pieces, and
# Streamlit would ignore one over 512 kB. Streamlit has a setting for neither.
vars(h11_impl)["DEFAULT_MAX_INCOMPLETE_EVENT_SIZE"] = links.MAX_LENGTH + 2**16  # with the headers
vars(query_params)["CLIENT_STATE_QUERY_STRING_MAX_LENGTH"] = links.MAX_LENGTH


def is_a_fault(record: logging.LogRecord) -> bool:
    """Streamlit would print a traceback for each download whose visitor has left."""
    error = record.exc_info[1] if record.exc_info else None
    return not (error and isinstance(error.__cause__, CancelledError))


logging.getLogger("streamlit.runtime.backend_operation_handler").addFilter(is_a_fault)


class PageName(StringConvertor):
    regex = "[a-z-]*"


def render(name: str, host: str, *styles: str) -> str:
    """A template in static/, with the player's styles and the modules that `host` imports."""
    page: str = Template((PAGES / "static" / name).read_text("utf-8")).render(
        folder=f"player/{assets.version()}",
        modules=assets.imported_by(f"hosts/{host}"),
        style="\n".join([assets.style(), *styles]),
    )
    return page


@cache
def embed_html() -> str:
    return render("embed.html", "embed.js")


@cache
def index_html() -> str:
    """Streamlit's page, with static/head.html ahead of its own scripts."""
    styles = [path.read_text("utf-8") for path in sorted((PAGES / "static").glob("*.css"))]
    head = render("head.html", "streamlit.js", *styles)
    index = Path(file_util.get_static_dir(), "index.html").read_text("utf-8")
    return index.replace("<title>Streamlit</title>", head)


async def index(request: Request) -> Response:
    html = embed_html() if request.path_params["page"] == "embed" else index_html()
    return HTMLResponse(html, headers={"Cache-Control": "no-cache"})


async def short_link(request: Request) -> Response:
    return RedirectResponse(f"../class?{urlencode(request.path_params)}")


async def player_file(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in assets.files():
        return Response(status_code=404)
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Content-Encoding": "gzip"}
    return Response(assets.compressed(name), media_type="text/javascript", headers=headers)


def close_expired_sessions() -> int:
    """Streamlit keeps an expired session, and its files, until other visitors come and go."""
    sessions = runtime.get_instance()._session_mgr._session_storage._cache  # type: ignore[attr-defined]
    expired = sessions.expire()
    for _, info in expired:
        info.session.shutdown()
        # Streamlit's loop still refers to the last session that it served, so it is emptied.
        info.session._fragment_storage.clear()
        info.session._session_state = SessionState()  # `clear` would keep the widgets' callbacks
    return len(expired)


async def forget_those_gone() -> None:
    """A Lab is kept for as long as Streamlit keeps a session, in case its tab connects again."""
    seconds = st.get_option("server.disconnectedSessionTTL")
    gone, launcher = 0, sys.modules["__main__"]
    while True:
        await asyncio.sleep(max(seconds / 12, 0.1))
        # Streamlit deletes a download the second time that it is asked to, hence two rounds.
        earlier, gone = gone, VISITORS.forget_those_gone(seconds) + close_expired_sessions()
        if gone or earlier:
            runtime.get_instance().media_file_mgr.remove_orphaned_files()  # their downloads
            # Streamlit leaves the last script that it ran here, with the Lab among its variables.
            sys.modules["__main__"] = launcher
            memory.give_back()


async def follow_classes() -> None:
    beating = pulse.Pulse()
    while True:
        await asyncio.sleep(pulse.SECONDS)
        await asyncio.to_thread(VISITORS.poll_classes, beating)  # it may wait for the database


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    # Before anyone connects: threads that import pandas at the same time can see half of it.
    for name in ("analysis.predictions", "lessons.marking", "sharing.scripts"):
        import_module(f"descentlab.{name}")
    assets.compressed(assets.PLOTLY)
    gc.freeze()  # the modules' objects would make each full collection last a tenth of a second
    # A download waits for its run in one of these threads, of which there would be only a few.
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(MOST_LABS * MOST_DOWNLOADS))
    following = asyncio.create_task(follow_classes())
    tidying = asyncio.create_task(forget_those_gone())
    tidying.add_done_callback(lambda task: task.cancelled() or task.result())  # logs a failure
    with threadpool_limits(1):  # viewers take turns, and each gets the same digits
        yield
    following.cancel()
    tidying.cancel()


register_url_convertor("page", PageName())
app = st.App(
    PAGES / "shell.py",
    routes=[
        WebSocketRoute(BASE + "/lab", socket.serve),
        Route(BASE + "/{page:page}", index),
        Route(BASE + "/c/{code}", short_link),
        Route(BASE + "/player/{version}/{name:path}", player_file),
    ],
    lifespan=lifespan,
)
