"""How much training a lesson allows, settled before any of it is done."""

from descentlab.errors import InputError
from descentlab.experiment.datasets import make_dataset
from descentlab.experiment.experiment import Experiment
from descentlab.training.budget import IN_A_SWEEP, Request, Shape
from descentlab.training.trainer import Trainer

# Whatever a lesson leaves free, one handed-in file must not hold up the checking of the rest.
MAX_UPDATES = 200_000
MAX_WORK = 10**10  # rows × epochs × parameters


def check_budget(experiment: Experiment, budget: int | None) -> None:
    """The plan counts epochs as the trainer does, with every change made on the way."""
    if experiment.applies("samples"):  # the rows themselves must fit, before they are made
        Request([(experiment, Shape.of(experiment))], IN_A_SWEEP).check()
    dataset = make_dataset(experiment)
    trainer = Trainer(experiment, dataset)
    plan = trainer.plan
    if budget is not None and plan.epochs > budget:
        raise Experiment.refusal(
            lambda say: (
                f"{say('epochs')} must be within the budget of {budget:,} (got {plan.epochs:,})"
            )
        )
    if plan.steps > MAX_UPDATES:
        raise InputError(
            f"a lesson's run may make {MAX_UPDATES:,} updates (got {plan.steps:,}): "
            "use fewer epochs or larger batches"
        )
    work = dataset.rows * plan.epochs * trainer.network.size
    if work > MAX_WORK:
        raise InputError(
            f"in a lesson, rows × epochs × parameters may be {MAX_WORK:.0e} (got {work:.1e}): "
            "use a smaller network or fewer epochs"
        )
