"""What a lesson says: its text, its question, how the goal stands, and the explanation."""

from collections.abc import Callable, Sequence
from functools import partial

from descentlab.lessons.goals import Assessment, Goal, Verdict
from descentlab.lessons.lesson import Lesson
from descentlab.lessons.markup import line_html, prose_html
from descentlab.lessons.progress import Progress, source_key
from descentlab.lessons.timing import ELEMENTS, Timing
from descentlab.live import nodes
from descentlab.live.nodes import Node


def mistakes(found: Sequence[str]) -> Node | None:
    alerts = [nodes.alert(f"mistake-{i}", mistake) for i, mistake in enumerate(found)]
    label = f"Lesson files with a mistake: {len(found)}"
    return nodes.drawer("mistakes", label, alerts) if found else None


def introduction(lesson: Lesson) -> list[Node]:
    title = nodes.words("title", lesson.title, "heading", role="heading")
    return [title, nodes.markup("text", prose_html(lesson.text))]


def question(progress: Progress, predict: Callable[[int], None] | None) -> Node | None:
    """Without `predict`, it is too late for a prediction."""
    if (asked := progress.lesson.question) is None:
        return None
    if progress.prediction:
        said = line_html(asked.choices[progress.prediction - 1])
        return nodes.markup(
            "predicted", f"<p>{line_html(asked.text)}<br>You said: <b>{said}</b></p>"
        )
    if predict is None:
        return nodes.markup("predicted", f"<p>{line_html(asked.text)}</p>")
    # Buttons, because an arrow key would choose a radio button on its way to another.
    choices = (
        nodes.button(
            f"predict {source_key(progress.source)} {position}",
            "",
            partial(predict, position),
            html=f"{'ABCDEF'[position - 1]}) {line_html(choice)}",
            look="choice",
            reveals=True,
        )
        for position, choice in enumerate(asked.choices, 1)
    )
    prompt = nodes.markup("asked", f"<p><b>Predict:</b> {line_html(asked.text)}</p>")
    return nodes.group("question", prompt, choices)


def timing(measured: Timing | None, measure: Callable[[], None]) -> list[Node]:
    button = nodes.button("time", f"Time a sum of {ELEMENTS:,} numbers", measure)
    if measured is None:
        return [button]
    report = (
        f"`c[i] = a[i] + b[i]` in a loop: {measured.loop * 1e6:,.0f} µs  \n"
        f"`c = a + b`: {measured.vector * 1e6:,.1f} µs, "
        f"**{measured.loop / measured.vector:,.0f} times as fast**"
    )
    return [button, nodes.markup("timing", prose_html(report))]


def goals(lesson: Lesson, assessment: Assessment | None) -> Node:
    """Without an assessment the run has not ended yet."""
    verdict, rounding = (assessment.strict, assessment.sentence) if assessment else (None, "")
    standing, look = "checked when the run ends", "open"
    if verdict and verdict.met:
        standing, look = "Met", "met"
    elif verdict:
        standing, look = "The run diverged" if verdict.diverged else "Not yet", "missed"
    budget = f", within {lesson.budget:,} epochs" if lesson.budget else ""
    heading = nodes.group(
        "goal-heading",
        nodes.words("goal-title", f"Goal{budget}", "strong"),
        nodes.words("goal-standing", standing, f"badge {look}", role="status"),
    )
    lines = (_goal(f"goal-{i}", goal, verdict) for i, goal in enumerate(lesson.goal))
    return nodes.group(
        "goal", heading, lines, nodes.words("rounding", rounding) if rounding else None
    )


def _goal(key: str, goal: Goal, verdict: Verdict | None) -> Node:
    if verdict is None or verdict.diverged:
        return nodes.words(key, f"○ {goal.wording}")
    mark = "✗" if goal in verdict.missed else "✓"
    return nodes.words(
        key, f"{mark} {goal.wording} (got {goal.show(verdict.values[goal.measure])})"
    )


def help_offered(progress: Progress, shown: str, show: Callable[[str], None]) -> list[Node]:
    """First the prediction, then the hint, and then the explanation, which a met goal opens too."""
    lesson, asked, parts = progress.lesson, progress.lesson.question, []
    if shown == "explanation":
        html = prose_html(lesson.explanation)
        if asked:
            opening = "You predicted it" if progress.prediction == asked.answer else "The answer"
            html = f"<p><b>{opening}:</b> {line_html(asked.choices[asked.answer - 1])}</p>{html}"
        return [nodes.markup("explanation", html, "explanation")] if html else []
    if asked and not progress.prediction:
        return []
    # The two buttons have keys of their own, so that a double click cannot skip the hint.
    if lesson.hint and not shown:
        return [nodes.button("show-hint", "Stuck? See a hint", partial(show, "hint"))]
    if lesson.hint:
        parts.append(nodes.markup("hint", prose_html(f"**Hint:** {lesson.hint}"), "explanation"))
    if lesson.explanation or asked:
        label = "See the explanation" if lesson.hint else "Stuck? See the explanation"
        parts.append(nodes.button("show-explanation", label, partial(show, "explanation")))
    return parts
