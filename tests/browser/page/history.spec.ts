import type { Page } from "@playwright/test";
import { expect, expectVerdict, test } from "../harness";
import { AVRO, record, reviewOf } from "../harness/samples";
import { changes, chooseMode, editor, findings, ID, olderEditor, openTab, paste, press, settled, tabs, visit, withField } from "./actions";

const arrows = (page: Page, kind: "checked" | "unchecked") => page.locator(kind === "checked" ? ".arcs path:not(.head, .unchecked)" : ".arcs .unchecked");

test("the picture has an arrow for each check, and a dashed one for each break that the mode doesn't see", async ({ page }) => {
  await visit(page);
  await expect(arrows(page, "checked")).toHaveCount(1);
  await expect(arrows(page, "unchecked")).toHaveCount(2);
  await press(page, "v1 and v2 can't read v3 data (not checked)");
  await expect(findings(page)).toContainText("v2 reading v3 data");
  await chooseMode(page, "FULL_TRANSITIVE");
  await expect(arrows(page, "checked")).toHaveCount(4);
  await expect(arrows(page, "unchecked")).toHaveCount(0);
});

test("a transition is green only if it is accepted and any order works", async ({ page }) => {
  const money = (scale: number) => record([ID, { name: "total", type: { type: "bytes", logicalType: "decimal", precision: 9, scale } }]);
  await visit(page, reviewOf([money(2), money(4), AVRO[1]]));
  await expect(page.locator(".transition .bad")).toHaveText(["no safe order", "rejected"]);
  await visit(page);
  await expect(page.locator(".transition .good")).toHaveText(["any order"]);
});

test("any two versions can be compared", async ({ page }) => {
  await visit(page);
  await page.getByRole("combobox", { name: "Older version" }).selectOption("v1");
  await expect(olderEditor(page)).toHaveAccessibleName("Schema of v1");
  await expect(changes(page).getByRole("heading", { level: 2 })).toHaveText("2 changes from v1 to v3");
});

test("long names are shortened to the part that differs", async ({ page }) => {
  const names = ["order-picked-event-2024-09", "order-picked-event-2024-10"];
  await visit(page, { skew: 1, versions: AVRO.map((text, at) => ({ text, name: names[at] })) });
  await expect(tabs(page)).toHaveText([/2024-09$/, /2024-10$/]);
  await expect(tabs(page).first()).toHaveAccessibleName(names[0] ?? "");
  expect(await tabs(page).first().evaluate((it) => it.scrollWidth <= it.clientWidth)).toBe(true);
});

test("a picked pair goes at the next edit, so a new break shows its finding", async ({ page }) => {
  await visit(page, reviewOf([AVRO[0], withField("note")]));
  await press(await openTab(page, "All version pairs"), /^v1 reading v1 data/);
  await expect(findings(page)).toBeVisible();
  await paste(page, AVRO[1]);
  await expectVerdict(page, "refused");
  await expect(changes(page).locator(".side.broken")).toContainText("quantity");
});

test("the table of pairs outlines those that the mode checks", async ({ page }) => {
  await visit(page);
  const checked = (await openTab(page, "All version pairs")).getByRole("button", { name: /checked by the mode/ });
  await expect(checked).toHaveAccessibleName(/^v3 reading v2 data/);
  await chooseMode(page, "FULL_TRANSITIVE");
  await expect(checked).toHaveCount(4);
});

test("on a phone a pair's findings open under the table, which stays in sight", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 700 });
  await visit(page);
  const panel = await openTab(page, "All version pairs");
  const cell = panel.getByRole("button", { name: /^v1 reading v3 data/ });
  await cell.press("Enter");
  await expect(panel.locator(".pair")).toContainText("depot_code");
  await expect(cell).toBeInViewport();
});

test("at 103 versions the picture folds, and the keyboard and the map reach every pair", async ({ page }) => {
  const fields = Array.from({ length: 103 }, (_, at) => ({ name: `f${at}`, type: "int", default: at === 49 ? undefined : 0 }));
  await visit(page, reviewOf(fields.map((_, at) => record([ID, ...fields.slice(0, at + 1)]))));
  await expect(page.locator(".history")).toBeInViewport({ ratio: 1 });
  await page.locator(".ticks .rejected").click();
  await expect(editor(page)).toHaveAccessibleName("Schema of v50");
  await expect(changes(page)).toContainText("f49");

  await openTab(page, "All version pairs");
  await expect(page.locator(".matrix")).not.toContainText("to go");
  await expect(page.locator(".grid button")).toHaveCount(64);
  await page.locator(".map").click({ position: { x: 1, y: 1 } });
  await page.getByRole("button", { name: /^v1 reading v1 data/ }).focus();
  for (let step = 1; step <= 7; step++) {
    await page.keyboard.press("PageDown");
    await expect(page.getByRole("button", { name: new RegExp(`^v${1 + step * 8} reading v1 data`) })).toBeFocused();
  }
  await page.keyboard.press("ArrowRight");
  await expect(page.getByRole("button", { name: "v57 reading v2 data: fails, registry rejects" })).toBeFocused();
  await settled(page);
  await expect(findings(page)).toContainText("f49");
});
