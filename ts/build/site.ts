// Trunk's post-build hook. Trunk has compiled the page into its staging folder; this turns that folder into the site.

import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { ENGINES } from "../engines";
import { shipAssets } from "./assets";
import { bundleFixedScripts, bundleRelease } from "./bundle";
import { type Wasm, WasmBuilder } from "./wasm";

const staging = process.env.TRUNK_STAGING_DIR;
if (!staging) throw new Error("Trunk runs this script: use ./dev build.");
const isRelease = process.env.TRUNK_PROFILE === "release";
const fromTrunk = (await readdir(staging)).filter((name) => name !== "index.html");
const folder = join(staging, "release");

const builder = new WasmBuilder(isRelease);
const engines = await builder.engines(process.env.SKEW_ENGINES?.split(" ") ?? [...ENGINES]);
const inputs = { staging, page: await compiledPage(staging), engines, minify: isRelease };

await mkdir(folder);
const binaries = [["page", inputs.page] as const, ...engines];
await Promise.all(binaries.map(([name, { binary }]) => builder.ship(binary, join(folder, `${name}.wasm`))));
await bundleRelease(folder, inputs);
await shipAssets(join(folder, "assets"));
for (const name of fromTrunk) await rm(join(staging, name), { recursive: true });

// A release lives in a folder named after its contents, so that its files can only ever load each other.
const files = await filesIn(folder);
const template = await readFile(join(staging, "index.html"), "utf8");
const hash = createHash("sha256").update(template);
for (const file of files) hash.update(file).update(await readFile(join(folder, file)));
const release = `release-${hash.digest("hex").slice(0, 12)}`;
await rename(folder, join(staging, release));
const page = template.replaceAll('="release/', `="${release}/`);
await writeFile(join(staging, "index.html"), page);
await bundleFixedScripts(staging, inputs, { folder: release, files, page });

async function compiledPage(staging: string): Promise<Wasm> {
  const binary = fromTrunk.find((name) => name.endsWith("_bg.wasm"));
  if (!binary) throw new Error("Trunk left no WebAssembly for the page.");
  const glue = await readFile(join(staging, binary.replace("_bg.wasm", ".js")), "utf8");
  return { binary: join(staging, binary), glue: glue.replace(binary, "page.wasm") };
}

async function filesIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((file) => relative(folder, join(file.parentPath, file.name))).sort();
}
