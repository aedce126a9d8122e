// The course, the tables of common changes and the examples. `crates/lessons` checks what they claim.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator, Page } from "@playwright/test";
import { accessibilityProblems, expect, expectVerdict, fragment, releaseOf, replaceText, SITE, test, verdict } from "./harness";
import { holdDatabase } from "./harness/faults";
import { chooseMode, editor, findings } from "./page/actions";

interface Lesson {
  id: string;
  steps: { asks?: string; choices?: [string, string][]; claims: Record<string, string> }[];
}

const record = (name: string, ...fields: object[]) => JSON.stringify({ type: "record", name, fields }, null, 1);
const MINE = { skew: 1, subject: "my-own-work", versions: [{ text: record("Mine") }] };

const link = (page: Page, name: string | RegExp) => page.getByRole("link", { name, exact: true });
const button = (within: Page | Locator, name: string) => within.getByRole("button", { name, exact: true });
const result = (page: Page) => page.locator(".guide [role=status]");
const change = (page: Page, title: string) => page.getByRole("row").filter({ has: page.getByText(title, { exact: true }) });
const guide = (page: Page) => page.locator(".guide");
const tile = (page: Page, title: string) => link(page, new RegExp(title));
const ORDER_ID = { name: "order_id", type: "string" };
const typeCoupon = (page: Page, coupon: object) => replaceText(page, record("OrderPlaced", ORDER_ID, { name: "total_cents", type: "long" }, coupon));

