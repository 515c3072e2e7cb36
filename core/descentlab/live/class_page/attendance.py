"""A student in a class: following the teacher, and passing on predictions and attempts."""

from contextlib import suppress

from descentlab.classroom.activity import Activity
from descentlab.classroom.student import Orders, Student
from descentlab.errors import InputError
from descentlab.experiment.experiment import Experiment
from descentlab.lessons.goals import MEASURES
from descentlab.live.screens.lessons import LessonScreen
from descentlab.live.screens.playground import PlaygroundScreen
from descentlab.live.screens.screen import Screen


class Attendance:
    """What it records is what this student's own Lab has trained, never a browser's word."""

    def __init__(self, student: Student, orders: Orders) -> None:
        self.student, self.orders = student, orders
        self._recorded: set[tuple[int, object]] = set()  # to spare the database

    def refresh(self) -> bool:
        """Read the teacher's orders again. False if the student is no longer in the class."""
        if (orders := self.student.orders()) is None:
            return False
        # An equal activity is kept, because it has read its lesson already.
        same = orders.activity == self.orders.activity
        self.orders = orders._replace(activity=self.orders.activity) if same else orders
        self._recorded.clear()
        return True

    def is_there(self, screen: Screen) -> bool:
        """Whether the screen shows what the class was sent to."""
        activity = self.orders.activity
        if activity is None:
            return False
        if isinstance(screen, LessonScreen):
            return screen.progress.source == activity.source
        return isinstance(screen, PlaygroundScreen) and (
            activity.source is None
            and screen.state.experiment.dataset == activity.experiment.dataset
        )

    def watch(self, screen: Screen) -> None:
        activity, display = self.orders.activity, screen.display
        if activity is None or not self.is_there(screen):
            return
        with suppress(InputError):  # the database is busy or full: the next change tries again
            if isinstance(screen, LessonScreen):
                self._watch_lesson(activity, screen)
            elif display.ended and display.stream and display.stream.timeline.end is not None:
                run = display.stream.runs[0]
                score = None if run.diverged else MEASURES[activity.measure].of(run, None)
                self._attempt(activity, run.experiment, score, met=False)

    def _watch_lesson(self, activity: Activity, screen: LessonScreen) -> None:
        choice = screen.progress.prediction
        if choice and (activity.id, "prediction") not in self._recorded:
            self.student.predict(activity, choice)
            self._recorded.add((activity.id, "prediction"))
        if screen.assessment:
            verdict = screen.assessment.strict
            score = None if verdict.diverged else verdict.values.get(activity.measure)
            self._attempt(activity, screen.progress.experiment, score, verdict.met)

    def _attempt(
        self, activity: Activity, experiment: Experiment, score: float | None, met: bool
    ) -> None:
        if (activity.id, experiment) not in self._recorded:
            self.student.attempt(activity, activity.differences(experiment), score, met)
            self._recorded.add((activity.id, experiment))
