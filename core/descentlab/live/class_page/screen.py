"""The Class page: a student joins here, and a teacher starts a class and opens its board."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial

from descentlab.classroom import database
from descentlab.classroom.student import MOST_LETTERS, Misses, Student, join, plain_code
from descentlab.classroom.teacher import NoSuchClassError, Teacher, start_class
from descentlab.errors import InputError
from descentlab.live import nodes
from descentlab.live.class_page.attendance import Attendance
from descentlab.live.class_page.board import Board
from descentlab.live.lineup import Lineup
from descentlab.live.nodes import Node
from descentlab.live.screens import all_screens
from descentlab.live.screens.lessons import LessonScreen
from descentlab.live.screens.screen import Screen
from descentlab.live.state import LabState

PAGE = "class"
_MOST_OWN_CLASSES = 20


def served_screens(state: LabState) -> dict[str, Screen]:
    screens = all_screens(state)
    lessons = screens["lessons"]
    assert isinstance(lessons, LessonScreen)
    return screens | {PAGE: ClassScreen(lessons)}


class ClassScreen(Screen):
    def __init__(self, lessons: LessonScreen) -> None:
        super().__init__(lessons.state)
        self._lessons, self._misses = lessons, Misses(10)
        self.attendance: Attendance | None = None
        self.board: Board | None = None
        self._keys: dict[str, str] = {}  # of this browser's own classes, by code
        self._token = ""  # the student's
        self._followed = ""  # where the teacher last sent this student
        self._code = self._name = self._notice = ""

    def open(self, query: Mapping[str, str]) -> None:
        self.board, self._code = None, plain_code(query.get("code", ""))
        if "board" in query:
            self._teach(query["board"])
        elif "teach" in query:
            if query["teach"] not in self._keys:
                raise InputError("a board opens only with its private link")
            self._teach(self._keys[query["teach"]])

    def start_afresh(self) -> None:
        self.board = None

    def link(self) -> dict[str, str]:
        """The key leaves the address at once, because the address bar is on the projector."""
        if self.board:
            return {"teach": self.board.teacher.code}
        return {"code": self._code} if self._code else {}

    def store(self) -> dict[str, str]:
        keys = {f"board:{code}": key for code, key in self._keys.items()}
        return keys | {"class": self._token, "followed": self._followed}

    def restore(self, stored: Mapping[str, str]) -> None:
        self._keys |= {n[6:]: key for n, key in stored.items() if n.startswith("board:")}
        self._followed = self._followed or stored.get("followed", "")
        if stored.get("class", self._token) != self._token:
            self._token, self.attendance = stored["class"], None

    def poll(self) -> None:
        with suppress(InputError):  # the database is busy: the next poll tries again
            self._poll_as_student()
            if self.board and not self.board.refresh():
                self.forget(self.board.teacher.code)

    def watch(self, shown: Screen) -> None:
        if self.attendance:
            self.attendance.watch(shown)

    def banner(self, shown: Screen) -> Node | None:
        """A way back, for a student who has wandered off or a teacher who shows another page."""
        if shown is self or self.state.presenting:
            return None
        if self.board:
            way_back = self.go_to("to-board", "Back to the board", PAGE, look="link")
            return nodes.group(
                "banner", nodes.words("banner-text", f"Class {self.board.teacher.code}."), way_back
            )
        if not self.attendance:
            return None
        orders = self.attendance.orders
        text = nodes.words("banner-text", f"You are in class {orders.code} as {orders.name}.")
        return nodes.group(
            "banner", text, None if self.attendance.is_there(shown) else self._way_there()
        )

    def lineup(self) -> Lineup | None:
        return self.board.lineup() if self.board else None

    def describe(self) -> Node:
        if self.board:
            return self.board.describe()
        notice = nodes.words("class-notice", self._notice, role="status") if self._notice else None
        return nodes.group("cards", self._student_card(notice), self._teacher_card())

    def forget(self, code: str) -> None:
        """This browser no longer holds the class's key."""
        self._keys[code], self.board = "", None

    def _poll_as_student(self) -> None:
        if self._token and self.attendance is None:
            student = Student(database.shared(), self._token)
            self.attendance = Attendance(student, orders) if (orders := student.orders()) else None
        elif self.attendance and not self.attendance.refresh():
            self.attendance = None
        if self.attendance is None:
            if self._token:
                self._token, self._notice = "", "You are no longer in the class."
            return
        orders = self.attendance.orders
        sending = f"{orders.code} {orders.sendings}"
        # A teacher who also joins, to see what students see, keeps the board in its own tab.
        if sending != self._followed and not self.board:
            self._followed = sending
            self._follow()

    def _follow(self) -> None:
        if self.attendance and (activity := self.attendance.orders.activity):
            lessons = self._lessons
            if activity.source and lessons.is_in(activity.source):
                self.state.move_to("lessons", {})  # as the student left it
            else:
                self.state.move_to(activity.page, activity.query)

    def _way_there(self) -> Node | None:
        activity = self.attendance.orders.activity if self.attendance else None
        if activity is None:
            return None
        return nodes.button("follow", f"Go to: {activity.title}", self._follow, look="link")

    def _student_card(self, notice: Node | None) -> Node:
        orders = self.attendance and self.attendance.orders
        if orders and self._code in ("", orders.code):
            waiting = (
                "Keep this page open. It moves on when your teacher sends the class somewhere."
            )
            return nodes.group(
                "student-card",
                nodes.words(
                    "joined", f"You have joined as {orders.name}", "heading", role="heading"
                ),
                self._way_there() or nodes.words("waiting", waiting),
                nodes.button("leave", "Leave the class", partial(self._set_token, "")),
                look="card",
            )
        name = self._name or self._lessons.hand_in.student[:MOST_LETTERS]
        return nodes.group(
            "student-card",
            nodes.words("join-title", "Join a class", "heading", role="heading"),
            notice,
            nodes.text_box(
                "code",
                "Class code",
                self._code,
                lambda typed: setattr(self, "_code", plain_code(typed)),
            ),
            nodes.text_box(
                "name",
                "Your name",
                name,
                partial(setattr, self, "_name"),
                most=MOST_LETTERS,
                submits="join",
            ),
            nodes.button("join", "Join", partial(self._join, name), look="primary"),
            nodes.words(
                "privacy", "Your teacher sees your name, predictions and attempts.", "note"
            ),
            look="card",
        )

    def _teacher_card(self) -> Node:
        own = [code for code, key in self._keys.items() if key]
        about = (
            "Send everyone to a lesson, and see what they predict and try. Nobody needs an account."
        )
        return nodes.group(
            "teacher-card",
            nodes.words("teach-title", "Teach a class", "heading", role="heading"),
            nodes.words("teach-about", about),
            nodes.button(
                "start", "Start a class", self._start, disabled=len(own) >= _MOST_OWN_CLASSES
            ),
            [
                nodes.button(f"board {c}", f"Open the board of {c}", partial(self._reopen, c))
                for c in own
            ],
            look="card",
        )

    def _join(self, name: str) -> None:
        self._set_token(join(database.shared(), self._code, name, self._misses))

    def _set_token(self, token: str) -> None:
        self._token, self.attendance, self._followed, self._code, self._notice = (
            token,
            None,
            "",
            "",
            "",
        )
        self._poll_as_student()

    def _start(self) -> None:
        self._teach(start_class(database.shared()))

    def _reopen(self, code: str) -> None:
        try:
            self._teach(self._keys[code])
        except NoSuchClassError:
            self.forget(code)
            self._notice = f"The class {code} has been deleted."

    def _teach(self, key: str) -> None:
        teacher = Teacher(database.shared(), key)
        self._keys[teacher.code] = key
        self.board = Board(self.state, teacher, self._lessons, partial(self.forget, teacher.code))
