// The page in Chromium: opening a long history, typing, memory and downloads.

import { readFileSync } from "node:fs";
import { deflateRawSync } from "node:zlib";
import { chromium, type Page } from "@playwright/test";
import { launchOptions } from "../../tests/browser/harness/chromium";
import { StaticServer } from "../../tests/browser/harness/server";
import { longHistory, range, seeded } from "../histories";
import { type Bench, type Row, percentile, run, underTime, versus } from "../measure";
import { besideJava } from "./matrix";

interface Probe {
  /** Milliseconds from each start to the frame that showed its verdict. */
  waits: number[];
  /** What that frame's headline said, the last time. */
  headline: string;
  longTasks: number[];
  startedAt: number | undefined;
}

declare const probe: Probe;

/** Runs in the page. `data-verdict` goes while an answer is out of date, so its return marks the new one. */
function installProbe(): void {
  const probe: Probe = { waits: [], headline: "", longTasks: [], startedAt: undefined };
  Object.assign(window, { probe });
  addEventListener(
    "keydown",
    ({ key, timeStamp }) => /^([a-z]|Backspace)$/.test(key) && (probe.startedAt = timeStamp),
    true,
  );
  new MutationObserver(() => {
    const { startedAt } = probe;
    if (startedAt === undefined || !document.querySelector("[data-verdict]")) return;
    probe.startedAt = undefined;
    // A task that is queued from a frame's callback runs once that frame is painted.
    requestAnimationFrame(() => {
      probe.headline = document.querySelector("[data-verdict]")?.textContent ?? "";
      setTimeout(() => probe.waits.push(performance.now() - startedAt));
    });
  }).observe(document, { subtree: true, attributeFilter: ["data-verdict"] });
  new PerformanceObserver((list) => probe.longTasks.push(...list.getEntries().map((it) => it.duration))).observe({
    type: "longtask",
  });
}

async function onPage<T>(bench: Bench, fragment: string, measure: (page: Page) => Promise<T>): Promise<T> {
  const server = await StaticServer.start();
  server.folders.set("/", bench.site);
  // A page may measure its memory only if it is isolated.
  Object.assign(server.headers, {
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Embedder-Policy": "require-corp",
  });
  const options = launchOptions();
  const browser = await chromium.launch({
    ...options,
    args: [...(options.args ?? []), "--enable-blink-features=ForceEagerMeasureMemory"],
  });
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: "block" });
    page.setDefaultTimeout(120_000);
    await page.addInitScript(installProbe);
    await page.goto(`${server.origin}/${fragment}`);
    await page.waitForSelector("[data-verdict]");
    await page.waitForSelector(".cm-line");
    return await measure(page);
  } finally {
    await browser.close();
    server.stop();
  }
}

function longFragment(bench: Bench): string {
  const versions = longHistory(bench).files.map((file) => ({ text: readFileSync(file, "utf8") }));
  return `#review=${deflateRawSync(JSON.stringify({ skew: 1, versions })).toString("base64url")}`;
}