test("a learner finishes a lesson by hand, and the address and the progress outlast a reload", async ({ page }) => {
  await page.goto("");
  await link(page, "Learn the modes").click();
  await link(page, /Why defaults matter/).click();
  await button(page, "Yes: old messages will read as null").click();
  await typeCoupon(page, { name: "coupon", type: "string" });
  await expect(guide(page)).toContainText("doesn't have this step's edit yet");
  await typeCoupon(page, { name: "coupon", type: ["null", "string"] });
  await expect(result(page)).toContainText("Not what you predicted");
  await expectVerdict(page, "refused");

  await link(page, "Next step").click();
  await page.reload();
  await expect(page).toHaveURL(/#learn\/defaults\/2$/);
  await button(page, "Any order").click();
  await typeCoupon(page, { default: null, name: "coupon", type: ["null", "string"] });
  await expect(result(page)).toContainText("You predicted it");
  await expect(verdict(page)).toHaveAttribute("data-order", "any");

  await page.goBack();
  await expect(page.getByText("step 1 of 2")).toBeVisible();
  await page.goBack();
  await page.reload();
  await expect(link(page, /Why defaults matter/)).toContainText("✓ done");
  await page.goBack();
  await expect(page.getByText("This is an example.")).toBeVisible();
});

test("the first lesson plays a message, and names no mode and no registry", async ({ page }) => {
  const picture = page.getByRole("figure");
  // The link to the next lesson has that lesson's title.
  const lesson = page.locator(".lesson-stage, .guide > :not(nav)");
  const expectPlain = async () => expect((await lesson.allInnerTexts()).join()).not.toMatch(/BACKWARD|FORWARD|FULL|Confluent|[Rr]egistry/);
  await page.goto("#learn/readers-and-writers");
  await expect(picture).toContainText(/Producer writes with v1.*order_id.*Topic.*Consumer reads with v1.*order_id/s);
  await expectPlain();
  await link(page, "Skip this step").click();
  await button(page, "Only v2 can read v1").click();
  await button(page, "Do it for me").click();
  await expect(picture).toContainText(/writes with v2.*reads with v1.*Error/s);
  await expectPlain();
  await button(page, "Swap the versions").click();
  await expect(picture).toContainText(/writes with v1.*reads with v2.*quantity/s);
  await expect(picture).not.toContainText("Error");
});

test("nothing gives the answer away before the prediction, even after the edit", async ({ page }) => {
  const answers = page.getByRole("group", { name: "Mode", exact: true }).or(page.getByRole("tab")).or(page.getByRole("region", { name: "Answer" }));
  await page.goto("#learn/old-consumers/2");
  await expectVerdict(page, "accepted");
  await expect(answers).toHaveCount(0);
  await button(page, "FULL").click();
  await expect(page.getByRole("button", { name: "FORWARD_TRANSITIVE rejects" })).toBeVisible();

  await page.goto("#learn/defaults");
  await typeCoupon(page, { name: "coupon", type: ["null", "string"] });
  await expectVerdict(page, "refused");
  await expect(answers).toHaveCount(0);
  await expect(result(page)).toBeEmpty();
  await button(page, "No").click();
  await expect(result(page)).toContainText("You predicted it");
});

test("the right edit in another mode is told what differs, and the step can be reset", async ({ page }) => {
  const edit = () => replaceText(page, record("OrderPicked", ORDER_ID, { name: "weight_g", type: "int" }));
  await page.goto("#learn/backward");
  await button(page, "Yes").click();
  await chooseMode(page, "FORWARD");
  await edit();
  await expect(page.locator(".differences")).toHaveText("The mode is FORWARD, but this step uses BACKWARD.");
  await button(page, "Reset this step").click();
  await expect(button(page, "Do it for me")).toBeFocused();
  await expect(editor(page)).toContainText("depot_code");
  await expect(page.locator(".differences")).toBeEmpty();
  await edit();
  await expect(result(page)).toContainText("You predicted it");
});

test("a default of null in quotes is explained, and not approved", async ({ page }) => {
  await page.goto("#learn/defaults/2");
  await button(page, "Any order").click();
  await typeCoupon(page, { name: "coupon", type: ["null", "string"], default: "null" });
  await expect(guide(page)).toContainText("is a string of four letters");
  await expect(result(page)).toBeEmpty();
});

test("a lesson doesn't wait for the user's own review to come from storage", async ({ page }) => {
  await holdDatabase(page);
  await page.goto("#learn/defaults/2");
  await button(page, "Any order").click();
  await typeCoupon(page, { name: "coupon", type: ["null", "string"], default: null });
  await expect(result(page)).toContainText("You predicted it");
});

test("only the steps that were done count, and each opens again at its result", async ({ page }) => {
  await page.goto("#learn/full-and-none/3");
  await button(page, "Any order").click();
  await button(page, "Do it for me").click();
  await expect(result(page)).toContainText("Not what you predicted");
  await page.reload();
  await expect(result(page)).toContainText("Not what you predicted");
  await expect(verdict(page)).toHaveAttribute("data-order", "none");
  await button(page, "Do this step again").click();
  await expect(result(page)).toBeEmpty();
  await expect(editor(page)).toContainText('"long"');

  await link(page, "Previous step").click();
  await expect(guide(page)).toContainText("step 2 of 3");
  await link(page, "Course").click();
  await expect(tile(page, "FULL and NONE")).toContainText("1 of 3 done");
  await expect(tile(page, "FULL and NONE")).toHaveAttribute("href", "#learn/full-and-none");
});

test("progress that the first release saved still counts", async ({ page }) => {
  await page.addInitScript(() => localStorage.setItem("skew:lesson:defaults", "1"));
  await page.goto("#learn");
  await tile(page, "Why defaults matter").click();
  await button(page, "Any order").click();
  await button(page, "Do it for me").click();
  await expect(result(page)).toContainText("You predicted it");
  await link(page, "Course").click();
  await expect(tile(page, "Why defaults matter")).toContainText("✓ done");
});

for (const format of ["avro", "protobuf", "json-schema"]) {
  test(`a practice round in ${format} is marked as the engine answers`, async ({ page }) => {
    const ORDERS: Record<string, string> = { any: "Any order", "consumers-first": "Consumers first", "producers-first": "Producers first", none: "No order is safe" };
    // Seeded, so that a failure can be repeated.
    await page.addInitScript(() => {
      let seed = 20;
      Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
    });
    await page.goto(`#practice/${format}`);
    for (const number of [1, 2, 3, 4, 5]) {
      await expect(guide(page)).toContainText(`Change ${number} of 5`);
      await expect(verdict(page)).toBeAttached();
      await expect(verdict(page)).toBeHidden();
      const { verdict: word, order = "" } = await verdict(page).evaluate((answer) => ({ ...answer.dataset }));
      const isRight = number !== 2;
      await button(page, (word === "accepted") === isRight ? "It accepts v2" : "It rejects v2").click();
      await button(page, ORDERS[order] ?? order).click();
      await button(page, "Check my answer").click();
      await expect(result(page)).toContainText(isRight ? "Both are right" : "Right about the order, but not about the registry");
      await expect(verdict(page)).toBeVisible();
      await button(page, number < 5 ? "Next change" : "See my score").click();
    }
    await expect(page.getByRole("heading", { name: "You got 9 of 10 predictions right" })).toBeVisible();
    await button(page, "Play another round").click();
    await expect(guide(page)).toContainText("Change 1 of 5");
  });
}

test("steps that change a mode, a service or a meaning are noticed too", async ({ page }) => {
  await page.goto("#learn/transitive/2");
  await chooseMode(page, "BACKWARD_TRANSITIVE");
  await expect(result(page)).toContainText("What happened");
  await page.goto("#learn/replay");
  await button(page, "After 30 days").click();
  await button(page, "Edit ledger").click();
  await expect(page.getByRole("dialog").getByLabel("Name")).toBeFocused();
  await page.getByLabel("Days that it may replay").fill("30");
  await button(page, "Done").click();
  await expect(result(page)).toContainText("You predicted it");
  await page.goto("#learn/meaning/2");
  await button(page, "analytics").click();
  await page.getByRole("button", { name: /meaning changed/i }).click();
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
      await link(page, /^Next/).click();
    }
  }
  await expect(page).toHaveURL(/#practice$/);
  await link(page, "Course").click();
  await expect(page.getByText(`${lessons.length} of ${lessons.length} lessons done`)).toBeVisible();
});

