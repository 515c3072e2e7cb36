"""A browser tab without a browser: it keeps what a Lab sends, as the player does."""

import json

import numpy as np

from descentlab.live import wire
from descentlab.live.lab import Lab
from descentlab.live.screens.embed import EmbedScreen


class Tab:
    def __init__(self, page="", stored=None, lab=None, **query):
        self.history = [(page, {key: str(value) for key, value in query.items()})]
        self.stored = {} if stored is None else stored
        self.count = self.confirmed = 0
        self.playhead, self.batches, self.downloads = {}, [], {}
        self.connect(lab or Lab())

    def connect(self, lab):
        """To the same Lab after a drop, or to a new one after a restart."""
        self.lab, self.nodes, self.parts = lab, {}, {}
        copies = {"page": self.page, "query": self.query, "stored": dict(self.stored)}
        self.tell(kind="hello", confirmed=self.confirmed, **copies)

    def reloaded(self):
        return Tab(self.page, self.stored, **self.query)

    @property
    def page(self):
        return self.history[-1][0]

    @property
    def query(self):
        return self.history[-1][1]

    @property
    def alerts(self):
        said = [n["text"] for n in self.nodes.values() if n.get("role") == "alert"]
        return said + [n["refusal"] for n in self.nodes.values() if "refusal" in n]

    @property
    def start(self):
        """Where the latest run was told to begin."""
        return next(batch["start"] for batch in reversed(self.batches) if "start" in batch)

    @property
    def frames(self):
        """Those of the latest batch that has any: (frames, width)."""
        batch = next(batch for batch in reversed(self.batches) if batch["ticks"])
        width = self.parts[batch["show"]]["lanes"][-1]["span"][1]
        return batch["numbers"][: len(batch["ticks"]) * width].reshape(-1, width)

    def key(self, label):
        """The key of the one control whose label starts like this."""
        (key,) = (
            key
            for key, node in self.nodes.items()
            if (node.get("label") or node.get("html", "")).startswith(label)
            and node["type"] not in ("group", "markup")
        )
        return key

    def numbered(self, **message):
        self.count += 1
        return message | {"number": self.count, "playhead": self.playhead}

    def tell(self, **message):
        self.hear(self.lab.handle({"playhead": self.playhead} | message))

    def at_once(self, *messages):
        """These all arrive before the Lab has had a moment for the first."""
        for message in messages[:-1]:
            self.lab.receive(self.numbered(**message))
        self.tell(**self.numbered(**messages[-1]))

    def set(self, key, value="", held=False):
        assert key in self.nodes
        self.at_once({"kind": "control", "key": key, "value": str(value), "held": held})

    def press(self, label):
        self.set(self.key(label), "true")

    def click(self, action, **details):
        self.at_once({"kind": "gesture", "action": action, **details})

    def go_to(self, page, **query):
        self.history.append((page, query))
        self.at_once({"kind": "open", "page": page, "query": query})

    def back(self):
        self.history.pop()
        self.at_once({"kind": "open", "page": self.page, "query": self.query})

    def watch_to(self, tick, playing=True):
        """Ask for one frame, and stand on it."""
        for _ in range(1000):
            self.tell(kind="frames", start=tick, count=1, flowing=False)
            if batch := next(
                (b for b in self.batches[-2:] if b.get("answer") and b["ticks"]), None
            ):
                break
        ended = batch["end"] is not None and batch["ticks"][0] == batch["end"]["tick"]
        at = {"tick": batch["ticks"][0], "playing": playing and not ended, "ended": ended}
        self.playhead = self.playhead | at
        self.tell(kind="frames")

    def watch_to_the_end(self):
        self.batches.clear()
        self.watch_to(10**12)

    def hear(self, replies):
        for reply in replies:
            header, numbers = wire.decode(reply)
            json.dumps(header, allow_nan=False)  # a browser could not read NaN
            if header["type"] == "download":
                self.downloads[header["name"]] = header["text"]
            elif header["type"] == "state":
                self._take_state(header)
            else:
                parts = header["parts"].items()
                self.parts = {k: json.loads(text) if text else self.parts[k] for k, text in parts}
                self.batches.append(header | {"numbers": np.frombuffer(numbers, "<f4")})
                if start := header.get("start"):
                    at = {name: start[name] for name in ("tick", "playing")}
                    self.playhead = {"run": header["run"], **at}

    def _take_state(self, state):
        self.confirmed, self.presenting = state["confirmed"], state["presenting"]
        for key, text in state["stored"].items():
            self.stored[key] = text
            if not text:
                del self.stored[key]
        for entry in state["history"]:
            self.history[len(self.history) - (not entry["push"]) :] = [
                (entry["page"], entry["query"])
            ]
        earlier, self.nodes = self.nodes, {}

        def keep(node):
            assert node["key"] not in self.nodes, f"two nodes have the key {node['key']}"
            known = self.nodes[node["key"]] = node if "type" in node else earlier[node["key"]]
            for child in known["children"]:
                keep(child if "type" in node else {"key": child["key"]})

        keep(state["screen"])


def finish_sweep(tab):
    while tab.nodes["progress"]["round"]:
        tab.set("progress")


def embed_screens(state):
    """For a Lab that shows nothing else."""
    return {"": EmbedScreen(state)}
