"""The first stage: the examples that an update learns from."""

from html import escape

from descentlab.analysis.one_update import Update
from descentlab.figures.stepping import forward, pictures, sheet
from descentlab.figures.stepping.arithmetic import Number
from descentlab.figures.stepping.layout import FEW, Focus, Stage
from descentlab.figures.stepping.sheet import heading, paragraph
from descentlab.figures.stepping.tags import symbol
from descentlab.figures.theme import short

_MOST_COLUMNS = 10


def minibatch(u: Update, focus: Focus) -> Stage:
    data, rows, (inputs, *_, outputs) = u.dataset, len(u.rows), u.network.sizes
    order = "shuffled anew each epoch" if u.settings.shuffle else "always in the same order"
    taken = f"{rows:,} of the {data.train_rows:,} training examples, {order}"
    taken = f"{rows:,} examples, the whole training set" if u.batches == 1 else taken
    meaning = f"the target {symbol('y')} that the network should give"
    if data.class_names:
        first = f"{symbol('y', 0)} stands for “{escape(data.class_names[0])}”"
        meaning = f"a class. Its {symbol('y')} is 1 for its own class and 0 for any other: {first}"
    if data.class_names and outputs == 1:
        positive = escape(data.class_names[data.positive])
        meaning = f"a class. Its {symbol('y')} is 1 for “{positive}” and 0 otherwise"
    wide, shown = inputs > _MOST_COLUMNS, sheet.page_of(rows, focus.example, 32)

    def numbers(k: int) -> list[Number]:
        targets = range(outputs if outputs <= FEW else 0)
        given = [forward.x(u, i, k) for i in range(0 if wide else inputs)]
        return given + [forward.y(u, unit, k) for unit in targets]

    def row(k: int) -> list[str]:
        label = [escape(short(data.class_names[data.y[u.rows[k]]]))] if data.class_names else []
        return [f"{k + 1:,}", *map(sheet.cell, numbers(k)), *label]

    headings = ["example", *(n.symbol for n in numbers(0)), *["class"] * bool(data.class_names)]
    parts = [
        paragraph(
            "An update is one step of learning: predict, measure the error, find how each weight "
            "affects that error, and move the weights to lower it."
        ),
        paragraph(
            f"This update learns from a batch of {symbol('n')} = {taken}. Each has inputs "
            f"{symbol('x')} and {meaning}.{' The inputs are standardised.' * data.scale_inputs}"
        ),
        sheet.table("The batch", headings, [row(k) for k in shown]),
        sheet.rest(shown, rows, "examples"),
    ]
    if wide:
        own = sheet.cells([forward.x(u, i, focus.example) for i in range(inputs)])
        parts[1:1] = [heading(f"The inputs of example {focus.example + 1:,}"), own]
    sampled = data.train_rows > pictures.MOST_POINTS
    others = "a sample of the training examples" if sampled else "the other training examples"
    batch = "A sample of the batch" if rows > pictures.MOST_POINTS else "The batch"
    caption = f"{batch}, over {others}." if u.batches > 1 else f"{batch}."
    return Stage(pictures.minibatch(u, focus.example), caption, "".join(parts))
