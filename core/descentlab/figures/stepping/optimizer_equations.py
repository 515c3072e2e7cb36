"""The last stage's equations: one weight through the optimiser, then every layer."""

import numpy as np

from descentlab.analysis.one_update import Update
from descentlab.figures.stepping.equations import Equation
from descentlab.figures.stepping.latex import factor, matrix, number
from descentlab.model.schedules import SCHEDULES

# Left of each arrow is a moment or the weight. Right of it, <v> is a value from before this
# line and [v] one that an earlier line has made.
_DIVIDED = r"<w> - <eta> \cdot <g> \,/\, (\sqrt{[s]} + %s)"
_VELOCITY = ("v", r"<beta> \cdot <v> + <g>")
_RULES = {
    "sgd": [("w", r"<w> - <eta> \cdot <g>")],
    "momentum": [_VELOCITY, ("w", r"<w> - <eta> \cdot [v]")],
    "nesterov": [_VELOCITY, ("w", r"<w> - <eta> \cdot (<g> + <beta> \cdot [v])")],
    "adagrad": [("s", "<s> + <g>^2"), ("w", _DIVIDED % "10^{-10}")],
    "rmsprop": [("s", r"0.99 \cdot <s> + 0.01 \cdot <g>^2"), ("w", _DIVIDED % "10^{-8}")],
    "adam": [
        ("m", r"0.9 \cdot <m> + 0.1 \cdot <g>"),
        ("s", r"0.999 \cdot <s> + 0.001 \cdot <g>^2"),
        (
            "w",
            r"<w> - \frac{<eta> \cdot [m] / (1 - 0.9^{[t]})}"
            r"{\sqrt{[s] / (1 - 0.999^{[t]})} + 10^{-8}}",
        ),
    ],
}
_GREEK = {"<eta>": r"\eta", "<beta>": r"\beta"}
_LETTERS = {"velocity": "v", "squares": "s", "mean": "m", "steps": "t"}


def followed(update: Update) -> int:
    """The position of the weight with the steepest gradient."""
    return int(np.where(update.network.is_weight, np.abs(update.gradient), -1).argmax())


def step(update: Update) -> list[Equation]:
    position, settings = followed(update), update.settings
    old, new = (
        {
            _LETTERS[name]: float(moment[position] if np.ndim(moment) else moment)
            for name, moment in vars(optimizer).items()
            if name in _LETTERS
        }
        for optimizer in (update.optimizer_before, update.optimizer_after)
    )
    old |= {"w": update.before[position], "g": update.gradient[position], "eta": update.rate}
    old |= {"beta": settings.momentum}
    new |= {"w": update.stepped[position]}
    slots = {f"<{name}>": value for name, value in old.items()}
    slots |= {f"[{name}]": value for name, value in new.items()}

    equations = []
    if settings.schedule != "constant":
        name = SCHEDULES[settings.schedule].label.lower()
        share = update.rate / settings.learning_rate
        equations.append(
            Equation(
                rf"\eta = \eta_0 \cdot \text{{{name}}}(\text{{epoch}})",
                rf"{factor(settings.learning_rate)} \cdot {factor(share)} = {number(update.rate)}",
            )
        )
    for result, rule in _RULES[settings.optimizer]:
        symbols = numbers = rule
        for slot, value in slots.items():
            symbols = symbols.replace(slot, _GREEK.get(slot, slot[1:-1]))
            numbers = numbers.replace(slot, factor(value, 6))
        symbols = symbols.replace(r" \cdot ", r"\,")
        equations.append(
            Equation(rf"{result} \leftarrow {symbols}", f"{numbers} = {number(new[result], 6)}")
        )
    if settings.l1:
        equations.append(_shrinking(update, position))
    return equations + _layers(update)


def _shrinking(update: Update, position: int) -> Equation:
    gain = np.broadcast_to(update.optimizer_after.gain(), update.before.shape)[position]
    amount, w = update.rate * gain * update.settings.l1, update.stepped[position]
    pull = r"\eta \lambda_1" if update.settings.optimizer == "sgd" else r"\eta k \lambda_1"
    return Equation(
        rf"w \leftarrow w - \text{{clip}}(w, {{\pm}}{pull})",
        rf"{number(w, 6)} - \text{{clip}}({number(w, 6)}, {{\pm}}{number(amount)})"
        f" = {number(update.shrunk[position], 6)}",
    )


def _layers(update: Update) -> list[Equation]:
    pairs = zip(*map(update.network.layers, (update.before, update.after)), strict=True)
    return [
        Equation(
            rf"W_{n} \leftarrow W_{n} + \Delta W_{n}",
            f"{matrix(before)} + {matrix(after - before)} = {matrix(after)}",
        )
        for n, (before, after) in enumerate(pairs, 1)
    ]
