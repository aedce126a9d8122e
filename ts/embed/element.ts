// Defines <skew-playground> to run in the page that holds it.

import { download, once } from "../files";
import { Host } from "../host";
import { clear, prepare, setTheme, show } from "../start";
import { listenForHeights } from "./messages";
import { definePlayground } from "./playground";

const loadSheet = once(async () => {
  const response = await download(new URL("./page.css", import.meta.url));
  return new CSSStyleSheet().replace(await response.text());
});

// This script lies in the release's folder, which lies beside the page.
const site = import.meta.url.replace(/[^/]*\/[^/]*$/, "");

definePlayground(site, (root, shadow) => {
  const host = new Host();
  return {
    async prepare(options) {
      const [sheet] = await Promise.all([loadSheet(), prepare(host, options)]);
      if (!shadow.adoptedStyleSheets.includes(sheet)) shadow.adoptedStyleSheets = [...shadow.adoptedStyleSheets, sheet];
    },
    show: (options) => show(root, host, options),
    setTheme: (theme) => setTheme(root, theme),
    clear: () => clear(root),
  };
});
listenForHeights();
