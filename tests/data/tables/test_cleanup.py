"""A table as people keep it reads the same as its clean copy."""

import numpy as np
import pytest

from descentlab import InputError, Run
from descentlab.data.tables.reference import Reading
from descentlab.data.tables.table import read_table

RANDOM = np.random.RandomState(4)
SIZES, PRICES = RANDOM.randint(300, 1500, 12) / 10, RANDOM.randint(100_000, 400_000, 12)
TOWNS = ["Oslo", "Bergen"] * 6
HEAD = "size;town;price"
ROWS = [f"{size};{town};{price}" for size, town, price in zip(SIZES, TOWNS, PRICES, strict=True)]


def read(*lines, **options):
    return read_table("\n".join(lines).encode(), Reading(**options))


def is_clean(table):
    return table.reference.fingerprint == read(HEAD, *ROWS).reference.fingerprint


def summed(label, part=slice(None), how=np.sum):
    return f"{how(SIZES[part]):.1f};{label};{how(PRICES[part]):.0f}"


@pytest.mark.parametrize(
    "rows",
    [
        [*ROWS, summed("Total")],
        [*ROWS, summed("Yhteensä")],
        [*ROWS, "", summed("")],
        [summed("All"), *ROWS],
        [*ROWS, summed("Total"), summed("Average", how=np.mean), "12;Count;12"],
        [*ROWS, summed("Min", how=np.min), summed("Max", how=np.max)],
        [*ROWS[:3], summed("Subtotal", slice(3)), *ROWS[3:], summed("Subtotal", slice(3, 12))],
        [summed("Oslo total", slice(6)), *ROWS[:6], summed("Итого", slice(6, 12)), *ROWS[6:]],
    ],
)
def test_totals_are_skipped_with_a_note_unless_the_user_keeps_them(rows):
    table = read(HEAD, *rows)
    assert is_clean(table) and "taken for totals" in table.notes[0]
    assert read(HEAD, *rows, footer="none").rows == len(list(filter(None, rows)))


@pytest.mark.parametrize(
    "rows",
    [
        [*ROWS, summed("Max", how=np.max)],
        [*ROWS[:4], "50.5;Total Recall;123456", *ROWS[4:]],
        [*ROWS, "88.0;Max;200000", "91.0;Min;300000"],
        [*ROWS, "12;Max;12"],
        ["1972;Solaris;8.0", "1990;Total Recall;7.5", "1990;Tremors;7.2", "1979;Alien;8.5"],
        [
            f";{name};{share}"
            for name, share in zip("abcdefg", (50, 20, 12, 8, 5, 3, 2), strict=True)
        ],
        [f"{x};a;{2 * x}" for x in range(4)],
        [f"{x};a;{2 ** max(x - 1, 0)}" for x in range(9)],
    ],
)
def test_data_that_only_resembles_a_total_is_kept(rows):
    assert read(HEAD, *rows).rows == len(rows)


