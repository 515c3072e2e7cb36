// All that a visitor sees of a Lab: the screen that it describes, with the player inside.
import { Connection } from "./connection.js";
import { Tree } from "./controls/tree.js";
import { element, saveFile, setAttribute } from "./dom.js";
import { Player } from "./player.js";
import { readReply } from "./wire.js";

export class LabView {
  root = element("div", { class: "dl-player", "data-testid": "player", "data-live": "false" });
  connection = new Connection(
    () => this.player.playhead,
    (waiting) => setAttribute(this.root, "data-waiting", waiting),
  );
  #address; // as of the last message that the Lab has confirmed

  /**
   * `host` is the page around the view:
   *   address          { page, query } to open with
   *   plotly()         a promise of the library
   *   addresses        optional: { base, pages }, for Share, as sharing/addresses.py reads them
   *   keyboard         optional: the element whose keys play and step, if not the whole page
   *   storage          optional: { items, write(items) }
   *   follow(state)    optional: called with each new state, to write `state.history`
   */
  constructor(host) {
    this.host = host;
    this.#address = host.address;
    this.player = new Player(this.root, host.plotly, this.connection, host.keyboard);
    this.tree = new Tree(this);
  }

  /** The host calls this with each new connection. `send` takes a message. */
  connected(send) {
    this.player.forgetRequests();
    const { storage, addresses } = this.host;
    this.connection.open(send, { ...this.#address, stored: storage?.items, addresses });
  }

  disconnected(refused) {
    this.connection.close(refused);
    setAttribute(this.root, "data-live", false);
  }

  /** The visitor has gone to another address. */
  open(address) {
    this.connection.act({ kind: "open", ...address });
    this.#opening = address;
  }
  #opening = null;

  receive(bytes) {
    const reply = readReply(bytes);
    if (reply.type === "batch") this.player.receive(reply);
    else if (reply.type === "state") this.#show(reply);
    else saveFile(reply.name, new Blob([reply.text]));
  }

  #show(state) {
    const { connection, host } = this;
    connection.confirm(state.confirmed);
    // Addresses from before the visitor's latest move would undo that move.
    const moving = connection.awaits(({ kind }) => kind === "open");
    if (!moving) {
      const { page, query } = state.history.at(-1) ?? this.#opening ?? this.#address;
      [this.#address, this.#opening] = [{ page, query }, null];
    }
    // Nor may an item undo another tab's, which the Lab has yet to hear of.
    const isNews = ([key]) => !connection.awaits(({ stored = {} }) => key in stored);
    host.storage?.write(Object.fromEntries(Object.entries(state.stored).filter(isNews)));
    if (!moving) host.follow?.(state); // first, since a new address lays out all that has changed
    const hadFocus = this.root.contains(document.activeElement) && document.activeElement;
    const turned = state.page !== (this.root.dataset.page ?? state.page);
    const screen = this.tree.update(state.screen);
    if (screen.parentNode !== this.root) this.root.replaceChildren(screen);
    if (turned || !this.root.contains(this.player.node)) this.player.clear();
    // A button that has done its work may be gone, and the keyboard would start from the top.
    if (hadFocus && !hadFocus.isConnected) {
      this.player.transport.play.focus({ preventScroll: true });
    }
    setAttribute(this.root, "data-live", connection.isOpen);
    setAttribute(this.root, "data-page", state.page);
    setAttribute(this.root, "data-presenting", state.presenting);
  }
}
