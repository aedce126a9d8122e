// Runs a <skew-playground> in an iframe, which needs no CORS header from Skew's host.

import type { Options } from "../start";
import { fitFrame, onMessage, post } from "./messages";
import type { Stage } from "./playground";

export class FrameStage implements Stage {
  readonly #site: string;
  readonly #root: HTMLElement;
  #shown?: { frame: HTMLIFrameElement; options: Options; stopListening: () => void };

  constructor(site: string, root: HTMLElement) {
    this.#site = site;
    this.#root = root;
  }

  async prepare(): Promise<void> {}

  show(options: Options): void {
    this.clear();
    const frame = Object.assign(document.createElement("iframe"), { title: "Skew", src: `${this.#site}index.html?embed=element` });
    const stopListening = onMessage((message, source) => {
      if (source !== frame.contentWindow) return;
      if (message.type === "skew:height") fitFrame(frame, message.height);
      if (message.type === "skew:ready") post(frame.contentWindow, { type: "skew:show", options }, this.#site);
    });
    this.#shown = { frame, options, stopListening };
    this.#root.replaceChildren(frame);
  }

  setTheme(theme: string | undefined): void {
    if (!this.#shown) return;
    this.#shown.options.theme = theme;
    post(this.#shown.frame.contentWindow, { type: "skew:theme", theme }, this.#site);
  }

  clear(): void {
    this.#shown?.stopListening();
    this.#shown = undefined;
    this.#root.replaceChildren();
  }
}
