// The service worker: it keeps one whole version of the site, for when there is no network.
/* global VERSION, FILES, OPTIONAL */

const SCOPE = self.registration.scope;
const PREFIX = `descentlab ${SCOPE} `; // several sites may share one host
const CACHE = PREFIX + VERSION;
const PATIENCE = 3000; // milliseconds, for a network that neither answers nor fails

const isFixed = (path) => path.startsWith("files/"); // its name changes with its contents

async function keep(cache, path) {
  const kept = isFixed(path) && (await caches.match(path));
  if (!kept && OPTIONAL.includes(path)) return;
  const options = { cache: isFixed(path) ? "default" : "no-cache", integrity: FILES.get(path) };
  const response = kept || (await fetch(path, options));
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  // A copy, because a page cannot be shown from a response that came by a redirect.
  await cache.put(path, new Response(await response.blob(), response));
}

async function keepAll() {
  const cache = await caches.open(CACHE);
  await Promise.all([...FILES.keys()].map((path) => keep(cache, path)));
  await self.skipWaiting();
}

async function dropEarlier() {
  const earlier = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(earlier.map((name) => caches.delete(name)));
  await self.clients.claim();
}

/** A page comes from the network if it can, so that a rebuilt site shows at once. */
async function answer(request, path) {
  const kept = await caches.match(path, isFixed(path) ? {} : { cacheName: CACHE });
  if (!kept) return fetch(request);
  if (isFixed(path)) return kept;
  const fresh = fetch(request.url, { cache: "no-cache", redirect: "manual" }).then(
    (response) => (response.status >= 500 ? kept : response),
    () => kept,
  );
  return Promise.race([fresh, new Promise((resolve) => setTimeout(resolve, PATIENCE, kept))]);
}

self.addEventListener("install", (event) => event.waitUntil(keepAll()));
self.addEventListener("activate", (event) => event.waitUntil(dropEarlier()));
self.addEventListener("fetch", (event) => {
  const address = event.request.url.replace(/[?#].*/, "");
  const path = address.startsWith(SCOPE) && (address.slice(SCOPE.length) || "index.html");
  if (FILES.has(path)) event.respondWith(answer(event.request, path));
});
