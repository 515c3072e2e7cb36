"""The ways a table is saved as text all give the same table."""

import csv
import io

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from descentlab.data.tables import limits
from descentlab.data.tables.reference import Reading, parse_reading
from descentlab.data.tables.table import read_grid, read_table
from descentlab.errors import InputError

CLEAN = "city,size,price\nSão Paulo,1.5,1200\nOslo,-2.25,950\nOslo,3,1875.5\n"


def contents(data, **options):
    table = read_table(data.encode() if isinstance(data, str) else data, Reading(**options))
    return {c.name: [c.text(value) for value in c.values] for c in table.columns}


SAVED = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "old mac": CLEAN.replace("\n", "\r"),
    "decomposed accent": CLEAN.replace("ã", "a\u0303"),
    "semicolons and commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs and commas": CLEAN.replace(",", "\t").replace(".", ","),
    "bars": CLEAN.replace(",", "|"),
    "space after comma": CLEAN.replace(",", ", "),
    "runs of spaces": CLEAN.replace("São Paulo", '"São Paulo"').replace(",", "   "),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "blank rows": CLEAN.replace("\n", "\n\n,,\n"),
    "trailing empty column": CLEAN.replace("\n", ",\n"),
    "title": "Flats, sold\nExported,2024-03-01\n\n" + CLEAN,
    "comment": "# flats, sold, 2024\n" + CLEAN,
    "units": CLEAN.replace("price\n", "price\n,m2,EUR\n"),
    "markdown": "".join(
        f"| {line.replace(',', ' | ')} |\n"
        for line in CLEAN.replace("price\n", "price\n---,---,---\n").splitlines()
    ),
    "total": CLEAN + "Total,2.25,4025.5\n",
    "footnote": CLEAN + "\nSource: the land registry\n",
}


@pytest.mark.parametrize("form", SAVED)
def test_each_way_of_saving_gives_the_same_table(form):
    assert contents(SAVED[form]) == {
        "city": ["São Paulo", "Oslo", "Oslo"],
        "size": ["1.5", "-2.25", "3"],
        "price": ["1200", "950", "1875.5"],
    }


@pytest.mark.parametrize(
    ("text", "first_row"),
    [
        ("5.1,3.5,a\n4.9,3.1,b\n", ["5.1", "3.5", "a"]),
        ("1,5;2,5\n3,5;4,25\n", ["1.5", "2.5"]),
        ("1,5 2,5\n3,5 4,25\n", ["1.5", "2.5"]),
        ('18.0   8  3504.\t"ford gt"\n15.0  ?  3693.\t"vw"\n', ["18", "8", "3504", "ford gt"]),
        ("inf,2\n4,5\n", ["inf", "2"]),
        ("1,2,3\n4,5,6\n", ["1", "2", "3"]),
        ("Results\n1,7,2\n4,5,3\n", ["1", "7", "2"]),
        ("x,s,e\nx,y,p\nb,s,e\n", ["x", "s", "e"]),
    ],
)  # fmt: skip
def test_a_file_without_a_header_keeps_its_first_row(text, first_row):
    columns = contents(text)
    assert list(columns) == [f"column {n + 1}" for n in range(len(first_row))]
    assert [cells[0] for cells in columns.values()] == first_row


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("# x y\n1.5 2\n3 4\n", ["x", "y"]),
        (",a,b\n0,1.5,2\n1,3,4\n", ["column 1", "a", "b"]),
        ('"a" "b"\n"1" 1.5 2\n"2" 3 4\n', ["column 1", "a", "b"]),
        ("0,1,target\n1.5,2.5,1\n3.5,4.5,0\n", ["0", "1", "target"]),
        ("a,a,b\n1,2,3\n4,5,7\n", ["a", "a (2)", "b"]),
        ("My own data\n\nx y z\n1 5 3\n4 5 7\n", ["x", "y", "z"]),
        ("room name\tprice\nRoom 12\t3\nRoom 14\t4\n", ["room name", "price"]),
        ("a b c\n0,5 1 p,q\n2,5e-9 3 p,q\n", ["a", "b", "c"]),
        ("outlook,play\nsun,no\nrain,yes\n", ["outlook", "play"]),
        ("x,1st half,2nd half\n1,5,7\n2,6,9\n", ["x", "1st half", "2nd half"]),
        ("name,100m,200m\nann,11.5,23.1\nbo,12.5,24.9\n", ["name", "100m", "200m"]),
    ],
)
def test_column_names(text, names):
    columns = contents(text)
    assert list(columns) == names
    assert all(len(cells) == 2 for cells in columns.values())


