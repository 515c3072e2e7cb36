// Plays a recording of the Lab's first replies, if the site has one for exactly this address.
import { download } from "./packs.js";

const sorted = (query) => JSON.stringify(Object.entries(query).sort());

/** Resolves once the first frames are on screen, or it is clear that there are none. */
export async function playOpening(view, openings) {
  const { address, storage } = view.host;
  const opening = openings.find(
    ({ queries, unless }) =>
      queries.map(sorted).includes(sorted(address.query)) &&
      !unless.some((key) => storage?.items[key]),
  );
  if (!opening) return;

  async function play(part) {
    const replies = await download(part).catch(() => null); // Python will send the same
    if (!replies || view.connection.isOpen) return false;
    replies.forEach(([, reply]) => view.receive(reply));
    return true;
  }
  if (await play(opening.first)) play(opening.rest);
}
