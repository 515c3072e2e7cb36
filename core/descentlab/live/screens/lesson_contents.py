"""The ways from one lesson to another: the contents with a student's progress, and Next."""

from base64 import b64decode
from collections.abc import Callable, Mapping
from functools import partial
from itertools import groupby

from descentlab.errors import InputError
from descentlab.lessons.files import MAX_LESSON_BYTES, pack, read_lesson
from descentlab.lessons.lesson import Lesson
from descentlab.lessons.markup import glossary_html
from descentlab.lessons.progress import Progress, Source, source_of_link
from descentlab.live import nodes
from descentlab.live.nodes import Node
from descentlab.live.screens.lesson_records import Records

Enter = Callable[[Source], None]


def navigation(
    lessons: Mapping[str, Lesson], source: Source, enter: Enter, show_contents: Callable[[], None]
) -> Node:
    """A lesson from a file or a link stands alone, so nothing leads on from it by accident."""
    sources: list[Source] = [("lesson", name) for name in lessons]
    if source not in sources:
        return nodes.group("lesson-navigation", nodes.button("contents", "Contents", show_contents))
    here = sources.index(source)

    def step(key: str, label: str, to: int) -> Node:
        inside = 0 <= to < len(sources)
        return nodes.button(key, label, lambda: enter(sources[to]), disabled=not inside)

    return nodes.group(
        "lesson-navigation",
        step("previous", "Previous", here - 1),
        nodes.button("contents", f"Contents ({here + 1} of {len(sources)})", show_contents),
        step("next", "Next", here + 1),
    )


def opener(owner: nodes.HasDialog, enter: Enter) -> Node:
    def open_file(encoded: str) -> None:
        try:
            enter(("shared", pack(read_lesson(b64decode(encoded)))))
        except ValueError as error:
            raise InputError(f"This file cannot be opened: {error}") from None
        owner.dialog = ""

    def open_link(link: str) -> None:
        try:
            enter(source_of_link(link))
        except InputError as error:
            raise InputError(f"This link cannot be opened: {error}") from None
        owner.dialog = ""

    return nodes.dialog(
        owner,
        "open-lesson",
        "Open a lesson’s file or link",
        nodes.file_box("lesson-file", "A lesson file", MAX_LESSON_BYTES, open_file),
        nodes.text_box("lesson-link", "Or a lesson's link", "", open_link),
    )


def contents(
    lessons: Mapping[str, Lesson], records: Records, current: Progress, enter: Enter, *more: Node
) -> Node:
    def entry(number: int, name: str) -> Node:
        source = ("lesson", name)
        solved, begun = records.get("solved", source), records.get("attempt", source)
        mark = " ✓" if solved else " (begun)" if begun else ""
        label = f"{number}. {lessons[name].title}{mark}"
        look = "choice solved" if solved else "choice"
        return nodes.button(f"lesson {name}", label, partial(enter, source), look=look)

    units: list[Node] = []
    for title, members in groupby(enumerate(lessons, 1), lambda pair: lessons[pair[1]].unit):
        entries = [entry(*member) for member in members]
        heading = nodes.words(f"unit {len(units)}", title or "Lessons", "strong")
        units.append(nodes.group(f"unit-card {len(units)}", heading, entries, look="card unit"))
    done = sum(bool(records.get("solved", ("lesson", name))) for name in lessons)
    bar = {
        "label": f"You have met the goals of {done} of {len(lessons)} lessons.",
        "value": done / len(lessons),
    }
    way_back = partial(enter, current.source)
    return nodes.group(
        "course",
        nodes.words("title", "The lessons", "heading", role="heading"),
        Node("progress", "course-progress", bar),
        nodes.group(
            "actions",
            nodes.button("go-on", f"Go on with “{current.lesson.title}”", way_back, look="primary"),
            more,
        ),
        nodes.group("units", units),
        nodes.drawer("glossary", "Glossary", nodes.markup("terms", glossary_html(), "glossary")),
    )
