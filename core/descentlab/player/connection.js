// The line to Python: one request at a time, asked again if no answer comes.

const FIRST_WAIT = 2000;
const LONGEST_WAIT = 16000;

export class Connection {
  #name = Math.random().toString(36).slice(2, 10);
  #count = 0;
  #waiting = null;
  #wait = FIRST_WAIT;
  #timer = 0;
  #told = "";
  actions = []; // kept until Python confirms them

  /** `send` takes a message; `retry` is called when an answer is overdue. */
  constructor(send, retry) {
    Object.assign(this, { send, retry });
  }

  #nextId() {
    return `${this.#name}-${++this.#count}`;
  }

  act(action) {
    this.actions.push({ ...action, id: this.#nextId() });
    this.#waiting = null;
  }

  /** Sends if frames are needed, or if the viewer's `state` is news to Python. */
  ask(need, state, holdings) {
    const told = JSON.stringify([state, this.actions]);
    if (this.#waiting || (!need && told === this.#told)) return;
    this.#told = told;
    this.#waiting = this.#nextId();
    this.send({
      ...state,
      actions: this.actions,
      request: { id: this.#waiting, ...need, ...holdings, look: state.look },
    });
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#wait = Math.min(2 * this.#wait, LONGEST_WAIT);
      this.#waiting = null;
      this.#told = "";
      this.retry();
    }, this.#wait);
  }

  answered({ reply, acted = [] }) {
    this.actions = this.actions.filter(({ id }) => !acted.includes(id));
    // A batch that nobody asked for opens a run, and takes the place of the answer.
    if (reply && reply !== this.#waiting) return;
    this.close();
    this.#waiting = null;
    this.#wait = FIRST_WAIT;
  }

  close() {
    clearTimeout(this.#timer);
  }
}
