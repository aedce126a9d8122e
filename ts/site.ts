// The entry of index.html: the full page, or the compact view with `?embed`.

import { reportHeight } from "./embed/frame";
import { embedOptions } from "./embed/options";
import { Host } from "./host";
import { keepForOffline } from "./offline";
import { type Options, prepare, show, showFailure } from "./start";

const root = document.getElementById("skew") as HTMLElement;
const query = new URLSearchParams(location.search);
const options: Options = {
  ...(query.has("embed") ? embedOptions((name) => query.get(name)) : {}),
  pageUrl: location.origin + location.pathname,
};

if (options.embed) reportHeight(root);
else keepForOffline(root);
const host = new Host();
prepare(host, options)
  .then(() => show(root, host, options))
  .catch((error: unknown) => showFailure(root, error));
