"""Findings: what can be said of a run in trouble, each note for the tick from which it holds."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from descentlab.analysis.diagnosis import diagnose
from descentlab.analysis.remedies import advise
from descentlab.training.run import TrainingRun
from descentlab.training.work import Work


class Findings:
    def __init__(self, runs: Sequence[TrainingRun], names: Sequence[str]) -> None:
        self._runs, self._names = runs, names
        self.notes: list[dict[str, Any]] = []
        self._latest: dict[str, Any] = {}  # before any advice was added to it

    def look_at(self, tick: int) -> None:
        """Note what can be said of the furthest point, for when the screen gets there."""
        if self.notes and self.notes[-1]["tick"] == tick:
            return
        said = self._latest = self._say()
        kinds = [note.get("kind") for note in self.notes[-2:]]
        if kinds == [said.get("kind")] * 2:  # keep when it began, and the newest evidence
            self.notes.pop()
        if said or self.notes:
            self.notes = [*self.notes[-7:], {"tick": tick, **said}]

    def look_again(self, tick: int) -> None:
        """After the threshold has moved. Advice stays if what it was about still holds."""
        if self._say() != self._latest:
            self.notes = [note for note in self.notes if note["tick"] < tick]
            self.look_at(tick)

    def _say(self) -> dict[str, Any]:
        if len(self._runs) == 1:
            return asdict(finding) if (finding := diagnose(self._runs[0])) else {}
        lost = [name for name, run in zip(self._names, self._runs, strict=True) if run.diverged]
        return {"kind": "diverged", "sentence": f"Diverged: {'; '.join(lost)}."} if lost else {}

    @property
    def wants_advice(self) -> bool:
        """Whether a lone run has ended in trouble, and no remedy has been looked for yet."""
        latest = self.notes[-1] if self.notes else {}
        ended = len(self._runs) == 1 and self._runs[0].status != "running"
        return ended and "kind" in latest and "remedy" not in latest

    def advise(self) -> Work[None]:
        if advice := (yield from advise(self._runs[0])):
            self.notes = [*self.notes[:-1], self.notes[-1] | asdict(advice)]

    def remedy_at(self, tick: int) -> dict[str, Any]:
        """The fields that the button on screen at this tick sets."""
        notes = [note for note in self.notes if note["tick"] <= tick]
        return dict(notes[-1].get("fields") or {}) if notes else {}
