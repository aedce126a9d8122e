// The teaching content is written as TOML, which holds schemas unescaped, and shipped as JSON, which the page can read.

import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { parse } from "smol-toml";

const SOURCE = "web/assets";

/** Each folder becomes one file: a list of what its files hold, in the order of their names. */
export async function shipAssets(outdir: string): Promise<void> {
  await mkdir(outdir);
  for (const folder of await readdir(SOURCE)) {
    const names = (await readdir(join(SOURCE, folder))).filter((name) => name.endsWith(".toml")).sort();
    const texts = await Promise.all(names.map((name) => readFile(join(SOURCE, folder, name), "utf8")));
    await writeFile(join(outdir, `${folder}.json`), JSON.stringify(texts.map((text) => parse(text))));
  }
}