@pytest.mark.parametrize("highest", [1, 3, 7, 2000])
def test_ordinary_rows_are_not_taken_for_totals_whatever_they_are_called(highest):
    random = np.random.RandomState(highest)
    for rows in random.randint(4, 30, 50):
        labels = random.choice(["Total knee", "Partial knee", "Max", "Other"], rows)
        numbers = random.randint(highest // 2, highest + 1, (rows, 2))
        lines = [f"{a},{label},{b}" for label, (a, b) in zip(labels, numbers, strict=True)]
        assert read("a,kind,b", *lines, "1,Other,1").rows == rows + 1


@pytest.mark.parametrize(
    ("size", "price"),
    [
        ("{} sq ft", "{},00 Kč"),
        ("{} м²", "{} руб."),
        ("{}", "kr {},-"),
        ("{}", "R {}"),
        ("{}", "₱{}"),
        ("{}", "{}円"),
        ("{}", "SEK {}"),
    ],
)
def test_any_one_unit_or_currency_leaves_the_numbers(size, price):
    rows = [
        f"{size.format(str(s).replace('.', ','))};{t};{price.format(f'{p:,}'.replace(',', ' '))}"
        for s, t, p in zip(SIZES, TOWNS, PRICES, strict=True)
    ]
    assert is_clean(read(HEAD, *rows))


def test_decimal_commas_with_units_do_not_split_the_rows():
    table = read("Рост;Вес", "170,5 см;70,1 кг", "188,0 см;94,4 кг", "156,4 см;56,4 кг")
    assert table.column("Вес").values.tolist() == [70.1, 94.4, 56.4]


@pytest.mark.parametrize(
    "labels",
    [
        ("R1", "R2", "R3"),
        ("RM101", "RM102"),
        ("Room 12", "Room 14", "Room 9"),
        ("6th grade", "7th grade", "8th grade"),
        ("1 bed flat", "2 bed flat", "3 bed flat") * 3 + ("Studio",),
        ("28:25", "30:21", "31:29", "19:22", "25:25", "70:72"),
        ("08:00", "12:30:15", "09:15"),
    ],
)
def test_numbered_labels_stay_labels(labels):
    assert set(read("v,w", *(f"{label},1" for label in labels)).column("v").labels) == set(labels)


def test_durations_count_their_last_unit():
    table = read("v;w", "59:30;1", "1:02:03.5;2", "NA;3", "1 day, 0:00:01;4")
    np.testing.assert_array_equal(table.column("v").values, [3570, 3723.5, np.nan, 86_401])
    assert '"59:30" is 3,570' in table.notes[0]


@pytest.mark.parametrize("cells", [("305.227 €", "257.246 €"), ("305.227", "257246", "344492")])
def test_a_point_that_may_group_thousands_is_asked_about(cells):
    lines = ["v,w", *(f"{cell},1" for cell in cells)]
    assert "option decimal" in read(*lines).column("v").problem
    assert read(*lines, decimal="comma").column("v").values[0] == 305_227


def test_letter_case_is_ignored_in_words_and_asked_about_in_codes():
    assert is_clean(read(HEAD, ROWS[0].replace("Oslo", "OSLO"), ROWS[1].lower(), *ROWS[2:]))
    genes = ["v,w", "AA,1", "Aa,2", "aa,3"]
    assert 'has both "AA" and "Aa"' in read(*genes).column("v").problem
    assert read("v,w", "AABB,1", "aabb,2").column("v").problem
    kept = read(*genes, cleanup="none").column("v")
    assert (kept.labels, kept.problem) == (("AA", "Aa", "aa"), "")


@pytest.mark.parametrize(
    ("cells", "dates"),
    [
        (("1/20/50", "3/15/99"), ["1950-01-20", "1999-03-15"]),
        (("1/20/27", "3/15/35"), ["2027-01-20", "2035-03-15"]),
        (("Jan-20", "Dec-21"), ["2020-01-01", "2021-12-01"]),
    ],
)
def test_two_digit_years_get_the_century_of_their_column(cells, dates):
    column = read("v,w", *(f"{cell},1" for cell in cells)).column("v")
    assert list(map(column.text, column.values)) == dates


@pytest.mark.parametrize(
    ("cells", "other_form"),
    [
        (("15/05/31", "15/05/24", "15/05/26"), "soon"),
        (("08:00", "12:30", "18:15"), "12:30:00"),
        (("R950", "R1 500", "R2 300"), "1:30"),
    ],
)
def test_a_cell_of_the_file_is_read_the_same_when_it_is_typed(cells, other_form):
    text = "v;w\n" + "".join(f"{cell};{n}.5\n" for n, cell in enumerate(cells))
    run = Run.from_table(text.encode(), features="v", test_share=0)
    for cell, value in zip(cells, run.table.column("v").values, strict=True):
        assert run.predict({"v": cell}) == run.outputs(np.array([[value]]))
    with pytest.raises(InputError, match="should be a"):
        run.predict({"v": other_form})


def test_days_of_a_month_are_not_taken_for_years():
    assert read("v,w", "Mar-01,1", "Mar-02,2", "Mar-03,3").column("v").problem


def test_text_that_never_repeats_is_not_guessed_to_be_classes():
    rows = [f"{size},about {price} or so" for size, price in zip(SIZES, PRICES, strict=True)]
    with pytest.raises(InputError, match="hardly repeats"):
        Run.from_table("\n".join(["size,price", *rows]).encode())
