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

    def look_at(self, tick: int) -> None:
        """Note what can be said of the furthest point, for when the screen gets there."""
        if self.notes and self.notes[-1]["tick"] == tick:
            return
        said: dict[str, Any] = {}
        if len(self._runs) > 1:
            if lost := [n for n, run in zip(self._names, self._runs, strict=True) if run.diverged]:
                said = {"kind": "diverged", "sentence": f"Diverged: {'; '.join(lost)}."}
        elif finding := diagnose(self._runs[0]):
            said = asdict(finding)
        kinds = [note.get("kind") for note in self.notes[-2:]]
        if kinds == [said.get("kind")] * 2:  # keep when it began, and the newest evidence
            self.notes.pop()
        if said or self.notes:
            self.notes = [*self.notes[-7:], {"tick": tick, **said}]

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
