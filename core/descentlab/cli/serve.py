"""`descentlab serve`"""

import argparse
import os
import re
import socket
import sys
import webbrowser
from pathlib import Path
from threading import Timer

lazy import segno
lazy from streamlit.web import cli

from descentlab.cli import lessons
from descentlab.errors import InputError
lazy from descentlab.sharing.classroom import local_addresses
lazy from descentlab.sharing.links import JOIN_VARIABLE


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8501, metavar="N", help="default: 8501")
    about = "open the app to the local network, and show the link and a QR code to join by"
    parser.add_argument("--classroom", action="store_true", help=about)
    about = "as --classroom, with this IPv4 address or host name in the join link"
    parser.add_argument("--join-address", type=_host, metavar="ADDRESS", help=about)
    about = "serve under /PATH, as behind a proxy"
    parser.add_argument("--prefix", default="", metavar="PATH", help=about)
    lessons.add_arguments(parser)


def _host(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9.-]*", text):
        raise argparse.ArgumentTypeError("give an address alone, such as 192.168.1.20")
    return text


def app_script() -> Path:
    """app.py is inside an installed wheel, and at the top of a checkout."""
    package = Path(__file__).resolve().parents[1]
    installed = package / "_app" / "app.py"
    return installed if installed.exists() else package.parents[1] / "app.py"


def _announce(place: str, chosen: str | None) -> None:
    """`place` is the port and any prefix."""
    addresses = dict.fromkeys(filter(None, [chosen, *local_addresses()])) or ["127.0.0.1"]
    join, *others = (f"http://{address}:{place}" for address in addresses)
    os.environ[JOIN_VARIABLE] = join
    print("Classroom: the app is open to everyone on this computer's networks, with no password.")
    print(f"Students join at {join}", *(f"(or {other})" for other in others))
    if others and not chosen:
        print("To put another of these in links and QR codes, start with --join-address ADDRESS.")
    if "127.0.0.1" in join and not chosen:
        print("This computer is on no network, so nobody else can join yet.")
    segno.make_qr(join).terminal(compact=(sys.stdout.encoding or "").lower() == "utf-8")
    sys.stdout.flush()


def run(options: argparse.Namespace) -> None:
    lessons.offer_to_app(options)
    classroom = options.classroom or options.join_address
    address = "0.0.0.0" if classroom else "127.0.0.1"
    try:
        # macOS lets both be bound at once, and the teacher's browser would reach the other program.
        for host in dict.fromkeys(("127.0.0.1", address)):
            socket.create_server((host, options.port)).close()
    except (OSError, OverflowError) as error:
        raise InputError(f"cannot listen on port {options.port}: {error}") from None
    prefix = options.prefix.strip("/")
    place = f"{options.port}/{prefix}".rstrip("/")
    if classroom:
        _announce(place, options.join_address)
    if sys.stdout.isatty():
        opener = Timer(1.5, webbrowser.open, [f"http://127.0.0.1:{place}"])
        opener.daemon = True
        opener.start()
    flags = [f"--server.address={address}", f"--server.port={options.port}"]
    flags += [f"--server.baseUrlPath={prefix}"] * bool(prefix)
    cli.main(["run", str(app_script()), *flags], prog_name="streamlit")
