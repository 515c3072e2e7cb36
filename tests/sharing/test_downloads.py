import io

import numpy as np
import pandas as pd
from sklearn.datasets import load_diabetes, load_iris

from descentlab import Experiment, Run
from descentlab.sharing.downloads import history_csv, weights_npz


def finished(**fields):
    run = Run(Experiment(epochs=5, **fields))
    run.finish()
    return run


def test_the_history_reads_back_as_the_runs_own():
    run = finished(test_share=0)
    text = history_csv(run)
    read = pd.read_csv(io.StringIO(text))
    pd.testing.assert_frame_equal(read, run.history, rtol=1e-14, atol=0)
    assert "nan" not in text.lower()


def test_saved_weights_predict_a_quantity_in_its_own_units():
    run, x = finished(dataset="diabetes", hidden=(4,)), load_diabetes(scaled=False).data
    saved = np.load(io.BytesIO(weights_npz(run)), allow_pickle=False)
    hidden = np.tanh((x - saved["x_offset"]) / saved["x_scale"] @ saved["W1"] + saved["b1"])
    output = (hidden @ saved["W2"] + saved["b2"]) * saved["y_scale"] + saved["y_offset"]
    np.testing.assert_allclose(output[:, 0], run.predict(x))
    assert saved["activations"].tolist() == ["tanh"]


def test_saved_weights_name_their_features_and_classes():
    run, iris = finished(dataset="iris"), load_iris()
    saved = dict(np.load(io.BytesIO(weights_npz(run)), allow_pickle=False))
    logits = (iris.data - saved["x_offset"]) / saved["x_scale"] @ saved["W1"] + saved["b1"]
    assert logits.argmax(axis=1).tolist() == run.predict(iris.data).tolist()
    assert saved["classes"].tolist() == iris.target_names.tolist()
    assert saved["features"].tolist() == iris.feature_names
    assert saved["step"] == run.step
