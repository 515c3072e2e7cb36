import json

import numpy as np
import pytest

from descentlab.cli import main


def printed(capsys, *arguments):
    assert main(arguments) == 0
    return capsys.readouterr().out


def test_an_exported_table_trains_as_the_train_command_does(tmp_path, capsys):
    rows = "".join(f"{n},{n % 7},{3 * n - 2 * (n % 7) + n % 3}\n" for n in range(40))
    (tmp_path / "homes.csv").write_text("größe,age,price\n" + rows, encoding="utf-8")
    flags = ["--data", str(tmp_path / "homes.csv"), "--target", "price", "--epochs", "5"]
    expected = json.loads(printed(capsys, "train", "--json", *flags))["history"][-1]["train_loss"]
    source = printed(capsys, "export", *flags)
    with np.errstate():
        exec(source, {})
    assert float(capsys.readouterr().out.split()[-1]) == pytest.approx(expected, abs=1e-10)


def test_the_style_and_the_notebook_form_are_flags(capsys):
    cells = json.loads(printed(capsys, "export", "--style", "torch", "--notebook"))["cells"]
    assert any("nn.Sequential(" in cell["source"] for cell in cells)


@pytest.mark.parametrize("flags", [("--style", "jax"), ("--epochs", "0")])
def test_bad_input_is_one_line_and_no_script(capsys, flags):
    assert main(["export", *flags]) == 2
    output = capsys.readouterr()
    assert output.out == ""
    assert output.err.count("\n") == 1
    assert flags[0].lstrip("-") in output.err
