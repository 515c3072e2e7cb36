// The player: takes batches from Python, and shows one frame each time the screen refreshes.
import { themed } from "./colors.js";
import { button, element, setAttribute } from "./dom.js";
import { Finding } from "./finding.js";
import { Connection } from "./connection.js";
import { Playback } from "./playback.js";
import { Reel } from "./reel.js";
import { PanelGrid } from "./panel_grid.js";
import { Tabs } from "./tabs.js";
import { Transport } from "./transport.js";
import { readBatch, unpack } from "./wire.js";

const KEPT_PARTS = 24;
const READING_EVERY = 4; // frames
const SLOW_SECONDS = 1 / 50;

export class Player {
  parts = new Map();
  ghost = null; // the previous run's loss
  focus = null; // the unit under the pointer, which the field shows large
  #uses = [];
  #scheduled = 0;
  #lastTime = 0;
  #drawn = 0;
  #frameSeconds = 0;
  #slowUntil = 0;
  #stop = new AbortController();

  /** `plotly` is a promise of the library. Without `send`, all frames come up front. */
  constructor(parent, plotly, send) {
    this.plotly = plotly;
    this.line = send && new Connection(send, () => (this.playback ? this.wake() : this.#askAnew()));
    this.transport = new Transport(
      (change) => this.command(change),
      (speed) => this.#setSpeed(speed),
    );
    this.stage = new PanelGrid(this);
    this.tabs = new Tabs((view) => this.setLook({ view }));
    this.branch = button("Continue from here", () => this.actHere({ kind: "continue" }));
    this.branch.title = "Keep the run up to this update, and go on with new training settings";
    this.finding = new Finding((fields) => {
      this.transport.play.focus({ preventScroll: true }); // the button is about to go
      this.act({ kind: "remedy", fields });
    });
    this.root = element(
      "div",
      { class: "dl-player", "data-testid": "player" },
      this.transport.node,
      element("div", { class: "dl-views" }, this.tabs.node, this.branch),
      this.stage.node,
      this.finding.node,
    );
    parent.append(this.root);
    const { signal } = this.#stop;
    document.addEventListener("keydown", (event) => this.transport.key(event), { signal });
    // The style sheet gives colour and size a transition, so that a change of theme is heard.
    this.root.addEventListener(
      "transitionend",
      ({ target }) => target === this.root && this.#retheme(),
    );
  }

  receive(bytes) {
    const batch = readBatch(bytes);
    for (const [key, text] of Object.entries(batch.parts)) this.parts.set(key, JSON.parse(text));
    this.line?.answered(batch);
    this.#keep(batch.uses);
    if (!batch.uses.every((key) => this.parts.has(key))) {
      this.#askAnew();
      return;
    }
    const newLink = !this.look || batch.visit !== this.visit;
    if (newLink) {
      [this.visit, this.speed, this.look] = [batch.visit, batch.speed ?? "auto", batch.look];
    }
    const opens = batch.run !== this.reel?.id || batch.show !== this.showKey;
    if (opens) this.#open(batch);
    if (opens || newLink) this.transport.configure(this.reel, (this.playback.speed = this.speed));
    this.reel.add(batch, this.playback.position);
    this.root.style.setProperty("--dl-reserve", `${batch.reserve ?? 60}px`);
    this.stage.arrange(batch.panels, opens);
    setAttribute(this.root, "data-view", this.tabs.draw(this.reel.show.views, batch.look.view));
    if (opens) this.#draw(0);
    if (opens && batch.reveal) this.#reveal();
    this.wake();
  }

  /** For the run's opening, with the parts that are missing here. */
  #askAnew() {
    this.line.ask({ count: 0 }, { run: "" }, { has: [...this.parts.keys()] });
  }

  #reveal() {
    this.transport.play.focus({ preventScroll: true });
    const { top, height } = this.root.getBoundingClientRect();
    if (top > innerHeight / 2 && top + height > innerHeight) this.root.scrollIntoView();
  }

