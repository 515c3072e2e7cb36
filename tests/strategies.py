"""The whole space of experiments, at sizes that train in a moment."""

from hypothesis import strategies as st

from descentlab.data.catalogue import DATASETS
from descentlab.data.features import features_for
from descentlab.experiment.experiment import SETTINGS, bounds


def within(name):
    """A slider's stops, the field's ends, and anything between."""
    low, high = (0, 0.9) if name == "dropout" else bounds(name)
    usual = st.sampled_from([*SETTINGS[name].stops, low, high])
    return usual | st.floats(low, high)


def one_of(name):
    return st.sampled_from(list(SETTINGS[name].choices))


_NUMBERS = (
    *("noise", "test_share", "true_bias", "outliers", "correlation", "scale_ratio"),
    *("dropout", "learning_rate", "l1", "l2", "threshold"),
    *("momentum", "init_scale", "shift"),
)
_CHANGE = st.fixed_dictionaries(
    {"step": st.integers(0, 8)},
    optional={
        "settings": st.fixed_dictionaries(
            {},
            optional={
                "learning_rate": within("learning_rate"),
                "batch_size": st.integers(3, 40),
                "epochs": st.integers(1, 5),
                "optimizer": one_of("optimizer"),
                "momentum": within("momentum"),
                "dropout": within("dropout"),
                "l1": within("l1"),
            },
        ),
        "weights": st.lists(st.tuples(*[st.integers(0, 1)] * 3, st.floats(-1e4, 1e4)), max_size=2),
    },
)


@st.composite
def fields(draw):
    """Mostly valid; now and then two fields do not go together."""
    dataset = draw(st.sampled_from([name for name in DATASETS if name != "table"]))
    entry = DATASETS[dataset]
    required = {
        "dataset": st.just(dataset),
        "samples": st.integers(4, 60),
        "epochs": st.integers(1, 4),
        "batch_size": st.integers(50 if entry.real else 1, 100) | st.just("full"),
    }
    optional = {
        **{name: within(name) for name in _NUMBERS},
        **{n: one_of(n) for n in ("activation", "init", "optimizer", "schedule", "precision")},
        "classes": st.integers(2, 6),
        "degree": st.integers(1, 12),
        "inputs": st.integers(1, 4),
        "hidden": st.lists(st.integers(1, 9), max_size=8),
        "shuffle": st.booleans(),
        "standardize": st.booleans(),
        "seed": st.integers(0, 2**32 - 1),
        "data_seed": st.integers(0, 2**32 - 1),
        "changes": st.lists(_CHANGE, max_size=2).map(lambda c: sorted(c, key=lambda x: x["step"])),
    }
    if draw(st.booleans()):
        required["validation_share"] = st.floats(0.01, 0.5)
        optional["patience"] = st.integers(0, 2)
    if entry.regression:
        optional["loss"] = st.sampled_from(["squared", "absolute", "huber"])
    elif entry.classes == 2:
        optional["positive"] = st.sampled_from(["0", "1"])
        optional["imbalance"] = within("imbalance")
        optional["model"] = st.sampled_from(["logistic", "softmax", "network"])
    if entry.numbered_inputs:
        offer = st.sampled_from(list(features_for(entry.inputs)))
        place = [st.floats(-1e6, 1e6)] * entry.inputs
        optional["features"] = st.lists(offer, unique=True, max_size=4)
        optional["added"] = st.lists(st.tuples(*place, st.integers(0, 1)), max_size=2)
        optional["removed"] = st.lists(st.integers(0, 3), max_size=4)
    return draw(st.fixed_dictionaries(required, optional=optional))
