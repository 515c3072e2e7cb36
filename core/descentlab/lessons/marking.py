"""Marking: a pile of homework becomes a table. The page and `descentlab check` both use this."""

from collections.abc import Iterable

from descentlab.lessons.checker import Entry, Replay, Row, read_entry, replay
from descentlab.lessons.copies import find_copies
from descentlab.lessons.lesson import Lesson
from descentlab.lessons.second_marker import second_marker
from descentlab.lessons.submissions import Submission
from descentlab.training.work import Work, part_of

NO_ANSWERS = (
    "This is the students' copy of the lesson, so their choices are listed but not marked. "
    "Give the teacher's file to have them marked."
)
_READING = 0.03  # its share of the progress
_WORTH_A_PROCESS = 20  # replays; starting one takes about as long as ten


class Marking:
    def __init__(
        self, lesson: Lesson, submissions: Iterable[Submission], earlier: Marking | None = None
    ) -> None:
        """No run is replayed that `earlier` has got to."""
        self.lesson, self._submissions = lesson, list(submissions)
        self.entries: list[Entry] = []
        # A class hands in the same few runs many times.
        self._verdicts: dict[Replay, Row] = dict(earlier._verdicts) if earlier else {}

    def work(self) -> Work[None]:
        for name, data, problem in self._submissions:
            broken = Entry({"status": "broken", "reason": problem}, self.lesson)
            self.entries.append(broken if problem else read_entry(self.lesson, data))
            self.entries[-1].row["file"] = name
            yield _READING * len(self.entries) / len(self._submissions)
        verdicts = self._verdicts
        replays = dict.fromkeys(entry.replay for entry in self.entries if entry.replay)
        left = [one for one in replays if one not in verdicts]
        known = len(verdicts)
        # The second marker starts from the other end, so that neither ever waits for the other.
        with second_marker(left[::-1] if len(left) >= _WORTH_A_PROCESS else [], verdicts):
            for one in left:
                if one not in verdicts:
                    share = (1 - _READING) / len(left)
                    start = _READING + share * (len(verdicts) - known)
                    verdicts[one] = yield from part_of(replay(*one), start, start + share)

    def rows(self) -> list[Row]:
        """Once the work is done."""
        rows = [e.row | (self._verdicts[e.replay] if e.replay else {}) for e in self.entries]
        for one, other in find_copies(self.entries).items():
            rows[one]["same_as"] = rows[other]["file"]
        return rows
