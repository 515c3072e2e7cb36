import numpy as np
import pandas as pd
import pytest

from descentlab.data.tables.choice import Choice, choose
from descentlab.data.tables.table import read_table
from descentlab.errors import InputError

N = 60
NOISE = np.random.RandomState(0).randn(3, N)


def table(**columns):
    return read_table(pd.DataFrame(columns))


def test_guesses_pass_over_what_cannot_help():
    choice = choose(
        table(
            PassengerId=np.arange(N) * 3,
            index=np.arange(N),
            Survived=np.arange(N) % 2,
            name=[f"person {n}" for n in range(N)],
            age=NOISE[0],
            port=["a", "b", "c"] * 20,
            cabin=[1, 2, *[None] * 4] * 10,
            ship="Titanic",
            booked=pd.date_range("1912-01-01", periods=N),
        )
    )
    assert choice == Choice("Survived", ("age", "port"), "classification")
    assert set(choice.passed_over) == {"PassengerId", "index", "name", "cabin", "ship", "booked"}


def test_an_input_that_counts_up_is_no_index():
    assert choose(table(week=np.arange(N), ads=NOISE[0], sales=NOISE[1])).features == (
        "week",
        "ads",
    )
    assert choose(read_table(b",a,b\n0,5,1\n1,3,2\n2,4,9\n")).features == ("a",)


@pytest.mark.parametrize(
    ("line", "target"),
    [
        ("{label},{a},{b},0", "column 1"),
        ("{digit},0,{a},{b},0,0", "column 1"),
        ("{a},{b},7", "column 2"),
    ],
)
def test_a_constant_column_is_never_the_guessed_target(line, target):
    lines = [
        line.format(label="xy"[n % 2], digit=n % 3, a=NOISE[0, n], b=NOISE[1, n]) for n in range(N)
    ]
    assert choose(read_table("\n".join(lines).encode())).target == target


def test_too_many_columns_are_refused_as_such():
    with pytest.raises(InputError, match="2,001 columns are features, and the limit is 2,000"):
        choose(read_table(pd.DataFrame(np.random.RandomState(0).randn(3, 2002))))


def test_a_second_target_is_no_feature():
    assert choose(table(X1=NOISE[0], Y1=NOISE[1], Y2=NOISE[2]), "Y1").features == ("X1",)


@pytest.mark.parametrize(
    ("name", "values", "task"),
    [
        ("t", NOISE[1], "regression"),
        ("t", ["a", "b"] * 30, "classification"),
        ("t", [2, 4] * 30, "classification"),
        ("t", [0, 1, 2] * 20, "classification"),
        ("t", [3, 4, 5, 6, 7, 8] * 10, "regression"),
        ("rating", [1, 2, 3, 4, 5] * 12, "regression"),
        ("class", [10, 20, 30] * 20, "classification"),
    ],
)
def test_the_task_follows_the_target(name, values, task):
    assert choose(table(x=NOISE[0], **{name: values})).task == task


def test_columns_are_given_by_name_or_position():
    given = table(**{"a": NOISE[0], "1": NOISE[1], "Cost": NOISE[2]})
    assert choose(given, "cost", ["1", 1]) == Choice("Cost", ("1", "a"), "regression")
    with pytest.raises(InputError, match='Did you mean "Cost"'):
        choose(given, "Costs")
    with pytest.raises(InputError, match="both target and feature"):
        choose(given, "a", ["a"])
