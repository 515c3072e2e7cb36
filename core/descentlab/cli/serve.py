"""`descentlab serve`"""

import argparse
import socket
import sys
import webbrowser
from pathlib import Path
from threading import Timer

from descentlab.cli import lessons
from descentlab.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8501, metavar="N", help="default: 8501")
    lessons.add_arguments(parser)


def app_script() -> Path:
    """app.py is inside an installed wheel, and at the top of a checkout."""
    package = Path(__file__).resolve().parents[1]
    installed = package / "_app" / "app.py"
    return installed if installed.exists() else package.parents[1] / "app.py"


def run(options: argparse.Namespace) -> None:
    from streamlit.web import cli

    lessons.offer_to_app(options)
    address = "127.0.0.1"
    try:
        socket.create_server((address, options.port)).close()
    except (OSError, OverflowError) as error:
        raise InputError(f"cannot listen on port {options.port}: {error}") from None
    if sys.stdout.isatty():
        opener = Timer(1.5, webbrowser.open, [f"http://{address}:{options.port}"])
        opener.daemon = True
        opener.start()
    flags = [f"--server.address={address}", f"--server.port={options.port}"]
    cli.main(["run", str(app_script()), *flags], prog_name="streamlit")
