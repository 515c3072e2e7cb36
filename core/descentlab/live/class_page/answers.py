"""What a class has answered at one activity: predictions, attempts, the leaderboard, one run."""

import json
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial

from descentlab.classroom.activity import Activity
from descentlab.classroom.figure import attempts_figure, tried_settings
from descentlab.classroom.results import ranking
from descentlab.classroom.teacher import Attempt, Member, Teacher
from descentlab.compare.variation import phrase
from descentlab.errors import InputError
from descentlab.experiment.experiment import SETTINGS
from descentlab.figures import theme
from descentlab.lessons.goals import MEASURES
from descentlab.lessons.lesson import Question
from descentlab.lessons.markup import line_html
from descentlab.live import nodes
from descentlab.live.lineup import Lineup
from descentlab.live.nodes import Node
from descentlab.live.screens import share
from descentlab.live.state import LabState

_LEADERS = 10


class Answers:
    def __init__(
        self, state: LabState, teacher: Teacher, activity: Activity, changed: Callable[[], object]
    ) -> None:
        self._state, self._teacher, self._changed = state, teacher, changed
        self.activity = activity
        self._students: Mapping[int, Member] = {}
        self._predictions: dict[int, int] = {}
        self._attempts: dict[int, Attempt] = {}
        self._across = ""  # the setting along the chart
        self._on_show: int | None = None  # an attempt's number
        self._named = self._answer_shown = False
        self._figure: tuple[object, str] = None, ""

    def refresh(self, activity: Activity, students: Mapping[int, Member]) -> None:
        if activity != self.activity:
            self.activity = activity
        self._students, self._predictions = students, self._teacher.predictions(activity)
        known = self._attempts | self._teacher.attempts(activity, max(self._attempts, default=0))
        # An attempt can arrive from a student who joined after the students were read.
        newest = max(students, default=0)
        self._attempts = {
            n: a for n, a in known.items() if a.student in students or a.student > newest
        }

    def lineup(self) -> Lineup | None:
        if (attempt := self._attempts.get(self._on_show or 0)) is None:
            return None
        return Lineup((self.activity.with_differences(attempt.settings),), occasion=self._on_show)

    def describe(self) -> list[Node | None]:
        title = nodes.words("activity", self.activity.title, "heading", role="heading")
        try:
            lesson = self.activity.lesson
        except InputError as error:
            return [title, nodes.alert("activity-error", f"This lesson cannot be opened: {error}")]
        # The attempts would give the answer away, so they wait for the predictions.
        question = lesson.question if lesson else None
        hidden = question is not None and not self.activity.revealed
        left = [
            self._histogram(question) if question else None,
            self._progress(),
            *self._leaderboard(),
        ]
        right = None if hidden else self._chart()
        return [title, nodes.group("answers", nodes.group("tally", left), right)]

    def describe_run(self) -> Node:
        """One student's attempt, on the projector."""
        attempt, lineup = self._attempts[self._on_show or 0], self.lineup()
        assert lineup is not None
        e = lineup.experiments[0]
        said = ", ".join(phrase(n, getattr(e, n)) for n in attempt.settings if n in SETTINGS)
        whose = f"{self._name(attempt)}’s run" if self._named else "A student’s run"
        top = nodes.group(
            "top",
            nodes.words("whose", f"{whose}: {said or 'the settings as they were given'}", "strong"),
            nodes.group(
                "actions",
                nodes.toggle(
                    "named", "Show the name", self._named, partial(setattr, self, "_named")
                ),
                nodes.button("to-board", "Back to the board", partial(self._show, None)),
                share.present_button(self._state),
            ),
        )
        return nodes.group("results", top, nodes.stage())

    def _name(self, attempt: Attempt) -> str:
        return self._students.get(attempt.student, Member("A student", True)).name

    def _show(self, number: int | None) -> None:
        if number in self._attempts:
            self._state.check(self.activity.with_differences(self._attempts[number].settings))
        self._on_show, self._named = number, False

    def _order(self, give: Callable[[Activity, bool], None], on: bool) -> None:
        give(self.activity, on)
        self._changed()

    def _histogram(self, question: Question) -> Node:
        revealed, counts = self.activity.revealed, Counter(self._predictions.values())
        total = counts.total()
        bars = []
        for position, choice in enumerate(question.choices, 1):
            right = revealed and self._answer_shown and position == question.answer
            label = f"{'ABCDEF'[position - 1]}) {line_html(choice)}" + " <b>✓ right</b>" * right
            bar = {"label": f"{counts[position]:,}", "value": counts[position] / max(total, 1)}
            bars += [
                nodes.markup(f"choice-{position}", label),
                *[Node("progress", f"bar-{position}", bar)] * revealed,
            ]
        switch = partial(self._order, self._teacher.reveal, not revealed)
        answer = partial(setattr, self, "_answer_shown")
        return nodes.group(
            "histogram",
            nodes.markup("asked", f"<b>{line_html(question.text)}</b>"),
            bars,
            nodes.words("predicted", f"{total:,} of {len(self._students):,} have predicted."),
            nodes.group(
                "reveal-row",
                nodes.button(
                    "reveal",
                    "Hide the predictions" if revealed else "Reveal the predictions",
                    switch,
                    look="" if revealed else "primary",
                ),
                nodes.toggle("answer", "Mark the answer", self._answer_shown, answer)
                if revealed and question.answer  # a marked lesson keeps it back
                else None,
                look="actions",
            ),
        )

    def _progress(self) -> Node:
        attempts, total = self._attempts.values(), len(self._students)
        done = len({a.student for a in attempts if a.met or not self.activity.lesson})
        what = "have met the goal" if self.activity.lesson else "have finished a run"
        return Node(
            "progress",
            "met",
            {"label": f"{done:,} of {total:,} {what}.", "value": done / max(total, 1)},
        )

    def _leaderboard(self) -> list[Node]:
        activity, style = self.activity, MEASURES[self.activity.measure].style
        switch = nodes.toggle(
            "ranked",
            "Leaderboard, with names",
            activity.ranked,
            partial(self._order, self._teacher.rank),
        )
        leaders = ranking(activity, self._attempts)[:_LEADERS] if activity.ranked else []
        places = []
        for place, number in enumerate(leaders, 1):
            attempt = self._attempts[number]
            label = f"{place}. {self._name(attempt)}: {attempt.score:{style}}" + " ✓" * attempt.met
            places.append(
                nodes.button(f"leader {number}", label, partial(self._show, number), look="choice")
            )
        return [switch, *places]

    def _chart(self) -> Node:
        activity, attempts = self.activity, self._attempts
        offered = tried_settings(activity, attempts)
        across = self._across if self._across in offered else offered[0]
        version = (across, len(attempts), max(attempts, default=0))
        if version != self._figure[0]:
            self._figure = version, json.dumps(attempts_figure(activity, attempts, across))
        diverged = sum(attempt.score is None for attempt in attempts.values())
        about = f"{len(attempts):,} attempts" + f", of which {diverged:,} diverged" * bool(diverged)
        chart = {
            "figure": self._figure[1],
            "ink": theme.INK,
            "id": "attempt",
            "label": about,
            "done": len(attempts),
        }
        best = ranking(activity, attempts)[:1]

        def clicked(mark: str) -> None:
            self._show(next((number for number in attempts if mark == f"attempt,{number}"), None))

        return nodes.group(
            "attempts",
            nodes.group(
                "attempts-head",
                nodes.menu(
                    "across",
                    "Along the chart",
                    {n: SETTINGS[n].label for n in offered},
                    across,
                    partial(setattr, self, "_across"),
                    look="bare",
                ),
                nodes.button(
                    "show-best", "Show the best run", lambda: self._show(best[0]), disabled=not best
                ),
                nodes.words("attempts-about", f"{about}. Click a point to watch its run.", "note"),
                look="actions",
            ),
            Node("chart", "attempts-chart", chart, act=clicked),
        )
