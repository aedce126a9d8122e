import { readFile } from "node:fs/promises";
import type { Locator, Page } from "@playwright/test";
import { accessibilityProblems, expect, test, verdict } from "./harness";
import { record } from "./harness/samples";
import { chooseMode, dialog, expectStatus, ID, notice, openTab, press, settled, share, visit } from "./page/actions";

const scenario = async (name: string) =>
  JSON.parse(await readFile(`crates/engine/tests/reviews/${name}.json`, "utf8")) as { versions: { text: string }[] };

const RECORD = "Write a decision record";
const SHOP = { name: "shop", role: "producer", version: "v1" };
const BILLING = { name: "billing", role: "consumer", version: "v1" };
const versions = (...fields: object[][]) => fields.map((extra) => ({ text: record([ID, ...extra]) }));
const droppedField = { skew: 1, versions: versions([{ name: "depot", type: "string" }], []) };

const steps = (page: Page) => page.locator(".steps > li");
const rows = (page: Page) => page.getByRole("group", { name: "Services" }).locator("tbody tr");
const status = (page: Page) => page.locator(".rollout").getByRole("status");

async function edit(page: Page, name: string): Promise<Locator> {
  await press(page, `Edit ${name}`);
  await expect(dialog(page).getByLabel("Name")).toBeFocused();
  return dialog(page);
}

/** The new name is selected, so typing replaces it. */
async function addService(page: Page, name: string): Promise<Locator> {
  await press(page, "+ Add a service");
  await expect(dialog(page).getByLabel("Name")).toBeFocused();
  await page.keyboard.type(name);
  await page.keyboard.press("Enter");
  await expect(dialog(page).getByLabel("Name")).toHaveValue(name);
  return dialog(page);
}

async function addConsumer(page: Page, name: string, needs: string[]): Promise<void> {
  const form = await addService(page, name);
  for (const need of needs) await form.getByRole("checkbox", { name: need, exact: true }).check();
  await form.getByText("How it decodes").click();
  await form.getByLabel("It decodes only the selected fields").check();
  await press(form, "Done");
}

async function savedReview(page: Page): Promise<{ services: object[]; reason?: string }> {
  const download = page.waitForEvent("download");
  await share(page, "Download as a file");
  return JSON.parse(await readFile(await (await download).path(), "utf8")) as { services: object[] };
}

test("two samples go through a generated migration to an exported record", async ({ page }) => {
  await visit(page, { skew: 1, subject: "subscription-renewed", versions: (await scenario("subscription-renewed")).versions });
  await press(await addService(page, "subscriptions"), "Done");
  await addConsumer(page, "billing", ["subscription_id", "customer_id", "plan"]);
  await addConsumer(page, "email", ["customer_id", "renewed_at"]);
  await addConsumer(page, "analytics", ["plan"]);
  await expect(page.locator(".break")).toContainText(["billing breaks", "email breaks", "analytics breaks"]);

  await openTab(page, "Rollout plan");
  await expect(page.locator(".rollout")).toContainText("There is no safe way to roll out v2");
  const migration = page.locator(".migration > ol > li");
  await expect(migration).not.toHaveCount(0);
  const offered = await migration.allInnerTexts();
  await press(page, "Insert v2-expand and v2");
  await expect(steps(page)).toContainText([
    "Upgrade subscriptions to v2-expand, writing both",
    "finish reading the v1 data",
    "Upgrade billing to v2",
    "Upgrade email to v2",
    "Upgrade analytics to v2",
    "Upgrade subscriptions to v2.",
  ]);
  await expect(steps(page)).toContainText(offered);

  await share(page, RECORD);
  await page.getByLabel("Decision", { exact: true }).fill("Ship in <two> steps");
  const download = page.waitForEvent("download");
  await press(page, "Download Markdown");
  const markdown = await readFile(await (await download).path(), "utf8");
  expect(markdown).toContain("# Schema decision: subscription-renewed");
  expect(markdown).toContain("Ship in \\<two\\> steps");
  expect(markdown).toContain("1. Upgrade `subscriptions` to `v2-expand`");

  await page.emulateMedia({ media: "print" });
  await expect(page.locator(".printout")).toContainText("Ship in <two> steps");
  await expect(verdict(page)).toBeHidden();
  await page.emulateMedia({ media: "screen" });

  const reopened = await page.context().newPage();
  await reopened.goto(/\]\((http[^)]+)\)/.exec(markdown)?.[1] ?? "");
  await openTab(reopened, "Rollout plan");
  await expect(steps(reopened)).toHaveCount(6);
});

