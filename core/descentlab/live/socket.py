"""The WebSocket between a player and its Lab on a server."""

import asyncio
from contextlib import suppress

from starlette import status
from starlette.websockets import WebSocket, WebSocketDisconnect

from descentlab.live.visitors import TOKEN, VISITORS, Visitor
from descentlab.sharing import links

# In one message. The first holds the address and the browser's storage.
MOST_CHARACTERS = 3 * links.MAX_LENGTH
# A player that sends more than these is read more slowly. Nothing that it sends is dropped.
MESSAGES_A_SECOND, _CHARACTERS_A_SECOND, BURST_SECONDS = 200, 2e6, 0.25
MOST_WAITING = 100  # messages that are not applied yet
MOST_UNSENT = 2_000_000  # bytes of replies, beyond which the Lab waits for its player
_RETRY_SECONDS = 0.02


class SocketConnection:
    def __init__(self, socket: WebSocket, visitor: Visitor) -> None:
        self._socket, self._visitor = socket, visitor
        self._loop = asyncio.get_running_loop()
        self._replies, self._closed = asyncio.Queue[bytes](), asyncio.Event()
        self._made = self._sent = 0  # bytes; only one thread at a time adds to each

    @property
    def is_behind(self) -> bool:
        return self._made - self._sent > MOST_UNSENT

    def send(self, reply: bytes) -> None:
        self._made += len(reply)
        self._loop.call_soon_threadsafe(self._replies.put_nowait, reply)

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._closed.set)

    async def run(self) -> int:
        """Carry messages both ways until the end. Returns the code to close the socket with."""
        reading = asyncio.create_task(self._read())
        tasks = [reading, *map(asyncio.create_task, (self._write(), self._closed.wait()))]
        self._visitor.connect(self)
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            return reading.result() if reading.done() else status.WS_1013_TRY_AGAIN_LATER
        finally:
            self._visitor.drop(self)
            for task in tasks:
                task.cancel()

    async def _read(self) -> int:
        visitor, clock = self._visitor, self._loop.time
        paid_at, characters = 0.0, 0  # of the messages that wait
        while (event := await self._socket.receive())["type"] != "websocket.disconnect":
            message = event.get("text") or ""
            if len(message) > MOST_CHARACTERS:
                return status.WS_1009_MESSAGE_TOO_BIG
            while (waiting := visitor.lab.waiting) and (
                waiting >= MOST_WAITING or characters > MOST_CHARACTERS
            ):
                await asyncio.sleep(_RETRY_SECONDS)
            characters = len(message) + (characters if waiting else 0)
            try:
                visitor.receive(message)
            except ValueError:
                return status.WS_1007_INVALID_FRAME_PAYLOAD_DATA
            cost = 1 / MESSAGES_A_SECOND + len(message) / _CHARACTERS_A_SECOND
            paid_at = max(paid_at, clock() - BURST_SECONDS) + cost
            await asyncio.sleep(max(0, paid_at - clock()))
        return status.WS_1000_NORMAL_CLOSURE

    async def _write(self) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):  # the socket has closed meanwhile
            while True:
                await self._socket.send_bytes(reply := await self._replies.get())
                self._sent += len(reply)
                if self._made - self._sent + len(reply) > MOST_UNSENT:
                    self._visitor.wake()


async def serve(socket: WebSocket) -> None:
    """A browser names the page that opens a socket, and only this server's own pages may."""
    origin, host = socket.headers.get("origin"), socket.headers.get("host")
    token = TOKEN.search(socket.headers.get("sec-websocket-protocol", ""))
    foreign = origin is not None and origin.partition("://")[2] != host
    if foreign or not token or not (visitor := VISITORS.get(token[1])):
        await socket.close(status.WS_1008_POLICY_VIOLATION)
        return
    await socket.accept(token[0])
    code = await SocketConnection(socket, visitor).run()
    with suppress(WebSocketDisconnect, RuntimeError):  # the player has closed it already
        await socket.close(code)
