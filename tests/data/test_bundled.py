import subprocess
import sys

import numpy as np
import pytest
from sklearn import datasets

from descentlab.data.bundled import FOLDER
from descentlab.data.catalogue import DATASETS

NAMES = sorted(path.stem for path in FOLDER.glob("*.csv"))


@pytest.mark.parametrize("name", NAMES)
def test_a_bundled_set_is_exactly_that_of_scikit_learn(name):
    load = getattr(datasets, f"load_{name}")
    theirs, ours = load(scaled=False) if name == "diabetes" else load(), DATASETS[name].make(None)
    np.testing.assert_array_equal(ours.inputs, theirs.data, strict=True)
    np.testing.assert_array_equal(ours.targets, theirs.target, strict=True)
    assert ours.input_names == tuple(theirs.feature_names)
    assert ours.class_names == tuple(map(str, theirs.get("target_names", ())))


def test_the_bundled_sets_open_without_scikit_learn():
    code = f"""
import sys
sys.modules["sklearn"] = None
from descentlab import Experiment, Run
print(*(Run(Experiment(dataset=name)).dataset.rows for name in {NAMES}))
"""
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.split() == ["569", "442", "1797", "150", "178"]
