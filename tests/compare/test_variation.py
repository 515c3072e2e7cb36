import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from descentlab import Experiment, InputError
from descentlab.compare.value_lists import read_values
from descentlab.compare.variation import VARIABLE, usual_values, variable, variant

BASE = Experiment()


@pytest.mark.parametrize(
    ("name", "text", "values"),
    [
        ("learning_rate", " 0.1,1e-3 ; 0.10, ", [0.1, 0.001]),
        ("learning_rate", "0.01 to 1 in 5", [0.01, 0.032, 0.1, 0.32, 1]),
        ("batch_size", "1 to 16 in 3, full", [1, 4, 16, "full"]),
        ("hidden", "0, 2 to 3, 8-8, 4x2", [(), (2,), (3,), (8, 8), (4, 2)]),
        ("hidden", "4,16,16-16", [(4,), (16,), (16, 16)]),
        ("hidden", "1 to 3 in 6", [(1,), (2,), (3,)]),
        ("hidden", "none; 4, 2; 8-8, 3", [(), (4, 2), (8, 8), (3,)]),
        ("hidden", "[[8, 8], [4], []]", [(8, 8), (4,), ()]),
        *[
            ("hidden", text, [(8, 8), (16, 16)])
            for text in (
                "8,8; 16,16",
                "8, 8; 16, 16;",
                "8,8 16,16",
                "8,8, 16,16",
                "8 8, 16 16",
                "8 8; 16x16",
                "(8, 8) (16, 16)",
                "[8,8],[16,16]",
                "8,8\n16,16",
            )
        ],
        ("learning_rate", "0.1 1e−2 1", [0.1, 0.01, 1]),
        ("l2", "0,1", [0, 1]),
        ("batch_size", "16 full", [16, "full"]),
        ("activation", "tanh,relu; relu", ["tanh,relu", "relu"]),
        ("activation", "Leaky ReLU, tanh", ["leaky_relu", "tanh"]),
    ],
)
def test_typed_lists(name, text, values):
    assert read_values(BASE, name, text, 8) == values


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "1 to 8 values .got none"),
        ("1 to 999999999999999999999", "1 to 8 values .got more"),
        ("1 to 9 in 999999999", "1 to 8 values .got more"),
        ("0 to 1 in 3", "above 0"),
        ("0.1 to 0.5", "like 1 to 8"),
        ("0.1, fast", "got 'fast'"),
    ],
)
def test_bad_lists_name_their_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_values(BASE, "learning_rate", text, 8)


@pytest.mark.parametrize(
    ("name", "given"),
    [
        *[("hidden", given) for given in ("8,8", "8, 8", (8, 8), "4, 8,8", "8,8,16,16", "2 4 8")],
        *[("noise", given) for given in ("0,1; 0,3", "0,1, 0,3", "0,1 0,3", "0,05")],
        *[("samples", given) for given in ("100, 1,000", "5 000")],
    ],
)
def test_a_list_that_can_be_read_two_ways_is_refused(name, given):
    with pytest.raises(InputError, match=f"{name} can be read two ways"):
        read_values(BASE, name, given, 8)


words = st.sampled_from(["0", "1", "-3", "0.5", "1e999", "nan", "full", "8-8", "x", "\n", "²"])
joints = st.sampled_from([",", ";", "(", ")", " to ", " in ", " ", ""])


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.sampled_from(VARIABLE), st.lists(st.tuples(words, joints).map("".join), max_size=4))
def test_any_text_is_read_or_refused_in_one_line(name, parts):
    base = (
        BASE
        if BASE.applies(name)
        else Experiment(dataset="blobs" if name == "classes" else "linear")
    )
    try:
        assert 1 <= len(read_values(base, name, "".join(parts), 8)) <= 8
    except InputError as error:
        assert "\n" not in str(error)


@pytest.mark.parametrize("dataset", ["moons", "spiral", "linear", "digits"])
def test_every_usual_list_fits_a_race(dataset):
    base = Experiment(dataset=dataset)
    for name in variable(base):
        text = usual_values(base, name)
        assert len(read_values(base, name, text, 8)) >= len(text.split(","))


def test_hidden_layers_make_a_linear_model_a_network():
    varied = variant(Experiment(dataset="linear"), {"hidden": 3})
    assert (varied.model, varied.hidden, varied.init) == ("network", (3,), "scaled")


def test_a_chosen_learning_rate_stays_when_the_optimiser_varies():
    assert variant(Experiment(learning_rate=0.7), {"optimizer": "adam"}).learning_rate == 0.7
    assert variant(BASE, {"optimizer": "adam"}) == Experiment(optimizer="adam")
