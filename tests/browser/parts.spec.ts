// The page and the Avro engine each come in two parts, of which a first verdict waits only for the first.

import type { Page } from "@playwright/test";
import { expect, expectVerdict, fragment, replaceText, test, verdict } from "./harness";
import { AVRO, reviewOf } from "./harness/samples";
import { dialog, findings, notice, press } from "./page/actions";

/** Holds back the second parts until the result is called. */
async function holdRest(page: Page): Promise<() => void> {
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/*-rest.wasm", (route) => held.then(() => route.continue()));
  return release;
}

test("a verdict shows, and follows edits, before the rest has come", async ({ page }) => {
  const release = await holdRest(page);
  await page.goto(fragment(reviewOf(AVRO)));
  await expectVerdict(page, "refused");
  await replaceText(page, AVRO[1].replace(/"int"/, `"int", "default": 0`));
  await expectVerdict(page, "accepted");
  await expect(findings(page)).toHaveCount(0);
  release();
  await expect(findings(page)).toBeVisible();
});

test("a review that needs the engine's rest waits for it, with no word of a crash", async ({ page }) => {
  const release = await holdRest(page);
  const asked = page.waitForRequest("**/avro-rest.wasm");
  const inAnswers = AVRO.map((schema, index) => JSON.stringify({ subject: "orders", version: index + 1, schema }));
  await page.goto(fragment(reviewOf(inAnswers)));
  await asked;
  await expect(verdict(page)).toHaveCount(0);
  release();
  await expectVerdict(page, "refused");
  await expect(notice(page)).toHaveCount(0);
});

test("a dialog that is opened early fills in when the rest comes", async ({ page }) => {
  const release = await holdRest(page);
  await page.goto("");
  await press(page, "Share");
  release();
  await expect(dialog(page).getByRole("button", { name: "Download as a file" })).toBeVisible();
});

for (const part of ["page", "avro"]) {
  test(`the rest of ${part} is tried again if its download fails`, async ({ page, watch }) => {
    watch.expectedErrors.push(/-rest\.wasm/);
    await page.route(`**/${part}-rest.wasm`, (route) => route.fulfill({ status: 503 }));
    await page.goto(fragment(reviewOf(AVRO)));
    await expect(notice(page)).toContainText("could not be downloaded");
    await expectVerdict(page, "refused");
    await page.unrouteAll();
    await replaceText(page, AVRO[1].replace("quantity", "amount"));
    await expect(findings(page)).toContainText("amount");
  });
}
