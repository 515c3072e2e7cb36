// The bar of controls: play, step, scrub and speed, with their keys.
import { button, element, select, setAttribute, setChoices, setText } from "./dom.js";
import { whole } from "./format.js";

const SPEEDS = [1e-4, 1e-3, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000];
const TYPING =
  "textarea, select, input:not([type=range], [type=checkbox], [type=radio]), [role=listbox], [role=menu], [role=grid], [role=dialog], dialog";
const PRESSED_BY_SPACE = "button, summary, [type=checkbox], [type=radio]";
const MOVED_BY_ARROWS =
  "[type=range], [role=slider], [type=radio], [role=radio], [role=tab], canvas";

// After a click, the space bar pauses. It presses only a control that the keyboard has reached.
let clicked = null;
addEventListener("pointerdown", ({ target }) => (clicked = target), { capture: true });
addEventListener("keydown", ({ key }) => key === "Tab" && (clicked = null), { capture: true });

function wantsSpace(target) {
  const control = target.closest?.(PRESSED_BY_SPACE);
  return control && !(control.closest("label") ?? control).contains(clicked);
}

export class Transport {
  /** `command` runs a function on the current playback. */
  constructor(command, setSpeed) {
    this.command = command;
    this.play = button("", () => command((p) => (p.playing ? p.pause() : p.play())), "Pause");
    this.play.className = "dl-play";
    const restart = button("↺", () => command((p) => p.restart()), "Restart");
    this.timeline = element("input", {
      type: "range",
      min: 0,
      step: 1,
      "aria-label": "Timeline",
      oninput: () => command((p) => p.seek(this.timeline.valueAsNumber)),
      onpointerdown: () => command((p) => p.drag(true)),
      onpointerup: () => command((p) => p.drag(false)),
      onpointercancel: () => command((p) => p.drag(false)),
    });
    this.clock = element("span", { class: "dl-clock" });
    this.speed = select("Speed", [], "", (value) => setSpeed(Number(value) || value));
    this.node = element(
      "div",
      { class: "dl-transport" },
      restart,
      this.play,
      button("+1 update", () => command((p) => p.stepUpdate(1)), "+1 update (→; ← goes back)"),
      button("+1 epoch", () => command((p) => p.stepEpoch(1)), "+1 epoch (Shift and →)"),
      this.timeline,
      this.clock,
      this.speed,
    );
  }

  configure(reel, speed) {
    const updates = reel.ticksAnEpoch(0);
    const speeds = new Set(SPEEDS.filter((epochs) => epochs * updates >= 0.9));
    if (typeof speed === "number") speeds.add(speed);
    const label = (epochs) => {
      const [count, unit] = epochs < 1 ? [epochs * updates, "update"] : [epochs, "epoch"];
      const shown = whole(count < 0.9 || epochs >= 1 ? count : Math.round(count));
      return `${shown} ${unit}${shown === "1" ? "" : "s"}/s`;
    };
    const choices = [...speeds].sort((a, b) => a - b).map((epochs) => [epochs, label(epochs)]);
    setChoices(this.speed, [["auto", "Speed: auto"], ...choices, ["max", "max"]], speed);
    this.timeline.max = reel.ticks;
    this.decimals = reel.epochs <= 20 ? 2 : 1;
    if (updates < 1.5) this.decimals = 0;
    this.clock.style.minWidth = `${14 + this.decimals + whole(reel.epochs).length + whole(reel.ticks).length}ch`;
  }

  draw({ reel, playing, dragging, position }, frame, epoch) {
    setAttribute(this.play, "aria-label", playing ? "Pause" : "Play");
    setAttribute(this.play, "title", playing ? "Pause (space)" : "Play (space)");
    const shown = epoch.toFixed(this.decimals);
    setText(
      this.clock,
      reel.show.lanes.length > 1
        ? `epoch ${shown}`
        : `epoch ${shown} · update ${whole(frame.tick)}`,
    );
    if (!dragging) this.timeline.value = playing ? frame.tick : position;
    if (!playing) setAttribute(this.timeline, "aria-valuetext", `epoch ${shown} of ${reel.epochs}`);
  }

  key(event) {
    const { target, key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || target.closest?.(TYPING)) return;
    const direction = { ArrowRight: 1, ArrowLeft: -1 }[key];
    if (key === " " && !wantsSpace(target)) this.play.click();
    else if (direction && (target === this.timeline || !target.closest?.(MOVED_BY_ARROWS))) {
      this.command((p) => (event.shiftKey ? p.stepEpoch(direction) : p.stepUpdate(direction)));
    } else return;
    event.preventDefault();
  }
}
