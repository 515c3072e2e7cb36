"""Files as a class hands them in, and their marks."""

import io
from zipfile import ZIP_DEFLATED, ZipFile

from descentlab.lessons.checker import read_entry, replay
from descentlab.training.work import complete


def zipped(files, method=ZIP_DEFLATED):
    data = io.BytesIO()
    with ZipFile(data, "w", method) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return data.getvalue()


def check_result(lesson, data):
    """One file's row in the table of marks."""
    entry = read_entry(lesson, data)
    return entry.row | (complete(replay(*entry.replay)) if entry.replay else {})
