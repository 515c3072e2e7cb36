"""Launches Descent Lab: `streamlit run app.py`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from pathlib import Path
from threading import Timer

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import net_util
from threadpoolctl import threadpool_limits

from descentlab.views import assets

# Streamlit would ask an outside service for this computer's address, to judge a page from
# another origin. It has no setting for that.
net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
# Starlette would move an upload of over 1 MB to a temporary file. Streamlit bounds its size.
MultiPartParser.spool_max_size = 2**40


async def player_file(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in assets.files():
        return Response(status_code=404)
    kind = "text/css" if name.endswith(".css") else "text/javascript"
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Content-Encoding": "gzip"}
    return Response(assets.compressed(name), media_type=kind, headers=headers)


def preloading(inner: ASGIApp) -> ASGIApp:
    """Have the browser fetch the player while Streamlit's own page is still starting."""
    kinds = {"player.css": "preload; as=style", assets.PLOTLY: "preload; as=script"}
    links = ", ".join(
        f"<player/{assets.version()}/{name}>; rel={kinds.get(name, 'modulepreload')}"
        for name in assets.files()
    )

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        async def with_links(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).append("Link", links)
            await send(message)

        is_playground = scope["type"] == "http" and scope["path"].endswith("/")
        await inner(scope, receive, with_links if is_playground else send)

    return app


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    # Before anyone connects: threads that import pandas at the same time can see half of it.
    for name in ("views.messages", "training.tables", "lessons.checker", "sharing.scripts"):
        import_module(f"descentlab.{name}")
    assets.compressed(assets.PLOTLY)
    bundled_sets = Timer(3, import_module, ["sklearn.datasets"])  # once the first page has loaded
    bundled_sets.daemon = True
    bundled_sets.start()
    with threadpool_limits(1):  # viewers take turns, and each gets the same digits
        yield


app = st.App(
    Path(__file__).with_name("pages") / "shell.py",
    routes=[Route("/{prefix:path}player/{version}/{name}", player_file)],
    middleware=[Middleware(preloading)],
    lifespan=lifespan,
)
