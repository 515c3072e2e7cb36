// Reads the bytes of a reply, as live/wire.py writes them.

export function fromBase64(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return bytes;
}

export function readReply(bytes) {
  const length = new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  const reply = JSON.parse(new TextDecoder().decode(bytes.subarray(4, 4 + length)));
  // A copy, because the numbers may not start on a multiple of four.
  reply.numbers = new Float32Array(new Uint8Array(bytes.subarray(4 + length)).buffer);
  return reply;
}

/** A packed array from a panel's description. */
export function unpack({ dtype, bdata }) {
  return new (dtype === "f8" ? Float64Array : Float32Array)(fromBase64(bdata).buffer);
}
