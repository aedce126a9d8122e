// A first visit: an empty cache, a slow line, and a host that compresses with brotli.

import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { launchOptions } from "../../tests/browser/harness/chromium";
import { StaticServer } from "../../tests/browser/harness/server";
import { type Bench, duration, percentile, type Row, underTime } from "../measure";

const LINE = { megabits: 10, latencyMs: 40 };
const SIGHTS = { editor: ".cm-line", verdict: "[data-verdict]" };

/** Milliseconds from the start of the navigation to the frame that showed each of the sights. */
type Times = Partial<Record<keyof typeof SIGHTS, number>>;

declare const times: Times;

export async function start(bench: Bench): Promise<Row[]> {
  const server = await StaticServer.start();
  server.headers["Content-Encoding"] = "br";
  for (const entry of readdirSync(bench.site, { recursive: true, withFileTypes: true }).filter((it) => it.isFile())) {
    const file = join(entry.parentPath, entry.name);
    server.texts.set(`/${relative(bench.site, file)}`, brotliCompressSync(readFileSync(file)));
  }
  const visits: Times[] = [];
  try {
    for (let left = bench.isQuick ? 1 : 7; left > 0; left--) visits.push(await firstVisit(server.origin));
  } finally {
    server.stop();
  }
  const median = (sight: keyof Times) => percentile(visits.map((visit) => visit[sight] ?? NaN), 50);
  const line = `${LINE.megabits} Mbit/s and ${LINE.latencyMs} ms`;
  return [
    { what: `First visit to the painted editor, at ${line}`, skew: duration(median("editor")) },
    underTime(`First visit to the painted verdict, at ${line}`, median("verdict"), 1500),
  ];
}

async function firstVisit(address: string): Promise<Times> {
  const browser = await chromium.launch(launchOptions());
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: "block" });
    const devtools = await page.context().newCDPSession(page);
    const throughput = (LINE.megabits * 1e6) / 8;
    await devtools.send("Network.enable");
    await devtools.send("Network.emulateNetworkConditions", {
      offline: false,
      latency: LINE.latencyMs,
      downloadThroughput: throughput,
      uploadThroughput: throughput,
    });
    await page.addInitScript(watchFor, SIGHTS);
    await page.goto(address);
    await page.waitForFunction(() => times.editor && times.verdict, undefined, { timeout: 120_000, polling: 500 });
    return await page.evaluate(() => times);
  } finally {
    await browser.close();
  }
}

/** Runs in the page. */
function watchFor(sights: Record<string, string>): void {
  const times: Record<string, number> = {};
  Object.assign(window, { times });
  for (const [name, selector] of Object.entries(sights)) {
    new MutationObserver((_, observer) => {
      if (!document.querySelector(selector)) return;
      observer.disconnect();
      // A task that is queued from a frame's callback runs once that frame is painted.
      requestAnimationFrame(() => setTimeout(() => (times[name] = performance.now())));
    }).observe(document, { subtree: true, childList: true, attributes: true });
  }
}