test("the plan can be stepped through, and another order shows who breaks", async ({ page }) => {
  await visit(page);
  await press(page, "3-step plan");
  await expect(steps(page)).toContainText(["Register v3", "Upgrade carrier to v3", "Upgrade warehouse to v3"]);
  await press(page, "Try another order");
  await press(page, "Move step 3 up");
  await expect(status(page)).toHaveText("After step 2, carrier is broken.");
  await expect(page.locator(".timeline .broken")).toHaveText("✕ v1");
  await press(page, "Step through");
  await expect(status(page)).toHaveText("After step 1, nobody is broken.");
  await press(page, "Next step");
  await expect(status(page)).toHaveText("After step 2, carrier is broken.");
  await press(page, "Restore the plan");
  await expect(status(page)).toHaveText("After step 2, nobody is broken.");
});

test("an order that registers too late, or before the mode allows it, does not work", async ({ page }) => {
  await visit(page, { ...droppedField, services: [SHOP, BILLING] });
  await openTab(page, "Rollout plan");
  await press(page, "Try another order");
  await press(page, "Move step 1 down");
  await expect(status(page)).toHaveText("In this order, nobody is broken.");
  await press(page, "Move step 2 down");
  await expect(status(page)).toHaveText("Step 2 doesn't work. Until v2 is registered, shop can't write it.");

  await chooseMode(page, "FORWARD");
  await expect(steps(page).first()).toContainText("Set the mode to BACKWARD");
  await press(page, "Try another order");
  await press(page, "Move step 2 up");
  await expect(status(page)).toContainText("Step 1 doesn't work. The mode is FORWARD");
});

test("a service in both roles is one row, and is deployed once", async ({ page }) => {
  await visit(page, { skew: 1, versions: versions([], [{ name: "note", type: "string", default: "" }]), services: [BILLING] });
  await rows(page).getByLabel("Role").selectOption("both");
  await expect(rows(page)).toHaveCount(1);
  expect((await savedReview(page)).services).toEqual([{ ...BILLING, role: "producer" }, BILLING]);
  await openTab(page, "Rollout plan");
  await expect(steps(page)).toHaveText([/^Register v2/, /^Upgrade billing to v2/]);
});

test("the services that an AsyncAPI document names are a click away", async ({ page }) => {
  const text = JSON.stringify({
    asyncapi: "3.0.0",
    info: { title: "Orders", version: "1" },
    channels: { orders: { messages: { placed: { payload: { type: "object", properties: { id: { type: "string" } } } } } } },
    operations: { announce: { action: "send", channel: { $ref: "#/channels/orders" } } },
  });
  await visit(page, { skew: 1, versions: [{ text }, { text }] });
  await press(page, "+ announce (producer)");
  await expect(rows(page)).toContainText(["announce"]);
  await expect(page.getByRole("button", { name: "+ announce" })).toHaveCount(0);
});

test("a share and a pin reach the answer and the plan", async ({ page }) => {
  await visit(page);
  const form = await edit(page, "carrier");
  await form.getByText("Owner and traffic").click();
  await form.getByLabel("Share of traffic").fill("20 %");
  await form.getByLabel("Pinned").check();
  await press(form, "Done");
  await expectStatus(page, "unsafe");
  await expect(page.locator(".break")).toContainText("carrier, with 20% of traffic, breaks");
  await expect(await openTab(page, "Rollout plan")).toContainText("carrier stays on v1");
});

