/** Starts storing the whole site once the first verdict is up, so that the verdict waits for none of it. */
export function keepForOffline(root: HTMLElement): void {
  const observer = new MutationObserver(() => {
    if (!root.querySelector("[data-verdict], .sheet .page-title")) return;
    observer.disconnect();
    // Private windows and plain HTTP have no service workers. The page then works online only.
    setTimeout(() => void navigator.serviceWorker?.register("service-worker.js").catch(() => undefined), 1000);
  });
  observer.observe(root, { subtree: true, childList: true, attributeFilter: ["data-verdict"] });
}
