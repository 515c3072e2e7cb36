"""What the player says to the Lab: what the visitor did, and which frames it needs next."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, TypeAdapter

from descentlab.experiment.changes import WeightEdit
from descentlab.figures.scene import ViewOptions
from descentlab.sharing.addresses import Addresses

Speed = Annotated[float, Field(gt=0, le=1e6)] | Literal["auto", "max"]
Tick = Annotated[int, Field(ge=0, le=10**12)]


class _Checked(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Playhead(_Checked):
    """What is on the visitor's screen as a message leaves."""

    run: str = ""
    tick: Tick = 0
    playing: bool = True
    ended: bool = False  # the visitor has watched the run to its end


class Message(_Checked):
    # What the visitor did is numbered from 1, and sent again until the Lab confirms it.
    number: int = Field(0, ge=0)
    playhead: Playhead = Playhead()


class Open(Message):
    """The address has changed, by a link or by Back. Without a query, a page is as it was left."""

    kind: Literal["open"]
    page: str = ""
    query: dict[str, str] = {}


class Hello(Message):
    """The first message on each connection, with the browser's copies of the Lab's state."""

    kind: Literal["hello"]
    page: str = ""
    query: dict[str, str] = {}
    stored: dict[str, str] = {}
    addresses: Addresses = Addresses()  # where the host serves its pages
    confirmed: int = Field(0, ge=0)  # the number of the last message that these copies include


class Stored(Message):
    """Another tab has changed the browser's storage."""

    kind: Literal["stored"]
    stored: dict[str, str]


class Poll(Message):
    """Something outside this Lab has changed, such as the class that its visitor is in."""

    kind: Literal["poll"]


class Edit(Message):
    key: str
    held: bool = False  # what is being dragged is still under the finger


class Control(Edit):
    """The visitor has used one of the controls that the Lab described."""

    kind: Literal["control"]
    value: str = ""


class View(Message):
    kind: Literal["view"]
    options: ViewOptions = ViewOptions()  # only those that are given count
    speed: Speed | None = None

    def applied_to(self, options: ViewOptions) -> ViewOptions:
        return options.model_copy(update=self.options.model_dump(exclude_unset=True))


class Gesture(Edit):
    """A click or a drag inside a chart that changes the experiment."""

    kind: Literal["gesture"]
    key: str = "stage"
    action: str
    point: list[float] = Field([], max_length=4)
    reach: tuple[PositiveFloat, PositiveFloat] = (1, 1)
    layer: int = Field(0, ge=0)
    edits: list[WeightEdit] = Field([], max_length=2)


class Frames(Message):
    """Asks for frames at the ticks start, start + stride, ..., up to `until`.

    With a count of 0 it only reports the playhead.
    """

    kind: Literal["frames"] = "frames"
    start: Tick = 0
    stride: float = Field(1, ge=1, le=1e15)
    count: int = Field(0, ge=0, le=1000)
    until: Tick | None = None
    flowing: bool = True  # frames may come closer together if training cannot keep up


AnyMessage = Hello | Open | Stored | Poll | Control | View | Gesture | Frames
MESSAGE = TypeAdapter[AnyMessage](Annotated[AnyMessage, Field(discriminator="kind")])
