// The connection to a Lab. What the visitor does is numbered, and kept until the Lab confirms it.

const isChange = ({ kind, held }) => ["control", "gesture", "open"].includes(kind) && !held;

export class Connection {
  confirmed = 0;
  #count = 0;
  #unconfirmed = [];
  #send = null;
  #changedAt = 0;

  /**
   * `playhead` returns what is on screen, which goes with every message.
   * `waiting` is told whether the Lab has anything left to confirm.
   */
  constructor(playhead, waiting = () => {}) {
    Object.assign(this, { playhead, waiting });
  }

  get isOpen() {
    return Boolean(this.#send);
  }

  /** `copies` are the address and the storage, from which a Lab that is new takes its state. */
  open(send, copies) {
    this.#send = send;
    this.tell({ kind: "hello", ...copies, confirmed: this.confirmed });
    this.#unconfirmed.forEach((message) => send(message));
  }

  /** Messages that the other end has `refused` as malformed would only be refused again. */
  close(refused = false) {
    this.#send = null;
    if (refused) this.#unconfirmed = [];
  }

  /** For something that the visitor did. It arrives once, even if the connection drops. */
  act(message) {
    const numbered = { ...message, number: ++this.#count, playhead: this.playhead() };
    if (!this.awaits(isChange)) this.#changedAt = performance.now();
    this.#unconfirmed.push(numbered);
    this.#send?.(numbered);
    this.waiting(true);
  }

  /** For a message that is of no use later. */
  tell(message) {
    this.#send?.({ ...message, playhead: this.playhead() });
  }

  confirm(number) {
    this.confirmed = number;
    this.#unconfirmed = this.#unconfirmed.filter((message) => message.number > number);
    this.waiting(this.#unconfirmed.length > 0);
  }

  /** Milliseconds for which a click or a key has waited for its answer; Infinity if none does. */
  changeWaited() {
    return this.awaits(isChange) ? performance.now() - this.#changedAt : Infinity;
  }

  /** Whether the Lab has yet to confirm a message for which `test` holds. */
  awaits(test) {
    return this.#unconfirmed.some(test);
  }
}
