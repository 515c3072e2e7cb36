import numpy as np
import pytest

from descentlab.model.losses import make_loss, softmax


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("squared", [4.5, 0, 0.125, 0.5]),
        ("absolute", [3, 0, 0.5, 1]),
        ("huber", [2.5, 0, 0.125, 0.5]),
    ],
)
def test_regression_losses_on_errors_worked_by_hand(name, expected):
    loss = make_loss(name, 1)
    y = loss.encode(np.array([1.0, 2, 3, 4]), 1)
    assert loss.value(y + np.array([-3, 0, 0.5, 1]), y).tolist() == expected


@pytest.mark.parametrize("classes", [2, 5])
@pytest.mark.parametrize("size", [1, 1e5])
def test_cross_entropy_is_pytorchs_however_large_the_logits(classes, size):
    torch = pytest.importorskip("torch")
    random = np.random.RandomState(0)
    logits, labels = size * random.normal(size=(classes, 20)), random.randint(classes, size=20)
    tensor = torch.tensor(logits.T, requires_grad=True)
    expected = torch.nn.functional.cross_entropy(tensor, torch.tensor(labels), reduction="none")
    expected.sum().backward()

    loss, delta = make_loss("cross_entropy", classes), np.empty_like(logits)
    y = loss.encode(labels, classes)
    loss.delta(logits, y, delta)
    np.testing.assert_allclose(loss.value(logits, y), expected.detach(), atol=1e-12)
    np.testing.assert_allclose(loss.delta_scale * delta.T, tensor.grad, atol=1e-14)


def test_softmax_ignores_a_shift_of_all_classes():
    logits = np.log([[1.0], [2.0], [5.0]])
    np.testing.assert_allclose(softmax(logits + 1000), [[1 / 8], [2 / 8], [5 / 8]])
