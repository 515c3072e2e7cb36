"""The passes' equations, each beside the same equation with one update's numbers.

The notation is that of model/backprop.py. A vector is for the first row of the batch.
"""

from typing import NamedTuple

import numpy as np

from descentlab.analysis.gradient_check import NUDGE
from descentlab.analysis.one_update import KEPT_ROWS, Update
from descentlab.figures.stepping.latex import around, factor, first_of, matrix, number
from descentlab.model.losses import softmax


class Equation(NamedTuple):
    symbols: str
    numbers: str


def minibatch(update: Update) -> list[Equation]:
    rows, data = update.rows, update.dataset
    columns: list[int | None] = [*range(KEPT_ROWS), None][: len(rows)]
    y, meaning = data.y[rows[:KEPT_ROWS]], "one-hot class" if data.class_names else "target"
    if update.settings.model == "logistic":
        meaning = "1 for the positive class, or 0"
        targets = "y = " + matrix(1.0 * (y == data.positive)[None], columns=columns)
    elif data.outputs > 4:  # an excerpt of so long a one-hot vector would be all zeros
        classes = [*map(str, y), r"\dots"][: len(rows)]
        targets = r"\text{ones at the classes }" + r",\ ".join(classes)
    else:
        targets = "y = " + matrix(
            np.eye(data.outputs)[y].T if data.class_names else y[None], columns=columns
        )
    x = matrix(update.layers[0].below, columns=columns)
    return [
        Equation(r"a_0 = \begin{bmatrix} x \\ 1 \end{bmatrix}", f"a_0 = {x}"),
        Equation(rf"y = \text{{{meaning}}}", targets),
    ]


def forward(update: Update) -> list[Equation]:
    equations = []
    for index, weights in enumerate(update.network.layers(update.before)):
        n, layer = index + 1, update.layers[index]
        symbols = [rf"z_{n} &= W_{n}\,a_{index}"]
        numbers = f"{matrix(weights)} {matrix(layer.below[:, 0])} = {matrix(layer.z[:, 0])}"
        if layer.h is not None:
            name = rf"\text{{{update.network.activations[index].label}}}"
            symbols.append(rf"a_{n} &= {name}(z_{n})")
            numbers += rf" \xrightarrow{{{name}}} {matrix(layer.h[:, 0])}"
        if layer.mask is not None:
            symbols[-1] += rf" \odot m_{n}"
            numbers += rf" \odot {matrix(layer.mask[:, 0])}"
        lines = r" \\ ".join(symbols)
        equations.append(Equation(rf"\begin{{aligned}} {lines} \end{{aligned}}", numbers))
    return equations


def loss(update: Update) -> list[Equation]:
    losses, settings = update.losses, update.settings
    terms = [*map(number, losses[:KEPT_ROWS]), r"\cdots"][: len(losses)]
    mean = float(losses.mean())
    equations = [
        *_row_loss(update),
        Equation(
            r"L = \frac{1}{n} \sum \ell",
            rf"\frac{{1}}{{{len(losses)}}} ({' + '.join(terms)}) = {number(mean)}",
        ),
    ]
    weights = update.before * update.network.is_weight
    penalties = [
        (r"\tfrac{\lambda_2}{2} \Sigma w^2", settings.l2 / 2, np.square(weights).sum()),
        (r"\lambda_1 \Sigma |w|", settings.l1, np.abs(weights).sum()),
    ]
    if used := [(symbols, share, size) for symbols, share, size in penalties if share]:
        total = mean + sum(share * size for _, share, size in used)
        parts = [rf"{factor(share)} \cdot {factor(size)}" for _, share, size in used]
        equations.append(
            Equation(
                " + ".join(["L", *(symbols for symbols, _, _ in used)]),
                f"{' + '.join([number(mean), *parts])} = {number(total)}",
            )
        )
    return equations


def _sigmoid(z: float) -> float:
    return float(np.exp(-np.logaddexp(0, -float(z))))