@pytest.mark.parametrize("names", ["land,2019,2020", "land,2021,2020", "2000,2010,2015"])
def test_a_run_of_years_is_names_unless_the_user_says_otherwise(names):
    text = f"{names}\n7,1.5,2\n8,3,4\n"
    assert list(contents(text)) == names.split(",")
    assert contents(text, header="none")["column 3"][1:] == ["2", "4"]


def test_numbers_from_0_may_be_names_or_data_so_the_user_says_which():
    with pytest.raises(InputError, match=r"Line 1 .* could be column names or data"):
        contents("0,1,2\n1.5,2,7\n3,4,1\n")


@pytest.mark.parametrize("title", ["Flats;Leeds", "Flats;2024", "As of;12.03.2024", "A;B\nC;D"])
@pytest.mark.parametrize("names", ["Area (m2);Rent", "AGE;BMI", "Day;Count", "Area/m2;Rent/EUR"])
def test_a_title_as_wide_as_the_table_is_not_its_header(title, names):
    data = f"{title}\n{names}\n40,5;700\n62,0;950\n81,5;1200\n".encode()
    table = read_table(data)
    assert (table.names, table.rows) == (tuple(names.split(";")), 3)
    assert read_table(data, table.reference.reading, ask=False).reference == table.reference


@pytest.mark.parametrize("second", ["m2;EUR", "square metres;euros", "(net);[k€]", "Oslo;pending"])
def test_units_or_a_stray_cell_under_the_header_are_not_names(second):
    first = "Bern" if "Oslo" in second else "40"
    assert list(
        contents(f"a;b\n{second}\n{first};700\n{first};950\n{first.replace('Bern', 'Oslo')};8\n")
    ) == ["a", "b"]


@pytest.mark.parametrize(
    "lines",
    [
        ["Rent", "710,25", "", "667,5", "NA", "700"],
        ["Rents of May", "Rent", "710,25", "667,53"],
        ["710,25", "667,05", "331,00"],
        ["Price", "$1,200", "$950", "$65,548.50"],
        ["Sale price", "$1,200", "$2,950"],
        ["Price, USD", "$1,200", "$2,950"],
        ["$1,200", "$2,950", "$3,100"],
        ["Body weight", "72 kg", "80 kg"],
        ["Sold", "5 Jan 2024", "17 Feb 2024"],
        ["Name", "Ada Byron", "Alan M. Turing", "Emmy Noether"],
        ["Full name", "Ada Byron", "Alan Turing", "Emmy Noether"],
        ["Ada Byron", "Alan Turing", "Emmy Noether"],
        ["Name", "Byron, Ada", "Turing, Alan"],
        ["Name", '"Byron, Ada"', "Alan Turing", "Emmy Noether"],
        ["Address", "12 Mill Road", "7 High Street"],
    ],
)
def test_one_column_is_not_split_at_its_commas_or_spaces(lines):
    with pytest.raises(InputError, match="only one column"):
        contents("\n".join(lines))


@pytest.mark.parametrize(
    "text", ["x,y\n1,25\n2,50", "170,65\n180,80", "x y\n1 200\n2 300", "sky play\nsun no\nrain yes"]
)
def test_two_plain_columns_are_still_two(text):
    assert len(contents(text)) == 2


@pytest.mark.parametrize(
    "text",
    [
        "cars,delay,\n3,5,9\n8,12,\n1,3,3",
        "cars,delay\n1,5,9\n2,12,4\n3,3,3",
        "town,delay\nOslo,5,9\nBern,12,4",
        'town,delay\n"Oslo",5,9\n"Bern",12,4',
        "name score\nAda Byron 5\nAlan Turing 7",
        "name,passed,\nByron, Ada,yes\nTuring,no,\nNoether,yes,",
    ],
)
def test_rows_with_more_cells_than_names_are_refused(text):
    with pytest.raises(InputError, match=r"values where the table has . columns"):
        contents(text)


def test_a_remark_beside_the_table_is_no_spilt_value():
    assert contents("x,y,\n1,5,\n2,7,check this\n3,8,")["y"] == ["5", "7", "8"]


def test_skipped_lines_are_named_and_can_be_kept():
    text = "Flats\n" + CLEAN + "Total,2.25,4025.5\n"
    above, below = read_table(text.encode()).notes
    assert 'line 1 ("Flats")' in above
    assert 'line 6 ("Total' in below
    assert contents(text, footer="none")["city"][-1] == "Total"


def test_a_grade_called_average_is_no_total():
    assert len(contents("grade,x\naverage,1\ngood,2\naverage,3\n")["x"]) == 3


