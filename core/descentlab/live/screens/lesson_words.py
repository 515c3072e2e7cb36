"""What a lesson says: its text, its question, how the goal stands, and the explanation."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from descentlab.lessons.goals import Assessment, Goal, Verdict
from descentlab.lessons.lesson import LETTERS, Lesson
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


def preview_html(lesson: Lesson) -> str:
    """All of a lesson's words at once, for its author."""
    parts = [prose_html(lesson.text)]
    for asked in lesson.questions:
        choices = (
            f"{LETTERS[position - 1]}) {line_html(choice)}"
            for position, choice in enumerate(asked.choices, 1)
        )
        parts.append(f"<p><b>Predict:</b> {'<br>'.join([line_html(asked.text), *choices])}</p>")
    parts += [f"<p>{line_html(lesson.written)}</p>"] if lesson.written else []
    parts += [_hint_html(lesson)] if lesson.hint else []
    return "".join([*parts, prose_html(lesson.student_copy().explanation)])


def _hint_html(lesson: Lesson) -> str:
    return prose_html(f"**Hint:** {lesson.hint}")


def questions(
    progress: Progress, predict: Callable[[tuple[int, ...]], None] | None
) -> list[Node | None]:
    """One at a time. Without `predict`, it is too late for a prediction."""
    lesson, made = progress.lesson, progress.predictions
    lines = [
        f"<p>{line_html(asked.text)}<br>You said: <b>{line_html(asked.choices[said - 1])}</b></p>"
        for asked, said in zip(lesson.questions, made, strict=False)
    ]
    if predict is None:
        lines += [f"<p>{line_html(asked.text)}</p>" for asked in lesson.questions[len(made) :]]
    parts = [nodes.markup("predicted", "".join(lines)) if lines else None]
    if predict and lesson.marked and made:  # a slip of the finger must not cost a mark
        undo = partial(predict, made[:-1])
        parts.append(
            nodes.button("unpredict", "Take back my last answer", undo, look="link", single=True)
        )
    return [*parts, _next_question(progress, predict) if predict and progress.undecided else None]


def _next_question(progress: Progress, predict: Callable[[tuple[int, ...]], None]) -> Node:
    made, count = progress.predictions, len(progress.lesson.questions)
    asked, last = progress.lesson.questions[len(made)], len(made) + 1 == count
    # Buttons, because an arrow key would choose a radio button on its way to another.
    choices = (
        nodes.button(
            f"predict {source_key(progress.source)} {len(made) + 1} {position}",
            "",
            partial(predict, (*made, position)),
            html=f"{LETTERS[position - 1]}) {line_html(choice)}",
            look="choice",
            reveals=last,
            single=True,
        )
        for position, choice in enumerate(asked.choices, 1)
    )
    opening = "Predict" if count == 1 else f"Predict ({len(made) + 1} of {count})"
    prompt = nodes.markup("asked", f"<p><b>{opening}:</b> {line_html(asked.text)}</p>")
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


def goals(progress: Progress, assessment: Assessment | None) -> Node:
    """Without an assessment the run has not ended yet."""
    verdict, rounding = (assessment.strict, assessment.sentence) if assessment else (None, "")
    lesson, standing, look = progress.lesson, "checked when the run ends", "open"
    if progress.needs_id:
        standing = "needs your student ID"
    elif verdict and verdict.met:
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


def _answers(progress: Progress) -> Iterator[str]:
    questions = progress.lesson.questions
    for number, asked in enumerate(questions, 1):
        if asked.answer:
            right = progress.predictions[number - 1 : number] == (asked.answer,)
            opening = "You predicted it" if right else "The answer"
            opening = f"{number}. {opening}" if len(questions) > 1 else opening
            yield f"<p><b>{opening}:</b> {line_html(asked.choices[asked.answer - 1])}</p>"


def help_offered(progress: Progress, shown: str, show: Callable[[str], None]) -> list[Node]:
    """First the prediction, then the hint, and then the explanation, which a met goal opens too."""
    lesson, parts = progress.lesson, []
    if shown == "explanation" and not lesson.marked:
        html = "".join(_answers(progress)) + prose_html(lesson.explanation)
        return [nodes.markup("explanation", html, "explanation")] if html else []
    if progress.undecided:
        return []
    # The two buttons have keys of their own, so that a double click cannot skip the hint.
    if lesson.hint and not shown:
        return [nodes.button("show-hint", "Stuck? See a hint", partial(show, "hint"))]
    if lesson.hint:
        parts.append(nodes.markup("hint", _hint_html(lesson), "explanation"))
    if (lesson.explanation or lesson.questions) and not lesson.marked:
        label = "See the explanation" if lesson.hint else "Stuck? See the explanation"
        parts.append(nodes.button("show-explanation", label, partial(show, "explanation")))
    return parts
