import { expect, expectVerdict, test, verdict } from "../harness";
import { AVRO, HISTORIES, record, reviewOf } from "../harness/samples";
import { changes, chooseMode, dialog, editor, expectStatus, findings, ID, notice, olderEditor, pasteAtFocus, press, settled, visit, withField } from "./actions";

const withDefault = (name: string, doc?: string) => record([ID, { name, type: "long", default: 0, doc }]);

test("it opens on an example that says so, with two versions side by side", async ({ page }) => {
  await visit(page);
  await expectVerdict(page, "accepted");
  await expectStatus(page, "ordered");
  await expect(verdict(page)).toHaveAttribute("data-order", "consumers-first");
  await expect(verdict(page).getByRole("heading")).toContainText("carrier");
  await expect(page.getByText("This is an example.")).toBeVisible();
  await expect(page.getByRole("textbox").last()).toHaveAccessibleName("Schema of v3");
  await expect(olderEditor(page).locator(".cm-changedLine")).toHaveText([/depot_code/]);
  await expect(editor(page).locator(".cm-changedLine")).toHaveCount(0);
});

for (const [width, height] of [[1440, 900], [1280, 800]] as const) {
  test(`the whole answer shows without scrolling at ${width}×${height}`, async ({ page }) => {
    await page.setViewportSize({ width, height });
    await visit(page);
    const answer = [verdict(page), page.locator(".change"), page.locator(".fix"), page.locator(".history")];
    for (const part of [...answer, page.locator(".cm-changedLine"), page.getByRole("tablist")]) {
      await expect(part).toBeInViewport({ ratio: 1 });
    }
    expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBe(height);
  });
}

const SAMPLES = ['{"id": "A1", "amount": 12}', '{"id": "A1", "amount": "12.00"}'] as const;

for (const [format, [current, proposed]] of Object.entries({ ...HISTORIES, samples: SAMPLES })) {
  test(`one click and two pastes give the answer: ${format}`, async ({ page }) => {
    await visit(page);
    await press(page, "Check my own schemas");
    await expect(page.getByRole("textbox", { name: "Schema of v1" })).toBeFocused();
    await pasteAtFocus(page, current);
    await expect(page.getByRole("textbox", { name: "Schema of v2" })).toBeFocused();
    await pasteAtFocus(page, proposed);
    await expectStatus(page, "rejected");
    await expect(changes(page).locator(".side.broken")).toBeVisible();
    await expect(page.locator("main")).not.toContainText(/carrier|This is an example/);
  });
}

test("a phone has one editor, which goes on to the proposed version after the first paste", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await visit(page);
  await expect(page.getByRole("textbox")).toHaveAccessibleName("Schema of v3");
  await expect(page.locator(".removed [data-text*=depot_code]")).toBeVisible();
  await press(page, "New");
  for (const [at, text] of AVRO.entries()) {
    await expect(page.getByRole("textbox", { name: `Schema of v${at + 1}` })).toBeFocused();
    await pasteAtFocus(page, text);
  }
  await expectStatus(page, "rejected");
});

test("each mode shows its own answer on the newest change, whatever came before", async ({ page }) => {
  await visit(page);
  const accepting = page.getByRole("group", { name: "Mode" }).getByRole("button", { name: /accepts$/ });
  await expect(accepting).toHaveText([/BACKWARD/, /_TRANSITIVE/, /NONE/]);
  await chooseMode(page, "FORWARD");
  await expectStatus(page, "rejected");
  await expect(page.locator(".definition")).toContainText("FORWARD");

  await visit(page, reviewOf([...AVRO, record([ID, { name: "quantity", type: "int" }, { name: "note", type: "string", default: "" }])]));
  await expectStatus(page, "safe");
  await expect(accepting).toHaveCount(5);
});

test("pointing at a term explains it", async ({ page }) => {
  await visit(page);
  await verdict(page).getByText("BACKWARD").hover();
  await expect(page.getByRole("tooltip")).toContainText("previous");
  await page.mouse.move(0, 0);
  await expect(page.getByRole("tooltip")).toHaveCount(0);
});

