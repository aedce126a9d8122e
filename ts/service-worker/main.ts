// Keeps the site working offline. The page comes from the network when there is one, so a new release shows at once.
// Everything else lies in a folder named after its release and never changes, so no two releases can mix.

declare const self: ServiceWorkerGlobalScope;
export {};

const NETWORK_WAIT_MS = 3000;
const { scope } = self.registration;
// Other sites may share the origin, and with it the caches.
const PREFIX = `skew ${scope} `;

self.addEventListener("install", (event) => event.waitUntil(store()));
self.addEventListener("activate", (event) => event.waitUntil(takeOver()));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  const path = request.url.startsWith(scope) ? request.url.slice(scope.length).replace(/[?#].*/s, "") : undefined;
  if (request.method !== "GET" || path === undefined) return;
  if (path === "" || path === "index.html") event.respondWith(page(request));
  else if (path.startsWith("release-")) event.respondWith(storedOrFetched(request));
});

/** All of the release or none of it. */
async function store(): Promise<void> {
  const cache = await caches.open(PREFIX + RELEASE_FOLDER);
  try {
    await cache.addAll(RELEASE_FILES.split("\n").map((file) => `${RELEASE_FOLDER}/${file}`));
  } catch (error) {
    if ((await cache.keys()).length === 0) await caches.delete(PREFIX + RELEASE_FOLDER);
    throw error;
  }
  await self.skipWaiting();
}

/** The release before this one stays, since a tab that is still open on it may yet need another format. */
async function takeOver(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== PREFIX + RELEASE_FOLDER);
  await Promise.all(older.slice(0, -1).map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function page(request: Request): Promise<Response> {
  const tooSlow = new Promise<undefined>((resolve) => setTimeout(resolve, NETWORK_WAIT_MS));
  const fresh = await Promise.race([fetch(request, { cache: "no-cache" }).catch(() => undefined), tooSlow]);
  if (fresh && fresh.status < 500) return fresh;
  return new Response(RELEASE_PAGE, { headers: { "Content-Type": "text/html; charset=utf-8" } });
}

async function storedOrFetched(request: Request): Promise<Response> {
  return (await caches.match(request, { ignoreVary: true })) ?? fetch(request);
}
