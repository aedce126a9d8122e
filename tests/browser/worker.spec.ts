import type { Page } from "@playwright/test";
import { expect, expectVerdict, fragment, replaceText, test } from "./harness";
import { breakWorker } from "./harness/faults";
import { AVRO, HISTORIES, reviewOf } from "./harness/samples";
import { editor, settled } from "./page/actions";

/** A silent worker is found by the clock. After a trap, moving the clock would end its replacement too. */
async function waitForRestartNotice(page: Page, isSilent: boolean): Promise<void> {
  if (!isSilent) return expect(page.getByText("was restarted").first()).toBeVisible();
  await expect(async () => {
    await page.clock.fastForward(31_000);
    await expect(page.getByText("was restarted").first()).toBeVisible({ timeout: 10_000 });
  }).toPass();
}

for (const fault of ["is killed", "runs away", "traps"] as const) {
  test(`a worker that ${fault} is restarted, and the text is kept`, async ({ page, server }) => {
    await page.clock.install();
    await page.goto(fragment(reviewOf(AVRO)));
    await settled(page);
    await breakWorker(page, "Kept", fault);

    await replaceText(page, AVRO[0].replace("Order", "Kept"));
    await waitForRestartNotice(page, fault !== "traps");
    await expect(editor(page)).toContainText("Kept");

    await replaceText(page, AVRO[0]);
    await expectVerdict(page, "accepted");
    expect(server.requests.filter((path) => path.endsWith("/avro.wasm"))).toHaveLength(1);
  });
}

for (const [engine, history] of Object.entries(HISTORIES)) {
  test(`${engine} is downloaded when it is needed, and no other format is`, async ({ page, server }) => {
    await page.goto(fragment(reviewOf(history)));
    await expectVerdict(page, "refused");
    const engines = server.requests.flatMap((path) => /([\w-]+)\.wasm$/.exec(path)?.[1] ?? []);
    expect(engines.sort()).toEqual([...new Set(["page", "avro", engine])].sort());
  });
}

test("an engine that could not be downloaded is tried again", async ({ page, watch }) => {
  watch.expectedErrors.push(/protobuf\.wasm/);
  await page.route("**/protobuf.wasm", (route) => route.fulfill({ status: 503 }));
  await page.goto(fragment(reviewOf(HISTORIES.protobuf)));
  await expect(page.getByText("could not be downloaded").first()).toBeVisible();
  await expect(page.locator('[data-verdict="accepted"]')).toHaveCount(0);
  await page.unrouteAll();
  await replaceText(page, HISTORIES.protobuf[0]);
  await expectVerdict(page, "accepted");
});
