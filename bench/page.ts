// Drives the page in Chromium, and times its verdicts from inside.

import { chromium, type Page } from "@playwright/test";
import { launchOptions } from "../tests/browser/harness/chromium";
import { StaticServer } from "../tests/browser/harness/server";
import { range, seeded } from "./histories";
import type { Bench } from "./measure";

export interface Probe {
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

export async function onPage<T>(bench: Bench, fragment: string, measure: (page: Page) => Promise<T>): Promise<T> {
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

export async function answers(page: Page, count: number): Promise<void> {
  await page.evaluate(async (count) => {
    const deadline = performance.now() + 120_000;
    while (probe.waits.length < count) {
      if (performance.now() > deadline) throw new Error("No verdict came.");
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
  }, count);
}

/** Where to type: in the second line that matches `start`, which ends at the first letter of a field's name. */
export const FIELD_NAME = {
  avro: { start: /^.*?"name"\s*:\s*"\w/, isAtTop: true },
  // Near the top there are only definitions, and renaming one just makes the schema invalid.
  jsonSchema: { start: /^\s*"\w(?=[a-z]*_\w*": \{)/, isAtTop: false },
};

/** Puts the cursor inside a field's name in the newest version, where every key changes what the schema means. */
export async function enterFieldName(page: Page, { start, isAtTop } = FIELD_NAME.avro): Promise<void> {
  const editor = page.locator(".cm-content").last();
  // A long text opens at its first change, and only the lines in sight exist.
  if (isAtTop) await editor.press("ControlOrMeta+Home");
  await page.waitForTimeout(500);
  const lines = editor.locator(".cm-line");
  const named = (await lines.allInnerTexts()).filter((text) => start.test(text))[1]?.trim() ?? "";
  // By its text, because scrolling to a line changes which lines exist.
  const line = lines.filter({ hasText: named }).first();
  const upToName = start.exec(named)?.[0] ?? "";
  // Lines that come into sight are measured, and may then move.
  await line.scrollIntoViewIfNeeded();
  await page.waitForTimeout(500);
  await line.click({ position: { x: 8, y: 4 } });
  await page.keyboard.press("End");
  await page.keyboard.press("Home");
  for (let left = upToName.length; left > 0; left--) await page.keyboard.press("ArrowRight");
  await page.keyboard.press("z");
  await answers(page, 1);
  if (!(await editor.innerText()).includes(`${upToName}z`)) throw new Error("The cursor is not in a field's name.");
  if (await page.locator("[data-verdict=invalid]").count()) throw new Error("Typing there makes the schema invalid.");
  await page.evaluate(() => (probe.waits.length = 0));
}

/** Five letters and their deletion, over and over. */
export function keystrokes(count: number, seed: number): string[] {
  const random = seeded(seed);
  return range(count).map((index) => (index % 10 < 5 ? String.fromCharCode(97 + random(26)) : "Backspace"));
}

/** Waits for each key's verdict. */
export async function type(page: Page, keys: number, pauseMs: number): Promise<void> {
  const before = await page.evaluate(() => probe.waits.length);
  for (const [index, key] of keystrokes(keys, 3).entries()) {
    await page.keyboard.press(key);
    await answers(page, before + index + 1);
    await page.waitForTimeout(pauseMs);
  }
}
