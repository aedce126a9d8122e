// Defines <skew-playground>.

import { download, once } from "../files";
import { Host } from "../host";
import { clear, prepare, show, showFailure } from "../start";
import { listenForHeights } from "./frame";
import { embedOptions } from "./options";
import { filesOf } from "./sources";

// A shadow root keeps out the host's selectors, but not what is inherited: `all` resets that.
const OWN_STYLE = `
  :host { display: block; margin-block: 1em }
  :host([hidden]) { display: none }
  :host > div { all: initial; display: block; isolation: isolate; visibility: inherit }
  :host > div:empty { min-height: 240px }
  :host > div:has(> [role="alert"]) { all: unset; display: block }`;

const loadSheet = once(async () => {
  const response = await download(new URL("./page.css", import.meta.url));
  return new CSSStyleSheet().replace(await response.text());
});
const ownSheet = new CSSStyleSheet();
ownSheet.replaceSync(OWN_STYLE);

const parsed = new Promise((resolve) => {
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", resolve);
  else resolve(undefined);
});

class Playground extends HTMLElement {
  static observedAttributes = ["src", "review", "mode", "format", "panels", "theme", "readonly", "page"];
  readonly #shadow = this.attachShadow({ mode: "open" });
  readonly #root = this.#shadow.appendChild(document.createElement("div"));
  readonly #sight = new IntersectionObserver(
    (entries) => {
      if (entries.some((entry) => entry.isIntersecting)) void this.#start();
    },
    { rootMargin: "200px" },
  );
  /** Changes whenever what is shown, or on its way, is no longer wanted. */
  #generation = 0;

  constructor() {
    super();
    this.#shadow.adoptedStyleSheets = [ownSheet];
    // Documentation sites turn pages and open search on bare keys, and cannot see that an editor in here has the focus.
    for (const type of ["keydown", "keypress", "keyup"]) {
      this.#shadow.addEventListener(type, (event) => event.stopPropagation());
    }
  }

  connectedCallback(): void {
    if (!this.#root.hasChildNodes()) this.#sight.observe(this);
  }

  disconnectedCallback(): void {
    // An element that is only being moved keeps the reader's edits.
    queueMicrotask(() => this.isConnected || this.#stop());
  }

  attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    if (old === value) return;
    const shown = this.#root.querySelector<HTMLElement>(".skew");
    if (name === "theme" && shown && value) {
      // A site's theme switch must not cost the reader's edits.
      shown.dataset.theme = value.trim().toLowerCase();
    } else if (this.isConnected) {
      this.#stop();
      this.#sight.observe(this);
    }
  }

  async #start(): Promise<void> {
    this.#sight.disconnect();
    const generation = ++this.#generation;
    try {
      const host = new Host();
      const options = embedOptions((name) => this.getAttribute(name));
      const review = this.getAttribute("review")?.replace(/^.*#review=/s, "").trim() || undefined;
      const files = review ? undefined : parsed.then(() => filesOf(this));
      const [sheet, given] = await Promise.all([loadSheet(), files, prepare(host, options)]);
      if (generation !== this.#generation) return;
      this.#shadow.adoptedStyleSheets = [ownSheet, sheet];
      show(this.#root, host, { ...options, review, files: given, pageUrl: this.#pageUrl() });
    } catch (error) {
      if (generation === this.#generation) showFailure(this.#root, error);
    }
  }

  #stop(): void {
    this.#generation++;
    this.#sight.disconnect();
    clear(this.#root);
  }

  #pageUrl(): string {
    const chosen = this.getAttribute("page");
    // This script lies in the release's folder, which lies beside the page.
    const beside = import.meta.url.replace(/[^/]*\/[^/]*$/, "");
    const url = new URL(chosen ?? beside, document.baseURI);
    if (!url.protocol.startsWith("http")) throw new Error(`The page ${url.href} is not a web address.`);
    return url.origin + url.pathname;
  }
}

// A page may carry the script tag once for every embed.
if (!customElements.get("skew-playground")) {
  customElements.define("skew-playground", Playground);
  listenForHeights();
}
