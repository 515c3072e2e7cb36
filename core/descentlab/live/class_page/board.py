"""The teacher's board: how to join, where the class is sent, and one student's run on show."""

import os
from collections.abc import Callable
from functools import partial
from urllib.parse import parse_qsl, urlencode, urlsplit

from descentlab.classroom.results import results_csv
from descentlab.classroom.teacher import Teacher
from descentlab.errors import InputError
from descentlab.experiment.experiment import Experiment
from descentlab.lessons.catalogue import load_catalogue
from descentlab.lessons.progress import Source, begin, source_in
from descentlab.live import nodes
from descentlab.live.class_page.answers import Answers
from descentlab.live.display import LINK_KEYS
from descentlab.live.lineup import Lineup
from descentlab.live.nodes import Node
from descentlab.live.screens import share
from descentlab.live.screens.lessons import LessonScreen
from descentlab.live.state import LabState
from descentlab.sharing import links
from descentlab.sharing.addresses import Addresses
from descentlab.sharing.classroom import local_addresses

_LOCAL = "Only this computer can open this link. Start the app with descentlab --classroom."


class Board:
    def __init__(
        self, state: LabState, teacher: Teacher, lessons: LessonScreen, forget: Callable[[], None]
    ) -> None:
        self._state, self.teacher, self._forget = state, teacher, forget
        self._lessons, self._catalogue = lessons, load_catalogue().lessons
        self._networks = local_addresses() if links.JOIN_VARIABLE in os.environ else []
        self._chosen = self._network = self._student = ""
        self._answers: Answers | None = None
        self.refresh()

    def refresh(self) -> bool:
        """Read the class again. False if it has been deleted."""
        if (standing := self.teacher.standing()) is None:
            return False
        self.standing, activity = standing, standing.activity
        if activity and not (self._answers and self._answers.activity.id == activity.id):
            self._answers = Answers(self._state, self.teacher, activity, self.refresh)
        if activity and self._answers:
            self._answers.refresh(activity, standing.students)
        return True

    def lineup(self) -> Lineup | None:
        return self._answers.lineup() if self._answers else None

    def describe(self) -> Node:
        answers = self._answers
        if answers and answers.lineup():
            return answers.describe_run()
        actions = nodes.group(
            "actions", self._sender(), self._manager(), share.present_button(self._state)
        )
        first = "Once students have joined, send them to a lesson. Their answers appear here."
        return nodes.group(
            "board",
            nodes.group("board-side", self._invitation(), self._register()),
            nodes.group(
                "board-main", actions, answers.describe() if answers else self._names(first)
            ),
        )

    @property
    def _addresses(self) -> Addresses:
        addresses = self._state.addresses.for_others()
        if not (self._network and self._state.addresses.local):
            return addresses
        host = urlsplit(addresses.base).hostname or ""
        return addresses.model_copy(update={"base": addresses.base.replace(host, self._network, 1)})

    def _invitation(self) -> list[Node | None]:
        addresses, code = self._addresses, self.teacher.code
        link = addresses.link(f"c/{code}", {})
        return [
            nodes.words("class-link", link.removeprefix("http://"), "class-link"),
            Node("image", "class-qr", {"label": "QR code to join", "source": share.qr_code(link)}),
            nodes.words("class-code", code, "class-code"),
            nodes.words("class-local", _LOCAL, "note") if addresses.local else None,
        ]

    def _register(self) -> Node:
        students = self.standing.students.values()
        here = sum(student.here for student in students)
        label = f"{here:,} here, of {len(students):,} who have joined"
        return nodes.drawer("register", label, self._names("") if self._answers else None)

    def _names(self, heading: str) -> Node:
        """One text for all, since a node for each of 500 names would slow each update down."""
        students = self.standing.students.values()
        here, away = ([s.name for s in students if s.here == wanted] for wanted in (True, False))
        return nodes.group(
            "names",
            nodes.words("names-heading", heading) if heading else None,
            nodes.words("names-here", " · ".join(here), "strong"),
            nodes.words("names-away", "Away: " + " · ".join(away), "note") if away else None,
        )

    def _sender(self) -> Node:
        titles = {
            name: f"{i}. {lesson.title}"
            for i, (name, lesson) in enumerate(self._catalogue.items(), 1)
        }
        chosen = self._chosen or next(iter(titles))
        shared = self._lessons.shared_source
        return nodes.dialog(
            self._state,
            "send",
            "Send the class to…",
            nodes.menu("send-menu", "A lesson", titles, chosen, partial(setattr, self, "_chosen")),
            nodes.button(
                "send-lesson",
                "Send to this lesson",
                partial(self._send_lesson, ("lesson", chosen)),
                look="primary",
            ),
            shared
            and nodes.button(
                "send-shared",
                "Send to the lesson that I opened last",
                partial(self._send_lesson, shared),
            ),
            nodes.button(
                "send-experiment",
                "Send to my experiment in the Playground",
                lambda: self._send_experiment(self._state.experiment),
            ),
            nodes.text_box(
                "send-link", "Or paste the link of a lesson or an experiment", "", self._send_link
            ),
        )

    def _send_lesson(self, source: Source) -> None:
        self._send("lessons", dict([source]), begin(source, self._catalogue).lesson.title)

    def _send_experiment(self, experiment: Experiment) -> None:
        if experiment.dataset == "table":
            raise InputError("Your table stays on your own page, so a class cannot be sent to it")
        self._state.check(experiment)
        self._send("", links.to_query(experiment), f"{experiment.entry.label} in the Playground")

    def _send_link(self, link: str) -> None:
        query = dict(
            parse_qsl(link.strip().partition("?")[2].partition("#")[0], keep_blank_values=True)
        )
        fields = {key: text for key, text in query.items() if key not in (*LINK_KEYS, "present")}
        if source := source_in(query):
            self._send_lesson(source)
        elif fields:
            self._send_experiment(links.from_query(fields))
        else:
            raise InputError("This link holds no lesson and no experiment")

    def _send(self, page: str, query: dict[str, str], title: str) -> None:
        self.teacher.send_to(page, urlencode(query), title)
        self._state.dialog = ""
        self.refresh()

    def _manager(self) -> Node:
        contents = self._management() if self._state.dialog == "manage" else []
        return nodes.dialog(self._state, "manage", "Manage", contents)

    def _management(self) -> list[Node | None]:
        teacher, standing, state = self.teacher, self.standing, self._state
        names = {"": "Choose a student"} | {str(n): s.name for n, s in standing.students.items()}
        student = self._student if self._student in names else ""
        link = {
            "label": "Private link",
            "value": self._addresses.link("class", {"board": teacher.key}),
            "rows": 1,
        }
        networks = dict(zip(self._networks, self._networks, strict=True))
        network = self._network or urlsplit(self._addresses.base).hostname or ""

        def then_refresh(order: Callable[..., None], *values: object) -> None:
            order(*values)
            self.refresh()

        def close(deletes: bool) -> None:
            if deletes:
                teacher.delete_class()
            state.dialog = ""
            self._forget()

        return [
            nodes.button(
                "class-csv",
                "Download the results as CSV",
                lambda: state.outbox.download(
                    f"class-{teacher.code}.csv", results_csv(teacher, standing)
                ),
            ),
            nodes.toggle(
                "joinable",
                "New students can join",
                standing.joinable,
                partial(then_refresh, teacher.let_join),
            ),
            nodes.menu(
                "network",
                "The address that students use",
                networks,
                network,
                partial(setattr, self, "_network"),
            )
            if len(networks) > 1 and state.addresses.local
            else None,
            nodes.drawer(
                "private",
                "The private link to this board (not for the projector)",
                nodes.words(
                    "private-about",
                    "It opens the board on any computer. Whoever has it can delete the class.",
                    "note",
                ),
                Node("copy", "private-link", link),
                nodes.button("forget", "Forget the board on this computer", partial(close, False)),
            ),
            nodes.drawer(
                "removing",
                "Remove a student",
                nodes.menu(
                    "student", "Student", names, student, partial(setattr, self, "_student")
                ),
                nodes.button(
                    "remove",
                    "Remove, with all answers",
                    lambda: then_refresh(teacher.remove, int(student)),
                    disabled=not student,
                ),
            ),
            nodes.drawer(
                "deleting",
                "Delete the class",
                nodes.button(
                    "delete", "Delete all of its names and answers for good", partial(close, True)
                ),
            ),
        ]