test("while a version does not parse, the change list does not say that nothing changed", async ({ page }) => {
  await visit(page, reviewOf([AVRO[0], AVRO[1].slice(0, -1)]));
  await expectStatus(page, "invalid");
  await expect(changes(page)).toContainText("until the error in v2 is fixed");
  await visit(page, reviewOf([AVRO[0], AVRO[0]]));
  await expect(changes(page)).toContainText("No changes yet");
});

test("a break outside the followed message is listed as not followed", async ({ page }) => {
  const both = (type: string) => `syntax = "proto3";\nmessage A { string id = 1; }\nmessage B { ${type} at = 1; }\n`;
  await visit(page, { ...reviewOf([both("int64"), both("string")]), message: "A", mode: "NONE" });
  await expect(changes(page).locator(".chip")).toHaveText(["not followed"]);
});

test("a setting that changes the verdict shows beside the answer", async ({ page }) => {
  const object = (...names: string[]) => JSON.stringify({ type: "object", properties: Object.fromEntries(names.map((it) => [it, { type: "string" }])) });
  await visit(page, reviewOf([object("id"), object("id", "note")]));
  await expectVerdict(page, "refused");
  await press(page, "Settings");
  await dialog(page).getByLabel("LENIENT").check();
  await page.keyboard.press("Escape");
  await expectVerdict(page, "accepted");
  await expect(verdict(page)).toContainText("LENIENT");
});

test("the library and the topic's settings reach the answer", async ({ page }) => {
  await visit(page, reviewOf([AVRO[0], withField("note")]));
  await press(page, "Settings");
  await dialog(page).getByRole("combobox", { name: "Consumers decode with" }).selectOption("Node (avsc)");
  await expect(page.locator(".footnote")).toContainText("avsc");
  await dialog(page).getByLabel("Retention").fill("a week");
  await page.keyboard.press("Enter");
  await expect(dialog(page).getByRole("alert")).toContainText("whole number");
  await dialog(page).getByLabel("message key").check();
  await expectStatus(page, "unsafe");
});

test("a rejection that no listed change explains shows its own cause", async ({ page }) => {
  await visit(page, { ...reviewOf([...AVRO, `${AVRO[1].replace('"Order",', '"Order", "doc": "Orders.",')}`]), mode: "BACKWARD_TRANSITIVE" });
  await expectStatus(page, "rejected");
  await expect(findings(page).getByRole("heading").first()).toHaveText("v3 reading v1 data");
  await expect(findings(page).locator(".side.broken")).toContainText("quantity");
});

test("a question leads the change list, and its answer can be seen and taken back", async ({ page }) => {
  const version = (name: string, symbols: string[]) => record([{ name: "kind", type: { type: "enum", name: "Kind", symbols } }, { name, type: "long", default: 0 }]);
  await visit(page, reviewOf([version("price", ["A"]), version("amount", ["A", "B"])]));
  await expectStatus(page, "needs-review");
  await press(page.locator(".change").first(), /not a rename/i);
  await expectStatus(page, "ordered");
  await expect(notice(page)).toContainText("price");
  await press(page.getByRole("list", { name: "Your answers" }), "Take back");
  await expectStatus(page, "needs-review");
});

test("the answers about every version between the two on screen are listed", async ({ page }) => {
  const version = (name: string) => record([{ name, type: "long", default: 0 }]);
  const versions = [{ text: version("price") }, { text: version("amount"), renamed: { price: "amount" } }, { text: `${version("amount")} ` }];
  await visit(page, { ...reviewOf([]), versions });
  await page.getByRole("combobox", { name: "Older version" }).selectOption("v1");
  const answers = page.getByRole("list", { name: "Your answers" });
  await expect(answers).toContainText("price was renamed to amount");
  await press(answers, "Take back");
  await expect(answers).toBeHidden();
});

test("a change of meaning is marked only when its button is pressed", async ({ page }) => {
  await visit(page, reviewOf([withDefault("total", "In cents."), withDefault("total", "In euros.")]));
  await expectStatus(page, "safe");
  await press(page, "Mark a change of meaning or a rename");
  await dialog(page).getByRole("combobox", { name: "New meaning of" }).selectOption("total");
  await settled(page);
  await expectStatus(page, "safe");
  await press(dialog(page), "Mark the meaning");
  await expect(verdict(page)).toHaveAttribute("data-status", /needs-review|unsafe/);
  await press(dialog(page), "Take back");
  await expectStatus(page, "safe");
});
