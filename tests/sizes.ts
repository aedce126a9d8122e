// Checks what a visitor downloads against the ceilings. Chromium loads dist/, and each file asked for is counted.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { ENGINES } from "../ts/engines";
import { releaseOf } from "./browser/harness";
import { launchOptions } from "./browser/harness/chromium";
import { StaticServer } from "./browser/harness/server";

/** In KB of brotli, for the first verdict and for each format. */
const TARGET = 900;
/** Two downloads miss the target, for the reasons in docs/performance.md. These keep them from growing further. */
const CEILINGS: Record<string, number> = { "first verdict": 1320, "json-schema": 1040 };

check("first verdict", await downloadsUntilVerdict());
for (const engine of ENGINES) check(engine, [`${releaseOf("dist")}/${engine}.wasm`]);

async function downloadsUntilVerdict(): Promise<string[]> {
  const server = await StaticServer.start();
  server.folders.set("/", "dist");
  const browser = await chromium.launch(launchOptions());
  const page = await browser.newPage({ serviceWorkers: "block" });
  await page.goto(server.origin);
  for (const selector of ["[data-verdict]", ".cm-content"]) await page.waitForSelector(selector, { timeout: 120_000 });
  await browser.close();
  server.stop();
  return server.requests.map((path) => path.slice(1) || "index.html");
}

function check(what: string, files: string[]): void {
  const ceiling = CEILINGS[what] ?? TARGET;
  const sizes = files.map((file) => ({ file, size: brotliCompressSync(readFileSync(join("dist", file))).length / 1024 }));
  const total = sizes.reduce((sum, { size }) => sum + size, 0);
  console.log(`${what}: ${total.toFixed(1)} KB, target ${TARGET}${total > TARGET ? " (missed)" : ""}, ceiling ${ceiling}${total > ceiling ? ", TOO LARGE" : ""}`);
  if (sizes.length > 1) for (const { file, size } of sizes) console.log(`${size.toFixed(1).padStart(9)}  ${file}`);
  if (total > ceiling) process.exitCode = 1;
}
