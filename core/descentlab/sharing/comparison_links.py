"""A comparison as the query of a link: an experiment's keys, and those of the mode on show."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pydantic import Json, TypeAdapter, ValidationError

from descentlab.compare.comparison import Comparison, Varied, usual
from descentlab.compare.race import MAX_RACERS
from descentlab.compare.variation import VARIABLE
from descentlab.errors import InputError
from descentlab.experiment.experiment import Experiment, parse
from descentlab.experiment.settings import as_text, shown
from descentlab.sharing import links

_AXES = (("vary", "values"), ("vary2", "values2"))
_KEYS = (
    *("mode", *_AXES[0], *_AXES[1], "seeds", "folds", "new_data", "measure"),
    *("runs", "same_rate", "own"),
)


def to_query(comparison: Comparison) -> dict[str, str]:
    query = {"mode": comparison.mode}
    if comparison.mode == "pinned":
        if not comparison.pins:
            return query
        first = comparison.pins[0]
        return query | {"runs": write_pins(comparison.pins, first)} | links.to_query(first)
    for keys, varied in zip(_AXES, comparison.lists, strict=False):
        query.update(zip(keys, varied, strict=True))
    if comparison.mode == "sweep":
        query |= {n: as_text(getattr(comparison, n)) for n in ("seeds", "new_data", "measure")}
        if comparison.folds:
            query["folds"] = as_text(comparison.folds)
    if comparison.experiment is not comparison.base:
        query["own"] = as_text(comparison.base.to_fields())
    if comparison.same_rate is not None:
        query["same_rate"] = as_text(comparison.same_rate)
    return query | links.to_query(comparison.experiment)


def from_query(query: Mapping[str, str], earlier: Comparison | None = None) -> Comparison:
    """The link's comparison. The choices of the other modes stay as they were in `earlier`."""
    usual_choices = Comparison()
    earlier = earlier or usual_choices
    base = links.from_query({key: text for key, text in query.items() if key not in _KEYS})
    implied = (
        "pinned" if "runs" in query else "sweep" if query.keys() & {"vary2", "folds"} else "race"
    )
    mode, lists = query.get("mode", implied), _lists(query, base)
    if mode == "pinned":
        return replace(earlier, mode=mode, pins=read_pins(query.get("runs", "[]"), base))
    # The app writes every setting, so only a typed link shows that its rate was chosen.
    typed_rate = "learning_rate" in query and "v" not in query
    same_rate = query.get("same_rate", typed_rate or None)
    same_rate = _read(bool | None, same_rate, "same_rate must be true or false")
    if mode == "race":
        if len(lists) > 1:
            raise InputError("a race varies one setting; for vary2, mode must be sweep")
        raced = (*lists, usual_choices.raced)[0]
        return replace(earlier, base=base, mode=mode, raced=raced, same_rate=same_rate)
    own = _own_experiment(query["own"]) if "own" in query else None
    if mode == "refits":
        return replace(earlier, mode=mode, base=own or base, refitted=base if own else None)
    return replace(
        earlier,
        base=own or base,
        example=base if own else None,
        same_rate=same_rate,
        mode=mode,
        swept=lists or usual_choices.swept,
        seeds=_read(int, query.get("seeds", usual_choices.seeds), "seeds must be a whole number"),
        folds=_read(int, query.get("folds", 0), "folds must be a whole number"),
        new_data=_read(bool, query.get("new_data", False), "new_data must be true or false"),
        measure=query.get("measure", usual_choices.measure),
    )


def names_comparison(query: Mapping[str, str]) -> bool:
    """Whether a query has a key that only Compare takes. The Playground takes `runs` too."""
    return any(key in query for key in _KEYS if key != "runs")


def _own_experiment(text: str) -> Experiment:
    return parse(_read(Json[dict[str, Any]], text, "own must be a JSON object of settings"))


def _lists(query: Mapping[str, str], base: Experiment) -> tuple[Varied, ...]:
    lists = []
    for setting_key, values_key in _AXES:
        if setting_key in query or values_key in query:
            if (setting := query.get(setting_key, "")) not in VARIABLE:
                raise InputError(
                    f"{setting_key} must be one of {', '.join(VARIABLE)} (got {shown(setting)})"
                )
            lists.append(Varied(setting, query.get(values_key, usual(base, setting).values)))
    return tuple(lists)


def write_pins(pins: Sequence[Experiment], base: Experiment) -> str:
    """Each run as what it changes in `base`."""
    shared = base.to_fields()
    return as_text(
        [
            {n: value for n, value in pin.to_fields().items() if shared.get(n) != value}
            for pin in pins
        ]
    )


def read_pins(text: str, base: Experiment | None = None) -> tuple[Experiment, ...]:
    """Without a base, each run names all of its settings."""
    expected = (
        f'runs must be a list of up to {MAX_RACERS} sets of settings, such as [{{}},{{"l2":1}}]'
    )
    runs = _read(Json[list[dict[str, Any]]], text, expected)
    if len(runs) > MAX_RACERS:
        raise InputError(f"{expected} (got {len(runs)})")
    shared = base.to_fields() if base else {}
    return tuple(dict.fromkeys(parse(shared | fields) for fields in runs))


def _read(kind: Any, value: object, expected: str) -> Any:
    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError:
        raise InputError(f"{expected} (got {shown(value)})") from None
