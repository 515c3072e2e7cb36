// Downloads a pack of files, as site/packs.py writes it.

// The site's folder, as the service worker names it. It takes over what is in this cache.
const CACHE = `descentlab ${new URL("../../../..", import.meta.url)} downloads`;
const keeping = [];

export const allKept = () => Promise.all(keeping);

/** A browser's own cache may not hold a pack, and it would be fetched again to work offline. */
async function keep(address, pieces) {
  if (await caches.match(address)) return;
  await (await caches.open(CACHE)).put(address, new Response(new Blob(pieces)));
}

/** Returns [name, bytes] for each file. `arrived` is told the size of each piece that comes in. */
export async function download(address, arrived = () => {}) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address}: ${response.status}`);
  const pieces = [];
  const counter = new TransformStream({
    transform(piece, onward) {
      arrived(piece.length);
      pieces.push(piece);
      onward.enqueue(piece);
    },
  });
  const stream = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  keeping.push(keep(address, pieces).catch(() => {})); // there is no cache over plain HTTP
  let at = 4 + new DataView(bytes.buffer).getUint32(0, true);
  const { sizes } = JSON.parse(new TextDecoder().decode(bytes.subarray(4, at)));
  return sizes.map(([name, size]) => [name, bytes.subarray(at, (at += size))]);
}
