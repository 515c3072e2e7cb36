"""Lessons: read, predict, run, reach the goal, and then the explanation."""

from base64 import b64decode
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from urllib.parse import parse_qsl, urlencode

from descentlab.errors import InputError
from descentlab.experiment.experiment import SETTINGS, Experiment
from descentlab.figures.scene import Permissions, ViewOptions
from descentlab.lessons.catalogue import load_catalogue
from descentlab.lessons.files import MAX_LESSON_BYTES, file_name, pack, read_lesson
from descentlab.lessons.goals import Assessment, assess
from descentlab.lessons.progress import (
    Progress,
    Source,
    begin,
    source_in,
    source_key,
    source_of_link,
)
from descentlab.lessons.results import MAX_NAME, Result, write_result
from descentlab.lessons.timing import Timing, time_both
from descentlab.live import nodes
from descentlab.live.display import Lineup
from descentlab.live.nodes import Node
from descentlab.live.screens import lesson_words, share
from descentlab.live.screens.line_sliders import line_sliders
from descentlab.live.screens.screen import Screen
from descentlab.live.screens.settings import Remembered, SettingControls
from descentlab.live.state import LabState
from descentlab.training.work import Work


class LessonScreen(Screen):
    def __init__(self, state: LabState) -> None:
        super().__init__(state)
        self.student = ""
        # By `source_key`. Queries are kept, not lessons, so that an edit to a file shows at once.
        self._attempts: dict[str, str] = {}
        self._solved: set[str] = set()
        self._progress: Progress | None = None
        self._last: Source | None = None  # the lesson that the visitor was in
        self._judged: tuple[Lineup, Assessment | None] | None = None
        self._timing: Timing | None = None
        self._remembered = Remembered()

    @property
    def progress(self) -> Progress:
        assert self._progress is not None, "a lesson is entered before it is shown"
        return self._progress

    def open(self, query: Mapping[str, str]) -> None:
        self.catalogue = load_catalogue()
        source = source_in(query) or self._last or self._first()
        # A plain link to a lesson, as on a course page, leads back to the student's own work.
        own = any(key in SETTINGS or key == "prediction" for key in query)
        self._last = source
        self._enter(source, query if own or self._in(source) else None)
        self.display.read_link(query)

    def come_back(self) -> None:
        self.catalogue = load_catalogue()
        try:
            self._enter(self._last or self._first())
        except InputError:  # the lesson has left the teacher's folder
            self._enter(self._first())

    def start_afresh(self) -> None:
        self._attempts[source_key(self._last or self._first())] = ""
        self.come_back()

    def link(self) -> dict[str, str]:
        return self.progress.to_query() | self.display.link()

    def store(self) -> dict[str, str]:
        stored = {f"attempt:{key}": query for key, query in self._attempts.items()}
        stored |= {f"solved:{key}": "1" for key in self._solved}
        last = urlencode([self._last]) if self._last else ""
        return stored | {"student": self.student, "tab:lesson": last}

    def restore(self, stored: Mapping[str, str]) -> None:
        self.student = stored.get("student", self.student)[:MAX_NAME]
        self._last = source_in(dict(parse_qsl(stored.get("tab:lesson", "")))) or self._last
        for name, text in stored.items():
            kind, _, key = name.partition(":")
            if kind == "attempt":
                self._attempts[key] = text
            elif kind == "solved" and text:
                self._solved.add(key)

    def lineup(self) -> Lineup:
        progress, lesson = self.progress, self.progress.lesson
        rivals = lesson.rivals
        return Lineup(
            (progress.experiment, *(experiment for _, experiment in rivals)),
            ("Yours", *(label for label, _ in rivals)) if rivals else (),
            Permissions(
                points="points" in lesson.controls,
                weights="weights" in lesson.controls,
                threshold="threshold" in lesson.controls,
                layers="hidden" in lesson.controls and progress.experiment.applies("hidden"),
            ),
            paused=progress.waiting or progress.by_hand,
            occasion=(progress.source, lesson.goal, progress.prediction),
        )

    def edit(self, experiment: Experiment) -> None:
        progress = self.progress.edited(experiment)
        self.state.check(progress.experiment)
        self._keep(progress)

    def start_jobs(self) -> None:
        lineup = self.lineup()
        if self._judged and self._judged[0] != lineup:
            self._judged = None
            self.state.jobs.cancel("verdict")
        due = self.display.ended or (self.progress.by_hand and not self.display.hold)
        if due and not self._verdict and "verdict" not in self.state.jobs:
            self._judged = lineup, None
            self.state.jobs.start("verdict", self._judge(lineup, self.progress))

    def describe(self) -> Node:
        progress, lesson = self.progress, self.progress.lesson
        controls = SettingControls(
            self.state,
            progress.experiment,
            self.edit,
            self._remembered,
            lesson.locked,
            lesson.budget,
        )
        names = [name for name in (*lesson.controls, *lesson.locked) if name in SETTINGS]
        solved = source_key(progress.source) in self._solved
        return nodes.group(
            "lesson",
            nodes.group(
                "lesson-words",
                self._navigation(),
                lesson_words.mistakes(self.catalogue.mistakes),
                lesson_words.introduction(lesson),
                lesson_words.question(progress, self._predict),
                lesson_words.timing(self._timing, self._time) if lesson.timing else None,
                lesson_words.goals(lesson, self._verdict),
            ),
            nodes.group(
                "lesson-run",
                nodes.group(
                    "lesson-controls",
                    line_sliders(self.display, progress.experiment, self.edit),
                    controls.each(names),
                ),
                nodes.stage(),
            ),
            nodes.group(
                "lesson-after", lesson_words.explanation(progress, solved), self._ways_out()
            ),
        )

    @property
    def _verdict(self) -> Assessment | None:
        return self._judged[1] if self._judged and self._judged[0] == self.lineup() else None

    def _judge(self, lineup: Lineup, progress: Progress) -> Work[None]:
        """The Lab trains the run itself: a browser's word that it has ended only says when."""
        stream = self.display.stream
        run = stream.runs[0] if stream else None
        if run is None or run.status == "running":
            run = self.state.start_run(progress.experiment)
            yield from run.to_the_end()
        verdict = yield from assess(progress.lesson.goal, run)
        if verdict.strict.met:
            self._solved.add(source_key(progress.source))
        self._judged, self.news = (lineup, verdict), True

    def _first(self) -> Source:
        return "lesson", next(iter(self.catalogue.lessons))

    def _in(self, source: Source) -> bool:
        """Whether the visitor is in this lesson already, as when Back undoes a first change."""
        return self._progress is not None and self._progress.source == source

    def _enter(self, source: Source, query: Mapping[str, str] | None = None) -> None:
        """Without a query, the lesson is as the student left it."""
        progress = begin(source, self.catalogue.lessons)
        if query is not None:
            progress = progress.resumed(query)
        else:
            with suppress(InputError):  # the teacher may have locked a setting since
                kept = self._attempts.get(source_key(source), "")
                progress = progress.resumed(dict(parse_qsl(kept, keep_blank_values=True)))
        if not self._in(source):  # each lesson opens on the view that it is about
            self.display.first_view = progress.lesson.view
            self.display.options = ViewOptions(view=progress.lesson.view)
        self._keep(progress)

    def _keep(self, progress: Progress) -> None:
        self._progress, self._last = progress, progress.source
        self._attempts[source_key(progress.source)] = urlencode(progress.attempt_query())

    def _predict(self, position: int) -> None:
        self._keep(replace(self.progress, prediction=position))

    def _time(self) -> None:
        self._timing = time_both()

    def _navigation(self) -> Node:
        lessons, (kind, name) = self.catalogue.lessons, self.progress.source
        names = list(lessons)
        here = names.index(name) if kind == "lesson" else -1
        titles = {
            name: f"{number}. {lesson.title}"
            + " ✓" * (source_key(("lesson", name)) in self._solved)
            for number, (name, lesson) in enumerate(lessons.items(), 1)
        }

        def step(key: str, label: str, position: int) -> Node:
            inside = 0 <= position < len(names)
            return nodes.button(
                key, label, lambda: self._enter(("lesson", names[position])), disabled=not inside
            )

        return nodes.group(
            "lesson-navigation",
            step("previous", "Previous", here - 1),
            nodes.menu(
                "lesson-menu",
                "Lesson",
                titles if here >= 0 else {"": "All lessons"} | titles,
                name if here >= 0 else "",
                lambda name: self._enter(("lesson", name)) if name else None,
                look="bare",
            ),
            step("next", "Next", here + 1),
        )

    def _ways_out(self) -> Node:
        progress = self.progress
        start = replace(progress, experiment=progress.lesson.experiment)
        return nodes.group(
            "actions",
            nodes.button("reset", "Reset", partial(self._keep, start), disabled=progress == start),
            self._hand_in(),
            nodes.button(
                "to-playground",
                "Open in Playground",
                partial(self.state.open_in_playground, progress.experiment),
            ),
            nodes.dialog(
                self.state,
                "open-lesson",
                "Open a lesson",
                nodes.file_box("lesson-file", "A lesson file", MAX_LESSON_BYTES, self._open_file),
                nodes.text_box("lesson-link", "Or a lesson's link", "", self._open_link),
            ),
            share.buttons(self.state, dict([self.progress.source])),
        )

    def _open_file(self, encoded: str) -> None:
        try:
            self._enter(("shared", pack(read_lesson(b64decode(encoded)))))
        except ValueError as error:
            raise InputError(f"This file cannot be opened: {error}") from None
        self.state.dialog = ""

    def _open_link(self, link: str) -> None:
        try:
            self._enter(source_of_link(link))
        except InputError as error:
            raise InputError(f"This link cannot be opened: {error}") from None
        self.state.dialog = ""

    def _hand_in(self) -> Node:
        def name(typed: str) -> None:
            self.student = typed.strip()[:MAX_NAME]

        return nodes.dialog(
            self.state,
            "hand-in",
            "Hand in",
            nodes.text_box("student", "Your name", self.student, name, most=MAX_NAME),
            nodes.button("download-result", "Download your result", self._download, look="primary"),
            nodes.words(
                "result-note",
                "It holds the settings on screen, for your teacher to replay.",
                "note",
            ),
        )

    def _download(self) -> None:
        if not self.student:
            raise InputError("Type your name first")
        progress, title = self.progress, self.progress.lesson.title
        result = Result(
            student=self.student,
            lesson=title,
            prediction=progress.prediction,
            experiment=progress.experiment,
        )
        name = file_name(title, self.student, suffix=".json")
        self.state.outbox.download(name, write_result(result))
