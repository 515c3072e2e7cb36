import base64
import tomllib
import tracemalloc
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from descentlab.data.catalogue import DATASETS
from descentlab.errors import InputError
from descentlab.lessons.catalogue import BUILT_IN, FOLDER_VARIABLE, load_catalogue
from descentlab.lessons.files import pack, read_lesson, squeeze, unpack, write_lesson

LESSON = """\
format = "descentlab-lesson"
version = 1
title = "Größe"
text = '''
One line,
and $\\beta$.
'''
controls = ["learning_rate"]

[question]
text = "Which?"
choices = ["This", "That"]
answer = 2

[[goal]]
measure = "test_accuracy"
at_least = 0.9

[experiment]
dataset = "moons"
epochs = 5
"""
QUICK = settings(max_examples=60, derandomize=True, deadline=None, database=None)


def test_a_file_from_a_windows_editor_reads_the_same():
    lesson = read_lesson(LESSON.replace("\n", "\r\n").encode("utf-8-sig"))
    assert lesson == read_lesson(LESSON.encode())
    assert (lesson.title, lesson.text) == ("Größe", "One line,\nand $\\beta$.")


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_named_as_the_cause(encoding):
    with pytest.raises(InputError, match="save it again as UTF-8"):
        read_lesson(LESSON.encode(encoding))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "version = 2", "reads version 1"),
        ('title = "Größe"', "", "title: is missing"),
        ('title = "Größe"', "title = Größe", "not valid TOML.*line 3"),
        ('title = "Größe"', 'title = "$\\beta$"', "title: holds a control character"),
        ("controls =", "control =", "no field called 'control'; did you mean controls"),
        ('["learning_rate"]', '["rate"]', "controls.1: must be one of dataset"),
        ('["learning_rate"]', '["l2"]\nlocked = ["l2"]', "locked: l2 is in controls too"),
        ("controls =", "budget = 4\ncontrols =", "experiment: epochs .* budget of 4"),
        ("answer = 2", "answer = 3", "question.answer: must be a position from 1 to 2"),
        ("at_least = 0.9", "at_least = 90", "goal.1: an accuracy is from 0 to 1"),
        ("at_least = 0.9", "", "goal.1: must have either"),
        ('"test_accuracy"', '"test_r2"', "goal.1.measure: test_r2 needs a quantity"),
        ("epochs = 5", "test_share = 0", "goal.1.measure: test_accuracy needs .* test rows"),
        ("epochs = 5", "epoch = 5", "experiment: .* did you mean epochs"),
        ("epochs = 5", "epochs = 100000", "experiment: a lesson's run may make"),
        ("epochs = 5", "changes = [{step=0, weights=[[9,0,0,1]]}]", "experiment: changes must"),
        ('"moons"', '"table"', "experiment: a lesson cannot carry your own table"),
        ("epochs = 5", '[[compare]]\nlabel = "B"\nsettings = {l2 = -1}', "compare.1.settings: l2"),
        ("One line,", "![](picture.png)", "text: must not hold an image"),
        ('"That"', '"![a][b]"', "question.choices.2: must not hold an image"),
        ("One line,", "```mermaid", "text: may mark a code block only"),
        ("One line,", "> ~~~~ &#109;ermaid", "text: may mark a code block only"),
    ],
)
def test_a_mistake_is_reported_by_its_field(old, new, message):
    with pytest.raises(InputError, match=message) as caught:
        read_lesson(LESSON.replace(old, new).encode())
    assert "\n" not in str(caught.value)


def test_plain_code_blocks_are_welcome(make_lesson):
    text = "```python\nc = a + b\n```\n\n````\nplain\n````"
    assert make_lesson(text=text).text == text


@pytest.mark.parametrize("name", load_catalogue(BUILT_IN).lessons)
def test_a_lesson_survives_its_file_and_a_short_link(name):
    lesson = load_catalogue(BUILT_IN).lessons[name]
    assert read_lesson(write_lesson(lesson).encode()) == lesson == unpack(pack(lesson))
    assert len(pack(lesson)) < 1800


