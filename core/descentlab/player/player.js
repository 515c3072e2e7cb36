// The player: takes batches from Python, and shows one frame each time the screen refreshes.
import { themed } from "./colors.js";
import { Cuts } from "./cuts.js";
import { button, element, setAttribute } from "./dom.js";
import { Effort } from "./effort.js";
import { Finding } from "./finding.js";
import { PanelGrid } from "./panel_grid.js";
import { Playback } from "./playback.js";
import { Reel } from "./reel.js";
import { Tabs } from "./tabs.js";
import { Transport } from "./transport.js";
import { unpack } from "./wire.js";

const YIELD_MS = 80; // the longest that a run stands still for the answer to a change

export class Player {
  parts = new Map();
  cuts = new Cuts(this);
  ghost = null; // the previous run's loss
  focus = null; // the unit under the pointer, which the field shows large
  example = null; // the place in the plot under the pointer, which the network follows
  #hold = null; // names the drag of a slider that the run on screen comes from
  #awaitsFrames = false;
  #told = "";
  #scheduled = 0;
  #resting = false;
  #justDrawn = false; // a new run's first frame, which has yet to reach the screen
  #lastTime = 0;
  #effort = new Effort();

  /**
   * `root` is the element around the player, and `plotly` returns a promise of the library.
   * Without a `connection`, all frames come up front.
   */
  constructor(root, plotly, connection, keyboard = document) {
    Object.assign(this, { root, plotly, connection });
    this.transport = new Transport(
      (change) => this.command(change),
      (speed) => this.#setSpeed(speed),
    );
    this.grid = new PanelGrid(this);
    this.tabs = new Tabs((view) => this.setOptions({ view }));
    this.branch = button("Continue from here", () => this.actHere({ action: "continue" }));
    this.branch.title = "Keep the run up to this update, and go on with new training settings";
    this.finding = new Finding(() => {
      this.transport.play.focus({ preventScroll: true }); // the button is about to go
      this.act({ action: "remedy" });
    });
    this.node = element(
      "div",
      { class: "dl-run" },
      this.transport.node,
      element("div", { class: "dl-views" }, this.tabs.node, this.branch),
      this.grid.node,
      this.finding.node,
    );
    keyboard.addEventListener("keydown", (event) => this.playback && this.transport.key(event));
    // The style sheet gives colour and size a transition, so that a change of theme is heard.
    root.addEventListener("transitionend", ({ target }) => target === root && this.retheme());
  }

  /** What is on screen. */
  get playhead() {
    const { reel, playback } = this;
    if (!reel) return {};
    const { playing, position, frame } = playback;
    return {
      run: reel.id,
      tick: Math.floor(playing ? (frame?.tick ?? position) : position),
      playing,
      ended: Boolean(reel.end) && this.watched >= reel.epochAt(reel.end.tick),
    };
  }

  receive(batch) {
    // Python sends a part once, and counts on it for as long as each batch names it.
    const known = this.parts;
    this.parts = this.connection ? new Map() : known;
    for (const [key, text] of Object.entries(batch.parts)) {
      this.parts.set(key, known.get(key) ?? JSON.parse(text));
    }
    const opens = Boolean(batch.start) || !(this.reel || this.connection);
    if (!opens && batch.run !== this.reel?.id) return;
    if (opens || batch.answer) this.#awaitsFrames = false;
    const choosing = this.connection?.awaits(({ kind }) => kind === "view");
    const speed = choosing ? this.speed : (batch.speed ?? this.speed ?? "auto");
    if (opens) this.#open(batch);
    if (opens || speed !== this.speed) {
      this.transport.configure(this.reel, (this.speed = this.playback.speed = speed));
    }
    this.options = batch.options;
    this.reel.add(batch, this.playback.position);
    const moved = this.cuts.receive(batch, opens);
    this.grid.arrange(batch.panels, opens);
    if (moved) this.refresh();
    setAttribute(this.root, "data-view", this.tabs.draw(this.reel.show.views, batch.options.view));
    if (opens) this.#draw(0);
    this.#justDrawn ||= opens;
    this.wake();
  }

