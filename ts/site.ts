// Starts the full page, or the compact view with `?embed`.

import { optionsFromElement } from "./embed/frame";
import { embedOptions } from "./embed/options";
import { showFailure } from "./failure";
import { Host } from "./host";
import { keepForOffline } from "./offline";
import { type Options, prepare, setTheme, show } from "./start";

const root = document.getElementById("skew") as HTMLElement;

async function readOptions(): Promise<Options> {
  const query = new URLSearchParams(location.search);
  if (query.get("embed") === "element") return optionsFromElement((theme) => setTheme(root, theme));
  return { ...(query.has("embed") ? embedOptions((name) => query.get(name)) : {}), pageUrl: location.origin + location.pathname };
}

async function start(): Promise<void> {
  const [host, options] = [new Host(), await readOptions()];
  if (!options.embed) keepForOffline(root);
  await prepare(host, options);
  show(root, host, options);
}

start().catch((error: unknown) => showFailure(root, error, () => location.reload()));
