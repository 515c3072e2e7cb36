// Tells a drag of a slider from a click or a key, and says which values to pass on.

const SLOP = 3; // pixels that a click may move

export class Grip {
  #from = null;
  #moved = false;
  #changed = false;
  #unsent = false;

  /** `send` gets whether the slider is still held. */
  constructor(send) {
    this.send = send;
  }

  get isHeld() {
    return this.#from !== null;
  }

  press(x) {
    this.#from = x;
    this.#moved = this.#changed = this.#unsent = false;
  }

  move(x) {
    this.#moved ||= this.isHeld && Math.abs(x - this.#from) > SLOP;
    this.#sendHeld();
  }

  /** The slider has a new value. */
  change() {
    if (!this.isHeld) return this.send(false);
    this.#changed = this.#unsent = true;
    this.#sendHeld();
  }

  release() {
    const changed = this.isHeld && this.#changed;
    this.#from = null;
    if (changed) this.send(false);
  }

  #sendHeld() {
    if (!this.isHeld || !this.#moved || !this.#unsent) return;
    this.#unsent = false;
    this.send(true);
  }
}
