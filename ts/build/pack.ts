// Packs a built site, with its types and a manifest, as the npm package: jiti ts/build/pack.ts SITE DESTINATION

import { execFileSync } from "node:child_process";
import { cp, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const [site, destination] = process.argv.slice(2);
if (!site || !destination) throw new Error("usage: pack.ts SITE DESTINATION");
const release = (await readdir(site)).find((name) => name.startsWith("release-"));
const workspace = await readFile("Cargo.toml", "utf8");
const fromWorkspace = (key: string) => new RegExp(`^${key} = "(.*)"`, "m").exec(workspace)?.[1];

const manifest = {
  name: "skew-playground",
  version: fromWorkspace("version"),
  description: "Checks Avro, Protobuf and JSON Schema changes: what the registry accepts, who breaks, and the deploy order",
  license: fromWorkspace("license"),
  keywords: ["avro", "protobuf", "json-schema", "schema-registry", "compatibility"],
  type: "module",
  engines: { node: ">=20.16" },
  types: "./index.d.ts",
  exports: {
    ".": { types: "./index.d.ts", default: `./${release}/api.js` },
    "./element": { types: "./element.d.ts", default: `./${release}/element.js` },
    "./package.json": "./package.json",
  },
};

const folder = await mkdtemp(join(tmpdir(), "skew-package-"));
await cp(site, folder, { recursive: true });
for (const types of ["index.d.ts", "types.d.ts"]) await cp(join("ts/package", types), join(folder, types));
await cp("docs/package.md", join(folder, "README.md"));
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) await cp(licence, join(folder, licence));
await writeFile(join(folder, "element.d.ts"), "export {};\n");
await writeFile(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
execFileSync("npm", ["pack", "--loglevel=error", "--pack-destination", resolve(destination)], { cwd: folder, stdio: "inherit" });
await rm(folder, { recursive: true });