def test_a_saved_lesson_outlives_a_change_of_defaults(monkeypatch):
    lesson = load_catalogue(BUILT_IN).lessons["features-against-layers"]
    saved, rivals = write_lesson(lesson), lesson.rivals
    for name, value in {"noise": 0.9, "batch_size": 3, "activation": "relu"}.items():
        monkeypatch.setitem(DATASETS["circles"].defaults, name, value)
    assert tomllib.loads(saved)["experiment"]["noise"] == 0.2
    reopened = read_lesson(saved.encode())
    assert (reopened.experiment, reopened.rivals) == (lesson.experiment, rivals)


@QUICK
@given(st.text("ab \n\t'\"\\$#=[]é😀", max_size=40))
def test_any_words_survive_a_link(make_lesson, words):
    assert unpack(pack(make_lesson(text=words))).text == words.strip()


@QUICK
@given(st.data())
def test_a_link_that_is_cut_short_says_so(make_lesson, data):
    link = pack(make_lesson())
    with pytest.raises(InputError, match="cut short"):
        unpack(link[: data.draw(st.integers(0, len(link) - 1))])


def test_a_link_cannot_unpack_to_more_than_a_lesson_may_be():
    with pytest.raises(InputError, match="larger than 100 kB"):
        unpack(base64.urlsafe_b64encode(zlib.compress(b" " * 5_000_000)).decode())


@pytest.mark.parametrize(
    "line",
    [
        "a." * 49_000 + "a = 1",
        "[" + "a . " * 24_000 + "a]",
        "[[" + "'a'." * 24_000 + "a]]",
        'x = {y = "#", ' + '"=".' * 24_000 + "a = 1}",
        'x = """\\""""\n' + "a." * 49_000 + "a = 1",
        "x = " + "[" * 40_000 + "]" * 40_000,
        "x = " + "{a.a.a.a.a.a.a.a.a.a = " * 200 + "1" + "}" * 200,
    ],
    ids=range(7),
)
def test_a_deeply_nested_lesson_is_refused_in_little_memory_as_a_file_and_as_a_link(line):
    tracemalloc.start()
    try:
        for read, source in ((read_lesson, line.encode()), (unpack, squeeze(line))):
            with pytest.raises(InputError, match="more than 20 deep"):
                read(source)
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("quote", ['"', "'", '"""', "'''"])
def test_dots_in_words_and_comments_are_no_keys(quote):
    title = "a." * 100
    text = LESSON.replace('"Größe"', f"{quote}{title}{quote}  # {title}")
    assert read_lesson(text.encode()).title == title


@QUICK
@given(st.data())
def test_any_value_in_any_field_is_a_lesson_or_one_line(data):
    lines = LESSON.splitlines()
    place = data.draw(st.sampled_from([n for n, line in enumerate(lines) if " = " in line]))
    odd = ["nan", "[]", "[[1]]", "{a=1}", "1979-05-27", "true", '""', "-1", "9" * 5000]
    odd.append("0x" + "f" * 5000)
    lines[place] = f"{lines[place].split(' = ')[0]} = {data.draw(st.sampled_from(odd))}"
    try:
        assert read_lesson("\n".join(lines).encode()).title == "Größe"
    except InputError as error:
        assert len(str(error).splitlines()) == 1


def test_a_folder_comes_first_and_one_mistake_spoils_no_other_lesson(tmp_path, monkeypatch):
    files = {
        "10-late.TOML": LESSON,
        "2-early.toml": LESSON,
        "3-early.toml": LESSON,
        "4-wrong.toml": LESSON.replace("answer = 2", "answer = 9"),
        "capacity.toml": LESSON,
        "._capacity.toml": "\0",
        "notes.txt": "",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    lessons, mistakes = load_catalogue()
    assert list(lessons)[:4] == ["early", "late", "capacity", "line-by-hand"]
    assert len(lessons) == 30 and lessons["capacity"].title == "Größe"
    assert mistakes == [
        "3-early.toml: an earlier file has the name early too",
        "4-wrong.toml: question.answer: must be a position from 1 to 2 (got 9)",
    ]


def test_a_folder_that_has_gone_leaves_the_built_in_lessons(tmp_path):
    lessons, mistakes = load_catalogue(tmp_path / "gone")
    assert len(lessons) == 28 and mistakes[0].startswith("gone: the folder cannot be read")
