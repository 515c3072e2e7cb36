"""Lab: the one owner of a visitor's state. Messages go in, and replies come out.

It has no thread, clock or socket. Its host calls `receive`, and then `step` for as long as
`urgency` says that there is work. The address and the browser's storage are copies that it writes.
"""

from collections import deque
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from descentlab.errors import InputError
from descentlab.live import nodes
from descentlab.live.jobs import Urgency
from descentlab.live.messages import (
    MESSAGE,
    AnyMessage,
    Control,
    Edit,
    Frames,
    Gesture,
    Hello,
    Open,
    Poll,
    Stored,
    View,
)
from descentlab.live.nodes import Node
from descentlab.live.outbox import Outbox
from descentlab.live.screens import all_screens
from descentlab.live.screens.screen import Screen
from descentlab.live.state import LabState

Screens = Callable[[LabState], Mapping[str, Screen]]


class Refusal(NamedTuple):
    """It stays beside its control, with what was typed, until the visitor's next change."""

    key: str
    typed: str
    reason: str


class Lab:
    def __init__(self, screens: Screens = all_screens) -> None:
        self.state = LabState()
        self.screens = screens(self.state)
        self.state.pages = frozenset(self.screens)
        self.opened = False  # whether a browser has said hello
        self.link_error = ""  # why the address cannot be opened; it stays there, to be mended
        self._by_link = False  # whether the visitor has done nothing since a link made the state
        self._inbox: deque[AnyMessage] = deque()
        self._applied = 0
        self._refusal: Refusal | None = None
        self._must_show = False  # the state has changed since the screen was last sent
        self._tree: Node | None = None  # the screen as last described, while that still holds

    @property
    def screen(self) -> Screen:
        return self.screens[self.state.page]

    @property
    def waiting(self) -> int:
        """How many messages have not been applied yet."""
        return len(self._inbox)

    @property
    def urgency(self) -> Urgency | None:
        """How soon the next `step` is wanted, or None if there is nothing to do."""
        acted = any(not isinstance(message, Frames) for message in tuple(self._inbox))
        if self._must_show or (acted and not self._finishing_held_run):
            return Urgency.CHANGE
        return Urgency.USUAL if self._inbox else self.state.jobs.urgency

    def receive(self, message: str | bytes | Mapping[str, Any]) -> None:
        """Queue a message, from any thread. Raises ValueError if it is not one."""
        read = MESSAGE.validate_python if isinstance(message, Mapping) else MESSAGE.validate_json
        self._inbox.append(read(message))  # type: ignore[arg-type]

    def step(self) -> list[bytes]:
        """Do a few milliseconds of work, and return the replies that are ready."""
        if (self._inbox and not self._finishing_held_run) or self._must_show:
            self.apply_waiting()
        elif self.state.jobs.urgency is not None:
            self.state.jobs.step()
            self._must_show = self.screen.take_news()
        # A change and its first frames go out together, if that takes only one more slice.
        if self.state.jobs.urgency == Urgency.CHANGE:
            self.state.jobs.step()
        return self.state.outbox.take()

    def handle(self, message: str | bytes | Mapping[str, Any]) -> list[bytes]:
        """Take a message, and do all the work that follows from it."""
        self.receive(message)
        replies = []
        while self.urgency is not None:
            replies += self.step()
        return replies

    def changed(self, new_entry: bool = True) -> None:
        """Python has changed the state, so the screen and the browser's copies must follow."""
        self._write_address(new_entry)
        self._must_show = True

    def disconnect(self) -> None:
        """The visitor has gone, at least for now. All work stops."""
        self.state.leave_page()
        self.screen.leave()
        self.state.let_go()

    def apply_waiting(self) -> None:
        """Apply each waiting message once, in order, and then show the outcome."""
        hello = request = None
        while self._inbox:
            message = self._inbox.popleft()
            if isinstance(message, Hello):
                hello, request = message, None
            elif isinstance(message, Frames) and (message.count or not (request and request.count)):
                request = message
            if not self._should_skip(message):
                self._apply(message)
                self._poll_screens(message)
        if self._must_show and self.opened:
            self._show(hello)
        self._must_show = False
        # Frames are asked for last, since after a new connection only `_show` brings back the runs.
        display = self.screen.display
        if request and display.stream and request.playhead.run == display.stream.id:
            display.ask(request)

    @property
    def _finishing_held_run(self) -> bool:
        """A held slider's run is finished before its next value, or a quick drag shows nothing."""
        hold = self.screen.display.hold
        return bool(hold and "opening" in self.state.jobs) and all(
            isinstance(m, Frames) or (isinstance(m, Edit) and hold and m.key == hold.key)
            for m in tuple(self._inbox)
        )

    def _should_skip(self, message: AnyMessage) -> bool:
        """Whether it was applied before, or is a held slider's value with a later one waiting."""
        if 0 < message.number <= self._applied:
            return True
        self._applied = message.number or self._applied
        later = self._inbox[0] if self._inbox else None
        if isinstance(message, Edit) and message.held:
            self.screen.display.follow(message.playhead)
            self.screen.display.grab(message.key)
            return isinstance(later, Edit) and later.key == message.key
        return False

    def _apply(self, message: AnyMessage) -> None:
        screen, display = self.screen, self.screen.display
        ended = display.ended
        display.follow(message.playhead)
        if isinstance(message, Frames):
            self._must_show |= display.ended != ended
            return
        self._tree, self._must_show = None if self._must_show else self._tree, True
        match message:
            case Hello():
                self._greet(message)
            case Open():
                self._open(message.page, message.query)
            case Stored():
                self.state.outbox.stored_is(message.stored)
                self._restore(message.stored)
            case View():
                display.view(message)
                self._write_address(new_entry=False)
            case Control() | Gesture():
                self._act(message)
                if self.screen is not screen:
                    self._turn_from(screen)
                    self.screen.come_back()
                if not message.held:
                    display.release()
                    self._write_address(new_entry=True)

    def _poll_screens(self, message: AnyMessage) -> None:
        """Let the screens read a live class's news, and turn to a page if one asks for that."""
        if self.opened and isinstance(message, Hello | Stored | Poll):
            for screen in self.screens.values():
                screen.poll()
        if destination := self.state.destination:
            self.state.destination = None
            self._turn_to(*destination)
            self._write_address(new_entry=True)

    def _greet(self, hello: Hello) -> None:
        """A Lab that knows its visitor keeps its state. A new one reads the browser's copies."""
        self.disconnect()
        self.state.outbox = Outbox(hello.stored)
        self.state.addresses = hello.addresses
        if self.opened:
            self._write_address(new_entry=False)
            return
        self.opened, self._applied = True, hello.confirmed
        self._restore(hello.stored)
        self._open(hello.page, hello.query, first=True)

    def _restore(self, stored: Mapping[str, str]) -> None:
        for screen in self.screens.values():
            screen.restore(stored)

    def _open(self, page: str, query: Mapping[str, str], first: bool = False) -> None:
        """The browser has moved to this address."""
        page = self.page_for(page, query)
        self.state.outbox.address_is((page, dict(query)))
        if query:
            self.state.presenting = query.get("present", "0") not in ("0", "false")
        self._turn_to(page, {key: text for key, text in query.items() if key != "present"}, first)
        self._write_address(new_entry=False)

    def _turn_to(self, page: str, query: Mapping[str, str], first: bool = False) -> None:
        left = self.screen
        self.state.page, self.link_error, self._refusal = page, "", None
        self._by_link = bool(query)
        if self.screen is not left:
            self._turn_from(left)
        try:
            if query or (first and not page):
                self.screen.open(query)
            else:
                self.screen.come_back()
        except InputError as error:
            self._refuse_page(error)

    def _refuse_page(self, error: InputError) -> None:
        """A link is mended by the names in it, and anything else by the labels on screen."""
        linked = f"This link cannot be opened: {error}"
        self.link_error = linked if self._by_link else nodes.sentence(error.on_screen)

    def page_for(self, page: str, query: Mapping[str, str]) -> str:
        """The page that an address opens."""
        return page if page in self.screens else ""

    def framed(self, screen: Node) -> Node:
        """A Lab whose host has no navigation puts its own around the screen."""
        return screen

    def _turn_from(self, left: Screen) -> None:
        self.state.dialog = ""
        self.state.leave_page()
        left.leave()

    def _act(self, message: Control | Gesture) -> None:
        key, typed = message.key, message.value if isinstance(message, Control) else ""
        try:
            if isinstance(message, Gesture):
                self.screen.gesture(message)
            else:
                node = (self._tree or self._describe()).find(key)
                # A quick second click can be for a control that the first has taken away.
                if node is None or node.act is None or node.fields.get("disabled"):
                    return
                self._by_link = False
                node.act(typed)
                if node.fields.get("automatic"):
                    return
            self._refusal = None
        except InputError as error:
            self._refusal = Refusal(key, typed, error.on_screen)

    def _write_address(self, new_entry: bool) -> None:
        if not self.link_error:
            query = self.screen.link() | ({"present": "1"} if self.state.presenting else {})
            self.state.outbox.address((self.state.page, query), new_entry)

    def start_afresh(self) -> None:
        self.link_error = ""
        self.screen.start_afresh()

    def _describe(self) -> Node:
        if self.link_error:
            afresh = nodes.button("afresh", "Start afresh", self.start_afresh)
            alert = nodes.alert("link-error", self.link_error)
            to_playground = partial(self.state.move_to, "", {})
            back = nodes.button("to-playground", "Change it in the Playground", to_playground)
            offered = not self._by_link and self.state.page and "" in self.screens
            return self.framed(nodes.group("notice", alert, back if offered else None, afresh))
        tree = self.screen.describe()
        if banners := [node for one in self.screens.values() if (node := one.banner(self.screen))]:
            tree = nodes.group("with-banner", banners, tree)
        tree = self.framed(tree)
        if (refusal := self._refusal) and (node := tree.find(refusal.key)):
            node.fields["refusal"] = nodes.sentence(refusal.reason)
            if node.type == "text":
                node.fields["value"] = refusal.typed
        return tree

    def _show(self, hello: Hello | None) -> None:
        screen = self.screen
        try:
            screen.display.show(None if self.link_error else screen.lineup())
            if hello:
                screen.display.resume(hello.playhead)
            if not self.link_error:
                screen.start_jobs()
                for one in self.screens.values():
                    one.watch(screen)
        except InputError as error:
            screen.display.show(None)
            self._refuse_page(error)
        stored = {key: text for one in self.screens.values() for key, text in one.store().items()}
        self._tree = self._describe()
        self.state.outbox.state(
            self._tree,
            stored,
            confirmed=self._applied,
            page=self.state.page,
            presenting=self.state.presenting,
        )