def _row_loss(update: Update) -> list[Equation]:
    n, z = len(update.layers), update.layers[-1].z[:, :1]
    target, value = update.dataset.y[update.rows[0]], number(update.losses[0])
    if update.settings.model == "logistic":
        sigma, positive = _sigmoid(z[0, 0]), target == update.dataset.positive
        # A probability can round to 0, where the loss from the logit is still finite.
        own = _sigmoid(z[0, 0] if positive else -z[0, 0])
        chance = factor(own) if own else f"e^{{-{value}}}"
        return [
            Equation(
                rf"p = \sigma(z_{n}) = \frac{{1}}{{1 + e^{{-z_{n}}}}}",
                rf"\frac{{1}}{{1 + e^{{{number(-z[0, 0])}}}}} = {number(sigma)}",
            ),
            Equation(
                r"\ell = -\ln p \text{, as } y = 1"
                if positive
                else r"\ell = -\ln(1 - p) \text{, as } y = 0",
                rf"-\ln {chance} = {value}",
            ),
        ]
    if update.dataset.class_names:
        p, rows = softmax(z), around(len(z), target)
        # A probability can round to 0, where the loss from the logits is still finite.
        chance = factor(p[target, 0]) if p[target, 0] else f"e^{{-{value}}}"
        return [
            Equation(
                rf"p = \text{{softmax}}(z_{n})",
                rf"\text{{softmax}} {matrix(z, rows)} = {matrix(p, rows)}",
            ),
            Equation(r"\ell = -\ln p_{\text{true class}}", rf"-\ln {chance} = {value}"),
        ]
    name = update.settings.loss
    if name == "huber":
        name = "squared" if abs(z[0, 0] - target) < 1 else "far"
    form = {"squared": r"\tfrac12 (#)^2", "absolute": "|#|", "far": r"|#| - \tfrac12"}[name]
    error = f"{number(z[0, 0])} - {factor(target)}"
    return [
        Equation(
            r"\ell = " + form.replace("#", f"z_{n} - y"), f"{form.replace('#', error)} = {value}"
        )
    ]


def gradient(update: Update, index: int) -> list[Equation]:
    """For the layer at `index`, from 0: its δ, its gradient, and the finite-difference check."""
    n, layer, l2 = index + 1, update.layers[index], update.settings.l2
    weights, whole = (update.network.layers(v)[index] for v in (update.before, update.gradient))
    decay = l2 * weights * update.network.layers(update.network.is_weight)[index]
    batch = first_of(len(update.rows))
    product = f"{matrix(layer.delta, columns=batch)} {matrix(layer.below.T, rows=batch)}"
    equations = [
        _output_delta(update) if layer.slope is None else _hidden_delta(update, index),
        Equation(rf"G_{n} = \delta_{n}\,a_{index}^\top", f"{product} = {matrix(whole - decay)}"),
    ]
    if l2:
        equations.append(
            Equation(
                rf"G_{n} \leftarrow G_{n} + \lambda_2 W_{n}",
                f"G_{n} + {matrix(decay)} = {matrix(whole)}",
            )
        )
    check, objective = update.checks[index], "J" if l2 else "L"
    equations.append(
        Equation(
            rf"g \approx \frac{{{objective}(w{{+}}\varepsilon) - {objective}(w{{-}}\varepsilon)}}"
            r"{2\varepsilon}",
            rf"\frac{{{number(check.above[0], 12)} - {number(check.below[0], 12)}}}"
            rf"{{{number(2 * NUDGE)}}} = {number(check.measured[0], 6)}"
            rf" \qquad \allowbreak {{g = {number(check.gradient[0], 6)}}}",
        )
    )
    return equations


def _output_delta(update: Update) -> Equation:
    n, layer, data = len(update.layers), update.layers[-1], update.dataset
    target, z = data.y[update.rows[0]], layer.z[:, :1]
    if update.settings.model == "logistic":
        symbols, error = "p - y", f"{number(_sigmoid(z[0, 0]))} - {int(target == data.positive)}"
        delta = number(layer.delta[0, 0])
    elif data.class_names:
        rows, one_hot = around(len(z), target), np.eye(data.outputs)[target]
        symbols, error = "p - y", f"{matrix(softmax(z), rows)} - {matrix(one_hot, rows)}"
        delta = matrix(layer.delta[:, 0], rows)
    else:
        symbols, error = f"z_{n} - y", f"{number(z[0, 0])} - {factor(target)}"
        delta = number(layer.delta[0, 0])
    forms = {"absolute": r"\text{sign}(#)", "huber": r"\text{clip}(#, {\pm}1)"}
    form = forms.get(update.settings.loss, r"\left(#\right)")
    return Equation(
        rf"\delta_{n} = \frac{{1}}{{n}} {form.replace('#', symbols)}",
        rf"\frac{{1}}{{{len(update.rows)}}} {form.replace('#', error)} = {delta}",
    )


def _hidden_delta(update: Update, index: int) -> Equation:
    n, layer, above = index + 1, update.layers[index], update.layers[index + 1]
    assert layer.slope is not None
    weights = update.network.layers(update.before)[index + 1][:, :-1]
    slope = rf"f'(z_{n})" + (rf" \odot m_{n}" if layer.mask is not None else "")
    return Equation(
        rf"\delta_{n} = W_{n + 1}^\top \delta_{n + 1} \odot {slope}",
        rf"{matrix(weights.T)} {matrix(above.delta[:, 0])} \odot {matrix(layer.slope[:, 0])}"
        f" = {matrix(layer.delta[:, 0])}",
    )
