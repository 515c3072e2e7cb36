"""Causes that lie in the size and the number of the steps."""

from collections.abc import Iterator

from descentlab.analysis.baselines import largest_stable_rate, solvable
from descentlab.analysis.causes.case import Case, Cause, Remedy, nearest
from descentlab.experiment.experiment import SETTINGS
from descentlab.experiment.settings import ladder

_RATES = ladder(1e-8, 10, (1, 2, 3, 5))


def _rates(*rates: float) -> list[Remedy]:
    stops = dict.fromkeys(nearest(rate, _RATES) for rate in rates)
    return [Remedy(f"Try learning rate {rate:g}", {"learning_rate": rate}) for rate in stops]


def high_rate(c: Case) -> Iterator[Cause]:
    now, data = c.now, c.evidence.dataset
    rate, usual = now.learning_rate, c.usual.learning_rate
    rates = [usual, usual / 10] if rate > 10 * usual else [rate / 10, rate / 100]
    if c.unstable and not now.hidden and now.loss == "squared" and solvable(data):
        rates = [*rates, min(rate, largest_stable_rate(data, now.l2)) / 10]
    elif c.unstable:
        rates.append(rates[-1] / 30)
    yield Cause(f"The learning rate of {rate:g} is too high.", _rates(*rates), c.kind == "diverged")


def low_rate(c: Case) -> Iterator[Cause]:
    rate, usual = c.now.learning_rate, c.usual.learning_rate
    if not c.unstable:
        rates = [usual, 10 * usual] if rate < usual / 3 else [3 * rate, 10 * rate]
        sentence = f"The learning rate of {rate:g} is too low to get there in time."
        yield Cause(sentence, _rates(*rates))


def odd_rate(c: Case) -> Iterator[Cause]:
    times = c.now.learning_rate / c.usual.learning_rate
    if times > 3:
        yield from high_rate(c)
    elif times < 1 / 3:
        yield from low_rate(c)


def odd_momentum(c: Case) -> Iterator[Cause]:
    momentum, usual = c.now.momentum, c.usual.momentum
    remedies = [Remedy(f"Try momentum {usual:g}", {"momentum": usual})]
    if momentum > usual:
        stretch = f"makes each step up to {1 / (1 - momentum):,.0f} times as long"
        yield Cause(f"A momentum of {momentum:g} {stretch}, and slow to turn.", remedies)
    elif momentum < usual and not c.unstable and not c.memorising:
        yield Cause(f"A momentum of {momentum:g} builds up too little speed.", remedies)


def fixed_order(c: Case) -> Iterator[Cause]:
    if not c.now.shuffle and c.evidence.run.plan.stretches[-1].updates > 1:
        sentence = "Without shuffling, every epoch ends leaning toward the same last rows."
        yield Cause(sentence, [Remedy("Shuffle the rows", {"shuffle": True})])


def few_updates(c: Case) -> Iterator[Cause]:
    now, usual, plan = c.now, c.usual, c.evidence.run.plan
    if c.unstable:
        return
    if c.evidence.run.step < plan.steps and now.patience and c.evidence.status == "finished":
        more = int(nearest(10 * now.patience, SETTINGS["patience"].stops))
        patient = [Remedy(f"Try a patience of {more:,}", {"patience": more})] * (
            more > now.patience
        )
        sentence = f"Early stopping gave up after epoch {c.evidence.run.epoch:,.0f}."
        yield Cause(sentence, [*patient, Remedy("Do not stop early", {"patience": 0})])
    remedies = []
    if plan.stretches[-1].batch >= 4 * int(usual.batch_size) and now.dataset != "table":
        remedies.append(
            Remedy(f"Try batches of {usual.batch_size}", {"batch_size": usual.batch_size})
        )
    for times in (5, 30):
        epochs = int(nearest(max(times * plan.epochs, usual.epochs), SETTINGS["epochs"].stops))
        if epochs > plan.epochs:
            remedies.append(Remedy(f"Try {epochs:,} epochs", {"epochs": epochs}))
    updates = "1 update" if plan.steps == 1 else f"{plan.steps:,} updates"
    yield Cause(f"Training stops too soon, after {updates}.", remedies)


def short_run(c: Case) -> Iterator[Cause]:
    updates = c.usual.epochs * -(-c.evidence.dataset.train_rows // int(c.usual.batch_size))
    if c.evidence.run.plan.steps < updates / 3:
        yield from few_updates(c)


def small_batches(c: Case) -> Iterator[Cause]:
    batch = c.evidence.run.plan.stretches[-1].batch
    if c.unstable and batch < min(int(c.usual.batch_size), c.evidence.dataset.train_rows):
        remedy = Remedy(f"Try batches of {c.usual.batch_size}", {"batch_size": c.usual.batch_size})
        yield Cause(f"Batches of {batch} make each step too noisy for this rate.", [remedy])


def narrow_valley(c: Case) -> Iterator[Cause]:
    if c.kind == "unconverged":
        rate = nearest(largest_stable_rate(c.evidence.dataset, c.now.l2) / 3, _RATES)
        fields = {"optimizer": "nesterov", "batch_size": "full", "schedule": "constant"}
        fields_with = [{**fields, "learning_rate": rate, "epochs": n} for n in (1000, 20_000)]
        yield Cause(
            "These steps are too short or too noisy to reach the lowest point.",
            [Remedy(f"Try Nesterov for {f['epochs']:,} full batches", f) for f in fields_with],
        )
