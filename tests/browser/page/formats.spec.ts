import { expect, expectVerdict, test, verdict } from "../harness";
import { reviewOf } from "../harness/samples";
import { changes, dialog, drop, editor, notice, olderEditor, paste, pasteAtFocus, press, settled, visit } from "./actions";

const proto = (body: string) => `syntax = "proto3";\n${body}\n`;
const ORDER = proto('import "money.proto";\nmessage Order { string id = 1; Money total = 2; }');
const money = (type: string) => proto(`message Money { ${type} units = 1; }`);
const object = (properties: object) => JSON.stringify({ type: "object", properties }, null, 2);
const OPEN_OBJECTS = [object({ id: { type: "string" } }), object({ id: { type: "string" }, note: { type: "string" } })];

test("a Protobuf history is followed into its imports, which can be edited", async ({ page }) => {
  const versions = ["int64", "int32"].map((type) => ({ text: ORDER, files: { "money.proto": money(type) } }));
  await visit(page, { skew: 1, versions });
  await expectVerdict(page, "accepted");
  await expect(editor(page)).toHaveAccessibleName("money.proto of v2");
  await press(page, "Main schema");
  await expect(page.getByRole("button", { name: "money.proto (changed)" })).toBeVisible();
  await press(changes(page), /money\.proto, line 2/);
  await expect(page.getByRole("textbox", { name: "money.proto of v2" })).toBeFocused();
  await paste(page, money("int64"));
  await expect(verdict(page)).toHaveAttribute("data-order", "any");
});

test("a missing import is asked for, and goes to each version that lacks it", async ({ page }) => {
  await visit(page, reviewOf([ORDER, `${ORDER}// Second.`]));
  const chooser = page.waitForEvent("filechooser");
  await press(page, "Choose money.proto…");
  await (await chooser).setFiles({ name: "m.proto", mimeType: "text/plain", buffer: Buffer.from(money("int64")) });
  await expect(page.locator(".problems")).toHaveCount(0);
  await press(notice(page), "Undo");
  await expect(page.locator(".problems")).toContainText("money.proto");
  await drop(page, { "money.proto": money("int64") });
  await expect(page.locator(".problems")).toHaveCount(0);
  await press(page, "money.proto");
  await expect(olderEditor(page)).toContainText("units");
});

test("a missing import's text is pasted into the editor, and reaches every version that asks", async ({ page }) => {
  await visit(page, reviewOf([ORDER, `${ORDER}// Second.`, `${ORDER}// Third.`]));
  await press(page, "Paste its text");
  await expect(page.getByRole("textbox", { name: "money.proto of v3" })).toBeFocused();
  await expectVerdict(page, "accepted");
  await expect(page.locator(".problems")).toContainText("money.proto");
  await pasteAtFocus(page, money("int64"));
  await expect(notice(page)).toContainText("v1, v2 and v3");
  await expect(page.locator(".problems")).toHaveCount(0);
  await paste(page, money("string"));
  await expectVerdict(page, "refused");
  await expect(olderEditor(page)).toContainText("int64");
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.press("Delete");
  await expect(page.locator(".problems")).toContainText("money.proto");
  await expect(verdict(page)).not.toHaveAttribute("data-status", "invalid");
});

test("the root message and the JSON encoding change Protobuf's answer", async ({ page }) => {
  const both = (name: string, type: string) => proto(`message Order { string ${name} = 1; }\nmessage Ping { ${type} at = 1; }`);
  await visit(page, reviewOf([both("id", "int64"), both("key", "string")]));
  await expect(verdict(page)).toHaveAttribute("data-order", "none");
  await page.getByRole("combobox", { name: "Message to follow" }).selectOption("Order");
  await expect(verdict(page)).toHaveAttribute("data-order", "any");
  await press(page, "Settings");
  await dialog(page).getByLabel("sent as JSON").check();
  await expect(verdict(page)).toHaveAttribute("data-order", "none");
});

test("an optional property in an open object is explained, and a fix gets it accepted", async ({ page }) => {
  await visit(page, reviewOf(OPEN_OBJECTS));
  await expectVerdict(page, "refused");
  await press(page, "About this rule");
  await expect(changes(page)).toContainText("PROPERTY_ADDED_TO_OPEN_CONTENT_MODEL");
  await settled(page);
  for (const others of await changes(page).getByText("Other fixes").all()) await others.click();
  await press(changes(page), /LENIENT/);
  await expectVerdict(page, "accepted");
  await press(page, "Settings");
  await dialog(page).getByLabel("LENIENT").uncheck();
  await expectVerdict(page, "refused");
});

for (const format of ["JSON Schema", "Avro"]) {
  test(`a pair of samples is compared, and continued as ${format}`, async ({ page }) => {
    await visit(page, reviewOf(['{"id": "A1", "amount": 12}', '{"id": "A1", "amount": "12.00"}']));
    await expectVerdict(page, "refused");
    await expect(changes(page)).toContainText("amount");
    await page.getByText("The inferred schema", { exact: true }).click();
    await press(page, `Continue as ${format}`);
    await expect(editor(page)).toContainText(format === "Avro" ? '"fields"' : '"properties"');
    await expectVerdict(page, "refused");
    await press(notice(page), "Undo");
    await expect(editor(page)).toContainText("12.00");
  });
}

test("switching the registry changes a verdict, and each notes the other", async ({ page }) => {
  const order = (name: string) => proto(`package ${name};\nmessage Order { string id = 1; }`);
  await visit(page, reviewOf([order("shop"), order("store")]));
  await expectVerdict(page, "refused");
  await expect(page.locator(".caveat").last()).toContainText("Karapace");
  await page.getByRole("combobox", { name: "Registry" }).selectOption("Karapace");
  await expectVerdict(page, "accepted");
  await expect(page.locator(".caveat").last()).toContainText("Confluent");
});