test("the form keeps what it can use, and says what it can't", async ({ page }) => {
  await visit(page, { ...droppedField, services: [SHOP, BILLING, { ...BILLING, name: "" }] });
  await press(await edit(page, "(no name)"), "Remove this service");
  const form = await edit(page, "billing");
  const commit = async (label: string, text: string) => {
    await form.getByLabel(label).fill(text);
    await form.getByLabel(label).press("Enter");
  };
  for (const [label, bad, message, good] of [
    ["Name", "", "needs a name", "ledger"],
    ["Name", "shop", "Another service has this name", "billing"],
    ["Days that it may replay", "a while", "whole number of days", "30 days"],
  ] as const) {
    await commit(label, bad);
    await press(form, "Done");
    await expect(form.getByRole("alert")).toContainText(message);
    await commit(label, good);
    await expect(form.getByRole("alert")).toHaveCount(0);
  }
  await press(form, "Done");
  await expect(rows(page).last()).toContainText("replays 30 days");
  await rows(page).last().getByLabel("Role").selectOption("producer");
  expect((await savedReview(page)).services).toEqual([SHOP, { ...BILLING, role: "producer" }]);
});

test("in a wide schema, a field is found by typing, and arrow keys select nothing", async ({ page }) => {
  const fields = Array.from({ length: 40 }, (_, index) => ({ name: `field_${index}`, type: "string" }));
  await visit(page, { skew: 1, versions: versions(fields, fields.slice(0, -1)), services: [SHOP, BILLING] });
  const form = await edit(page, "billing");
  await form.getByLabel("Find a field").fill("_39");
  await page.keyboard.press("Tab");
  for (const key of ["ArrowDown", "ArrowDown", "ArrowUp"]) await page.keyboard.press(key);
  await expect(form.locator(".needs input:checked")).toHaveCount(0);
  await form.getByLabel("field_39").check();
  await press(form, "Done");
  expect((await savedReview(page)).services[1]).toEqual({ ...BILLING, needs: ["field_39"] });
});

test("a consumer can read with the writer's schema, with its own, or with the latest version", async ({ page }) => {
  await visit(page, { ...droppedField, services: [SHOP, BILLING] });
  const outcome = rows(page).last().locator(".outcome");
  await expect(outcome).toContainText("fails");
  const form = await edit(page, "billing");
  await expect(form.getByLabel("Reader schema")).toBeHidden();
  await form.getByText("How it decodes").click();
  await form.getByLabel("Reader schema").selectOption("None: it uses the writer's");
  await expect(outcome).toContainText("not proved");
  await form.getByLabel("depot").check();
  await expect(outcome).toContainText("loses depot");
  await form.getByLabel("depot").uncheck();

  await form.getByLabel("Reader schema").selectOption("A schema of its own");
  await expect(outcome).toContainText("fails");
  await form.getByLabel("Its schema").fill(record([ID]));
  await page.keyboard.press("Tab");
  await expect(outcome).toContainText("reads it");

  await form.getByLabel("Reader schema").selectOption("The version that it runs");
  await expect(outcome).toContainText("fails");
  await form.getByLabel("Runs").selectOption("latest");
  await expect(outcome).toContainText("reads it");
});

test("a consumer's library decides its outcome", async ({ page }) => {
  const inNamespace = (namespace: string) => ({ text: JSON.stringify({ type: "record", name: "Order", namespace, fields: [ID] }) });
  await visit(page, { skew: 1, versions: [inNamespace("a"), inNamespace("b")], services: [SHOP, BILLING] });
  await expect(rows(page).last()).toContainText("reads it");
  await rows(page).last().getByLabel("Library").selectOption("Node (avsc)");
  await expect(rows(page).last().locator(".outcome")).toContainText("fails");
});

