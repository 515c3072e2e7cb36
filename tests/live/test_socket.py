"""The Lab's socket, on a small server of the test's own on loopback."""

import asyncio
import json
import socket as network
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import wraps

import pytest
import uvicorn
from starlette.applications import Starlette
from starlette.routing import WebSocketRoute
from websockets.exceptions import ConnectionClosed, InvalidStatus

from descentlab.live import socket
from descentlab.live.visitors import Visitors
from descentlab.live.wire import decode
from tests.viewer import Viewer, new_token, open_socket

PATIENCE = 60  # seconds


@pytest.fixture(autouse=True)
def no_visitors_yet(monkeypatch):
    monkeypatch.setattr(socket, "VISITORS", Visitors())


def asynchronous(test):
    @wraps(test)
    def run(**arguments):
        with ThreadPoolExecutor(1) as pool:  # Playwright may have this thread's event loop
            pool.submit(asyncio.run, asyncio.wait_for(test(**arguments), PATIENCE)).result()

    return run


@asynccontextmanager
async def serving():
    app = Starlette(routes=[WebSocketRoute("/lab", socket.serve)])
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws_per_message_deflate=False))
    with network.create_server(("127.0.0.1", 0)) as listener:
        task = asyncio.create_task(server.serve([listener]))
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = server.force_exit = True
            await task


async def until(condition):
    while not condition():
        await asyncio.sleep(0.005)


async def say(line, **message):
    await line.send(json.dumps(message))


async def hear(line, **wanted):
    while not wanted.items() <= (reply := decode(await line.recv())[0]).items():
        pass
    return reply


async def closing_code(line):
    with pytest.raises(ConnectionClosed) as closed:
        await hear(line, type="none")
    return closed.value.rcvd.code


def visitor_of(token):
    return socket.VISITORS.get(token.removeprefix("lab."))


@asynchronous
async def test_only_the_servers_own_pages_may_connect_and_only_with_a_token():
    async with serving() as url:
        foreign = ("http://example.org", "null", "http://[", url + "0", url + ".example.org")
        attempts = [(new_token(), origin) for origin in foreign]
        for token, origin in [*attempts, (None, url), ("lab.1234", url)]:
            with pytest.raises(InvalidStatus, match="403"):
                await open_socket(url, token, origin=origin)
        assert len(socket.VISITORS) == 0
        async with open_socket(url, new_token(), origin=url) as line:
            await say(line, kind="hello")
            assert (await hear(line, type="batch"))["ticks"]


@pytest.mark.parametrize(
    ("message", "code"),
    [
        ("{", 1007),
        ('{"kind": "x"}', 1007),
        (b"{}", 1007),
        (" " * (socket.MOST_CHARACTERS + 1), 1009),
    ],
    ids=["broken", "unknown", "bytes", "large"],
)
@asynchronous
async def test_a_malformed_or_oversized_message_closes_the_socket(message, code):
    async with serving() as url, open_socket(url, new_token()) as line:
        await line.send(message)
        assert await closing_code(line) == code


@asynchronous
async def test_a_token_finds_its_own_lab_again_and_a_message_sent_twice_counts_once():
    token, add = new_token(), {"kind": "gesture", "action": "add-unit", "number": 1}
    async with serving() as url, open_socket(url, token) as first:
        await say(first, kind="hello", query={"hidden": "3"})
        await say(first, **add)
        await hear(first, confirmed=1)
        async with open_socket(url, token) as second, open_socket(url, new_token()) as other:
            assert await closing_code(first) == 1013
            await say(second, kind="hello")
            await say(second, **add)
            await say(second, **add | {"number": 2})
            await hear(second, confirmed=2)
            await say(other, kind="hello")
            await hear(other, type="batch")
            assert visitor_of(token).lab.state.experiment.hidden == (5,)
            assert len(socket.VISITORS) == 2


@asynchronous
async def test_a_flood_is_read_slowly_and_nothing_of_it_is_lost(monkeypatch):
    pauses, sleep = [], asyncio.sleep
    monkeypatch.setattr(socket, "MESSAGES_A_SECOND", 0.01)
    monkeypatch.setattr(asyncio, "sleep", lambda s: pauses.append(s) or sleep(min(s, 0.001)))
    async with serving() as url, open_socket(url, new_token()) as line:
        await say(line, kind="hello", page="your-data")
        for number in range(1, 21):
            await say(line, kind="stored", stored={}, number=number)
        await hear(line, confirmed=20)
    assert max(pauses) > 19 / socket.MESSAGES_A_SECOND


@asynchronous
async def test_a_visitor_who_reads_nothing_queues_little_and_stalls_nobody():
    token = new_token()
    async with serving() as url, open_socket(url, token, max_queue=1) as line:
        await say(line, kind="hello", query={"hidden": "128,128,128", "samples": "4"})
        visitor, number = visitor_of(token), 0
        await hear(line, type="batch")
        while not visitor.connection.is_behind or visitor.lab.waiting < socket.MOST_WAITING:
            number += 1
            await say(line, kind="control", key="seed", value=str(number), number=number)
            await until(lambda: visitor.urgency is None)
            await asyncio.sleep(0.005)
        for _ in range(20):
            await say(line, kind="control", key="seed", value="0", number=(number := number + 1))

        assert (await Viewer(url).visit(0.1)).run
        assert visitor.lab.waiting <= socket.MOST_WAITING
        assert visitor.connection._made - visitor.connection._sent < 3 * socket.MOST_UNSENT
        await hear(line, confirmed=number)


@asynchronous
async def test_closing_the_tab_cancels_its_work():
    token = new_token()
    async with serving() as url:
        async with open_socket(url, token) as line:
            await say(line, kind="hello", query={"epochs": "100000", "batch_size": "1"})
            await hear(line, type="batch")
            with (visitor := visitor_of(token)).editing() as lab:
                run = lab.state.start_run(lab.state.experiment)
            task = visitor.download(run.to_the_end())
            await until(lambda: run.step)
        await until(lambda: task.done() and visitor.urgency is None)
    assert run.status == "running"
