import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { accessibilityProblems, expect, fragment, replaceText, test, verdict } from "./harness";

const scenario = async (name: string) =>
  JSON.parse(await readFile(`crates/engine/tests/reviews/${name}.json`, "utf8")) as { versions: { text: string }[] };

const steps = (page: Page) => page.locator(".steps > li");

async function addConsumer(page: Page, name: string, needs: string[]) {
  await page.getByRole("button", { name: "+ Consumer" }).click();
  const dialog = page.getByRole("dialog", { name: "Service" });
  await dialog.getByLabel("Name").fill(name);
  for (const need of needs) await dialog.getByRole("checkbox", { name: need, exact: true }).check();
  await dialog.getByLabel("It looks only at those fields").check();
  await dialog.getByRole("button", { name: "Done" }).click();
}

test("two pasted samples go through a generated migration to an exported record", async ({ page }) => {
  const [before, after] = (await scenario("subscription-renewed")).versions.map((version) => version.text);
  await page.goto(fragment({ skew: 1, subject: "subscription-renewed", versions: [{ text: "" }] }));
  await replaceText(page, before ?? "");
  await expect(verdict(page)).toHaveAttribute("data-verdict", "accepted");
  await page.getByRole("button", { name: "+ Version" }).click();
  await replaceText(page, after ?? "");
  await expect(verdict(page)).toHaveAttribute("data-order", "none");

  await page.getByRole("button", { name: "+ Producer" }).click();
  await page.getByRole("button", { name: "Done" }).click();
  await addConsumer(page, "billing", ["subscription_id", "customer_id", "plan"]);
  await addConsumer(page, "email", ["customer_id", "renewed_at"]);
  await addConsumer(page, "analytics", ["plan"]);
  await expect(verdict(page)).toContainText("billing, email and analytics break.");
  await expect(page.locator(".break")).toHaveCount(3);
  await expect(page.locator(".rollout")).toContainText("No plan takes every service to v2");

  await page.getByRole("button", { name: "Insert v2-expand and v2" }).click();
  await expect(steps(page)).toContainText([
    "Deploy producer-1 on v2-expand",
    "finish the v1 data",
    "Deploy billing on v2",
    "Deploy email on v2",
    "Deploy analytics on v2",
    "Deploy producer-1 on v2.",
  ]);

  await page.getByRole("button", { name: "Export" }).click();
  await page.getByLabel("Decision", { exact: true }).fill("Ship in <two> steps");
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download Markdown" }).click();
  const record = await readFile(await (await download).path(), "utf8");
  expect(record).toContain("# Schema decision: subscription-renewed");
  expect(record).toContain("Ship in \\<two\\> steps");
  expect(record).toContain("1. Deploy producer-1 on v2-expand");

  await page.emulateMedia({ media: "print" });
  await expect(page.locator(".printout")).toContainText("Ship in <two> steps");
  await expect(verdict(page)).toBeHidden();
  await page.emulateMedia({ media: "screen" });

  const reopened = await page.context().newPage();
  await reopened.goto(/\]\((http[^)]+)\)/.exec(record)?.[1] ?? "");
  await expect(steps(reopened)).toHaveCount(6);
});

test("the plan can be stepped through, and another order shows who breaks", async ({ page }) => {
  await page.goto("");
  await expect(steps(page)).toContainText(["Register v3", "Deploy carrier on v3", "Deploy warehouse on v3"]);
  const status = page.locator(".rollout").getByRole("status");
  await page.getByRole("button", { name: "Try another order" }).click();
  await page.getByRole("button", { name: "Move step 3 up" }).click();
  await expect(status).toHaveText("In this order, at step 2, carrier is broken.");
  await expect(page.locator(".timeline .broken")).toHaveText("✕ v1");
  await page.getByRole("button", { name: "Step through" }).click();
  await expect(status).toHaveText("After step 1, nobody is broken.");
  await page.getByRole("button", { name: "Next step" }).click();
  await expect(status).toHaveText("After step 2, carrier is broken.");
  await page.getByRole("button", { name: "Restore the plan" }).click();
  await expect(status).toHaveText("After step 2, nobody is broken.");
});

test("a share and a pin reach the headline and the plan", async ({ page }) => {
  await page.goto("");
  await page.getByRole("button", { name: "Edit carrier" }).click();
  await page.getByLabel("Share of traffic").fill("20 %");
  await page.getByLabel("Pinned").check();
  await page.getByRole("button", { name: "Done" }).click();
  await expect(verdict(page)).toContainText("carrier breaks: 20% of traffic.");
  await expect(page.locator(".rollout")).toContainText("carrier is pinned to v1");
});

test("the advised mode can be chosen, and a weaker one's loophole opened", async ({ page }) => {
  await page.goto(fragment({ skew: 1, versions: (await scenario("required-field")).versions.slice(1) }));
  await page.getByRole("button", { name: "Which mode?" }).click();
  const dialog = page.getByRole("dialog", { name: "Which mode?" });
  await dialog.getByLabel("Do some consumers stay on old versions").check();
  await expect(dialog).toContainText("AWS Glue: FORWARD_ALL");
  await dialog.getByRole("button", { name: "Use FORWARD_TRANSITIVE" }).click();
  await dialog.getByRole("listitem").filter({ hasText: /^FORWARD lets you/ }).getByRole("button").click();
  await expect(verdict(page)).toHaveAttribute("data-verdict", "accepted");
  await expect(verdict(page)).toContainText("v2 fails on v3 data");
});

test("the timeline spells out a wait", async ({ page }) => {
  await page.goto(fragment(await scenario("replay-window")));
  await expect(page.locator(".timeline")).toContainText(/\d \(\d+ days\)/);
});

test("on a phone, outcomes, versions and the record's sentences need no scrolling sideways", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto(fragment(await scenario("subscription-renewed")));
  const expectInside = async (selector: string) => {
    await expect(page.locator(selector).first()).toBeVisible();
    const edges = await page.locator(selector).evaluateAll((all) => all.map((it) => it.getBoundingClientRect().right));
    expect(Math.max(...edges), selector).toBeLessThan(390);
  };
  await expectInside(".services td .bad");
  expect(await page.locator(".tabs").evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
  await page.getByRole("button", { name: "Export" }).click();
  await expectInside(".preview p");
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`the review's views are accessible, ${colorScheme}`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await page.goto(fragment(await scenario("rename-with-defaults")));
    await expect(page.locator(".migration")).toBeVisible();
    for (const [opener, content] of [
      ["Edit old-android-app", "price"],
      ["Retention and APIs", "Request"],
      ["Which mode?", "Pulsar"],
      ["Export", "Rollout"],
    ]) {
      await page.getByRole("button", { name: opener }).click();
      await expect(page.getByRole("dialog")).toContainText(content ?? "");
      await expect(page.locator('[aria-busy="true"]')).toHaveCount(0);
      expect(await accessibilityProblems(page)).toEqual([]);
      await page.keyboard.press("Escape");
    }
    expect(await accessibilityProblems(page)).toEqual([]);
  });
}
