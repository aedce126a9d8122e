// Bundles the TypeScript and the styles.

import { readdir } from "node:fs/promises";
import { type BuildOptions, build, type Plugin } from "esbuild";
import type { Wasm } from "./wasm";

export interface Inputs {
  /** Where the page's glue finds its snippets. */
  glueFolder: string;
  page: Wasm;
  engines: Map<string, Wasm>;
  minify: boolean;
}

export interface Release {
  folder: string;
  files: string[];
  /** The text of index.html. */
  page: string;
}

export async function bundleRelease(outdir: string, inputs: Inputs): Promise<void> {
  const styles = (await readdir("web")).filter((name) => name.endsWith(".css")).sort();
  const stdin = { contents: styles.map((name) => `@import "./${name}";`).join(""), resolveDir: "web", loader: "css" } as const;
  await Promise.all([
    // Each entry is whole, since a shared chunk would cost a round trip before the first verdict.
    bundle(inputs, { entryPoints: { page: "ts/site.ts", element: "ts/embed/element.ts", api: "ts/package/api.ts" }, outdir }),
    bundle(inputs, { entryPoints: { editor: "./ts/editor" }, outdir, splitting: true }),
    bundle(inputs, { entryPoints: { boot: "ts/boot.ts", worker: "ts/worker/main.ts" }, outdir, format: "iife" }),
    bundle(inputs, { stdin, outfile: `${outdir}/page.css` }),
  ]);
}

/** The two scripts whose addresses never change. Each points into one release. */
export async function bundleFixedScripts(outdir: string, inputs: Inputs, release: Release): Promise<void> {
  const entryPoints = { embed: "ts/embed/loader.ts", "service-worker": "ts/service-worker/main.ts" };
  const define = {
    RELEASE_FOLDER: JSON.stringify(release.folder),
    RELEASE_FILES: JSON.stringify(release.files.join("\n")),
    RELEASE_PAGE: JSON.stringify(release.page),
  };
  await bundle(inputs, { entryPoints, outdir, format: "iife", define });
}

async function bundle(inputs: Inputs, options: BuildOptions): Promise<void> {
  const plugins = [generatedModules(inputs), editorApart];
  await build({ bundle: true, format: "esm", target: "es2022", minify: inputs.minify, plugins, ...options });
}

const editorApart: Plugin = {
  name: "editor apart",
  setup(build) {
    build.onResolve({ filter: /^\.\/editor$/ }, ({ kind }) =>
      kind === "dynamic-import" ? { path: "./editor.js", external: true } : undefined,
    );
  },
};

/** Supplies the modules that generated.d.ts declares. */
function generatedModules({ glueFolder, page, engines }: Inputs): Plugin {
  // The glue keeps its instance in variables, so running it anew is what makes a new instance possible.
  const loaders = [...engines].map(([name, { glue }]) => `"${name}": () => { ${glue}; return wasm_bindgen; }`);
  const enginesModule = `
    const loaders = { ${loaders.join()} };
    export async function instantiate(engine, module) {
      const exports = loaders[engine]();
      await exports({ module_or_path: module });
      return exports;
    }`;
  return {
    name: "generated modules",
    setup(build) {
      build.onResolve({ filter: /^#(page|engines)$/ }, ({ path }) => ({ path, namespace: "generated" }));
      build.onLoad({ filter: /./, namespace: "generated" }, ({ path }) => ({
        contents: path === "#page" ? page.glue : enginesModule,
        resolveDir: glueFolder,
      }));
    },
  };
}
