"""A class across processes, and across two hosts in network namespaces of this test's own."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.driver import fetch, needs, serving
from tests.live.remote_tab import RemoteTab

LESSON = "/lessons?lesson=outliers"


def test_two_processes_share_a_class():
    with serving() as first, serving() as second:
        board = RemoteTab(first.url, "class")
        board.press("Start a class")
        student = RemoteTab(second.url, "class", code=board.text("class-code"))
        student.join("Student")
        board.send_class_to(LESSON)
        student.predict("A")
        board.wait_until(lambda: board.text("predicted") == "1 of 1 have predicted.")
        assert student.page == "lessons"


def teach():
    with serving("--classroom") as server:
        board = RemoteTab(server.url, "class")
        board.press("Start a class")
        board.send_class_to(LESSON)
        print(board.text("class-link"), flush=True)
        board.wait_until(lambda: board.text("predicted").startswith("1 of 1"))
        print(board.text("names-here"), flush=True)
        sys.stdin.read()  # the server stays until the student has gone


def learn(link):
    with fetch(f"http://{link}") as page:
        address = urlsplit(page.url)
    student = RemoteTab(
        f"http://{address.netloc}", address.path[1:], **dict(parse_qsl(address.query))
    )
    student.join("From another host")
    student.predict("B")


@pytest.fixture
def two_hosts():
    """Two namespaces that are joined to each other and to nothing else."""
    needs(shutil.which("ip"), "iproute2")
    names = [f"descentlab-{os.getpid()}-{role}" for role in ("teacher", "student")]

    def ip(command):
        return subprocess.run(["ip", *command.split()], capture_output=True, check=False).returncode

    with ExitStack() as cleanup:
        for name in names:
            if ip(f"netns add {name}"):
                pytest.skip("this user may not make network namespaces")
            cleanup.callback(ip, f"netns delete {name}")
        assert not ip(f"link add eth0 netns {names[0]} type veth peer name eth0 netns {names[1]}")
        for number, name in enumerate(names, 1):
            for command in (
                f"addr add 192.168.77.{number}/24 dev eth0",
                "link set eth0 up",
                "link set lo up",
            ):
                assert not ip(f"-n {name} {command}")
        yield names


def test_a_student_joins_from_another_host_by_the_short_link(two_hosts):
    def on(host, call):
        code = f"from tests.live.class_page.test_hosts import *; {call}"
        return ["ip", "netns", "exec", host, sys.executable, "-c", code]

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(on(two_hosts[0], "teach()"), **pipes) as teacher:
        link = teacher.stdout.readline().strip()
        assert link.startswith("192.168.77.1:")
        subprocess.run(on(two_hosts[1], f"learn({link!r})"), check=True, timeout=120)
        assert teacher.communicate(timeout=120)[0] == "From another host\n"
