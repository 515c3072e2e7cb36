import json

import plotly.graph_objects as go
import pytest

from descentlab import Experiment, Run, Sweep
from descentlab.figures.sweeps import summary, sweep_figure

LINEAR = Experiment(dataset="linear", samples=40, batch_size="full", epochs=30)


def traces(sweep, measure="test_loss"):
    return {t.get("name", i): t for i, t in enumerate(sweep_figure(sweep, measure)["data"])}


def test_a_curve_runs_through_the_medians_and_marks_what_diverged():
    sweep = Sweep(LINEAR, learning_rate="0.1, 50, 0.01", seeds=3)
    sweep.finish()
    drawn = traces(sweep)
    medians = sweep.results.groupby("learning_rate")["test_loss"].median()
    assert drawn["median of 3 seeds"]["x"] == [0.01, 0.1, 50]
    assert drawn["median of 3 seeds"]["y"] == [medians[0.01], medians[0.1], None]
    assert drawn["diverged"]["x"] == [50]
    assert summary(sweep, "test_loss") == (
        f"Best: learning rate 0.1, test loss {medians[0.1]:.4g}. 3 of 9 runs diverged."
    )


def test_runs_with_different_losses_are_ranked_by_their_r2():
    sweep = Sweep(LINEAR.replace(outliers=0.1), loss="squared, absolute, huber")
    sweep.finish()
    best = sweep.results.loc[sweep.results["test_r2"].idxmax()]
    assert best["test_loss"] > sweep.results["test_loss"].min()  # the two rankings disagree
    assert sweep.measures == ["train_score", "test_score", "weight_error"]
    said = f"Best: loss {best['loss'].capitalize()}, test R² {best['test_r2']:.4g}."
    assert summary(sweep, "test_loss") == said


def test_no_run_is_called_best_on_other_rows_and_ties_are_told():
    noisy, tied = Sweep(LINEAR, noise="0.1, 2"), Sweep(LINEAR.replace(init="zero"), seed="1, 2")
    noisy.finish()
    tied.finish()
    assert summary(noisy, "test_loss").startswith("Lowest: noise 0.1,")
    assert summary(tied, "test_loss").endswith(", tied with 1 more.")


def test_a_tile_shows_the_number_of_the_run_that_it_opens():
    sweep = Sweep(LINEAR, learning_rate="0.01, 0.1, 50", l2="0, 1", seeds=3)
    sweep.finish()
    drawn = traces(sweep)
    *cell, seed = drawn[0]["customdata"][1][0]
    run = Run(sweep.experiment_at(tuple(cell), seed))
    run.finish()
    assert (run.experiment.learning_rate, run.experiment.l2) == (0.01, 1)
    assert drawn[0]["text"][1][0] == f"{run.metrics['test_loss']:.3g}"
    assert (drawn["diverged"]["x"], drawn["diverged"]["y"]) == ([2, 2], [0, 1])


@pytest.mark.parametrize(
    "lists",
    [
        {"l2": "0, 0.001, 1"},
        {"learning_rate": "500"},
        {"test_share": "0, 0.5"},
        {"optimizer": "sgd, adam"},
        {"hidden": "0, 2-2", "batch_size": "4, full"},
    ],
)
def test_figures_are_valid_plotly_and_strict_json_at_every_stage(lists):
    sweep = Sweep(LINEAR.replace(epochs=3), seeds=2, **lists)
    while True:
        for measure in sweep.measures:
            figure = json.loads(json.dumps(sweep_figure(sweep, measure), allow_nan=False))
            assert go.Figure(figure).layout.xaxis.title.text
        if sweep.finished:
            break
        sweep.advance(1000)


def test_one_huge_loss_does_not_take_the_shades_from_the_others():
    sweep = Sweep(LINEAR.replace(epochs=5), learning_rate="0.01, 0.03, 0.1, 5", l2="0, 1")
    sweep.finish()
    losses, tiles = sweep.results["test_loss"], traces(sweep)[0]
    assert losses.max() > 1e4 > 10 ** tiles["zmax"] > losses.median()
    assert tiles["colorbar"]["ticktext"][-1].startswith("≥")