def test_another_code_page_can_be_named():
    data = "город,x\nТверь,1\nОмск,2\n".encode("cp1251")
    assert "encoding" in read_table(data).notes[0]
    assert contents(data, encoding="cp1251")["город"] == ["Тверь", "Омск"]


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (b"", {}, "empty"),
        (b" \n,,\n", {}, "empty"),
        (b"a,b\n", {}, "no rows of data"),
        (b"a\n1\n2\n", {}, "only one column"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), {}, "neither text nor"),
        (b'<?xml version="1.0"?>\n<svg><path d="M0,0 1,1"/></svg>', {}, "an SVG picture"),
        (b'[{"a": 1, "b": 2},\n{"a": 3, "b": 4}]', {}, "is JSON, not a table"),
        (b"a,b\n1,2\n3,4,5\n6,7\n", {}, "Line 3 has 3 values where the table has 2"),
        (b"a b c\n1 2 3\n4 5\n6 7 8\n", {}, "Line 3 has 2 values"),
        (b'a,b\n1,"x\n2,y\n3,"z"\n', {}, "Line 2 has a quote that is never closed"),
        (b"a,b\n1,2\n", {"encoding": "klingon"}, 'cannot be read as "klingon"'),
        (b"a,b\n1,2\n", {"header": "9"}, "line 9"),
        (b"a,b\n1,2\n", {"kinds": "c=number"}, 'no column "c"'),
        (b"a,b\n1,2\n", {"kinds": "a"}, "kinds: must be like"),
        (b"a,b\n1,2\n", {"date_order": "x"}, "date_order: must be"),
    ],
)
def test_bad_input_names_its_cause(data, options, message):
    with pytest.raises(InputError, match=message):
        read_table(data, parse_reading(options))


@pytest.mark.parametrize(
    ("limit", "value", "message"),
    [
        ("MAX_MEGABYTES", 0, "MB"),
        ("MAX_ROWS", 2, "more rows"),
        ("MAX_COLUMNS", 2, "3 columns"),
        ("MAX_CELLS", 8, "more cells"),
    ],
)
def test_limits(monkeypatch, limit, value, message):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InputError, match=message):
        contents(CLEAN)


def test_the_reference_holds_no_folder_and_follows_the_values(tmp_path):
    (tmp_path / "flats.csv").write_bytes(SAVED["windows"])
    reference = read_table(tmp_path / "flats.csv").reference
    assert reference.name == "flats.csv"
    assert reference.fingerprint == read_table(CLEAN.encode()).reference.fingerprint
    changed = read_table(CLEAN.replace("950", "951").encode())
    assert reference.fingerprint != changed.reference.fingerprint


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    rows=st.lists(
        st.tuples(*[st.floats(-1e12, 1e12)] * 2, st.sampled_from(["a b", 'x"y', "p,q;r", "é"])),
        min_size=2,
        max_size=8,
    ),
    delimiter=st.sampled_from(",;\t| "),
    decimal=st.sampled_from(["point", "comma"]),
)
def test_what_the_csv_module_writes_is_read_back(rows, delimiter, decimal):
    mark = {"point": ".", "comma": ","}[decimal]
    file = io.StringIO()
    written = [[repr(a).replace(".", mark), repr(b).replace(".", mark), c] for a, b, c in rows]
    csv.writer(file, delimiter=delimiter).writerows([["a", "b", "c"], *written])
    a, b, c = read_table(file.getvalue().encode(), Reading(decimal=decimal)).columns
    assert list(zip(a.values, b.values, map(c.text, c.values), strict=True)) == rows


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*'12.,,;\t "\n\n\na-%$(e#', "NA", "1/2/03", "Total"]), max_size=40)
)
def test_any_text_is_read_or_refused_in_one_line(pieces):
    try:
        table = read_table("".join(pieces).encode())
    except InputError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert all(np.shape(column.values) == (table.rows,) for column in table.columns)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text('a1 ,,;"\n\n', max_size=60), st.sampled_from([",", ";"]))
def test_cells_and_their_lines_are_those_of_pythons_csv_reader(text, mark):
    reader = csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True, strict=True)
    expected, done = {}, 0
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                expected[done + 1] = cells
            done = reader.line_num
    except csv.Error:
        expected = {}
    assume(expected)
    reading = Reading(delimiter={",": "comma", ";": "semicolon"}[mark], encoding="utf-8")
    grid = read_grid(text.encode(), reading)
    rows = zip(grid.lines, grid.rows(0, len(grid.lines)), grid.widths, strict=True)
    assert {line: list(cells[:width]) for line, cells, width in rows} == expected
