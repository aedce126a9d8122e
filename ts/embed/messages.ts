// What an iframe that shows Skew and the page around it say to each other.

import type { Options } from "../start";

type Message =
  /** From the frame, which cannot size itself. Authors may listen for this one, so it never changes. */
  | { type: "skew:height"; height: number }
  /** From the frame of a <skew-playground>, which is answered with `skew:show`. */
  | { type: "skew:ready" }
  | { type: "skew:show"; options: Options }
  | { type: "skew:theme"; theme: string | undefined };

export function post(target: Window | null, message: Message, targetOrigin = "*"): void {
  target?.postMessage(message, targetOrigin);
}

/** The result stops the listening. */
export function onMessage(listener: (message: Message, source: MessageEventSource | null) => void): () => void {
  const receive = ({ data, source }: MessageEvent<Message | null>) => data && listener(data, source);
  addEventListener("message", receive);
  return () => removeEventListener("message", receive);
}

/** Sizes the iframes that an author wrote. */
export function listenForHeights(): void {
  onMessage((message, source) => {
    if (message.type !== "skew:height") return;
    const frame = [...document.querySelectorAll("iframe")].find((frame) => frame.contentWindow === source);
    if (frame) fitFrame(frame, message.height);
  });
}

export function fitFrame(frame: HTMLElement, height: number): void {
  Object.assign(frame.style, { boxSizing: "content-box", height: `${height}px` });
}
