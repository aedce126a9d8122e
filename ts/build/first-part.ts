// Splits an engine in two, so that the first verdict waits only for the code that verdicts take. Which code that is,
// is found by running typical reviews. A review that takes other code is still answered, once the rest has come.

import { readFile, writeFile } from "node:fs/promises";
import { runInThisContext } from "node:vm";
import { deflateRawSync } from "node:zlib";
import type { Engine } from "#engines";
import { readAssets } from "./assets";

interface Review {
  skew: number;
  format?: string;
  versions: { text: string }[];
}

/** `skew_lessons::Group`, as far as it is needed here. */
interface Group {
  review?: Review;
  cases: { review?: Review; edits?: [string, string][][] }[];
}

interface Instrumented {
  memory: WebAssembly.Memory;
  __write_profile(address: number, room: number): number;
}

const PAGE_BYTES = 65_536;
const PROFILE_PAGES = 4;

/** What real schemas have and small examples lack: collections, nested defaults, unions of records, many names and a few warnings. */
function busySchema(version: number): string {
  const record = (name: string, fields: object[]) => ({ type: "record", name, doc: 'A "record" of 5 €.', fields });
  const count = (length: number) => Array.from({ length }, (_, index) => index);
  const events = count(8 + version).map((it) => record(`Event${it}`, [{ name: `at${version}`, type: "long", default: -1, doc: "Größe" }]));
  const fields = [
    { name: "tags", type: { type: "array", items: { type: "string", "avro.java.string": "String", unit: "tag" } }, default: ["new"] },
    { name: "totals", type: { type: "map", values: "double" }, default: { net: 0.5 } },
    { name: "event", type: ["null", ...events], default: null },
    { name: "first", type: { type: "Event0" }, default: {} },
    { name: "last", aliases: ["latest"], type: "shop.orders.Event1", owner: "shop", since: version },
    { name: "at", type: "long", logicalType: "timestamp-millis", default: null },
    { name: "state", type: { type: "enum", name: "State", symbols: count(8 + version).map((it) => `S${it}`) }, default: "S0" },
    ...count(20 * version).map((it) => ({ name: `extra${it}`, type: ["null", "boolean"], default: null })),
  ];
  return JSON.stringify({ ...record("Order", fields), namespace: "shop.orders", aliases: ["Purchase"] }, null, version);
}

/** The examples and the common changes. Those in other formats matter too, as this engine has to pass them on. */
export async function typicalReviews(): Promise<Review[]> {
  const groups = (await Promise.all(["changes", "examples"].map(readAssets))).flat() as Group[];
  const taught = groups.flatMap((group) =>
    group.cases.flatMap(({ review = group.review, edits = [] }) => {
      if (!review) return [];
      const versions = [...review.versions];
      for (const replacements of edits) {
        const newest = versions.at(-1)?.text ?? "";
        versions.push({ text: replacements.reduce((text, [old, next]) => text.replaceAll(old, next), newest) });
      }
      return { ...review, versions };
    }),
  );
  const busy = [busySchema(1), busySchema(2), busySchema(2).replace("5 €", "6 €"), busySchema(1)];
  return [{ skew: 1, versions: busy.map((text) => ({ text })) }, ...taught];
}

/** Opens each review in the ways that embeds and links do, then edits it, and writes which functions that took. */
export async function writeProfile(glue: string, instrumented: string, reviews: Review[], profile: string): Promise<void> {
  const engine = runInThisContext(`{ ${glue}; wasm_bindgen }`) as Engine & ((source: object) => Promise<Instrumented>);
  const exports = await engine({ module_or_path: await WebAssembly.compile(await readFile(instrumented)) });
  const session = engine.session();
  const ask = (request: object) => session.answer(Buffer.from(JSON.stringify(request)));
  for (const review of reviews) {
    const json = JSON.stringify(review);
    const [link, bare] = [`#review=${deflateRawSync(json).toString("base64url")}`, review.versions[0]?.text ?? ""];
    for (const text of [bare, link, json]) {
      const opened = JSON.parse(ask({ Open: [{ path: "", bytes: Buffer.from(text).toString("base64") }] })) as { Done: { reviews: Review[] } };
      ask({ Load: { review: opened.Done.reviews[0], kept: [] } });
    }
    ask({ Load: { review, kept: [[0, 0]] } });
  }
  const address = exports.memory.grow(PROFILE_PAGES) * PAGE_BYTES;
  const length = exports.__write_profile(address, PROFILE_PAGES * PAGE_BYTES);
  await writeFile(profile, new Uint8Array(exports.memory.buffer, address, length));
}
