"""Lessons: read, predict, run, reach the goal, and then the explanation."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from urllib.parse import parse_qsl, urlencode

from descentlab.analysis.scores import hides_test, revealed_sentence
from descentlab.errors import InputError
from descentlab.experiment.experiment import SETTINGS, Experiment
from descentlab.figures.scene import Permissions, ViewOptions
from descentlab.lessons.catalogue import load_catalogue
from descentlab.lessons.goals import Assessment, assess
from descentlab.lessons.progress import (
    Progress,
    Source,
    begin,
    holds_work,
    in_its_edition,
    source_in,
)
from descentlab.lessons.review import continuation
from descentlab.lessons.timing import Timing, time_both
from descentlab.live import nodes
from descentlab.live.lineup import Lineup
from descentlab.live.nodes import Node
from descentlab.live.screens import lesson_contents, lesson_words, share
from descentlab.live.screens.hand_in import HandIn
from descentlab.live.screens.lesson_datasets import DatasetMenu
from descentlab.live.screens.lesson_records import Records
from descentlab.live.screens.line_sliders import line_sliders
from descentlab.live.screens.screen import Screen
from descentlab.live.screens.settings import Remembered, SettingControls
from descentlab.live.state import LabState
from descentlab.training.run import TrainingRun
from descentlab.training.work import Work


class LessonScreen(Screen):
    def __init__(self, state: LabState) -> None:
        super().__init__(state)
        self._records, self._datasets = Records(), DatasetMenu()
        self.hand_in = HandIn(state, self._records, self._take_id)
        self._in_contents = self._on_show = False
        self._progress: Progress | None = None
        self._last: Source | None = None  # the lesson that the visitor was in
        self._judged: tuple[Lineup, Assessment | None] | None = None
        self._timing: Timing | None = None
        self._remembered = Remembered()

    @property
    def progress(self) -> Progress:
        assert self._progress is not None, "a lesson is entered before it is shown"
        return self._progress

    @property
    def shared_source(self) -> Source | None:
        """The lesson that the visitor was last in, if it came from a file or a link."""
        return self._last if self._last and self._last[0] == "shared" else None

    def open(self, query: Mapping[str, str]) -> None:
        self.catalogue = load_catalogue()
        source = source_in(query) or self._last or self._first()
        self._last = source = in_its_edition(source, query, self.catalogue.lessons)
        # A plain link to a lesson, as on a course page, leads back to the student's own work.
        undoes = (
            self.is_in(source)
            and self._on_show
            and not self._in_contents
            and "contents" not in query
        )
        self._enter(source, query if holds_work(query) or undoes else None)
        self._in_contents = "contents" in query
        self.display.read_link(query)

    def come_back(self) -> None:
        self.catalogue = load_catalogue()
        try:
            self._enter(self._last or self._first())
        except InputError:  # the lesson has left the teacher's folder
            self._enter(self._first())

    def leave(self) -> None:
        super().leave()
        self._on_show = False

    def start_afresh(self) -> None:
        self._records.set("attempt", self._last or self._first(), "")
        self.come_back()

    def link(self) -> dict[str, str]:
        if self._in_contents:
            return {"contents": "1"}
        return self.progress.to_query() | self.display.link()

    def store(self) -> dict[str, str]:
        last = urlencode([self._last]) if self._last else ""
        return self._records.items | self.hand_in.store() | {"tab:lesson": last}

    def restore(self, stored: Mapping[str, str]) -> None:
        self.hand_in.restore(stored)
        self._last = source_in(dict(parse_qsl(stored.get("tab:lesson", "")))) or self._last
        self._records.restore(stored)

    def lineup(self) -> Lineup | None:
        if self._in_contents:
            return None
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
                views=(lesson.view, *lesson.views) if lesson.views else (),
                hide=lesson.hide,
            ),
            paused=(progress.waiting and not self._answer_shown(progress.source))
            or progress.by_hand,
            occasion=(progress.source, lesson.goal, progress.undecided),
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
        due = due and not self.progress.needs_id
        if lineup and due and not self.assessment and "verdict" not in self.state.jobs:
            self._judged = lineup, None
            self.state.jobs.start("verdict", self._judge(lineup, self.progress))

    def describe(self) -> Node:
        if self._in_contents:
            return self._contents()
        progress, lesson = self.progress, self.progress.lesson
        controls = SettingControls(
            self.state,
            progress.experiment,
            self.edit,
            self._remembered,
            lesson.locked,
            lesson.budget,
            left_out={"dataset"} & set(lesson.controls),
        )
        names = [name for name in (*lesson.controls, *lesson.locked) if name in SETTINGS]
        source, records = progress.source, self._records
        show_contents = partial(setattr, self, "_in_contents", True)
        predict = None if self._answer_shown(source) else self._predict
        tested = records.get("tested", source)
        timed = lesson.timing and not (progress.waiting and predict)  # it would give the answer
        continued = continuation(lesson.experiment, self.state.rows_of)
        return nodes.group(
            "lesson",
            nodes.group(
                "lesson-words",
                lesson_contents.navigation(
                    self.catalogue.lessons, source, self._enter, show_contents
                ),
                lesson_words.mistakes(self.catalogue.mistakes),
                lesson_words.introduction(lesson),
                nodes.words("continued", continued, "note") if continued else None,
                self.hand_in.own_data(progress),
                lesson_words.questions(progress, predict),
                lesson_words.timing(self._timing, self._time) if timed else None,
                lesson_words.goals(progress, self.assessment),
            ),
            nodes.group(
                "lesson-run",
                nodes.group(
                    "lesson-controls",
                    line_sliders(self.display, progress.experiment, self.edit, progress.by_hand),
                    self._datasets.describe(progress, self._keep),
                    controls.each(names),
                ),
                nodes.stage(),
                look=" ".join(["lesson-run", *(f"without-{name}" for name in lesson.hide)]),
            ),
            nodes.group(
                "lesson-after",
                nodes.words("tested", tested, "test-score") if tested else None,
                lesson_words.help_offered(
                    progress, records.get("shown", source), partial(records.set, "shown", source)
                ),
                self.hand_in.written_answer(progress),
                self._ways_out(),
            ),
        )

    @property
    def assessment(self) -> Assessment | None:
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
            self._note_solved(progress, run)
        self._judged, self.news = (lineup, verdict), True

    def _note_solved(self, progress: Progress, run: TrainingRun) -> None:
        """The test score is given once, so that there is nothing to tune on it."""
        source = progress.source
        if hides_test(run.dataset) and not self._records.get("solved", source):
            sentence = "Your test score is given once, for your first run that met the goal."
            self._records.set("tested", source, f"{sentence} {revealed_sentence(run)}")
        self._records.set("solved", source, "1")
        if not progress.lesson.marked:
            self._records.set("shown", source, "explanation")

    def _answer_shown(self, source: Source) -> bool:
        return self._records.get("shown", source) == "explanation"

    def _first(self) -> Source:
        return "lesson", next(iter(self.catalogue.lessons))

    def is_in(self, source: Source) -> bool:
        """Whether the visitor is in this lesson already, as when Back undoes a first change."""
        return self._progress is not None and self._progress.source == source

    def _enter(self, source: Source, query: Mapping[str, str] | None = None) -> None:
        """Without a query, the lesson is as the student left it."""
        progress = begin(source, self.catalogue.lessons, self.hand_in.student_id)
        kept = dict(parse_qsl(self._records.get("attempt", source), keep_blank_values=True))
        # A prediction stands for good, and none can be made once the answer has been shown.
        if "prediction" in kept or self._answer_shown(source):
            query = query and {**query, "prediction": kept.get("prediction", "")}
        if query is not None:
            progress = progress.resumed(query)
        else:
            with suppress(InputError):  # the teacher may have locked a setting since
                progress = progress.resumed(kept)
        self._in_contents, self._on_show = False, True
        if not self.is_in(source):  # each lesson opens on the view that it is about
            self.display.first_view = progress.lesson.view
            self.display.options = ViewOptions(
                view=progress.lesson.view, test=bool(progress.experiment.validation_share)
            )
        self._keep(progress)

    def _keep(self, progress: Progress) -> None:
        self._progress, self._last = progress, progress.source
        self._records.set("attempt", progress.source, urlencode(progress.attempt_query()))

    def _predict(self, predictions: tuple[int, ...]) -> None:
        self._keep(replace(self.progress, predictions=predictions))

    def _take_id(self) -> None:
        self._enter(self.progress.source)

    def begin_anew(self, source: Source) -> None:
        """Have the page open next on this lesson, as it does for a new student."""
        self._records.forget(source)
        self._last = source

    def _time(self) -> None:
        self._timing = time_both()

    def _contents(self) -> Node:
        def forget() -> None:
            self._records.forget_all()
            self._enter(self._first())
            self.state.dialog, self._in_contents, self._judged = "", True, None

        opener = lesson_contents.opener(self.state, self._enter)
        sure = nodes.button("forget-all", "Forget my ticks, predictions and settings", forget)
        afresh = nodes.dialog(self.state, "course-afresh", "Start the course afresh", sure)
        lessons = self.catalogue.lessons
        return lesson_contents.contents(
            lessons, self._records, self.progress, self._enter, opener, afresh
        )

    def _ways_out(self) -> Node:
        progress = self.progress
        start = replace(progress, experiment=progress.lesson.experiment)
        return nodes.group(
            "actions",
            nodes.button("reset", "Reset", partial(self._keep, start), disabled=progress == start),
            self.hand_in.describe(progress),
            nodes.button(
                "to-playground",
                "Open in Playground",
                partial(self.state.open_in_playground, progress.experiment),
            ),
            share.buttons(self.state, dict([self.progress.source])),
        )
