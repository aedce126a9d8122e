// The course, the tables of common changes and the examples. `crates/lessons` checks what they claim.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator, Page } from "@playwright/test";
import { accessibilityProblems, expect, expectVerdict, fragment, releaseOf, replaceText, SITE, test, verdict } from "./harness";

interface Lesson {
  id: string;
  steps: { asks?: string; choices?: [string, string][]; claims: Record<string, string> }[];
}

const record = (name: string, ...fields: object[]) => JSON.stringify({ type: "record", name, fields }, null, 1);
const MINE = { skew: 1, subject: "my-own-work", versions: [{ text: record("Mine") }] };

const link = (page: Page, name: string | RegExp) => page.getByRole("link", { name });
const button = (within: Page | Locator, name: string) => within.getByRole("button", { name, exact: true });
const result = (page: Page) => page.locator(".guide [role=status]");
const change = (page: Page, title: string) => page.getByRole("row").filter({ has: page.getByText(title, { exact: true }) });
const savedReviews = (page: Page) =>
  page.evaluate(() => Object.entries(localStorage).filter(([key]) => key.startsWith("skew:review:")));

test("a learner finishes a lesson by hand, and the address and the progress outlast a reload", async ({ page }) => {
  const typeCoupon = (coupon: object) =>
    replaceText(page, record("OrderPlaced", { name: "order_id", type: "string" }, { name: "total_cents", type: "long" }, coupon));
  await page.goto("");
  await link(page, "Learn the modes").click();
  await link(page, /Why defaults matter/).click();
  await button(page, "Yes: old messages will read as null").click();
  await typeCoupon({ name: "coupon", type: "string" });
  await expect(page.getByText("That is not quite the edit")).toBeVisible();
  await typeCoupon({ name: "coupon", type: ["null", "string"] });
  await expect(result(page)).toContainText("Not what you predicted");
  await expectVerdict(page, "refused");

  await link(page, "Next step").click();
  await page.reload();
  await expect(page).toHaveURL(/#learn\/defaults\/2$/);
  await button(page, "Any order").click();
  await typeCoupon({ default: null, name: "coupon", type: ["null", "string"] });
  await expect(result(page)).toContainText("You predicted it");
  await expect(verdict(page)).toHaveAttribute("data-order", "any");

  await page.goBack();
  await expect(page.getByText("step 1 of 2")).toBeVisible();
  await page.goBack();
  await page.reload();
  await expect(link(page, /Why defaults matter/)).toContainText("✓ done");
  await page.goBack();
  await expect(page.locator(".subject")).toHaveText("picked-orders");
});

test("steps that change a mode, a service or a meaning are noticed too", async ({ page }) => {
  await page.goto("#learn/transitive/2");
  await page.getByRole("button", { name: /^BACKWARD_TRANSITIVE/ }).click();
  await expect(result(page)).toContainText("What happened");
  await page.goto("#learn/replay");
  await button(page, "Edit ledger").click();
  await page.getByLabel("Days that it may replay").fill("30");
  await button(page, "Done").click();
  await expect(result(page)).toContainText("After 30 days");
  await page.goto("#learn/meaning/2");
  await page.getByRole("button", { name: "Yes, its meaning changed" }).click();
  await expect(result(page)).toContainText("overstate revenue");
});

test("the whole course can be played with its buttons", async ({ page }) => {
  test.slow();
  const lessons = JSON.parse(readFileSync(join(SITE, releaseOf(SITE), "assets/lessons.json"), "utf8")) as Lesson[];
  await page.goto("#learn");
  await link(page, "Start the course").click();
  for (const { id, steps } of lessons) {
    for (const [index, { asks, choices, claims }] of steps.entries()) {
      await expect(page).toHaveURL(new RegExp(`#learn/${id}${index ? `/${index + 1}` : ""}$`));
      if (asks && choices) await page.locator(".choice").nth(choices.findIndex(([value]) => value === claims[asks])).click();
      await button(page, "Do it for me").click();
      await expect(result(page)).toContainText(choices ? "You predicted it" : "What happened");
      await link(page, /^(Next|Finish)/).click();
    }
  }
  await expect(page.getByText(`${lessons.length} of ${lessons.length} lessons done`)).toBeVisible();
});

test("learning leaves the user's work alone, even an edit that is not saved yet", async ({ page }) => {
  await page.goto(fragment(MINE));
  await expectVerdict(page, "accepted");
  await replaceText(page, record("Edited"));
  await link(page, "Learn the modes").click();
  const saved = await savedReviews(page);
  expect(saved).toEqual([[expect.any(String), expect.stringContaining("Edited")]]);

  await link(page, "Start the course").click();
  await page.keyboard.press("ControlOrMeta+z");
  await page.locator(".choice").first().click();
  await button(page, "Do it for me").click();
  await expect(result(page)).not.toBeEmpty();
  await page.reload();
  await link(page, "Back to your review").click();
  await expect(page.locator(".cm-content")).toContainText("Edited");

  await link(page, "Examples").click();
  await page.getByRole("button", { name: /A strict consumer/ }).click();
  await expect(verdict(page)).toContainText("payments breaks");
  await page.goBack();
  await expect(page.getByRole("heading", { name: "Examples" })).toBeVisible();
  await page.goBack();
  await expect(page.locator(".cm-content")).toContainText("Edited");
  expect(await savedReviews(page)).toEqual(saved);
});

test("a review that came by link is still there after a reload in the course", async ({ page }) => {
  await page.goto(fragment(MINE));
  await expectVerdict(page, "accepted");
  await link(page, "Learn the modes").click();
  await page.reload();
  await link(page, "Back to your review").click();
  await expect(page.locator(".subject")).toHaveText("my-own-work");
});

test("a cell of the table opens as a review in its mode", async ({ page }) => {
  await page.goto("#changes");
  const row = change(page, "Remove a field with no default");
  await expect(button(row, "BACKWARD accepts")).toBeVisible();
  await button(row, "FULL refuses").click();
  await expectVerdict(page, "refused");
  await expect(page.getByRole("button", { name: /^FULL refuses/ })).toHaveAttribute("aria-pressed", "true");
  await page.goBack();
  await button(change(page, "Add a field, then drop its default"), "✕ fails").click();
  await expect(page.getByRole("heading", { name: "v3 reading v1 data" })).toBeVisible();
});

test("content and engines are downloaded only when they are wanted", async ({ page, context }) => {
  const downloads: string[] = [];
  context.on("request", (request) => downloads.push(request.url()));
  await page.goto("");
  await expectVerdict(page, "accepted");
  expect(downloads.filter((url) => url.includes("/assets/"))).toEqual([]);
  await page.goto("#changes");
  await expect(change(page, "Change a decimal's scale")).toContainText("misreads");
  expect(downloads.filter((url) => /protobuf|json-schema/.test(url))).toEqual([]);
  await link(page, "Protobuf").click();
  await expect(change(page, "Renumber a field")).toContainText("misreads");
  expect(downloads.filter((url) => /json-schema/.test(url))).toEqual([]);
  await link(page, "JSON Schema").click();
  await expect(change(page, "Require a property that is not declared")).toContainText("fails");
});

test("a failed download can be tried again, and an unknown lesson leads to the list", async ({ page, watch }) => {
  watch.expectedErrors.push(/lessons\.json/);
  await page.route("**/lessons.json", (route) => route.abort(), { times: 1 });
  await page.goto("#learn/no-such-lesson");
  await button(page, "Try again").click();
  await expect(page.getByText("There is no lesson at this address")).toBeVisible();
});

test.describe("with the service worker", () => {
  test.use({ serviceWorkers: "allow" });

  test("after one visit to its first page, the course works offline", async ({ page, server }) => {
    await page.goto("#learn");
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    server.stop();
    await page.reload();
    await link(page, /Why defaults matter/).click();
    await expectVerdict(page, "accepted");
    await link(page, "Common changes").click();
    await expect(change(page, "Change a decimal's scale")).toContainText("misreads");
  });
});

for (const [colorScheme, width] of [["light", 1440], ["dark", 390]] as const) {
  test(`every view is accessible and fits the window: ${colorScheme}, ${width} px`, async ({ page }) => {
    test.slow();
    const check = async () => {
      await expect(page.locator("[aria-busy=true]")).toHaveCount(0);
      expect(await accessibilityProblems(page)).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    };
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    await page.goto("#learn/backward");
    await button(page, "No, because carrier still expects it").click();
    await expectVerdict(page, "accepted");
    await check();
    await button(page, "Do it for me").click();
    await expect(result(page)).toBeFocused();
    await check();
    for (const [name, sign] of [["Course", "1 of 2 done"], ["Common changes", "misreads"], ["Examples", "A dropped field"]] as const) {
      await link(page, name).click();
      await expect(page.getByRole("main")).toContainText(sign);
      await check();
    }
  });
}
