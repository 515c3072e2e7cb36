import numpy as np
import pytest

from descentlab.model.penalties import penalty, shrink


def test_l2_carries_a_half_and_l1_does_not():
    assert penalty(np.array([3.0, -4.0]), l1=0.1, l2=2.0) == pytest.approx(0.7 + 25)


def test_shrinking_stops_at_exactly_zero_and_spares_what_has_no_amount():
    parameters = np.array([2.0, -2.0, 0.3, -0.3, 0.3])
    shrink(parameters, np.array([0.5, 0.5, 0.5, 0.5, 0]))
    assert parameters.tolist() == [1.5, -1.5, 0, 0, 0.3]
