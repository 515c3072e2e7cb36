import json
import subprocess
import sys

import pytest

from descentlab import Experiment, Run
from descentlab.cli import main
from descentlab.sharing.files import write_experiment


def train(capsys, *flags):
    assert main(["train", *flags, "--json"]) == 0
    return json.loads(capsys.readouterr().out, parse_constant=lambda name: 1 / 0)


def test_json_holds_every_epoch_and_the_weights_in_the_datas_own_units(capsys):
    flags = [
        "--dataset",
        "linear",
        "--true-weights",
        "-3,2",
        "--scale-ratio",
        "50",
        "--standardize",
    ]
    result = train(capsys, *flags, "--noise", "0", "--epochs", "60")
    assert [row["epoch"] for row in result["history"]] == list(range(61))
    assert result["rows"] == {"read": 400, "used": 400}
    for fit in ("learned", "closed_form", "truth"):
        assert result[fit]["coefficients"] == pytest.approx({"x1": -3, "x2": 2}, abs=1e-4)
        assert result[fit]["intercept"] == pytest.approx(4.2, abs=1e-4)


def test_flags_win_over_a_saved_file_and_give_the_librarys_run(capsys, tmp_path):
    file = tmp_path / "run.json"
    file.write_text(write_experiment(Experiment(dataset="iris", epochs=9)), "utf-8-sig")
    result = train(capsys, str(file), "--epochs", "3")
    run = Run(Experiment(dataset="iris", epochs=3))
    run.finish()
    assert result["metrics"] == run.metrics
    assert result["classes"] == {"setosa": 50, "versicolor": 50, "virginica": 50}


def test_a_diverged_run_is_a_result(capsys):
    result = train(capsys, "--dataset", "linear", "--learning-rate", "100")
    assert result["status"] == "diverged" and "Try learning rate" in result["message"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["train", "--epochs", "many"], "epochs must be"),
        (["train", "--preset", "nope"], "preset must be one of"),
        (["train", "missing.json"], "cannot read missing.json"),
        (["train", "--speed", "3"], "--speed"),
        (["train", "--target", "y"], "--data"),
        (["--port", "99999"], "cannot listen on port 99999"),
        (["dance"], "dance"),
    ],
)
def test_bad_input_exits_with_2_and_one_line(capsys, arguments, cause):
    assert main(arguments) == 2
    out, err = capsys.readouterr()
    assert out == "" and err.count("\n") == 1 and cause in err


def test_help_imports_nothing_slow():
    command = [sys.executable, "-X", "importtime", "-m", "descentlab", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "train" in done.stdout and "numpy" not in done.stderr


def test_hidden_layers_make_a_network_of_a_preset_without_any(capsys):
    result = train(capsys, "--preset", "linear-from-scratch", "--hidden", "4", "--epochs", "1")
    assert (result["experiment"]["model"], result["experiment"]["hidden"]) == ("network", [4])


def test_kinds_repeat_and_a_note_names_the_columns_passed_over(capsys, tmp_path):
    rows = "".join(f"{i},{i % 2},{i % 3},{i * 1.5}\n" for i in range(12))
    (table := tmp_path / "t.csv").write_text("id,a,b,y\n" + rows)
    flags = ["--data", str(table), "--kinds", "a=category", "--kinds", "b=category"]
    assert main(["train", *flags, "--json"]) == 0
    out, err = capsys.readouterr()
    assert list(json.loads(out)["learned"]["coefficients"]) == ["a=1", "b=1", "b=2"]
    assert '"id" names or numbers the rows' in err
    assert main(["train", str(table)]) == 2 and "--data" in capsys.readouterr().err
