"""Starts the shipped nginx configuration on loopback, in front of real servers."""

import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.driver import free_port, serving, wait_until_up

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
SHIPPED = Path(__file__).parents[1] / "docs" / "nginx.conf"


@contextmanager
def cluster(processes=2):
    """Yields the address under /lab, and the servers."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        starts = (serving("--prefix", "lab", prefix="/lab") for _ in range(processes))
        servers, port = [stack.enter_context(start) for start in starts], free_port()
        site = SHIPPED.read_text().replace("listen 8080", f"listen 127.0.0.1:{port}")
        for shipped, server in zip((8501, 8502), servers * 2, strict=False):
            site = site.replace(f"127.0.0.1:{shipped}", server.url.split("/")[2])
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        temporary = "".join(f"{kind}_temp_path {folder};" for kind in kinds)
        (folder / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {folder}/pid; events {{}}\n"
            f"http {{ access_log off; {temporary}\n{site}}}"
        )
        nginx = subprocess.Popen([NGINX, "-e", "stderr", "-c", folder / "nginx.conf"])
        stack.callback(nginx.wait)
        stack.callback(nginx.terminate)
        url = f"http://127.0.0.1:{port}/lab"
        wait_until_up(url, nginx)
        yield url, servers
