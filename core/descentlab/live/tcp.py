"""Makes the server send each reply at once."""

import socket
from asyncio import Transport
from contextlib import suppress
from typing import Any

from uvicorn.protocols.http.auto import AutoHTTPProtocol


def send_without_delay() -> None:
    """TCP holds a short message back until the one before it is acknowledged, which takes 40 ms.

    asyncio switches that off, but not on a socket that is opened as Streamlit opens its own.
    """
    protocol: Any = AutoHTTPProtocol
    accept = protocol.connection_made

    def connection_made(self: Any, transport: Transport) -> None:
        with suppress(OSError):  # a Unix socket has no such option
            transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        accept(self, transport)

    protocol.connection_made = connection_made
