from zipfile import ZIP_BZIP2

import pytest
from hypothesis import given
from hypothesis import strategies as st

from descentlab.lessons import submissions
from descentlab.lessons.submissions import unpacked
from tests.lessons.handed_in import zipped


def test_a_course_systems_zip_gives_each_students_file_and_no_system_file():
    junk = ["__MACOSX/Zoë/._a.json", "Zoë/.DS_Store", "Zoë/Thumbs.db", "desktop.ini", "Zoë/"]
    own = zipped({"b.json": "B", "deeper.zip": zipped({"c.json": "C"})})
    files = {"Zoë/a.json": "A", "Bo\\own.ZIP": own, "../d.json": "D", **dict.fromkeys(junk, "")}
    found = {one.name: one.data for one in unpacked("all.zip", zipped(files))}
    assert found.pop("all.zip/Bo/own.ZIP/deeper.zip").startswith(b"PK")
    assert found == {
        "all.zip/Zoë/a.json": b"A",
        "all.zip/Bo/own.ZIP/b.json": b"B",
        "all.zip/../d.json": b"D",
    }


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (zipped({"a.json": "A"})[:-30], "damaged or cut short"),
        (zipped({}), "holds no files"),
        (zipped({"film.mp4": bytes(2_000_000)}), "larger than 1 MB"),
        (zipped({"a.json": "A"}, ZIP_BZIP2), "unusual way"),
        (zipped(dict.fromkeys(map(str, range(2001)), "")), "more than 2,000 files"),
    ],
    ids=["cut", "empty", "large", "bzip2", "many"],
)
def test_what_cannot_be_unpacked_says_why(data, problem):
    (only,) = unpacked("all.zip", data)
    assert problem in only.problem and not only.data


def test_zips_inside_a_zip_share_its_bound(monkeypatch):
    monkeypatch.setattr(submissions, "MAX_UNPACKED", 2_000_000)
    own = zipped({"a.json": bytes(900_000)})
    (only,) = unpacked("all.zip", zipped({f"{n}.zip": own for n in range(3)}))
    assert "unpacks to more than 2 MB" in only.problem


@given(st.integers(0, 209), st.integers(0, 255))
def test_a_damaged_byte_gives_rows_and_no_exception(position, value):
    data = bytearray(zipped({"a.json": "A" * 50, "b.json": "B" * 50}))
    data[position] = value
    for one in unpacked("all.zip", bytes(data)):
        assert one.problem or one.data in (b"A" * 50, b"B" * 50)
