// The playhead: which frame is on screen, and which frames to ask for next.

const LOW_SECONDS = 0.6; // ask for more when less than this is buffered
const BATCH_SECONDS = 1;

export class Playback {
  playing = true;
  position = 0; // in ticks; between two frames while playing
  dragging = false;
  hidden = false; // seek without showing the frames on the way
  #credit = 0;

  /** `speed` is epochs a second, "auto" or "max". A `recorded` reel will get no more frames. */
  constructor(reel, speed, recorded) {
    Object.assign(this, { reel, speed, recorded });
  }

  get frame() {
    const { reel, position } = this;
    if (this.hidden && reel.nearest(position)?.tick !== Math.min(position, reel.last)) {
      return reel.frames[0];
    }
    return this.playing ? reel.frames[reel.indexAt(position)] : reel.nearest(position);
  }

  get status() {
    const { end } = this.reel;
    if (end && this.frame?.tick === end.tick) return end.status;
    return this.playing ? "playing" : "paused";
  }

  get #ticksASecond() {
    const { reel, speed } = this;
    if (speed === "max") return Infinity;
    const epochs = speed === "auto" ? reel.epochs / reel.show.seconds : speed;
    return epochs * reel.ticksAnEpoch(this.position);
  }

  get #stride() {
    return Math.max(1, Math.min(this.#ticksASecond / this.reel.show.rate, this.reel.ticks / 30));
  }

  play() {
    const ended = this.reel.end && this.frame?.tick === this.reel.end.tick;
    this.position = ended ? 0 : (this.frame?.tick ?? this.position);
    Object.assign(this, { playing: true, hidden: false });
  }

  pause() {
    this.seek(this.frame?.tick ?? this.position);
  }

  restart() {
    this.seek(0);
    this.play();
  }

  /** While the timeline is held, nothing is asked of Python. */
  drag(held) {
    if (held) this.pause();
    this.dragging = held;
  }

  seek(tick) {
    const wanted = Math.max(0, Math.min(Math.round(tick), this.reel.last));
    Object.assign(this, { playing: false, hidden: false, position: wanted });
  }

  stepUpdate(direction) {
    const from = this.playing || this.recorded ? this.frame?.tick : this.position;
    const neighbour = this.recorded && this.reel.frames[this.reel.indexAt(from) + direction];
    this.seek(neighbour ? neighbour.tick : (from ?? 0) + direction);
  }

  stepEpoch(direction) {
    const epoch = this.reel.epochAt(this.playing ? (this.frame?.tick ?? 0) : this.position);
    const next = direction > 0 ? Math.floor(epoch + 1e-9) + 1 : Math.ceil(epoch - 1e-9) - 1;
    this.seek(this.reel.tickAt(next));
  }

  /** The frames ahead that follow each other closely enough for this speed. */
  #ahead() {
    const { frames } = this.reel;
    const first = this.reel.indexAt(this.position);
    const widest = this.recorded || this.speed === "max" ? Infinity : 1.5 * this.#stride + 0.4;
    let last = first;
    while (
      last >= 0 &&
      last + 1 < frames.length &&
      frames[last + 1].tick - frames[last].tick <= widest
    ) {
      last++;
    }
    const tick = frames[last]?.tick ?? -1;
    const whole = tick >= this.reel.last;
    return { first, last, tick, whole, seconds: (tick - this.position) / this.#ticksASecond };
  }

  advance(seconds) {
    const { reel } = this;
    this.position = Math.min(this.position, reel.last);
    if (!this.playing) return;
    const ahead = this.#ahead();
    if (ahead.first < 0) return;
    let limit = ahead.tick;
    if (!ahead.whole && ahead.seconds < LOW_SECONDS / 2) {
      // Training is the bottleneck: show every frame rather than skip ahead and then wait.
      this.#credit = Math.min(this.#credit + seconds * reel.show.rate, 3);
      const frames = Math.min(Math.floor(this.#credit), ahead.last - ahead.first);
      this.#credit -= frames;
      const next = reel.frames[ahead.first + frames + 1];
      limit = Math.min(limit, next ? next.tick - 1e-6 : limit);
    }
    const wanted = this.speed === "max" ? Infinity : this.position + seconds * this.#ticksASecond;
    this.position = Math.max(this.position, Math.min(wanted, limit));
    if (reel.end && this.position >= reel.end.tick) this.playing = false;
  }

  /** The frames to ask for, or null if there are enough. */
  need() {
    const { reel, position } = this;
    const { rate } = reel.show;
    if (this.recorded || this.dragging) return null;
    const count = Math.ceil(BATCH_SECONDS * rate);
    if (this.playing) {
      const ahead = this.#ahead();
      const stride = this.#stride;
      const frames = ahead.last - ahead.first;
      if (ahead.whole || ahead.seconds > LOW_SECONDS || frames > 1.2 * rate) return null;
      const start = ahead.first < 0 ? Math.floor(position) : ahead.tick + Math.round(stride);
      return { start, stride, count: Math.min(count, Math.ceil(2 * this.#ticksASecond) + 1) };
    }
    if (reel.nearest(position)?.tick === position) return null;
    const furthest = reel.frames.at(-1)?.tick ?? 0;
    const stride = Math.max(1, reel.ticks / 200);
    if (position > furthest + stride) {
      return { start: furthest + Math.round(stride), stride, count, until: position };
    }
    // A few more than the one, so that the next presses of an arrow key are answered at once.
    return { start: position, stride: 1, count: Math.ceil(rate / 8), flowing: false };
  }
}
