"""Step by step: one update, a stage at a time, in numbers that a calculator can redo."""

import json
from collections.abc import Mapping
from functools import lru_cache, partial
from html import escape
from itertools import islice

from descentlab.analysis.one_update import Stepper, Update
from descentlab.errors import InputError
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.settings import shown
from descentlab.figures import theme
from descentlab.figures.stepping import names, sheet
from descentlab.figures.stepping.layout import Stage
from descentlab.figures.stepping.stages import move, stage, stage_names
from descentlab.figures.stepping.tags import tag
from descentlab.figures.stepping.worked_example import WORKED_EXAMPLE
from descentlab.live import nodes
from descentlab.live.nodes import Node
from descentlab.live.screens import share
from descentlab.live.screens.playground import PlaygroundScreen
from descentlab.live.screens.screen import Screen
from descentlab.live.screens.stepping_choices import example_choice, weight_choices
from descentlab.live.screens.stepping_place import PLACE_KEYS, Place, read_count, read_weight
from descentlab.training.budget import STEP_BY_STEP
from descentlab.training.work import Work

# A nearby update is found before the screen is drawn, so that the screen does not blink.
_SLICES_AT_ONCE = 6
_HINT = "Click any number to see where it comes from. The arrow keys go back and on."


class SteppingScreen(Screen):
    def __init__(self, playground: PlaygroundScreen) -> None:
        super().__init__(playground.state)
        self._playground = playground
        self._in_example, self._in_run = Place(WORKED_EXAMPLE), Place(self.state.experiment)
        self._worked, self._paused_at, self._shows_code = True, 0, False
        self._stepper: Stepper | None = None
        self._update: Update | None = None
        self._sought, self._progress = 0, 0.0
        self._stage = lru_cache(1)(stage)  # a click on a number leaves the stage as it is

    @property
    def place(self) -> Place:
        return self._in_example if self._worked else self._in_run

    def come_back(self) -> None:
        """The place holds until the experiment changes, or the Playground is paused elsewhere."""
        experiment, paused_at = self.state.experiment, self._playground.paused_step
        if (experiment, paused_at) != (self._in_run.experiment, self._paused_at):
            self._in_run, self._worked = Place(experiment, paused_at + 1), False
        self._paused_at = paused_at

    def open(self, query: Mapping[str, str]) -> None:
        own = (*PLACE_KEYS, "worked")
        super().open({key: text for key, text in query.items() if key not in own})
        if (worked := query.get("worked", "0")) not in ("0", "1"):
            raise InputError(f"worked must be 1 or 0 (got {shown(worked)})")
        self.come_back()
        if worked == "1":
            self._in_example = Place.read(WORKED_EXAMPLE, query)
        else:
            self._in_run = Place.read(self.state.experiment, query)
        self._worked = worked == "1"

    def start_afresh(self) -> None:
        super().start_afresh()
        self._in_example, self._in_run = Place(WORKED_EXAMPLE), Place(Experiment())

    def leave(self) -> None:
        super().leave()
        self._stepper = self._update = None
        self._stage.cache_clear()

    def link(self) -> dict[str, str]:
        return super().link() | ({"worked": "1"} if self._worked else {}) | self.place.link()

    def start_jobs(self) -> None:
        place = self.place
        if self.state.needs_table(place.experiment):
            return
        if self._stepper is None or self._stepper.run.experiment != place.experiment:
            self._stepper, self._update = None, None  # never two of them in memory
            self.state.request([place.experiment], STEP_BY_STEP).check()
            self._stepper = Stepper(place.experiment, self.state.dataset(place.experiment))
        elif self._sought == place.update and (self._update or "stepping" in self.state.jobs):
            return
        self.state.jobs.cancel("stepping")
        self._stage.cache_clear()
        self._update, self._sought, work = None, place.update, self._seek(self._stepper, place)
        if len(list(islice(work, _SLICES_AT_ONCE))) == _SLICES_AT_ONCE:
            self.state.jobs.start("stepping", work)

    def _seek(self, stepper: Stepper, place: Place) -> Work[None]:
        work = stepper.update(place.update)
        try:
            while True:
                progress = round(next(work), 2)
                self._progress, self.news = progress, progress != self._progress
                yield progress
        except StopIteration as found:
            self._update, self.news = found.value, True
        if self._update and self._update.number < place.update:  # the run ends earlier
            place.update = self._sought = self._update.number

    def describe(self) -> Node:
        self.start_jobs()  # a click can arrive together with the move that leads here
        place, stepper = self.place, self._stepper
        if self.state.needs_table(place.experiment) or stepper is None:
            return nodes.group("stepping", self._top(None), self.table_notice(place.experiment))
        if self._update:
            body = self._body(self._update, stepper)
        elif stepper.last:
            label = f"Training up to update {min(place.update, stepper.last):,}"
            body = Node("progress", "seeking", {"label": label, "value": self._progress})
        else:
            text = "This run diverges in its first update. Try a lower learning rate."
            way_out = self.go_to("to-playground", "Open the Playground", "")
            body = nodes.group("notice", nodes.alert("diverges", text), way_out)
        return nodes.group("stepping", self._top(stepper), self._stages(stepper), body)

    def _top(self, stepper: Stepper | None) -> Node:
        def choose(worked: bool) -> None:
            self._worked = worked

        runs = {True: "Worked example", False: f"Your run: {self.state.experiment.entry.label}"}
        buttons = (
            nodes.button(key, label, partial(choose, worked), current=worked == self._worked)
            for key, (worked, label) in zip(("worked", "own-run"), runs.items(), strict=True)
        )
        parts: list[Node] = []
        if stepper and stepper.last:
            number = f"{min(self.place.update, stepper.last)}"
            go = partial(self._go_to_update, stepper)
            where = f"of {stepper.last:,}"
            if (u := self._update) and u.batches > 1:
                where += f": epoch {u.epoch:,}, batch {u.batch:,} of {u.batches:,}"
            parts = [
                nodes.text_box("update", "Update", number, go, most=16),
                nodes.words("where", where),
            ]
        return nodes.group(
            "stepping-top",
            nodes.group("runs", buttons, look="switch", label="Run"),
            nodes.group("update-choice", parts),
            nodes.group("actions", share.buttons(self.state, self.link())),
        )

    def _go_to_update(self, stepper: Stepper, text: str) -> None:
        self.place.update = min(read_count("The update", text), stepper.last)

    def _stages(self, stepper: Stepper) -> Node | None:
        place, titles = self.place, stage_names(self.place.experiment)

        def go(update: int, position: int) -> None:
            place.update, place.stage, place.number = update, position, ""

        def arrow(key: str, label: str, by: int, shortcut: str, look: str = "") -> Node:
            here = min(place.update, stepper.last), place.stage
            there = move(*here, by, len(titles), stepper.last)
            fields = {"label": label, "shortcut": shortcut, "disabled": there == here, "look": look}
            return Node("shortcut", key, fields, act=lambda _: go(*there))

        buttons = (
            nodes.button(
                f"stage-{i}", title, partial(go, place.update, i), current=i == place.stage
            )
            for i, title in enumerate(titles)
        )
        steps = (
            arrow("back", "Back", -1, "ArrowLeft"),
            arrow("next", "Next", 1, "ArrowRight", "primary"),
        )
        return (
            nodes.group(
                "stepping-stages",
                nodes.group("steps", steps),
                nodes.group("stages", buttons, look="switch", label="Stage"),
            )
            if stepper.last
            else None
        )

    def _body(self, update: Update, stepper: Stepper) -> Node:
        place = self.place
        number = names.find(update, place.number)
        picked, title = number.name if number else "", stage_names(place.experiment)[place.stage]
        focus = place.focus(update)._replace(path=picked if picked.startswith("path") else "")
        now = self._stage(update, place.stage, focus)
        ends = stepper.run.diverged and update.number == stepper.last
        side = nodes.group(
            "stepping-side",
            nodes.group(
                "stepping-choices",
                example_choice(place, update),
                weight_choices(place, update) if isinstance(now.picture, str) else None,
            ),
            self._picture(now, picked),
            nodes.words("caption", now.caption, "note"),
            [nodes.alert("ends", "The next update diverges, so the run stops here")] * ends,
        )
        code = self._code(update, title) if self._shows_code else ""
        switch = partial(setattr, self, "_shows_code")
        detail = None
        if number:
            close = {"label": "Close", "shortcut": "Escape"}
            detail = nodes.group(
                "detail",
                self._sheet(
                    "number",
                    "The chosen number",
                    sheet.explained(number),
                    number.name,
                    live="polite",
                ),
                Node("shortcut", "close", close, act=lambda _: setattr(place, "number", "")),
            )
        work = nodes.group(
            "stepping-work",
            self._sheet(
                "workings", title, code + now.sheet, f"{title} {bool(code)}", picked=picked
            ),
            detail,
            nodes.group(
                "stepping-foot",
                nodes.words("hint", _HINT, "note"),
                nodes.toggle("code", "NumPy code", self._shows_code, switch),
            ),
        )
        return nodes.group("stepping-body", side, work)

    def _sheet(self, key: str, label: str, html: str, subject: str, **more: str) -> Node:
        """It scrolls back to its top when its `subject` changes."""
        fields = {"label": label, "html": html, "subject": subject, "scrolls": True, **more}
        return Node("sheet", key, fields, act=self._pick)

    def _picture(self, now: Stage, picked: str) -> Node:
        if isinstance(now.picture, str):
            fields = {"html": now.picture, "picked": picked, "look": "stepping-picture"}
            return Node("sheet", "diagram", fields, act=self._pick)

        def choose(mark: str) -> None:
            self.place.example = read_count("The example", mark.rpartition(",")[2]) - 1
            self.place.number = ""

        chart = {
            "figure": json.dumps(now.picture),
            "ink": theme.INK,
            "label": now.caption,
            "id": "",
        }
        return Node("chart", "batch-chart", chart, act=choose)

    def _pick(self, name: str) -> None:
        place = self.place
        if name.startswith("edge-"):
            place.weight, place.number = read_weight(name.removeprefix("edge-")), ""
        elif self._update and names.find(self._update, name):
            place.number = name

    def _code(self, update: Update, title: str) -> str:
        # Jinja would hold up the start of the static site.
        from descentlab.sharing.script_lines import stage_lines
        from descentlab.sharing.scripts import write_script

        experiment = self.place.experiment
        script = write_script(experiment, update.dataset, "numpy", abridged=True)
        lines = stage_lines(script, title, update.settings.optimizer)
        about = "These lines of the run's NumPy script do this stage for all examples at once."
        return sheet.note(about) + tag("pre", "code", escape(lines))
