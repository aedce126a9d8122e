// embed.js. As a classic script it loads from any host. It also runs as a module, which some site generators write.

import { FrameStage } from "./frame-stage";
import { listenForHeights } from "./messages";
import { definePlayground } from "./playground";

const element = `./${RELEASE_FOLDER}/element.js`;
const classic = document.currentScript as HTMLScriptElement | null;

listenForHeights();
if (classic) {
  const site = new URL(".", classic.src).href;
  // A module from another origin loads only if its host sends a CORS header.
  import(new URL(element, site).href).catch(() => definePlayground(site, (root) => new FrameStage(site, root)));
} else {
  void import(element);
}
