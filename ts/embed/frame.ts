// An iframe cannot size itself. It reports its height, and the page around it listens.

const HEIGHT = "skew:height";

export function reportHeight(content: HTMLElement): void {
  new ResizeObserver(() => {
    const height = Math.ceil(content.getBoundingClientRect().height);
    // On the same origin the frame is within reach, so the page around it needs no script.
    if (window.frameElement) fit(window.frameElement as HTMLElement, height);
    parent.postMessage({ type: HEIGHT, height }, "*");
  }).observe(content);
}

export function listenForHeights(): void {
  addEventListener("message", ({ data, source }: MessageEvent<{ type?: unknown; height?: unknown } | null>) => {
    if (data?.type !== HEIGHT || typeof data.height !== "number") return;
    const frame = [...document.querySelectorAll("iframe")].find((frame) => frame.contentWindow === source);
    if (frame) fit(frame, data.height);
  });
}

function fit(frame: HTMLElement, height: number): void {
  Object.assign(frame.style, { boxSizing: "content-box", height: `${height}px` });
}