  #keep(uses) {
    this.#uses = uses;
    for (const key of this.line ? this.parts.keys() : []) {
      if (this.parts.size > KEPT_PARTS && !uses.includes(key)) this.parts.delete(key);
    }
  }

  #open(batch) {
    const show = this.parts.get(batch.show);
    const earlier = this.reel;
    for (const lane of show.lanes) {
      lane.activations = lane.tables.map((key) => this.parts.get(key));
      for (const activation of lane.activations) activation.table ??= unpack(activation.values);
    }
    this.ghost = this.stage.ghost();
    this.showKey = batch.show;
    this.reel = new Reel(batch.run, show);
    this.playback = new Playback(this.reel, this.speed, !this.line);
    this.watched = 0;
    if (earlier && batch.branch?.from === earlier.id) this.reel.inherit(earlier, batch.branch.tick);
    this.playback.position = batch.branch?.tick ?? 0;
    if (batch.paused) this.playback.playing = false;
    else if (matchMedia("(prefers-reduced-motion: reduce)").matches) {
      this.playback.seek(this.reel.ticks);
      this.playback.hidden = true;
    }
    this.palette ??= themed(show.palette, this.root);
    this.branch.hidden = !show.powers.settings;
    this.#lastTime = 0;
  }

  #retheme() {
    if (!this.reel) return;
    this.palette = themed(this.reel.show.palette, this.root);
    this.stage.reconfigure();
    this.wake();
  }

  #setSpeed(speed) {
    this.speed = speed;
    this.command((playback) => (playback.speed = speed));
  }

  setLook(change) {
    this.look = { ...this.look, ...change };
    this.onLook?.(this.look);
    this.#ask();
  }

  command(change) {
    if (!this.playback) return;
    change(this.playback);
    this.#drawn = READING_EVERY - 1; // so that the controls answer in the next frame
    this.wake();
  }

  /** Asks Python to change the experiment. */
  act(action) {
    this.line.act(action);
    this.#ask();
  }

  actHere(action) {
    this.playback.pause();
    this.act({ ...action, step: this.playback.position });
  }

  wake() {
    if (this.#scheduled || this.#stop.signal.aborted || !this.playback) return;
    this.#scheduled = requestAnimationFrame((time) => {
      this.#scheduled = 0;
      const seconds = this.#lastTime ? Math.min((time - this.#lastTime) / 1000, 0.25) : 1 / 60;
      this.#draw(seconds);
      this.#lastTime = this.playback.playing ? time : 0;
      this.#ask();
      if (this.playback.playing) this.wake();
    });
  }

  #draw(seconds) {
    const { playback, reel } = this;
    playback.advance(seconds);
    const { frame, status } = playback;
    if (!frame) return;
    const epoch = reel.epochAt(frame.tick);
    this.watched = Math.max(this.watched, epoch);
    // Nobody can read numbers at 60 a second, and each change of text costs a layout.
    const reading = !playback.playing || !seconds || ++this.#drawn % READING_EVERY === 0;
    this.#frameSeconds += seconds && 0.1 * (Math.min(seconds, 0.05) - this.#frameSeconds);
    if (this.#frameSeconds > SLOW_SECONDS) this.#slowUntil = performance.now() + 3000;
    // On a slow device the picture of the model gets every frame, and the other panels fewer.
    const sparing = !reading && performance.now() < this.#slowUntil && this.#drawn % READING_EVERY;
    if (reading) this.transport.draw(playback, frame, epoch);
    const moving = playback.playing || playback.dragging;
    this.stage.draw({ frame, epoch, moving, reading, sparing });
    this.finding.draw(playback);
    setAttribute(this.root, "data-run", reel.id);
    setAttribute(this.root, "data-epoch", Number(epoch.toFixed(6)));
    setAttribute(this.root, "data-status", status);
  }

  #ask() {
    const { playback, reel } = this;
    if (!this.line || playback.dragging) return;
    const state = {
      run: reel.id,
      visit: this.visit,
      speed: this.speed,
      look: this.look,
      paused_at: playback.playing ? null : playback.position,
      ended: Boolean(reel.end) && this.watched >= reel.epochAt(reel.end.tick),
    };
    this.line.ask(playback.need(), state, { records: reel.records, has: this.#uses });
  }

  destroy() {
    this.#stop.abort();
    cancelAnimationFrame(this.#scheduled);
    this.line?.close();
    this.stage.arrange([]);
    this.root.remove();
  }
}
