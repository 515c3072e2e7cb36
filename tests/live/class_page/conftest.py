from urllib.parse import parse_qsl, urlsplit

import pytest

from descentlab.classroom.database import FOLDER_VARIABLE
from descentlab.lessons.files import pack
from descentlab.live.class_page.pulse import Pulse
from descentlab.live.class_page.screen import served_screens
from descentlab.live.lab import Lab
from tests.live.tab import Tab


class Room:
    """A teacher who has started a class, and the tabs of everyone else."""

    def __init__(self, lesson):
        self.lesson, self.tabs, self.pulse = lesson, [], Pulse()
        self.teacher = self.tab("class")
        self.teacher.press("Start a class")
        self.code = self.teacher.nodes["class-code"]["text"]

    def tab(self, page, stored=None, **query):
        self.tabs.append(Tab(page, stored, Lab(served_screens), **query))
        return self.tabs[-1]

    def join(self, name):
        tab = self.tab("class", code=self.code)
        tab.set("name", name)
        tab.set("join")
        self.beat()
        return tab

    def beat(self):
        by_lab = {tab.lab: tab for tab in self.tabs}
        for lab in self.pulse.beat(by_lab):
            by_lab[lab].tell(kind="poll")

    def send(self, link=None):
        self.teacher.press("Send the class to")
        self.teacher.set("send-link", link or f"/lessons?shared={pack(self.lesson)}")
        self.beat()

    def manage(self, key, value=""):
        self.teacher.set("manage", "true")
        self.teacher.set(key, value)
        self.beat()

    @property
    def private_query(self):
        self.teacher.set("manage", "true")
        return dict(parse_qsl(urlsplit(self.teacher.nodes["private-link"]["value"]).query))

    def attempt(self, student, rate):
        student.set("learning_rate", rate)
        student.watch_to_the_end()
        self.beat()


@pytest.fixture
def room(make_lesson, tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    question = {"text": "Which?", "choices": ["This", "That"], "answer": 2}
    return Room(make_lesson(question=question))
