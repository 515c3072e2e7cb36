import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor

import uvicorn
from starlette.applications import Starlette
from uvicorn.protocols.http.auto import AutoHTTPProtocol

from descentlab.live import tcp


async def sends_at_once():
    """Whether a connection does, if it was accepted on a socket opened as Streamlit opens it."""
    listener = socket.socket()
    listener.bind(("127.0.0.1", 0))
    server = uvicorn.Server(uvicorn.Config(Starlette(), log_config=None))
    serving = asyncio.create_task(server.serve([listener]))
    while not server.started:
        await asyncio.sleep(0)
    reader, writer = await asyncio.open_connection(*listener.getsockname())
    writer.write(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
    await reader.readline()
    (connection,) = server.server_state.connections
    accepted = connection.transport.get_extra_info("socket")
    option = accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
    writer.close()
    server.should_exit = True
    await serving
    return bool(option)


def test_short_replies_are_not_held_back(monkeypatch):
    monkeypatch.setattr(AutoHTTPProtocol, "connection_made", AutoHTTPProtocol.connection_made)
    tcp.send_without_delay()
    with ThreadPoolExecutor() as pool:  # Playwright may have a loop running in this thread
        assert pool.submit(asyncio.run, sends_at_once()).result()
