// The <skew-playground> element: what it reads from its attributes, and when it starts and stops.

import { showFailure } from "../failure";
import type { Options } from "../start";
import { embedOptions, webAddress } from "./options";
import { filesOf } from "./sources";

/** Where a playground runs: in the element itself, or in an iframe. */
export interface Stage {
  /** Downloads what it needs. It runs while the schemas are fetched. */
  prepare(options: Options): Promise<void>;
  show(options: Options): void;
  /** Costs the reader none of their edits. */
  setTheme(theme: string | undefined): void;
  clear(): void;
}

// A shadow root keeps out the host's selectors, but not what is inherited: `all` resets that.
// The content adapts to the width that it is given, and so asks for none. In a flex row or a table cell, `::before` asks.
const STYLE = `
  :host { display: block; flex: auto; margin-block: 1em }
  :host([hidden]) { display: none }
  :host::before { content: ""; display: grid; grid-template-columns: minmax(240px, 960px); contain: paint }
  :host > div { all: initial; display: block; isolation: isolate; visibility: inherit }
  :host > div:empty { min-height: 240px }
  :host > div:has(> [role="alert"]) { all: unset; display: block }
  :host > div > iframe { display: block; width: 100%; height: 240px; border: 0 }`;

/** `site` is the folder of the full page. A page may carry the script tag once for every embed. */
export function definePlayground(site: string, makeStage: (root: HTMLElement, shadow: ShadowRoot) => Stage): void {
  if (customElements.get("skew-playground")) return;
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLE);
  const parsed = new Promise((resolve) => {
    if (document.readyState === "loading") addEventListener("DOMContentLoaded", resolve);
    else resolve(undefined);
  });

  class Playground extends HTMLElement {
    static observedAttributes = ["src", "review", "mode", "format", "panels", "theme", "readonly", "page"];
    readonly #shadow = this.attachShadow({ mode: "open" });
    readonly #root = this.#shadow.appendChild(document.createElement("div"));
    readonly #stage = makeStage(this.#root, this.#shadow);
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
      this.#shadow.adoptedStyleSheets = [sheet];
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
      if (name === "theme") {
        this.#stage.setTheme(embedOptions(() => value).theme);
      } else if (this.isConnected) {
        this.#stop();
        this.#sight.observe(this);
      }
    }

    async #start(): Promise<void> {
      this.#sight.disconnect();
      const generation = ++this.#generation;
      try {
        const review = this.getAttribute("review")?.replace(/^.*#review=/s, "").trim() || undefined;
        const preparing = this.#stage.prepare(this.#options());
        const [files] = await Promise.all([review ? undefined : parsed.then(() => filesOf(this)), preparing]);
        if (generation === this.#generation) this.#stage.show({ ...this.#options(), review, files });
      } catch (error) {
        if (generation === this.#generation) showFailure(this.#root, error, () => void this.#start());
      }
    }

    #stop(): void {
      this.#generation++;
      this.#sight.disconnect();
      this.#stage.clear();
    }

    #options(): Options {
      return { ...embedOptions((name) => this.getAttribute(name)), pageUrl: webAddress(this.getAttribute("page") ?? site) };
    }
  }

  customElements.define("skew-playground", Playground);
}
