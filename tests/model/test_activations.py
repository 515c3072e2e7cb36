import numpy as np
import pytest

from descentlab.model.activations import ACTIVATIONS


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_value_and_slope_are_pytorchs_even_at_zero_and_far_out(name):
    torch = pytest.importorskip("torch")
    functional = torch.nn.functional
    oracle = {
        "sine": torch.sin,
        "gelu": lambda z: functional.gelu(z, approximate="tanh"),
        "linear": torch.clone,
    }
    z = np.array([-1e6, -800, *np.linspace(-6, 6, 49), 800, 1e6])
    tensor = torch.tensor(z, requires_grad=True)
    expected = (oracle.get(name) or getattr(functional, name))(tensor)
    expected.sum().backward()

    h, slope = np.empty_like(z), np.empty_like(z)
    ACTIVATIONS[name].apply(z, h)
    ACTIVATIONS[name].slope(z, h, slope)
    np.testing.assert_allclose(h, expected.detach(), atol=1e-14)
    np.testing.assert_allclose(slope, tensor.grad, atol=1e-13)
