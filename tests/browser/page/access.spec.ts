import type { Locator, Page } from "@playwright/test";
import { accessibilityProblems, expect, expectVerdict, fragment, test } from "../harness";
import { AVRO, record, reviewOf } from "../harness/samples";
import { dialog, drop, ID, notice, olderEditor, openTab, press, settled, share, tabs, visit, withField } from "./actions";

async function expectAccessible(page: Page, view: string): Promise<void> {
  await settled(page);
  expect(await accessibilityProblems(page), view).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth), `${view} is too wide`).toBeLessThanOrEqual(0);
}

for (const [colorScheme, width] of [["light", 1440], ["dark", 390]] as const) {
  test(`every view is accessible and fits, ${colorScheme} at ${width} px`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    await visit(page);
    await press(page, "Rename, move or remove v3");
    await expectAccessible(page, "the example");
    await page.keyboard.press("Escape");
    const openers = [
      ...["Open", "Settings", "Mark a change of meaning or a rename", "Assumptions"].map((name) => () => press(page, name)),
      ...["Copy a link", "Embed it in a page"].map((name) => () => share(page, name)),
    ];
    for (const open of openers) {
      await open();
      await expectAccessible(page, (await dialog(page).getAttribute("aria-label")) ?? "");
      await page.keyboard.press("Escape");
    }
    await expect(page.getByRole("button", { name: "Share" })).toBeFocused();
    await press(page, "Try my own message");
    await expectAccessible(page, "the user's own message");
    await press(await openTab(page, "All version pairs"), /^v1 reading v3 data/);
    await expectAccessible(page, "a pair");
    const history = Array.from({ length: 12 }, (_, at) => withField(`field_${at}`));
    await visit(page, reviewOf([...history, "{", record([ID, { name: "late", type: "int" }])]));
    await expectAccessible(page, "a long history with an error");
    await drop(page, { "all.json": JSON.stringify(["a", "b"].flatMap((subject) => AVRO.map((schema, at) => ({ subject, schema, version: at + 1 })))) });
    await expect(dialog(page)).toContainText("Show it");
    await expectAccessible(page, "the audit");
    await page.goto(`?embed&readonly${fragment(reviewOf(AVRO))}`);
    await expectAccessible(page, "a read-only embed");
  });
}

test("the chosen theme overrides the system's, and is remembered", async ({ page }) => {
  await visit(page);
  await press(page, "Settings");
  await page.getByRole("combobox", { name: "Theme" }).selectOption("Dark");
  await page.reload();
  await expect(page.locator(".skew")).toHaveCSS("color-scheme", "dark");
});

async function tabTo(page: Page, target: Locator): Promise<void> {
  for (let stop = 0; stop < 60; stop++) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press("Tab");
  }
  await expect(target).toBeFocused();
}

test("the keyboard alone picks a mode and a version, passes the editor, and applies a fix", async ({ page }) => {
  await visit(page, { ...reviewOf(AVRO), mode: "NONE" });
  const backward = page.getByRole("button", { name: /^BACKWARD / });
  await tabTo(page, backward);
  await page.keyboard.press("Enter");
  await expectVerdict(page, "refused");
  await expect(backward).toBeFocused();
  await tabTo(page, tabs(page).last());
  await page.keyboard.press("ArrowLeft");
  await expect(tabs(page).first()).toBeFocused();
  await expect(olderEditor(page)).toHaveAccessibleName("Schema of v1");
  await settled(page);
  await tabTo(page, page.locator(".fix button").first());
  await page.keyboard.press("Enter");
  await expectVerdict(page, "accepted");
  await expect(notice(page).getByRole("button", { name: "Undo" })).toBeFocused();
  await page.keyboard.press("Enter");
  await expectVerdict(page, "refused");
  await expect(page.locator(".cm-content:focus")).toHaveCount(1);
});
