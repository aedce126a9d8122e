// Checks what a visitor downloads against the budgets. Chromium loads dist/, and each file asked for is counted.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { chromium } from "@playwright/test";
import type { EngineId } from "../ts/engines";
import { releaseOf } from "./browser/harness";
import { launchOptions } from "./browser/harness/chromium";
import { AVRO } from "./browser/harness/samples";
import { StaticServer } from "./browser/harness/server";

/** In KB of brotli. Where the target is missed, a ceiling just above today's size stops it from growing unnoticed. */
interface Budget {
  target: number;
  ceiling?: number;
}

const FIRST_VERDICT: Budget = { target: 450 };
const READ_ONLY_EMBED: Budget = { target: 330, ceiling: 375 };
const FURTHER_FORMATS: Record<Exclude<EngineId, "avro">, Budget> = {
  "avro-idl": { target: 650 },
  protobuf: { target: 650 },
  "json-schema": { target: 650, ceiling: 770 },
};

const server = await StaticServer.start();
server.folders.set("/skew/", "dist");
const schemas = AVRO.map((text) => `<pre>${text}</pre>`).join("");
server.texts.set("/index.html", `<script src="skew/embed.js"></script><skew-playground readonly>${schemas}</skew-playground>`);
const browser = await chromium.launch(launchOptions());

check("first verdict, with the editor", await downloads("/skew/", ["[data-verdict]", ".cm-content"]), FIRST_VERDICT);
check("read-only embed", await downloads("/", ["[data-verdict]"]), READ_ONLY_EMBED);
for (const [engine, budget] of Object.entries(FURTHER_FORMATS)) check(engine, [`${releaseOf("dist")}/${engine}.wasm`], budget);
await browser.close();
server.stop();

async function downloads(path: string, selectors: string[]): Promise<string[]> {
  const page = await browser.newPage({ serviceWorkers: "block" });
  // These are asked for once the verdict shows. They never come, which proves that it does not need them.
  await page.route("**/*-rest.wasm", () => undefined);
  server.requests.length = 0;
  await page.goto(server.origin + path);
  for (const selector of selectors) await page.waitForSelector(selector, { timeout: 120_000 });
  await page.close();
  return server.requests.filter((it) => it.startsWith("/skew/")).map((it) => it.slice("/skew/".length) || "index.html");
}

function check(what: string, files: string[], { target, ceiling = target }: Budget): void {
  const sizes = files.map((file) => ({ file, size: brotliCompressSync(readFileSync(join("dist", file))).length / 1024 }));
  const total = sizes.reduce((sum, { size }) => sum + size, 0);
  const outcome = total > ceiling ? `TOO LARGE: the ceiling is ${ceiling}` : total > target ? `missed, within the ceiling of ${ceiling}` : "met";
  console.log(`${what}: ${total.toFixed(1)} KB, target ${target}, ${outcome}`);
  for (const { file, size } of sizes) console.log(`${size.toFixed(1).padStart(9)}  ${file}`);
  if (total > ceiling) process.exitCode = 1;
}
