"""A tab without a browser, whose Lab is on a real server."""

import json
from contextlib import suppress
from secrets import token_hex
from time import monotonic

from websockets.sync.client import connect

from tests.live.tab import Tab


class RemoteTab(Tab):
    def __init__(self, url, page, cookie="", **query):
        self.url = url
        self.socket = connect(
            f"{url.replace('http', 'ws', 1)}/lab",
            subprotocols=[f"lab.{token_hex(16)}"],
            additional_headers={"Cookie": cookie},
            proxy=None,
            max_size=None,
            open_timeout=60,
            ping_interval=None,
        ).__enter__()
        super().__init__(page, lab=self, **query)
        self.wait_until(lambda: self.nodes)

    def tell(self, **message):
        if message["kind"] == "hello":
            message["addresses"] = {"base": f"{self.url}/"}
        self.socket.send(json.dumps({"playhead": self.playhead} | message))
        self.wait_until(lambda: self.confirmed >= message.get("number", 0))

    def wait_until(self, done, seconds=60):
        deadline = monotonic() + seconds
        while not done():
            self.hear([self.socket.recv(max(deadline - monotonic(), 0))])

    def listen(self, seconds):
        with suppress(TimeoutError):
            self.wait_until(lambda: False, seconds)

    def text(self, key):
        return self.nodes.get(key, {}).get("text", "")

    def join(self, name):
        self.set("name", name)
        self.set("join")
        assert not self.alerts, self.alerts

    def send_class_to(self, link):
        self.set("send", "true")
        self.set("send-link", link)

    def predict(self, letter):
        self.wait_until(lambda: "asked" in self.nodes)
        self.press(f"{letter})")
