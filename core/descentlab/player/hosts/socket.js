// Connects a view to its Lab on a server, and again whenever the connection drops.

const FIRST_WAIT = 100;
const LONGEST_WAIT = 1500;
const REFUSALS = [1007, 1009]; // a message was malformed, or too large

/** Names this tab's Lab. Nobody else can guess it, and it is never part of an address. */
export const TOKEN = `lab.${Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) =>
  byte.toString(16).padStart(2, "0"),
).join("")}`;

export function connect(view, address, wait = FIRST_WAIT) {
  const socket = new WebSocket(address.replace(/^http/, "ws"), [TOKEN]);
  socket.binaryType = "arraybuffer";
  socket.onopen = () => view.connected((message) => socket.send(JSON.stringify(message)));
  socket.onmessage = ({ data }) => {
    wait = FIRST_WAIT;
    view.receive(new Uint8Array(data));
  };
  socket.onclose = ({ code }) => {
    view.disconnected(REFUSALS.includes(code));
    setTimeout(() => connect(view, address, Math.min(2 * wait, LONGEST_WAIT)), wait);
  };
}
