// Loads the two parts of the page's WebAssembly. The first asks for the second: see `web/src/panels.rs`.

import init from "#page";
import { compile, nextFrame, once } from "./files";

export const loadPage = once(async () => init({ module_or_path: await compile(new URL("./page.wasm", import.meta.url)) }));

const loadPanels = once(async () => {
  await nextFrame();
  const module = await compile(new URL("./page-rest.wasm", import.meta.url));
  const imports: WebAssembly.ModuleImports = { ...(await loadPage()) };
  // A debug build asks for this as proof that both parts are of one build, which a release's folder already is.
  for (const { name } of WebAssembly.Module.imports(module)) if (name.startsWith("__canary")) imports[name] = 0;
  await WebAssembly.instantiate(module, { __wasm_split: imports });
});

/** The name and the arguments are `wasm_split_helpers`' own. */
export async function __wasm_split_load_panels(callback: number, data: number): Promise<void> {
  const isLoaded = await loadPanels().then(
    () => true,
    () => false,
  );
  const functions = (await loadPage()).__indirect_function_table as WebAssembly.Table;
  (functions.get(callback) as (data: number, isLoaded: boolean) => void)(data, isLoaded);
}
