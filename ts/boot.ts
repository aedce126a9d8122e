// The script of index.html. It is a classic one, so it runs even where a module can't be loaded, and says why.

import { reportHeight, trackVisiblePart } from "./embed/frame";
import { showFailure } from "./failure";

const SANDBOXED = 'This iframe has a sandbox, and the host sends no CORS header. Add "allow-same-origin" to its sandbox attribute.';
const NOT_LOADED = "Its code could not be loaded. Check your connection, and that your browser is up to date.";

const root = document.getElementById("skew") as HTMLElement;
const script = document.currentScript as HTMLScriptElement;

if (new URLSearchParams(location.search).has("embed")) {
  reportHeight(root);
  trackVisiblePart();
}
import(new URL("page.js", script.src).href).catch(() => {
  if (self.origin === "null") showFailure(root, SANDBOXED);
  else showFailure(root, NOT_LOADED, () => location.reload());
});
