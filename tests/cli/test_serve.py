"""No socket is opened here: binding and Streamlit are stand-ins."""

import errno
import io
import os

import pytest

from descentlab.cli import main
from descentlab.sharing.links import JOIN_VARIABLE


@pytest.fixture
def started(monkeypatch):
    flags = []
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setattr("streamlit.web.cli.main", lambda given, **_: flags.extend(given))
    monkeypatch.setattr("socket.create_server", lambda address: io.BytesIO())
    monkeypatch.setattr("descentlab.cli.serve.local_addresses", lambda: ["192.0.2.7"])
    return flags


def test_the_teacher_can_choose_the_join_address(started, capsys):
    assert main(["serve", "--join-address", "192.0.2.9"]) == 0
    assert os.environ[JOIN_VARIABLE] == "http://192.0.2.9:8501"
    assert (
        "--server.address=0.0.0.0" in started and "(or http://192.0.2.7" in capsys.readouterr().out
    )


def test_a_port_that_is_taken_on_loopback_alone_is_refused(started, monkeypatch, capsys):
    def as_on_macos(address):
        if address[0] == "127.0.0.1":
            raise OSError(errno.EADDRINUSE, "Address already in use")
        return io.BytesIO()

    monkeypatch.setattr("socket.create_server", as_on_macos)
    assert main(["--classroom"]) == 2
    assert "cannot listen on port 8501" in capsys.readouterr().err and not started
