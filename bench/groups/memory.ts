// The memory of the page and its worker over many edits.

import type { Bench, Row } from "../measure";
import { enterFieldName, keystrokes, onPage } from "../page";

const KEY_MS = 30;

/** Runs in the page and in its worker. The browser's own measure leaves WebAssembly's memory out. */
function watchWasm(): void {
  const instantiate = WebAssembly.instantiate as (...parts: unknown[]) => Promise<WebAssembly.Instance>;
  const memories = new Set<WebAssembly.Memory>();
  Object.assign(globalThis, { wasmBytes: () => [...memories].reduce((sum, it) => sum + it.buffer.byteLength, 0) });
  Object.assign(WebAssembly, {
    async instantiate(...parts: unknown[]) {
      const instance = await instantiate(...parts);
      if (instance.exports.memory instanceof WebAssembly.Memory) memories.add(instance.exports.memory);
      return instance;
    },
  });
}

export async function memory(bench: Bench): Promise<Row[]> {
  const stops = [500, 1000, 2000, 3000, 4000].map((edits) => (bench.isQuick ? edits / 50 : edits));
  const [wasm, other]: [number[], number[]] = [[], []];
  await onPage(bench, "", async (page) => {
    await page.addInitScript(watchWasm);
    await page.route("**/worker.js", async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, body: `(${watchWasm.toString()})();${await response.text()}` });
    });
    await page.reload();
    await page.waitForSelector("[data-verdict]");
    await enterFieldName(page);
    for (const [index, edits] of stops.entries()) {
      // Asking the page for each verdict would leave a script in its memory each time.
      for (const key of keystrokes(edits - (stops[index - 1] ?? 0), index)) await page.keyboard.press(key, { delay: KEY_MS });
      const sizes = [page.evaluate<number>("wasmBytes()"), ...page.workers().map((it) => it.evaluate<number>("wasmBytes()"))];
      wasm.push((await Promise.all(sizes)).reduce((sum, bytes) => sum + bytes));
      other.push(await page.evaluate<number>("performance.measureUserAgentSpecificMemory().then((it) => it.bytes)"));
    }
  });
  const row = (what: string, readings: number[]): Row => ({
    what: `${what}, after ${stops.join(", ")} edits`,
    skew: `${readings.map((bytes) => (bytes / 2 ** 20).toFixed(1)).join(", ")} MB`,
    target: "under 3% more at the last",
    isMet: (readings.at(-1) ?? NaN) < (readings.at(-2) ?? NaN) * 1.03,
  });
  return [row("WebAssembly's memory in page and worker", wasm), row("Their other memory", other)];
}
