"""The WebSocket between a player and its Lab on a server."""

import asyncio
from contextlib import suppress
from urllib.parse import urlsplit

from starlette import status
from starlette.websockets import WebSocket, WebSocketDisconnect

from descentlab.live.visitors import TOKEN, VISITORS, Visitor
from descentlab.sharing import links

# In one message. The first holds the address and the browser's storage.
MOST_CHARACTERS = 3 * links.MAX_LENGTH
_MESSAGES_A_SECOND = 200
_MOST_WAITING = 100  # messages that are not applied yet, or replies that are not sent yet


async def serve(socket: WebSocket) -> None:
    """A browser names the page that opens a socket, and only this server's own pages may."""
    origin, host = socket.headers.get("origin"), socket.headers.get("host")
    token = TOKEN.search(socket.headers.get("sec-websocket-protocol", ""))
    foreign = origin is not None and urlsplit(origin).netloc != host
    if foreign or not token or not (visitor := VISITORS.get(token[1])):
        await socket.close(status.WS_1008_POLICY_VIOLATION)
        return
    await socket.accept(token[0])
    loop, replies = asyncio.get_running_loop(), asyncio.Queue[bytes]()

    def send(reply: bytes) -> None:
        loop.call_soon_threadsafe(replies.put_nowait, reply)

    visitor.send = send
    writer = asyncio.create_task(_write(socket, replies))
    try:
        with suppress(WebSocketDisconnect):
            await socket.close(await _read(socket, visitor, replies))
    finally:
        writer.cancel()
        if visitor.send is send:  # or else the same tab has connected anew
            visitor.drop()


async def _read(socket: WebSocket, visitor: Visitor, replies: asyncio.Queue[bytes]) -> int:
    """Pass messages on until one is refused. Returns the code to close the socket with."""
    send = visitor.send
    while True:
        event = await socket.receive()
        if event["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        message = event.get("text") or ""
        if len(message) > MOST_CHARACTERS:
            return status.WS_1009_MESSAGE_TOO_BIG
        if visitor.send is not send or max(visitor.lab.waiting, replies.qsize()) > _MOST_WAITING:
            return status.WS_1013_TRY_AGAIN_LATER
        try:
            visitor.receive(message)
        except ValueError:
            return status.WS_1007_INVALID_FRAME_PAYLOAD_DATA
        await asyncio.sleep(1 / _MESSAGES_A_SECOND)


async def _write(socket: WebSocket, replies: asyncio.Queue[bytes]) -> None:
    with suppress(WebSocketDisconnect, RuntimeError):  # the socket has closed meanwhile
        while True:
            await socket.send_bytes(await replies.get())
