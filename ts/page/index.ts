// What the page needs of the browser and is shorter to say in TypeScript. `web/src/host.rs` declares the same.

export * from "./course";
export { chooseFiles, fileOf, textFile, watchInput } from "./input";
export { savedReviews } from "./saving";
export { linkInAddress } from "./saving/tab";
export { savedTheme, saveTheme } from "./store";

/** Long enough for the browser to have begun the download. */
const DOWNLOAD_MS = 60_000;

export async function copy(text: string, done: (copied: boolean) => void): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    done(true);
  } catch {
    done(false);
  }
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}

export function reveal(scope: Element, selector: string, focus: boolean): void {
  requestAnimationFrame(() => {
    const element = scope.querySelector<HTMLElement>(selector);
    element?.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (focus) element?.focus({ preventScroll: true });
  });
}