  /** A new connection will not answer what the last one was asked. */
  forgetRequests() {
    [this.#awaitsFrames, this.#told] = [false, ""];
  }

  /** The screen has no run. */
  clear() {
    this.grid.arrange([]);
    this.reel = this.playback = null;
    for (const name of ["run", "epoch", "status", "view"]) setAttribute(this.root, `data-${name}`);
  }

  reveal() {
    this.transport.play.focus({ preventScroll: true });
    // On a phone the goal stands just above the chart, and both should come into view.
    const first = this.root.querySelector(".dl-goal") ?? this.grid.places.main;
    const { top, bottom } = this.grid.places.main.getBoundingClientRect();
    if (top > innerHeight / 2 && bottom > innerHeight) setTimeout(() => first.scrollIntoView());
  }

  #open({ run, show: showKey, start = { tick: 0, playing: true } }) {
    const show = this.parts.get(showKey);
    const earlier = this.reel;
    for (const lane of show.lanes) {
      lane.activations = lane.tables.map((key) => this.parts.get(key));
      for (const activation of lane.activations) activation.table ??= unpack(activation.values);
    }
    // Throughout a drag, the ghost is the run from before the drag.
    if (!start.hold || start.hold !== this.#hold) this.ghost = earlier && this.grid.ghost();
    if (start.afresh) this.ghost = null;
    this.#hold = start.hold;
    this.reel = new Reel(run, show);
    this.playback = new Playback(this.reel, this.speed, !this.connection);
    this.watched = 0;
    this.#told = "";
    const [from, tick] = start.branch ?? [];
    if (earlier && from === earlier.id) this.reel.inherit(earlier, tick);
    Object.assign(this.playback, { position: start.tick, playing: start.playing });
    if (start.playing && matchMedia("(prefers-reduced-motion: reduce)").matches) {
      this.playback.seek(this.reel.ticks);
      this.playback.hidden = true;
    }
    this.palette ??= themed(show.palette, this.root);
    this.branch.hidden = !show.permissions.settings;
    this.#lastTime = 0;
  }

  retheme() {
    this.palette = this.reel && themed(this.reel.show.palette, this.root);
    this.grid.reconfigure();
    this.wake();
  }

  #setSpeed(speed) {
    this.speed = speed;
    this.connection?.act({ kind: "view", speed });
    this.command((playback) => (playback.speed = speed));
  }

  setOptions(options) {
    this.connection?.act({ kind: "view", options });
    this.onOptions?.({ ...this.options, ...options });
  }

  command(change) {
    if (!this.playback) return;
    change(this.playback);
    this.#effort.reset(); // so that the controls answer in the next frame
    this.wake();
  }

  /** Draws every panel again in the next frame, numbers included. */
  refresh() {
    this.command(() => this.grid.redrawAround());
  }

  /** Tells Python of a click that changes the experiment. */
  act(gesture) {
    this.connection.act({ kind: "gesture", ...gesture });
  }

  actHere(gesture) {
    this.command((playback) => playback.pause());
    this.act(gesture);
  }

  /** A player at rest keeps its place, and neither draws nor asks for frames. */
  rest(resting) {
    [this.#resting, this.#lastTime] = [resting, 0];
    this.wake();
  }

  wake() {
    if (this.#scheduled || this.#resting || !this.playback) return;
    this.#scheduled = requestAnimationFrame((time) => {
      this.#scheduled = 0;
      if (!this.playback) return;
      const { playing } = this.playback;
      const seconds = this.#lastTime ? Math.min((time - this.#lastTime) / 1000, 0.25) : 1 / 60;
      // After a change the next run is probably on its way, and drawing would only delay it.
      const waits = this.#justDrawn || (playing && this.connection?.changeWaited() < YIELD_MS);
      this.#justDrawn = false;
      if (!waits) this.#draw(seconds);
      this.#lastTime = this.playback.playing ? time : 0;
      this.#ask();
      if (waits || this.playback.playing) this.wake();
    });
  }

  #draw(seconds) {
    const { playback, reel } = this;
    playback.advance(seconds);
    const { frame, status } = playback;
    if (!frame) return;
    const epoch = reel.epochAt(frame.tick);
    this.watched = Math.max(this.watched, epoch);
    if (!playback.playing || !seconds) this.#effort.reset();
    const due = this.#effort.next(playback.playing ? seconds : 0);
    const moving = playback.playing || playback.dragging;
    this.grid.draw({ frame, epoch, moving, reading: due.text, slow: due.slow }, due);
    if (due.text) this.transport.draw(playback, frame, epoch);
    this.finding.draw(playback);
    setAttribute(this.root, "data-run", reel.id);
    setAttribute(this.root, "data-epoch", Number(epoch.toFixed(6)));
    setAttribute(this.root, "data-status", status);
  }

  /** Asks for frames if they run low, and tells Python where the run has come to rest. */
  #ask() {
    const { connection, playback } = this;
    if (!connection?.isOpen || playback.dragging) return;
    const need = this.#awaitsFrames ? null : playback.need();
    const { tick, playing, ended } = this.playhead;
    const news = `${playing || tick} ${ended}`;
    if (need || news !== this.#told) connection.tell({ kind: "frames", ...need });
    this.#awaitsFrames ||= Boolean(need);
    this.#told = news;
  }
}
