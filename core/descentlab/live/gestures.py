"""What each click inside a chart does to an experiment."""

import numpy as np

from descentlab.errors import InputError
from descentlab.experiment import editing
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.fields import MAX_LAYERS, MAX_UNITS
from descentlab.figures.by_hand import is_a_line, through
from descentlab.figures.scene import Permissions
from descentlab.live.messages import Gesture
from descentlab.live.state import LabState

# After these the run stands still, because more is usually changed at the same update.
PAUSING = ("set-weight", "continue")
_FIRST_LAYER = 4  # units


def apply(
    gesture: Gesture, experiment: Experiment, state: LabState, allowed: Permissions
) -> Experiment:
    hidden, step = list(experiment.hidden), gesture.playhead.tick
    match gesture.action:
        case "add-point" if allowed.points:
            return editing.add_point(experiment, gesture.point)
        case "remove-point" if allowed.points and len(gesture.point) == 2:
            dataset = state.dataset(experiment)
            return editing.remove_point(experiment, dataset, gesture.point, gesture.reach)
        case "set-weight" if allowed.weights and gesture.edits:
            rows = state.dataset(experiment).train_rows
            return editing.continue_from(experiment, rows, step, gesture.edits[0])
        case "set-line" if allowed.weights and len(gesture.point) == 4:
            if not is_a_line(experiment, dataset := state.dataset(experiment)):
                return experiment
            weight, bias = through(dataset, np.reshape(gesture.point, (2, 2)))
            return editing.start_from(experiment, [(0, 0, 0, weight), (0, 0, 1, bias)])
        case "set-start" if allowed.weights:
            return editing.start_from(experiment, gesture.edits)
        case "set-threshold" if allowed.threshold and len(gesture.point) == 1:
            return editing.adjust(experiment, threshold=gesture.point[0])
        case "continue" if allowed.settings:
            return editing.continue_from(experiment, state.dataset(experiment).train_rows, step)
        case "add-unit" | "remove-unit" if allowed.layers:
            if gesture.layer < len(hidden):
                units = hidden[gesture.layer] + (1 if gesture.action == "add-unit" else -1)
                hidden[gesture.layer] = min(max(units, 1), MAX_UNITS)
        case "add-layer" if allowed.layers:
            hidden = [*hidden, hidden[-1] if hidden else _FIRST_LAYER][:MAX_LAYERS]
        case "remove-layer" if allowed.layers:
            hidden = hidden[:-1]
        case _:
            raise InputError("That cannot be changed here")
    if hidden == list(experiment.hidden):  # quick clicks have gone past the end
        return experiment
    return editing.adjust(experiment, model="network", hidden=hidden)
