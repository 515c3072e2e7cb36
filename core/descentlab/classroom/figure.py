"""A class's attempts as points of one setting against the score."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from descentlab.classroom.activity import Activity
from descentlab.classroom.teacher import Attempt
from descentlab.compare.variation import value_label
from descentlab.experiment.experiment import SETTINGS
from descentlab.figures import theme
from descentlab.lessons.goals import MEASURES

_MOST_POINTS = 3000  # the latest


def tried_settings(activity: Activity, attempts: Mapping[int, Attempt]) -> list[str]:
    """The settings that students have changed, the most often changed first."""
    changed = Counter(name for attempt in attempts.values() for name in attempt.settings)
    free = activity.lesson.controls if activity.lesson else ()
    names = dict.fromkeys([*(name for name, _ in changed.most_common()), *free])
    if activity.lesson and activity.lesson.own_data:  # it differs, but nobody chose it
        names.pop("data_seed", None)
    return [n for n in names if n in SETTINGS and SETTINGS[n].section] or ["learning_rate"]


def attempts_figure(activity: Activity, attempts: Mapping[int, Attempt], name: str) -> theme.Figure:
    start, measure = activity.experiment.to_fields().get(name), MEASURES[activity.measure]
    shown = {n: a for n, a in list(attempts.items())[-_MOST_POINTS:] if a.score is not None}
    values: dict[int, Any] = {
        number: attempt.settings.get(name, start) for number, attempt in shown.items()
    }
    x = theme.axis(SETTINGS[name].label.lower())
    if all(type(value) in (int, float) for value in values.values()):
        low, high = min(values.values(), default=0), max(values.values(), default=0)
        x["type"] = "log" if low > 0 and high > 30 * low else "linear"
    else:
        ordered = sorted(values.values(), key=_order)
        x |= {
            "type": "category",
            "categoryarray": [*dict.fromkeys(_label(name, v) for v in ordered)],
        }
        values = {number: _label(name, value) for number, value in values.items()}

    traces = []
    kinds = {False: "goal not met", True: "goal met"} if activity.lesson else {False: "a run"}
    for met, label in kinds.items():
        numbers = [number for number, attempt in shown.items() if attempt.met == met]
        marker = {"color": theme.color(2 * met), "symbol": theme.symbol(2 * met), "size": 12}
        traces.append(
            theme.key(label, marker=marker | {"opacity": 0.6})
            | {
                "x": [values[number] for number in numbers],
                "y": [shown[number].score for number in numbers],
                "customdata": [[number] for number in numbers],
                "hovertemplate": "%{x}, %{y}<extra></extra>",
            }
        )
    y = theme.axis(measure.label, tickformat="~%" if measure.share else "~g")
    if not shown:  # Plotly would make up a scale, such as an accuracy of up to 400%
        x["showticklabels"] = y["showticklabels"] = False
    return theme.figure(traces, x, y, {"l": 70}, uirevision=f"{activity.id} {name}")


def _label(name: str, value: Any) -> str:
    value = tuple(value) if isinstance(value, list) else value
    return "–" if value is None else theme.plain(value_label(name, value), 16)


def _order(value: Any) -> tuple[float, str]:
    """Numbers by their size, layers by their units, and then words."""
    numbers = value if isinstance(value, list) else [value]
    countable = all(isinstance(number, int | float) for number in numbers)
    return sum(numbers) if countable else float("inf"), str(value)
