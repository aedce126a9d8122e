// A worker's stack is far smaller than a native one, so the deep and large inputs are tried in a real worker.

import type { Page } from "@playwright/test";
import type { Report } from "../../ts/package/index";
import type { FromWorker, ToWorker } from "../../ts/worker/messages";
import { expect, expectVerdict, fragment, releaseOf, SITE, test } from "./harness";
import { EXTREMES } from "./harness/extremes";

const QUESTIONS = ["FullReport", { Version: 1 }, { Pair: { reader: 1, writer: 0 } }, "Plan", "Migration"];
const ADVICE = { Advice: { old_consumers: true, old_producers: false, replay: true } };

/** The replies in order, up to a crash. */
function askWorker(page: Page, engine: string, requests: unknown[]): Promise<string[]> {
  return page.evaluate(
    async ({ folder, engine, requests }) => {
      const worker = new Worker(`${folder}/worker.js`);
      const send = (message: ToWorker) => worker.postMessage(message);
      const compile = (name: string) => WebAssembly.compileStreaming(fetch(`${folder}/${name}.wasm`));
      send({ kind: "start", engine, module: await compile(engine) });
      const replies = [];
      for (const request of requests) {
        send({ kind: "ask", session: 0, request });
        const { data } = await new Promise<MessageEvent<FromWorker>>((resolve) => (worker.onmessage = resolve));
        if (data.kind === "crashed") throw new Error(`${request.slice(0, 40)} crashed: ${data.reason}`);
        replies.push(new TextDecoder().decode(data.reply));
      }
      return replies;
    },
    { folder: `/skew/${releaseOf(SITE)}`, engine, requests: requests.map((request) => JSON.stringify(request)) },
  );
}

for (const [engine, extremes] of Object.entries(EXTREMES)) {
  for (const [name, extreme] of Object.entries(extremes)) {
    test(`${engine}: ${name}`, async ({ page, server }) => {
      server.texts.set("/index.html", "<!doctype html>");
      await page.goto("/");
      const format = engine === "avro-idl" ? "avro" : engine;
      const review = { skew: 1, format, versions: [extreme.version("string"), extreme.version("boolean")] };
      const requests = [{ Load: { review, kept: [] } }, ...QUESTIONS, ADVICE];
      const [, full = "", ...others] = await askWorker(page, engine, requests);
      const { problems, wire } = (JSON.parse(full) as { Done: Report }).Done;
      const errors = problems.filter(({ severity }) => severity === "error").map(({ message }) => message);
      if (extreme.limit) {
        expect(errors[0]).toMatch(extreme.limit);
      } else {
        expect(errors).toEqual([]);
        expect(wire[1]?.[0]).toMatch(/fails|misreads|unknown/);
        expect(others.filter((reply) => !reply.startsWith('{"Done":'))).toEqual([]);
      }
    });
  }
}

test("the page shows a verdict on 10,000 fields", async ({ page }) => {
  const versions = (["string", "boolean"] as const).map((type) => EXTREMES.avro["10,000 fields"]?.version(type));
  await page.goto(fragment({ skew: 1, versions }));
  await expectVerdict(page, "refused");
});

test("a link that inflates past the limit is refused by name", async ({ page }) => {
  await page.goto(fragment({ skew: 1, versions: [{ text: " ".repeat(100 * 2 ** 20) }] }));
  await expect(page.getByText("64 MB").first()).toBeVisible();
});