test("learning leaves the user's work alone, even an edit that is not saved yet", async ({ page }) => {
  await page.goto(fragment(MINE));
  await expectVerdict(page, "accepted");
  await replaceText(page, record("Edited"));
  await link(page, "Learn the modes").click();
  await link(page, "Start the course").click();
  await page.keyboard.press("ControlOrMeta+z");
  await page.locator(".choice").first().click();
  await button(page, "Do it for me").click();
  await expect(result(page)).not.toBeEmpty();
  await page.reload();
  await link(page, "Back to your review").click();
  await expect(editor(page)).toContainText("Edited");

  await link(page, "Examples").click();
  await page.getByRole("button", { name: /A strict consumer/ }).click();
  await expect(verdict(page)).toContainText("payments");
  await page.goBack();
  await expect(page.getByRole("heading", { name: "Examples" })).toBeVisible();
  await page.goBack();
  await expect(editor(page)).toContainText("Edited");
  await page.reload();
  await expect(editor(page)).toContainText("Edited");
});

test("a review that came by link is still there after a reload in the course, however slow the storage", async ({ page }) => {
  await page.goto(fragment(MINE));
  await expectVerdict(page, "accepted");
  await link(page, "Learn the modes").click();
  const release = await holdDatabase(page);
  await page.reload();
  await link(page, "Back to your review").click();
  await release();
  await expect(page.locator(".subject")).toHaveText("my-own-work");
  await page.reload();
  await release();
  await expect(page.locator(".subject")).toHaveText("my-own-work");
});

