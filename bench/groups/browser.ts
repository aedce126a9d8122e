// The page in Chromium: opening a long history, typing and downloads.

import { readFileSync } from "node:fs";
import { deflateRawSync } from "node:zlib";
import type { Page } from "@playwright/test";
import { type History, largeJsonSchema, longHistory } from "../histories";
import { type Bench, type Row, percentile, run, underTime, versus } from "../measure";
import { FIELD_NAME, type Probe, answers, enterFieldName, onPage, type } from "../page";
import { besideJava } from "./matrix";

declare const probe: Probe;

function fragmentOf({ files }: History): string {
  const versions = files.map((file) => ({ text: readFileSync(file, "utf8") }));
  return `#review=${deflateRawSync(JSON.stringify({ skew: 1, versions })).toString("base64url")}`;
}

export async function opening(bench: Bench): Promise<Row[]> {
  const fragment = fragmentOf(longHistory(bench));
  const handOver = async (page: Page) => {
    // The page's own start is no part of this.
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
  return [versus(what, ms, "warm Java Avro", java.ms, 20)];
}

export async function typing(bench: Bench): Promise<Row[]> {
  const [long, large] = [longHistory(bench), largeJsonSchema(bench)];
  const cases = [
    { name: "the opening example", fragment: "", field: FIELD_NAME.avro, most: 33 },
    { name: long.name, fragment: fragmentOf(long), field: FIELD_NAME.avro, most: 60 },
    ...(large ? [{ name: large.name, fragment: fragmentOf(large), field: FIELD_NAME.jsonSchema, most: 150 }] : []),
  ];
  const rows: Row[] = [];
  for (const { name, fragment, field, most } of cases) {
    const { waits, longTasks } = await onPage(bench, fragment, async (page) => {
      await enterFieldName(page, field);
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
