"""`descentlab train`"""

import argparse
import json
import sys
from time import perf_counter
from typing import Any

from threadpoolctl import threadpool_limits
from tqdm import tqdm

from descentlab.analysis.gaps import gap_notes
from descentlab.analysis.report import report
from descentlab.analysis.scores import (
    hides_test,
    revealed_sentence,
    stopping_sentence,
    two_class_figures,
)
from descentlab.cli.experiment_flags import add_experiment_flags, experiment_from
from descentlab.cli.output import add_output_flag, writing
from descentlab.experiment.datasets import make_dataset
from descentlab.experiment.presets import matching_preset
from descentlab.training.run import TrainingRun


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the whole result as JSON")
    add_output_flag(parser)
    add_experiment_flags(parser)


def run(options: argparse.Namespace) -> None:
    with writing(options.output, [options.file, options.data]) as file:
        print(_result(options), file=file)


def _result(options: argparse.Namespace) -> str:
    experiment, table = experiment_from(options)
    with threadpool_limits(1):  # as in the app, so that both give the same digits
        training = TrainingRun(experiment, make_dataset(experiment, table))
        _finish(training)
        result = report(training)
    if table:
        notes = (*table.notes, *gap_notes(training.dataset))
        sys.stderr.writelines(f"note: {note}\n" for note in notes)
    return json.dumps(result, allow_nan=False) if options.json else _summary(training, result)


def _finish(training: TrainingRun) -> None:
    """A bar appears on a terminal once the run has taken a second."""
    chunk = 1
    with tqdm(
        total=training.plan.steps, unit=" updates", delay=1, disable=None, leave=False
    ) as bar:
        while training.status == "running":
            started = perf_counter()
            training.advance(chunk)
            bar.update(training.step - bar.n)
            if perf_counter() - started < 0.05:
                chunk *= 2


def _summary(training: TrainingRun, result: dict[str, Any]) -> str:
    experiment, rows, history = training.experiment, result["rows"], result["history"]
    shape = "-".join(map(str, training.network.sizes))
    lines = [f"{experiment.model} {shape} on {experiment.dataset}: {rows['used']:,} rows"]
    if left_out := rows["read"] - rows["used"]:
        lines[0] += f" ({left_out:,} more lack a value and are left out)"
    if experiment.table:
        lines.append(f"target: {experiment.target}; features: {', '.join(experiment.features)}")

    columns = [name for name, value in history[0].items() if value is not None and name != "step"]
    if hidden := hides_test(training.dataset):
        columns = [name for name in columns if not name.startswith("test_")]
    known = matching_preset(experiment)
    published = known.published if known else {}
    marked = {epoch for values in published.values() for epoch in values}
    every = max(1, (len(history) - 1) // 10)
    picked = [row for row in history if row["epoch"] in marked] or history[::every]
    picked += [history[-1]] if picked[-1] is not history[-1] else []
    body = [
        [*(row[name] for name in columns), *(p.get(row["epoch"]) for p in published.values())]
        for row in picked
    ]
    lines += ["", *_table([*columns, *published], body)]

    if fits := [name for name in ("learned", "closed_form", "truth") if name in result]:
        body = [
            [name, *(result[fit]["coefficients"][name] for fit in fits)]
            for name in result["learned"]["coefficients"]
        ]
        if experiment.model == "logistic":
            body.sort(key=lambda line: -result["learned"]["coefficients"][line[0]])
        body.append(["intercept", *(result[fit]["intercept"] for fit in fits)])
        lines += ["", *_table(["", *fits], body)]
        if not result.get("closed_form_unique", True):
            lines.append("The closed form is not unique: some features are collinear.")
    ending = [stopping_sentence(training), revealed_sentence(training) if hidden else ""]
    if training.dataset.class_names:
        lines += ["", *_class_lines(training, result)]
    return "\n".join([*lines, "", *filter(None, ending), result["message"] or "Finished."])


def _class_lines(training: TrainingRun, result: dict[str, Any]) -> list[str]:
    data = training.dataset
    part = data.held_out_name if data.rows > data.train_rows else "train"
    if not data.two_classes:
        body = [[name, *measures.values()] for name, measures in result["by_class"].items()]
        return _table(["", "precision", "recall", "f1", f"{part} rows"], body)
    about = f"positive class: {result['positive']}; threshold: {training.experiment.threshold:g}"
    parts = dict.fromkeys(("train", part))
    return [about, *(f"{name}: {two_class_figures(result['metrics'], name)}" for name in parts)]


def _table(header: list[str], body: list[list[Any]]) -> list[str]:
    def cell(value: Any) -> str:
        return f"{value:.6g}" if isinstance(value, float) else "" if value is None else str(value)

    cells = [header, *([cell(value) for value in row] for row in body)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.rjust, row, widths, strict=True)).rstrip() for row in cells]
