// Shares out a frame's time. On a slow device the picture of the model gets every frame, and all
// else gets fewer.

const SLOW_SECONDS = 1 / 54; // a frame, on average
const SLOW_FOR = 3; // seconds, after which a device is tried again at full effort
// Seconds between two drawings, on a quick and on a slow device. Nobody can read numbers at 60 a
// second, and each change of text costs a layout.
const INTERVALS = { text: [0.06, 0.14], main: [0, 0.06], side: [0, 0.14] };

export class Effort {
  #clock = 0;
  #frameSeconds = 0;
  #slowUntil = 0;
  #drawnAt = {};

  /** Has the next frame draw everything. */
  reset() {
    this.#drawnAt = {};
  }

  /** For a frame that comes `seconds` after the last: { slow, text, main, side }. */
  next(seconds) {
    this.#clock += seconds;
    this.#frameSeconds += seconds && 0.1 * (Math.min(seconds, 0.05) - this.#frameSeconds);
    if (this.#frameSeconds > SLOW_SECONDS) this.#slowUntil = this.#clock + SLOW_FOR;
    const due = { slow: this.#clock < this.#slowUntil };
    for (const [name, intervals] of Object.entries(INTERVALS)) {
      const waited = this.#clock - (this.#drawnAt[name] ?? -Infinity);
      // A panel writes its text as it is drawn.
      due[name] = due.text || waited >= intervals[Number(due.slow)];
      if (due[name]) this.#drawnAt[name] = this.#clock;
    }
    return due;
  }
}
