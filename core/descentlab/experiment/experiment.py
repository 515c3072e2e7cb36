"""Experiment: everything that determines a run. Its fields are declared in `fields.py`."""

from collections.abc import Callable, Mapping
from typing import Any, Self

from pydantic import (
    ValidationInfo,
    field_validator,
    model_validator,
)

from descentlab.data.catalogue import DATASETS, Entry
from descentlab.data.features import powers
from descentlab.errors import InputError
from descentlab.experiment import defaults
from descentlab.experiment.fields import Fields
from descentlab.experiment.settings import (
    Setting,
    Wording,
    plain_minus,
    shown,
)
from descentlab.validation import validated

_TEXT = ("table", "target", "features", "positive")  # they hold names, in which a dash is no minus


class Experiment(Fields):
    """A frozen, validated set of settings. What is left out suits the dataset and the model."""

    @property
    def entry(self) -> Entry:
        return DATASETS[self.dataset]

    @property
    def regression(self) -> bool:
        return self.task == "regression" if self.dataset == "table" else self.entry.regression

    @property
    def two_classes(self) -> bool:
        """True for any table of classes too, since only its rows tell how many there are."""
        count = self.classes if self.applies("classes") else self.entry.classes
        return count == 2 and not self.regression

    @property
    def input_count(self) -> int:
        """How many inputs generated data has."""
        return self.inputs if self.applies("inputs") else self.entry.inputs

    @property
    def chosen_features(self) -> tuple[str, ...]:
        """`features` with the powers that `degree` adds. Empty means every plain input."""
        if self.degree == 1:
            return self.features
        return tuple(dict.fromkeys((*powers(self.degree), *self.features)))

    @property
    def activations(self) -> tuple[str, ...]:
        """One name a hidden layer."""
        names = tuple(self.activation.split(","))
        return names * len(self.hidden) if len(names) == 1 else names

    @property
    def dropouts(self) -> tuple[float, ...]:
        """One chance a hidden layer."""
        each = self.dropout
        return each if isinstance(each, tuple) else (each,) * len(self.hidden)

    def applies(self, name: str) -> bool:
        return SETTINGS[name].applies(self)

    def to_fields(self) -> dict[str, Any]:
        """The fields that apply, as JSON values. `parse` reads them back whatever the defaults."""
        fields = self.model_dump(mode="json", exclude={"changes"})
        fields["changes"] = [change.to_fields() for change in self.changes]
        return {name: value for name, value in fields.items() if self.applies(name)}

    def replace(self, **fields: Any) -> Experiment:
        """A validated copy with these fields changed and nothing else."""
        return parse({**self.to_fields(), **fields})

    def phases(self) -> list[tuple[int, Experiment]]:
        """(first update, the settings in force from there), for the start and each change."""
        phases = [(0, self)]
        for change in self.changes:
            phases.append((change.step, phases[-1][1].replace(**dict(change.settings), changes=())))
        return phases

    @staticmethod
    def refusal(sentence: Callable[[Wording], str]) -> InputError:
        """An error in both wordings, from one such as `lambda say: f"{say('l2')} is locked"`."""
        plain, labelled = Wording(SETTINGS), Wording(SETTINGS, on_screen=True)
        return InputError(sentence(plain), on_screen=sentence(labelled), setting=plain.subject)

    @model_validator(mode="before")
    @classmethod
    def _fill(cls, given: Any) -> Any:
        return defaults.with_defaults(given) if isinstance(given, Mapping) else given

    @field_validator("*", mode="wrap")
    @classmethod
    def _explain(cls, value: Any, read: Callable[[Any], Any], info: ValidationInfo) -> Any:
        name = info.field_name or ""
        choices = SETTINGS[name].choices
        try:
            if isinstance(value, bool) and cls.model_fields[name].annotation is not bool:
                raise ValueError
            if choices is None:
                return read(value if name in _TEXT else plain_minus(value))
            return defaults.chosen(value, choices, several=name == "activation")
        except ValueError:
            raise cls.refusal(
                lambda say: f"{say(name)} must be {expectation(name, say)} (got {shown(value)})"
            ) from None

    @model_validator(mode="after")
    def _settle(self) -> Self:
        # What does not apply is set aside, so that equal runs are equal experiments.
        for name, field in Experiment.model_fields.items():
            if not self.applies(name):
                self.__dict__[name] = field.default
        defaults.check(self)
        return self


SETTINGS: dict[str, Setting] = {
    name: next(item for item in field.metadata if isinstance(item, Setting))
    for name, field in Experiment.model_fields.items()
}


def bounds(name: str) -> tuple[float, float]:
    metadata = Experiment.model_fields[name].metadata
    low, high = (next(getattr(m, a) for m in metadata if hasattr(m, a)) for a in ("ge", "le"))
    return low, high


def expectation(name: str, say: Wording | None = None) -> str:
    """What a field may hold, in words."""
    setting = SETTINGS[name]
    if setting.expects:
        return setting.expects
    if setting.choices is not None:
        return "one of " + (say or Wording(SETTINGS))(name, *setting.choices)
    low, high = bounds(name)
    kind = "a whole number" if Experiment.model_fields[name].annotation is int else "a number"
    return f"{kind} from {low:,} to {high:,}"


def parse(fields: Mapping[str, Any]) -> Experiment:
    """An Experiment from values or their text. Bad input raises a one-line InputError."""
    return validated(Experiment, fields, "setting")
