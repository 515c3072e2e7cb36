"""The numbers of the step itself: one weight through the optimiser and the L1 penalty."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from descentlab.analysis.one_update import Update
from descentlab.figures.stepping import backward, forward
from descentlab.figures.stepping.activations import PI
from descentlab.figures.stepping.arithmetic import DIGITS, Constant, Number, Term, call
from descentlab.figures.stepping.forward import entry, name
from descentlab.figures.stepping.tags import symbol, tag

_MOST_WEIGHT_DIGITS = 8
_NEW = tag("sub", "", "new")
# The optimiser's attribute -> its letter, and what it is.
_MOMENTS = {
    "velocity": ("v", "The velocity: this weight's earlier gradients, fading"),
    "mean": ("m", "The running mean of this weight's gradients"),
    "squares": ("s", "What the optimiser remembers of this weight's squared gradients"),
}


def rate(u: Update) -> Number:
    settings, done = u.settings, Constant(u.epoch - 1, "epochs done")
    first = Constant(settings.learning_rate, symbol("η") + tag("sub", "", "0"))
    epochs = Constant(max(settings.epochs, u.epoch), "epochs")
    shares: dict[str, list[Term]] = {
        "constant": [],
        "step": [Constant(0.1) ** call("floor", math.floor, 3 * done / epochs)],
        "cosine": [0.5 + 0.5 * call("cos", math.cos, PI * done / epochs)],
    }
    about = "The learning rate." + " The angle is in radians." * (settings.schedule == "cosine")
    workings = [first * share for share in shares[settings.schedule]]
    return Number("rate", symbol("η"), u.rate, about, lambda: workings)


def _root(term: Term) -> Term:
    return call("√", math.sqrt, term)


class Step:
    """One weight's numbers. `lines` are those that the optimiser works out, in order."""

    def __init__(self, u: Update, layer: int, unit: int, source: int) -> None:
        self._u, self._at = u, (layer, unit, source)
        self._w = forward.weight(u, *self._at)
        self._g = replace(backward.gradient(u, *self._at), symbol=symbol("g"))
        self._position = u.position(*self._at)
        self.lines: list[Number] = []
        move, gain = self._rule()
        stepped = self._weight("stepped", u.stepped, self._w - rate(u) * move)
        if u.settings.l1 and not forward.is_bias(u, layer, source):
            about = "The weight after the optimiser's step, before the L1 penalty."
            self.lines.append(stepped := replace(stepped, symbol=symbol("w") + "′", about=about))
            pull = gain(rate(u) * forward.strength(u, 1))
            amount = u.rate * u.settings.l1 * self._own(u.optimizer_after.gain())
            about = "How far L1 pulls the weight toward 0, scaled as the optimiser scales a step."
            limit = self._line("pull", "pull", amount, about, pull)
            self.lines.append(
                self._weight("new", u.shrunk, stepped - backward.clip(stepped, limit))
            )
        else:
            self.lines.append(replace(stepped, name=name("new", *self._at)))

    def _own(self, values: object) -> float:
        return entry(np.broadcast_to(np.asarray(values), self._u.before.shape), self._position)

    def _weight(self, kind: str, values: object, working: Term) -> Number:
        sign, about = f"new {self._w.symbol}", f"The weight after update {self._u.number:,}."
        own, value = name(kind, *self._at), self._own(values)
        # A step is small beside its weight, so the weight needs more digits to show it.
        step = abs(value - self._w.value)
        more = int(math.log10(abs(value) / step)) if step and value else 0
        digits = min(DIGITS + max(more, 0), _MOST_WEIGHT_DIGITS)
        return Number(own, sign, value, about, lambda: [working], digits=digits)

    def _line(self, kind: str, sign: str, value: float, about: str, working: Term) -> Number:
        self.lines.append(Number(name(kind, *self._at), sign, value, about, lambda: [working]))
        return self.lines[-1]

    def _moment(self, kind: str, rule: Callable[[Term], Term]) -> Number:
        (letter, about), u = _MOMENTS[kind], self._u
        old, new = (self._own(getattr(o, kind)) for o in (u.optimizer_before, u.optimizer_after))
        own = name(kind, *self._at) + "_1"
        before = Number(own, symbol(letter), old, f"{about}, before this update. It starts at 0.")
        return self._line(kind, symbol(letter) + _NEW, new, about + ".", rule(before))

    def _unbiased(self, moment: Number, letter: str, decay: float) -> Number:
        steps = Constant(vars(self._u.optimizer_after)["steps"], symbol("t"))
        return self._line(
            moment.name.partition("-")[0] + "hat",
            symbol(letter),
            moment.value / (1 - decay**steps.value),
            "The same, scaled up because it started at 0. Here t counts the optimiser's steps.",
            moment / (1 - Constant(decay) ** steps),
        )

    def _rule(self) -> tuple[Term, Callable[[Term], Term]]:
        """What the learning rate multiplies, and how the optimiser scales a steady gradient."""
        g, kind = self._g, self._u.settings.optimizer
        if kind == "sgd":
            return g, lambda pull: pull
        if kind in ("momentum", "nesterov"):
            beta = Constant(self._u.settings.momentum, symbol("β"))
            v = self._moment("velocity", lambda v: beta * v + g)
            return v if kind == "momentum" else g + beta * v, lambda pull: pull / (1 - beta)
        if kind == "adam":
            m = self._moment("mean", lambda m: 0.9 * m + 0.1 * g)
            s = self._moment("squares", lambda s: 0.999 * s + 0.001 * g**2)
            g, s = self._unbiased(m, "m̂", 0.9), self._unbiased(s, "ŝ", 0.999)
        else:
            rules: dict[str, Callable[[Term], Term]] = {
                "adagrad": lambda s: s + self._g**2,
                "rmsprop": lambda s: 0.99 * s + 0.01 * self._g**2,
            }
            s = self._moment("squares", rules[kind])
        divisor = _root(s) + (1e-10 if kind == "adagrad" else 1e-8)
        return g / divisor, lambda pull: pull / divisor


def new_weight(u: Update, layer: int, unit: int, source: int) -> Number:
    return Step(u, layer, unit, source).lines[-1]
