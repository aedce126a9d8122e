// Starts a playground, for the full page and for embeds alike.

import init, { mount, type Mounted } from "#page";
import { engineFor } from "./engines";
import { compile, once } from "./files";
import type { Host } from "./host";
import { warm } from "./worker/channel";

/** What `mount` takes. With no `review` and no `files`, the page reads `#review=` itself. */
export interface Options {
  embed?: boolean;
  /** The part of a link that follows `#review=`. */
  review?: string;
  files?: { path: string; text: string }[];
  mode?: string;
  format?: string;
  panels?: string[];
  theme?: string;
  readonly?: boolean;
  pageUrl: string;
}

const loadPage = once(async () => init({ module_or_path: await compile(new URL("./page.wasm", import.meta.url)) }));

/** Starts the page's code, the editor and the likely engine downloading, side by side. */
export async function prepare(host: Host, { format, readonly }: Pick<Options, "format" | "readonly">): Promise<void> {
  warm(engineFor(format));
  // The page asks for the editor again, and reports a failure then.
  if (!readonly) host.editor().catch(() => undefined);
  await loadPage();
}

/** Keeps each playground from the garbage collector for as long as its root is in use. */
const shown = new WeakMap<HTMLElement, Mounted>();

/** Call it after `prepare`. */
export function show(root: HTMLElement, host: Host, options: Options): void {
  clear(root);
  shown.set(root, mount(root, host, JSON.stringify(options)));
}

export function clear(root: HTMLElement): void {
  shown.get(root)?.free();
  shown.delete(root);
  root.replaceChildren();
}

export function setTheme(root: HTMLElement, theme: string | undefined): void {
  const playground = root.querySelector<HTMLElement>(".skew");
  if (theme) playground?.setAttribute("data-theme", theme);
  else playground?.removeAttribute("data-theme");
}
