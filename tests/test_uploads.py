import asyncio
import tempfile
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

from starlette.requests import Request


def test_a_large_upload_is_not_written_to_disk(monkeypatch):
    import_module("app")
    opened = []
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **options: opened.append(options))
    content = b"1,2\n" * 1_000_000
    part = b'--x\r\nContent-Disposition: form-data; name="file"; filename="t.csv"\r\n\r\n'

    async def receive():
        return {"type": "http.request", "body": part + content + b"\r\n--x--\r\n"}

    async def parse():
        headers = [(b"content-type", b"multipart/form-data; boundary=x")]
        async with Request({"type": "http", "headers": headers}, receive).form() as form:
            return await form["file"].read()

    with ThreadPoolExecutor(1) as thread:  # Playwright may be running a loop in this one
        assert thread.submit(asyncio.run, parse()).result() == content
    assert not opened
