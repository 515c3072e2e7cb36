"""The lines of the exported NumPy script that do one stage of an update."""

import ast
import re
from textwrap import dedent


def stage_lines(script: str, stage: str, optimizer: str) -> str:
    """For a stage such as "Forward" or "Gradient 2", with the functions that those lines call.

    `optimizer` is the one in force: a run that changes it has a function for each.
    """
    script = script[script.index("\n# %% Model\n") :]  # the data is long, and in no stage
    lines = script.split("\n")
    functions = {
        node.name: lines[node.lineno - 1 : node.end_lineno]
        for node in ast.parse(script).body
        if isinstance(node, ast.FunctionDef)
    }
    kind, _, layer = stage.partition(" ")
    if kind == "Minibatch":
        shown = _training_loop(lines, until="slopes = ")
    elif kind == "Forward":
        shown = _excerpt(functions["gradients"], r"def |(z|h|mask|a)\d+ = ")
    elif kind == "Loss":
        shown = functions["loss"]
    elif kind in ("Gradient", "Chain"):
        n = r"\d+" if kind == "Chain" else layer or "1"
        shown = _excerpt(functions["gradients"], rf"def |# d is|d{n}\b|return|.*\.T @ d{n}\b|\]")
    else:
        shown = _training_loop(lines, until="update(")
        shown = [dedent(line) for line in shown if re.match(r" *(rate = |update\()", line)]
        functions["update"] = functions.get(f"{optimizer}_update") or functions["update"]
    del functions["gradients"]  # it has stages of its own
    code = "\n".join(shown)
    return "\n\n\n".join([*_called_by(code, functions), code])


def _training_loop(lines: list[str], until: str) -> list[str]:
    start = next(n for n, line in enumerate(lines) if line.startswith("for epoch in"))
    stop = next(n for n in range(start, len(lines)) if lines[n].lstrip().startswith(until))
    return lines[start : stop + 1]


def _excerpt(lines: list[str], pattern: str) -> list[str]:
    """The lines that start with the pattern, and `...` in place of each run of others."""
    kept: list[str] = []
    for line in lines:
        if re.match(pattern, line.lstrip()):
            kept.append(line)
        elif kept[-1].strip() != "...":
            kept.append(line[: len(line) - len(line.lstrip())] + "...")
    return kept


def _called_by(code: str, functions: dict[str, list[str]]) -> list[str]:
    called = re.findall(r"(?<![\w.])(?<!def )(\w+)\(", re.sub("#.*", "", code))
    return ["\n".join(lines) for name, lines in functions.items() if name in called]
