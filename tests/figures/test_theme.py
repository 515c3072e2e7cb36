from hypothesis import given
from hypothesis import strategies as st

from descentlab.figures.theme import distinct


def test_names_that_begin_alike_keep_their_ends():
    names = [f"average_monthly_spend_{year}" for year in (2019, 2020)] + ["age"]
    assert distinct(names, 12) == ["…2019", "…2020", "age"]


@given(st.lists(st.text("ab _", max_size=12), unique=True, max_size=6), st.integers(10, 20))
def test_short_names_of_one_family_differ_as_the_long_ones_do(ends, most):
    shown = distinct(["a long shared beginning " + end for end in ends], most)
    assert len(set(shown)) == len(ends) and all(len(name) <= most for name in shown)
