"""A plain static host on loopback, for the site's tests and benchmark."""

import time
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Lock, Thread


class Host(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, folder, bytes_a_second=None):
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=folder))
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.asked = []  # paths
        self.sent = 0  # bytes
        self.down = False  # every connection is cut
        self.missing = None  # the end of a path that gets a 404
        self.python_wanted, self.python_allowed = Event(), Event()
        self.python_allowed.set()
        self._rate, self._line, self._free_at = bytes_a_second, Lock(), 0.0

    def carry(self, size):
        """All connections share one line."""
        with self._line:
            self.sent += size
            now = time.monotonic()
            done = self._free_at = max(self._free_at, now - 0.02) + size / (self._rate or 1e99)
        time.sleep(max(0, done - now))


class _Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        host = self.server
        host.asked.append(self.path)
        if self.path.endswith("runtime.bin"):
            host.python_wanted.set()
            host.python_allowed.wait()
        with suppress(ConnectionError):  # the page has closed
            if host.missing and self.path.endswith(host.missing):
                self.send_error(404)
            elif not host.down:
                super().do_GET()

    def guess_type(self, path):
        """As an old host does, which knows neither .mjs nor .wasm."""
        known = {"html": "text/html", "js": "text/javascript", "txt": "text/plain"}
        return known.get(path.rpartition(".")[2], "application/octet-stream")

    def copyfile(self, source, outputfile):
        while piece := source.read(2**16):
            self.server.carry(len(piece))
            outputfile.write(piece)

    def log_message(self, *_):
        pass


@contextmanager
def hosting(folder, bytes_a_second=None):
    with Host(folder, bytes_a_second) as host:
        Thread(target=host.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield host
        finally:
            host.python_allowed.set()
            host.shutdown()