test("the advice keeps its answers, and leaves no reason behind for another mode", async ({ page }) => {
  await visit(page, droppedField);
  await press(page, "Which mode?");
  const question = dialog(page).getByLabel("Do some consumers stay on old versions");
  await question.check();
  await expect(dialog(page)).toContainText("AWS Glue: FORWARD_ALL");
  await press(dialog(page), "Use FORWARD_TRANSITIVE");
  await page.keyboard.press("Escape");
  await press(page, "Which mode?");
  await expect(question).toBeChecked();
  await page.keyboard.press("Escape");

  await chooseMode(page, "BACKWARD");
  await share(page, RECORD);
  await expect(page.getByLabel("Why this mode")).toHaveValue("");
  await expect(page.locator(".preview")).toContainText("Skew recommends FORWARD_TRANSITIVE. BACKWARD doesn't cover that.");
});

test("naming the record's owner leaves the advice alone", async ({ page }) => {
  await visit(page, { ...droppedField, services: [SHOP, { ...BILLING, owner: "finance" }] });
  await share(page, RECORD);
  await expect(page.locator(".preview")).toContainText("Skew recommends FORWARD.");
  await dialog(page).getByLabel("Owner").fill("finance");
  await page.keyboard.press("Enter");
  await expect(page.locator(".preview td").first()).toHaveText("finance");
  await expect(page.locator(".preview")).toContainText("Skew recommends FORWARD.");
});

test("a loophole opens as an example in which its victim breaks, with a way back", async ({ page }) => {
  await visit(page, { ...droppedField, versions: droppedField.versions.slice(0, 1), services: [SHOP, { ...BILLING, pinned: true }] });
  await press(page, "Which mode?");
  await press(dialog(page).getByRole("listitem").filter({ hasText: /^BACKWARD lets you/ }), "Open the example");
  await expectStatus(page, "unsafe");
  await expect(verdict(page)).toHaveAttribute("data-verdict", "accepted");
  await expect(page.locator(".break")).toContainText("billing breaks");
  await expect(notice(page)).toContainText("This example is not your review.");
  await press(page, "Back to my review");
  await expectStatus(page, "safe");
  await expect(rows(page).first()).toContainText("shop");
});

test("on a phone, outcomes, the timeline's labels and the record's tables are whole", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await visit(page, await scenario("replay-window"));
  const expectWhole = async (selector: string) => {
    await expect(page.locator(selector).first()).toBeVisible();
    const isCut = (it: Element) => it.getBoundingClientRect().right > 390 || it.scrollWidth > it.clientWidth + 1;
    for (const element of await page.locator(selector).all()) expect(await element.evaluate(isCut), selector).toBe(false);
  };
  await expectWhole(".services .outcome:has(.sign)");
  await openTab(page, "Rollout plan");
  await expect(page.locator(".timeline")).toContainText(/\d \(\d+ days\)/);
  await expectWhole(".timeline > span");
  await share(page, RECORD);
  await expectWhole(".preview td");
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`the review's views are accessible, ${colorScheme}`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await visit(page, await scenario("rename-with-defaults"));
    const expectAccessible = async (within: Locator, content: string) => {
      await expect(within).toContainText(content);
      await settled(page);
      expect(await accessibilityProblems(page)).toEqual([]);
      await page.keyboard.press("Escape");
    };
    await expectAccessible(await edit(page, "old-android-app"), "price");
    for (const [opener, content] of [["Age of old data", "v1"], ["Reviewing an API?", "Request"], ["Which mode?", "Pulsar"]] as const) {
      await press(page, opener);
      await expectAccessible(dialog(page), content);
    }
    await share(page, RECORD);
    await expectAccessible(dialog(page), "Rollout");
    await expectAccessible(await openTab(page, "Rollout plan"), "Insert");
    await press(page, "Insert v2-expand");
    await expectAccessible(page.locator(".rollout"), "Step through");
  });
}

test("after Insert, a new service starts before the migration, and the history fits a phone", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await visit(page, { skew: 1, versions: versions([{ name: "price", type: "double" }], [{ name: "price", type: "string" }]) });
  await openTab(page, "Rollout plan");
  await press(page, "Insert v2-expand and v2");
  await settled(page);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await openTab(page, "Services");
  await settled(page);
  const form = await addService(page, "shop");
  await expect(form.getByLabel("Runs").locator("option:checked")).toHaveText("v1");
});
