import { cp, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { expect, expectVerdict, fragment, releaseOf, replaceText, SITE, test } from "./harness";
import { AVRO, HISTORIES, PROTOBUF, reviewOf } from "./harness/samples";
import { StaticServer } from "./harness/server";

test.use({ serviceWorkers: "allow" });

function storedReleases(page: Page): Promise<string[]> {
  return page.evaluate(async () => (await caches.keys()).map((name) => name.replace(/.* /, "")));
}

async function waitUntilStored(page: Page, releases: string[]): Promise<void> {
  const isSettled = () =>
    page.evaluate(async () => {
      const { active, installing, waiting } = await navigator.serviceWorker.ready;
      return active?.state === "activated" && !installing && !waiting && navigator.serviceWorker.controller !== null;
    });
  await expect.poll(async () => [await storedReleases(page), await isSettled()]).toEqual([releases, true]);
}

/** A copy of the site as a later build would leave it: all the same, in a folder with another name. */
async function laterRelease(release: string): Promise<string> {
  const site = test.info().outputPath(release);
  await cp(SITE, site, { recursive: true });
  await rename(join(site, releaseOf(SITE)), join(site, release));
  for (const file of ["index.html", "embed.js", "service-worker.js"].map((name) => join(site, name))) {
    await writeFile(file, (await readFile(file, "utf8")).replaceAll(releaseOf(SITE), release));
  }
  return site;
}

test("it works at the root and at any depth, on a host that knows no WebAssembly", async ({ page, server }) => {
  server.folders.set("/", SITE).set("/a b/c/", SITE);
  await page.route("**/*.wasm", async (route) => {
    await route.fulfill({ response: await route.fetch(), contentType: "application/octet-stream" });
  });
  for (const path of ["/", "/a b/c/index.html"]) {
    await page.goto(path + fragment(reviewOf(AVRO)));
    await expectVerdict(page, "refused");
  }
});

test("after one visit every format works offline", async ({ page, server, context }) => {
  await page.goto("");
  await waitUntilStored(page, [releaseOf(SITE)]);
  await page.close();
  server.isDown = true;
  for (const history of Object.values(HISTORIES)) {
    const offline = await context.newPage();
    await offline.goto(`?from=chat${fragment(reviewOf(history))}`);
    await expectVerdict(offline, "refused");
    await replaceText(offline, history[0]);
    await expectVerdict(offline, "accepted");
    await offline.close();
  }
});

test("nothing is stored before the first verdict, or by an embed", async ({ page, server }) => {
  await page.clock.install();
  await page.goto(`?embed${fragment(reviewOf(AVRO))}`);
  await expectVerdict(page, "refused");
  await page.clock.runFor(5000);

  await page.route("**/avro.wasm", () => undefined);
  await page.goto("");
  await expect(page.locator(".cm-content").last()).toBeVisible();
  await page.clock.runFor(5000);
  expect(await page.evaluate(() => navigator.serviceWorker.getRegistrations())).toEqual([]);
  expect(server.requests).not.toContain("/skew/service-worker.js");
});

test("a new release shows at the next load, while an open tab keeps to its own", async ({ page, server, context }) => {
  await page.goto("");
  await waitUntilStored(page, [releaseOf(SITE)]);

  server.folders.set("/skew/", await laterRelease("release-second"));
  const later = await context.newPage();
  const asked: string[] = [];
  later.on("request", (request) => asked.push(...(/release-\w+/.exec(request.url()) ?? [])));
  await later.goto(fragment(reviewOf(AVRO)));
  await expectVerdict(later, "refused");
  expect(new Set(asked)).toEqual(new Set(["release-second"]));
  await waitUntilStored(later, [releaseOf(SITE), "release-second"]);

  // The host no longer has the first release's Protobuf engine.
  const engine = page.waitForResponse(`**/${releaseOf(SITE)}/protobuf.wasm`);
  await page.evaluate((hash) => (location.hash = hash), fragment(reviewOf(PROTOBUF)));
  expect((await engine).ok()).toBe(true);
  await expectVerdict(page, "refused");

  server.folders.set("/skew/", await laterRelease("release-third"));
  await later.reload();
  await waitUntilStored(later, ["release-second", "release-third"]);
  server.isDown = true;
  await later.reload();
  await expect(later.locator("script[src]")).toHaveAttribute("src", "release-third/boot.js");
  await expectVerdict(later, "refused");
});

test("the policy stops requests to any other origin", async ({ page, watch }) => {
  const other = await StaticServer.start();
  other.headers["Access-Control-Allow-Origin"] = "*";
  watch.origins.add(other.origin);
  watch.expectedErrors.push(/Content Security Policy/);
  await page.goto("");
  const stopped = await page.evaluate(async (origin) => {
    const directives: string[] = [];
    const all = new Promise((resolve) => {
      addEventListener("securitypolicyviolation", (event) => directives.push(event.effectiveDirective) === 5 && resolve(0));
    });
    fetch(origin).catch(() => undefined);
    for (const tag of ["img", "script", "iframe"]) document.body.append(Object.assign(document.createElement(tag), { src: origin }));
    document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: origin }));
    await all;
    return directives.sort();
  }, other.origin);
  other.stop();
  expect(stopped).toEqual(["connect-src", "frame-src", "img-src", "script-src-elem", "style-src-elem"]);
  expect(other.requests).toEqual([]);
});
