// A service worker that keeps the page, so that it opens with no network. The browser's own cache
// has the page's files, which never change.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const page = worker.registration.scope;

async function fetchPage() {
  const cache = await caches.open("tidings.1");
  const response = await fetch(page).catch(() => Response.error());
  if (!response.ok) return (await cache.match(page)) ?? response;
  await cache.put(page, response.clone());
  return response;
}

worker.addEventListener("install", (event) => event.waitUntil(fetchPage()));

worker.addEventListener("fetch", (event) => {
  if (event.request.mode === "navigate" && event.request.url.split(/[?#]/)[0] === page) event.respondWith(fetchPage());
});
