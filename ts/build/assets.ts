// The teaching content is written as TOML, which holds schemas unescaped, and shipped as JSON, which the page can read.

import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { parse } from "smol-toml";

const SOURCE = "web/assets";

/** Each folder becomes one file. */
export async function shipAssets(outdir: string): Promise<void> {
  await mkdir(outdir);
  for (const folder of await readdir(SOURCE)) {
    await writeFile(join(outdir, `${folder}.json`), JSON.stringify(await readAssets(folder)));
  }
}

/** What a folder's files hold, in the order of their names. */
export async function readAssets(folder: string): Promise<unknown[]> {
  const names = (await readdir(join(SOURCE, folder))).filter((name) => name.endsWith(".toml")).sort();
  return Promise.all(names.map(async (name) => parse(await readFile(join(SOURCE, folder, name), "utf8"))));
}
