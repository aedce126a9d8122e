// The inside of an iframe that shows Skew.

import type { Options } from "../start";
import { fitFrame, onMessage, post } from "./messages";
import { webAddress } from "./options";

export function reportHeight(content: HTMLElement): void {
  new ResizeObserver(() => {
    const height = Math.ceil(content.getBoundingClientRect().height);
    // On the same origin the frame is within reach, so the page around it needs no script.
    if (window.frameElement) fitFrame(window.frameElement as HTMLElement, height);
    post(parent, { type: "skew:height", height });
  }).observe(content);
}

/**
 * A frame that is as tall as its content may be mostly out of sight. This tells `frame.css` which part is in sight,
 * whenever the reader does something that could open a dialog.
 */
export function trackVisiblePart(): void {
  const root = document.documentElement;
  root.classList.add("skew-frame");
  const observer = new IntersectionObserver((entries) => {
    observer.disconnect();
    const visible = entries.at(-1)?.intersectionRect;
    if (!visible?.height) return;
    root.style.setProperty("--visible-top", `${visible.top}px`);
    root.style.setProperty("--visible-height", `${visible.height}px`);
  });
  for (const type of ["pointerover", "pointerdown", "keydown", "focusin"]) addEventListener(type, () => observer.observe(root), true);
}

/** The options of the <skew-playground> that made this frame. */
export function optionsFromElement(setTheme: (theme: string | undefined) => void): Promise<Options> {
  return new Promise((resolve) => {
    let options: Options | undefined;
    onMessage((message, source) => {
      if (source !== parent) return;
      if (message.type === "skew:show") {
        options = { ...message.options, embed: true, pageUrl: webAddress(message.options.pageUrl) };
        resolve(options);
      } else if (message.type === "skew:theme" && options) {
        options.theme = message.theme;
        setTheme(message.theme);
      }
    });
    post(parent, { type: "skew:ready" });
  });
}
