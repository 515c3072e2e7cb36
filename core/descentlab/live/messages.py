"""What the player says to Python: the frames that it wants, and what the viewer has done."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from descentlab.data.dataset import Dataset
from descentlab.errors import InputError
from descentlab.experiment import editing
from descentlab.experiment.changes import WeightEdit
from descentlab.experiment.experiment import Experiment
from descentlab.figures.scene import Permissions
from descentlab.live.stream import Request


class Action(BaseModel):
    """A click that changes the experiment."""

    model_config = ConfigDict(allow_inf_nan=False)

    id: str
    kind: Literal["add", "remove", "weight", "layers", "continue", "remedy"]
    point: list[float] = []
    at: tuple[float, float] = (0, 0)
    reach: tuple[float, float] = (1, 1)
    step: int = Field(0, ge=0)
    edit: WeightEdit | None = None
    hidden: list[int] = []
    fields: dict[str, Any] = {}

    def apply(
        self, experiment: Experiment, dataset: Dataset, permissions: Permissions
    ) -> Experiment:
        match self.kind:
            case "add" if permissions.points:
                return editing.add_point(experiment, self.point)
            case "remove" if permissions.points:
                return editing.remove_point(experiment, dataset, self.at, self.reach)
            case "weight" if permissions.weights:
                return editing.continue_from(experiment, dataset.train_rows, self.step, self.edit)
            case "continue" if permissions.settings:
                return editing.continue_from(experiment, dataset.train_rows, self.step)
            case "layers" if permissions.layers:
                return editing.adjust(experiment, model="network", hidden=self.hidden)
            case "remedy" if permissions.settings:
                return editing.adjust(experiment, **self.fields)
        raise InputError("that cannot be changed here")


class Message(BaseModel):
    run: str = ""  # the run that the browser has on screen
    visit: str = ""  # the link that the speed and the look go with
    request: Request = Request()
    speed: Annotated[float, Field(gt=0)] | Literal["auto", "max"] = "auto"
    paused_at: int | None = None
    ended: bool = False  # the viewer has seen the run's end
    actions: list[Action] = []