test("a cell of the table opens as a review in its mode", async ({ page }) => {
  await page.goto("#changes");
  const row = change(page, "Remove a field with no default");
  await expect(button(row, "BACKWARD accepts")).toBeVisible();
  await button(row, "FULL rejects").click();
  await expectVerdict(page, "refused");
  await expect(page.getByRole("button", { name: /^FULL rejects/ })).toHaveAttribute("aria-pressed", "true");
  await page.goBack();
  await button(change(page, "Add a field, then drop its default"), "✕ fails").click();
  await expect(findings(page)).toContainText("v3 reading v1 data");
  await page.goBack();
  await button(change(page, "Add a field with no default"), "FORWARD accepts").click();
  await expect(findings(page)).toContainText("v1 reading v2 data");
});

test("Back returns to the same place in a table and in the examples", async ({ page }) => {
  await page.setViewportSize({ width: 800, height: 600 });
  const ways = [
    ["#changes/protobuf", button(change(page, "Remove a member from a oneof"), "BACKWARD rejects")],
    ["#changes/json-schema", button(change(page, "Remove a required property"), "FORWARD rejects")],
    ["#examples", page.getByRole("button", { name: /Nullable is not optional/ })],
  ] as const;
  for (const [address, opener] of ways) {
    await page.goto(address);
    await expect(opener).toBeVisible();
    await expect(page.getByText("Checking…")).toHaveCount(0);
    await opener.scrollIntoViewIfNeeded();
    const top = await page.evaluate(() => scrollY);
    expect(top).toBeGreaterThan(300);
    await opener.click();
    await expectVerdict(page, "refused");
    await page.goBack();
    await expect(opener).toBeInViewport();
    await expect.poll(() => page.evaluate(() => scrollY)).toBe(top);
  }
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

for (const [address, file, sign] of [
  ["#learn", "page.js", "Start the course"],
  ["#learn", "page.wasm", "Start the course"],
  ["#learn/readers-and-writers", "avro.wasm", "writes with v1"],
  ["#changes/protobuf", "protobuf.wasm", "✕ fails"],
  ["#practice/protobuf", "protobuf.wasm", "Change 1 of 5"],
] as const) {
  test(`${address} says that ${file} could not be downloaded, and tries again`, async ({ page, watch }) => {
    watch.expectedErrors.push(new RegExp(file));
    await page.route(`**/${file}`, (route) => route.abort());
    await page.goto(address);
    await expect(page.getByText(/could not be (down)?loaded/).first()).toBeVisible();
    await expect(page.getByText("Checking…")).toHaveCount(0);
    await page.unrouteAll();
    await button(page, "Try again").first().click();
    await expect(page.getByText(sign).first()).toBeVisible();
  });
}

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
      await expect(page.getByText("Checking…")).toHaveCount(0);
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
    for (const [name, sign] of [["Course", "1 of 2 done"], ["Practice", "Change 1 of 5"], ["Common changes", "misreads"], ["Examples", "A dropped field"]] as const) {
      await page.getByRole("navigation", { name: "Learning" }).getByRole("link", { name }).click();
      await expect(page.getByRole("main")).toContainText(sign);
      await check();
    }
  });
}

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 } });

  test("the table's header never hides the focused answer", async ({ page }) => {
    await page.goto("#changes/avro");
    await expect(page.locator(".table-answer").first()).toBeVisible();
    await expect(page.getByText("Checking…")).toHaveCount(0);
    await page.locator(".table-answer").last().focus();
    for (let presses = 0; presses < 60; presses++) {
      await page.keyboard.press("Shift+Tab");
      const [header, focused] = [await page.locator("thead").boundingBox(), await page.locator(":focus").boundingBox()];
      expect(focused?.y).toBeGreaterThanOrEqual((header?.y ?? 0) + (header?.height ?? Infinity));
    }
  });

  test("a practice change comes before the questions about it", async ({ page }) => {
    await page.goto("#practice/avro");
    await expect(page.locator(".cm-content")).toBeInViewport();
  });
});
