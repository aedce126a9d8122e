import type { Page } from "@playwright/test";

type Fault = "is killed" | "runs away" | "traps" | "throws";

/** Makes the page's worker meet `fault` at the first request that holds `word`. Its replacement is sound. */
export async function breakWorker(page: Page, word: string, fault: Fault): Promise<void> {
  const [worker] = page.workers();
  if (!worker) throw new Error("The page has no worker.");
  await worker.evaluate(
    ({ word, fault }) => {
      const answer = self.onmessage?.bind(self);
      self.onmessage = (event) => {
        if (JSON.stringify(event.data).includes(word)) {
          if (fault === "is killed") return self.close();
          if (fault === "runs away") for (;;);
          if (fault === "throws") throw new Error("a crash");
          // The engine's reply passes through here, so to the worker this is the engine itself stopping.
          TextDecoder.prototype.decode = () => {
            throw new WebAssembly.RuntimeError("unreachable");
          };
        }
        answer?.(event);
      };
    },
    { word, fault },
  );
}

/** From the next load on, the database doesn't open until the function that this gives is called. */
export async function holdDatabase(page: Page): Promise<() => Promise<unknown>> {
  await page.addInitScript(() => {
    const released = new Promise((resolve) => addEventListener("release-database", resolve));
    IDBOpenDBRequest.prototype.addEventListener = function (this: IDBOpenDBRequest, type: string, listener: EventListener) {
      const held = (event: Event) => void released.then(() => listener(event));
      EventTarget.prototype.addEventListener.call(this, type, type === "success" ? held : listener);
    };
  });
  return () => page.evaluate(() => dispatchEvent(new Event("release-database")));
}
