// Trunk's post-build hook. Trunk has compiled the page into its staging folder; this turns that folder into the site.

import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { ENGINES } from "../engines";
import { shipAssets } from "./assets";
import { bundleFixedScripts, bundleRelease } from "./bundle";
import { WasmBuilder } from "./wasm";

const staging = process.env.TRUNK_STAGING_DIR;
if (!staging) throw new Error("Trunk runs this script: use ./dev build.");
const isRelease = process.env.TRUNK_PROFILE === "release";
const fromTrunk = (await readdir(staging)).filter((name) => name !== "index.html");
const folder = join(staging, "release");

const builder = new WasmBuilder(isRelease);
const [page, engines] = await Promise.all([builder.page(), builder.engines(process.env.SKEW_ENGINES?.split(" ") ?? [...ENGINES])]);
const inputs = { glueFolder: builder.work, page, engines, minify: isRelease };

await mkdir(folder);
const binaries = [page, ...engines.values()].flatMap((wasm) => Object.entries(wasm.binaries));
await Promise.all(binaries.map(([name, binary]) => builder.ship(binary, join(folder, `${name}.wasm`))));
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
const html = template.replaceAll('="release/', `="${release}/`);
await writeFile(join(staging, "index.html"), html);
await bundleFixedScripts(staging, inputs, { folder: release, files, page: html });

async function filesIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((file) => relative(folder, join(file.parentPath, file.name))).sort();
}
