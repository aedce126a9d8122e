// Puts the site together. As Trunk's post-build hook, it turns Trunk's staging folder into the site.
// Run by hand with a folder, it compiles no Rust and uses the WebAssembly of the last debug build.

import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { ENGINES } from "../engines";
import { shipAssets } from "./assets";
import { bundleFixedScripts, bundleRelease } from "./bundle";
import { WasmBuilder } from "./wasm";

const { TRUNK_STAGING_DIR: staging, TRUNK_PROFILE, SKEW_ENGINES, SKEW_KEEP_ENGINES } = process.env;
const site = staging ?? process.argv[2];
if (!site) throw new Error("usage: site.ts FOLDER");
const isRelease = TRUNK_PROFILE === "release";

const builder = new WasmBuilder(isRelease);
if (staging) {
  await builder.adoptPage(staging);
  const wanted = SKEW_ENGINES?.split(" ") ?? [...ENGINES];
  await builder.buildEngines(wanted.filter((name) => !(SKEW_KEEP_ENGINES && builder.isBuilt(name))));
}
const [page, engines] = await Promise.all([builder.page(), builder.engines()]);
const inputs = { glueFolder: builder.work, page, engines, minify: isRelease };
const template = (await readFile("index.html", "utf8")).replace(/^ *<link data-trunk.*\n/m, "");

for (const name of await readdir(site)) await rm(join(site, name), { recursive: true });
const folder = join(site, "release");
await mkdir(folder);
await Promise.all([["page", page] as const, ...engines].map(([name, wasm]) => builder.ship(wasm, join(folder, `${name}.wasm`))));
await bundleRelease(folder, inputs);
await shipAssets(join(folder, "assets"));

// A release lives in a folder named after its contents, so that its files can only ever load each other.
const files = await filesIn(folder);
const hash = createHash("sha256").update(template);
for (const file of files) hash.update(file).update(await readFile(join(folder, file)));
const release = `release-${hash.digest("hex").slice(0, 12)}`;
await rename(folder, join(site, release));
const html = template.replaceAll('="release/', `="${release}/`);
await writeFile(join(site, "index.html"), html);
await bundleFixedScripts(site, inputs, { folder: release, files, page: html });

async function filesIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((file) => relative(folder, join(file.parentPath, file.name))).sort();
}
