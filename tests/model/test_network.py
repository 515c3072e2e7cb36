import numpy as np
import pytest

from descentlab.model.activations import ACTIVATIONS
from descentlab.model.network import STARTS, Network


def test_layers_are_views_that_cover_the_flat_vector_once():
    network = Network((2, 3, 1), [ACTIVATIONS["tanh"]])
    flat = np.zeros(2 * 3 + 3 + 3 + 1)
    for layer in network.layers(flat):
        layer += 1
    assert flat.tolist() == [1] * network.size
    assert network.is_weight.tolist() == [1, 1, 0] * 3 + [1, 1, 1, 0]


@pytest.mark.parametrize(
    ("start", "spreads"),
    [
        ("scaled", [(2 / 100) ** 0.5, (1 / 128) ** 0.5]),
        ("small", [0.01, 0.01]),
        ("large", [3, 3]),
        ("zero", [0, 0]),
    ],
)
def test_starting_weights_have_their_spread_and_biases_are_zero(start, spreads):
    network = Network((100, 128, 80), [ACTIVATIONS["relu"]])
    layers = network.layers(network.starting_parameters(STARTS[start], np.random.RandomState(0)))
    assert [layer[:, :-1].std() for layer in layers] == pytest.approx(spreads, rel=0.03)
    assert not any(layer[:, -1].any() for layer in layers)