async function answers(page: Page, count: number): Promise<void> {
  await page.evaluate(async (count) => {
    const deadline = performance.now() + 120_000;
    while (probe.waits.length < count) {
      if (performance.now() > deadline) throw new Error("No verdict came.");
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
  }, count);
}

/** Puts the cursor inside the first field's name, where every key changes what the schema means. */
async function enterFieldName(page: Page): Promise<void> {
  // A long text opens at its first change, and only the lines in sight exist.
  await page.locator(".cm-content").press("ControlOrMeta+Home");
  await page.waitForTimeout(500);
  const line = page.locator(".cm-line", { hasText: /"name"\s*:/ }).nth(1);
  const upToName = /^.*?"name"\s*:\s*"\w/.exec((await line.innerText()).trimStart())?.[0] ?? "";
  await line.click({ position: { x: 8, y: 4 } });
  await page.keyboard.press("End");
  await page.keyboard.press("Home");
  for (let left = upToName.length; left > 0; left--) await page.keyboard.press("ArrowRight");
  await page.keyboard.press("z");
  await answers(page, 1);
  if (!(await line.innerText()).includes(`${upToName}z`)) throw new Error("The cursor is not in a field's name.");
  await page.evaluate(() => (probe.waits.length = 0));
}

/** Types five letters and deletes them, over and over, waiting for each verdict. */
async function type(page: Page, keys: number, pauseMs: number, random = seeded(3)): Promise<void> {
  const before = await page.evaluate(() => probe.waits.length);
  for (const index of range(keys)) {
    await page.keyboard.press(index % 10 < 5 ? String.fromCharCode(97 + random(26)) : "Backspace");
    await answers(page, before + index + 1);
    await page.waitForTimeout(pauseMs);
  }
}

export async function opening(bench: Bench): Promise<Row[]> {
  const fragment = longFragment(bench);
  const handOver = async (page: Page) => {
    // The page's own start, with the rest of its download, is no part of this.
    await page.waitForTimeout(2000);
    await page.evaluate((fragment) => {
      probe.startedAt = performance.now();
      location.hash = fragment;
    }, fragment);
    await answers(page, 1);
    const headline = await page.evaluate(() => probe.headline);
    if (!headline.includes(`v${longHistory(bench).files.length}`)) throw new Error(`Another verdict came: ${headline}`);
    return page.evaluate(() => probe.waits[0] ?? NaN);
  };
  const [ms, java] = await besideJava(bench, () => onPage(bench, "", handOver));
  const what = `From a link to the painted verdict, in Chromium (${longHistory(bench).name})`;
  return [versus(what, ms, "warm Java Avro", java.ms, 15)];
}

export async function typing(bench: Bench): Promise<Row[]> {
  const cases = [
    ["the opening example", "", 50],
    [longHistory(bench).name, longFragment(bench), 100],
  ] as const;
  const rows: Row[] = [];
  for (const [name, fragment, most] of cases) {
    const { waits, longTasks } = await onPage(bench, fragment, async (page) => {
      await enterFieldName(page);
      // A person looks before typing, and by then the page has filled in its matrix.
      await page.waitForTimeout(3000);
      await page.evaluate(() => (probe.longTasks.length = 0));
      await type(page, bench.isQuick ? 10 : 100, 100);
      return page.evaluate(() => probe);
    });
    const longest = longTasks.length > 0 ? `, the longest ${Math.max(...longTasks).toFixed(0)} ms` : "";
    rows.push(underTime(`Key to painted verdict, 95th percentile (${name})`, percentile(waits, 95), most), {
      what: "Main-thread tasks over 50 ms meanwhile",
      skew: `${longTasks.length}${longest}`,
      target: "none",
      isMet: longTasks.length === 0,
    });
  }
  return rows;
}

/** Runs in the page and in its worker. The browser's own measure leaves WebAssembly's memory out. */
function watchWasm(): void {
  const instantiate = WebAssembly.instantiate as (...parts: unknown[]) => Promise<WebAssembly.Instance>;
  const memories = new Set<WebAssembly.Memory>();
  Object.assign(globalThis, { wasmBytes: () => [...memories].reduce((sum, it) => sum + it.buffer.byteLength, 0) });
  Object.assign(WebAssembly, {
    async instantiate(...parts: unknown[]) {
      const instance = await instantiate(...parts);
      if (instance.exports.memory instanceof WebAssembly.Memory) memories.add(instance.exports.memory);
      return instance;
    },
  });
}

export async function memory(bench: Bench): Promise<Row[]> {
  const stops = [500, 1000, 2000, 3000, 4000].map((edits) => (bench.isQuick ? edits / 50 : edits));
  const [wasm, other]: [number[], number[]] = [[], []];
  await onPage(bench, "", async (page) => {
    await page.addInitScript(watchWasm);
    await page.route("**/worker.js", async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, body: `(${watchWasm.toString()})();${await response.text()}` });
    });
    await page.reload();
    await page.waitForSelector("[data-verdict]");
    await enterFieldName(page);
    for (const [index, edits] of stops.entries()) {
      await type(page, edits - (stops[index - 1] ?? 0), 0, seeded(index));
      const sizes = [page.evaluate<number>("wasmBytes()"), ...page.workers().map((it) => it.evaluate<number>("wasmBytes()"))];
      wasm.push((await Promise.all(sizes)).reduce((sum, bytes) => sum + bytes));
      other.push(await page.evaluate<number>("performance.measureUserAgentSpecificMemory().then((it) => it.bytes)"));
    }
  });
  const row = (what: string, readings: number[]): Row => ({
    what: `${what}, after ${stops.join(", ")} edits`,
    skew: `${readings.map((bytes) => (bytes / 2 ** 20).toFixed(1)).join(", ")} MB`,
    target: "under 3% more at the last",
    isMet: (readings.at(-1) ?? NaN) < (readings.at(-2) ?? NaN) * 1.03,
  });
  return [row("WebAssembly's memory in page and worker", wasm), row("Their other memory", other)];
}

/** CI checks these too, so its script does the measuring. */
export function sizes(): Row[] {
  const { stdout, stderr } = run(["jiti", "tests/sizes.ts"]);
  const totals = [...stdout.matchAll(/^(\S.*): ([\d.]+) KB, target (\d+)/gm)];
  if (totals.length === 0) throw new Error(stderr);
  return totals.map(([, what, size, most]) => ({
    what: `Download, brotli: ${what}`,
    skew: `${size} KB`,
    target: `at most ${most} KB`,
    isMet: Number(size) <= Number(most),
  }));
}
