"""`descentlab serve`"""

import argparse
import os
import socket
import sys
import webbrowser
from pathlib import Path
from threading import Timer

from descentlab.cli import lessons
from descentlab.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8501, metavar="N", help="default: 8501")
    about = "open the app to the local network, and show the link and a QR code to join by"
    parser.add_argument("--classroom", action="store_true", help=about)
    about = "serve under /PATH, as behind a proxy"
    parser.add_argument("--prefix", default="", metavar="PATH", help=about)
    lessons.add_arguments(parser)


def app_script() -> Path:
    """app.py is inside an installed wheel, and at the top of a checkout."""
    package = Path(__file__).resolve().parents[1]
    installed = package / "_app" / "app.py"
    return installed if installed.exists() else package.parents[1] / "app.py"


def _announce(place: str) -> None:
    """`place` is the port and any prefix."""
    import segno

    from descentlab.sharing.classroom import local_addresses
    from descentlab.sharing.links import JOIN_VARIABLE

    join, *others = (f"http://{address}:{place}" for address in local_addresses() or ["127.0.0.1"])
    os.environ[JOIN_VARIABLE] = join
    print("Classroom: the app is open to everyone on this computer's networks, with no password.")
    print(f"Students join at {join}", *(f"(or {other})" for other in others))
    if "127.0.0.1" in join:
        print("This computer is on no network, so nobody else can join yet.")
    segno.make_qr(join).terminal(compact=(sys.stdout.encoding or "").lower() == "utf-8")
    sys.stdout.flush()


def run(options: argparse.Namespace) -> None:
    from streamlit.web import cli

    lessons.offer_to_app(options)
    address = "0.0.0.0" if options.classroom else "127.0.0.1"
    try:
        socket.create_server((address, options.port)).close()
    except (OSError, OverflowError) as error:
        raise InputError(f"cannot listen on port {options.port}: {error}") from None
    prefix = options.prefix.strip("/")
    place = f"{options.port}/{prefix}".rstrip("/")
    if options.classroom:
        _announce(place)
    if sys.stdout.isatty():
        opener = Timer(1.5, webbrowser.open, [f"http://127.0.0.1:{place}"])
        opener.daemon = True
        opener.start()
    flags = [f"--server.address={address}", f"--server.port={options.port}"]
    flags += [f"--server.baseUrlPath={prefix}"] * bool(prefix)
    cli.main(["run", str(app_script()), *flags], prog_name="streamlit")
