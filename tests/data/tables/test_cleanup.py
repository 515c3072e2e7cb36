"""A table as people keep it reads the same as its clean copy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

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
        [f"{x};a;{2 * x}" for x in range(4)],
        [f"{x};a;{2 ** max(x - 1, 0)}" for x in range(9)],
    ],
)
def test_data_that_only_resembles_a_total_is_kept(rows):
    assert read(HEAD, *rows).rows == len(rows)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=2, max_size=12))
def test_small_counts_are_never_taken_for_totals(pairs):
    assert read("a,b", *(f"{a},{b}" for a, b in pairs)).rows == len(pairs)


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


@pytest.mark.parametrize("labels", [("R1", "R2", "R3"), ("Room 12", "Room 14", "Room 9")])
def test_numbered_labels_stay_labels(labels):
    assert set(read("v,w", *(f"{label},1" for label in labels)).column("v").labels) == set(labels)


def test_durations_count_their_last_unit():
    table = read("v;w", "59:30;1", "1:02:03.5;2", "NA;3", "1 day, 0:00:01;4")
    np.testing.assert_array_equal(table.column("v").values, [3570, 3723.5, np.nan, 86_401])
    assert '"59:30" is 3,570' in table.notes[0]


@pytest.mark.parametrize("cells", [("305.227 €", "257.246 €"), ("305.227", "257246", "344492")])
def test_a_point_that_may_group_thousands_is_asked_about(cells):
    lines = ["v,w", *(f"{cell},0.5" for cell in cells)]
    assert "option decimal" in read(*lines).column("v").problem
    assert read(*lines, decimal="comma").column("v").values[0] == 305_227


def test_letter_case_is_ignored_in_words_and_asked_about_in_codes():
    assert is_clean(read(HEAD, ROWS[0].replace("Oslo", "OSLO"), ROWS[1].lower(), *ROWS[2:]))
    genes = ["v,w", "AA,1", "Aa,2", "aa,3"]
    assert 'has both "AA" and "Aa"' in read(*genes).column("v").problem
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


def test_text_that_never_repeats_is_not_guessed_to_be_classes():
    rows = [f"{size},about {price} or so" for size, price in zip(SIZES, PRICES, strict=True)]
    with pytest.raises(InputError, match="hardly repeats"):
        Run.from_table("\n".join(["size,price", *rows]).encode())
