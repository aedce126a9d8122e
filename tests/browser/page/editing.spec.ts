import { expect, expectVerdict, replaceText, test, verdict } from "../harness";
import { AVRO, record, reviewOf } from "../harness/samples";
import { chooseMode, editor, findings, ID, notice, paste, press, settled, tabs, visit, withField } from "./actions";

test("it opens on an example that the registry accepts and that breaks a consumer", async ({ page }) => {
  await visit(page);
  await expectVerdict(page, "accepted");
  await expect(verdict(page)).toHaveAttribute("data-order", "consumers-first");
  await expect(verdict(page)).toContainText("carrier breaks");
  await expect(page.getByRole("textbox")).toHaveAccessibleName("Schema of v3");
  await expect(editor(page)).not.toContainText("depot_code");
  await expect(page.locator(".removed [data-text*=depot_code]")).toBeVisible();
});

test("each mode shows its own answer, and the headline follows the chosen one", async ({ page }) => {
  await visit(page);
  const modes = page.getByRole("group", { name: "Mode" }).getByRole("button");
  await expect(modes).toHaveText([/accepts/, /accepts/, /refuses/, /refuses/, /refuses/, /refuses/, /accepts/]);
  await chooseMode(page, "FORWARD");
  await expectVerdict(page, "refused");
  await expect(findings(page)).toContainText("READER_FIELD_MISSING_DEFAULT_VALUE");
  await chooseMode(page, "NONE");
  await expectVerdict(page, "accepted");
});

test("typing breaks a schema, marks the line, and mends it", async ({ page }) => {
  await visit(page);
  await editor(page).press("ControlOrMeta+End");
  await page.keyboard.press("Backspace");
  await expectVerdict(page, "invalid");
  await expect(page.locator(".cm-line.marked-bad")).toHaveCount(1);
  await expect(page.locator(".cm-line.marked-bad")).not.toHaveAttribute("title", /depot_code/);
  await expect(page.getByRole("button", { name: /^v1 reading v2 data: safe/ })).toBeVisible();
  await page.keyboard.type("}");
  await expectVerdict(page, "accepted");
  await expect(page.locator(".cm-line.marked-bad")).toHaveAttribute("title", /depot_code/);
});

test("a pasted schema is checked, and the editor's undo takes it back", async ({ page }) => {
  await visit(page, reviewOf([AVRO[0], AVRO[0]]));
  await paste(page, AVRO[1]);
  await expectVerdict(page, "refused");
  await expect(verdict(page)).toHaveAttribute("data-order", "producers-first");
  await expect(page.locator(".cm-line.marked-bad")).not.toHaveCount(0);
  await page.keyboard.press("ControlOrMeta+z");
  await expectVerdict(page, "accepted");
});

test("a finding goes to its line in another version, past characters outside the BMP", async ({ page }) => {
  const old = '{"type": "record", "name": "Order", "doc": "🚚🚚", "fields": [{"name": "depot", "type": "int"}]}';
  await visit(page, { ...reviewOf([old, record([])]), mode: "FORWARD" });
  await press(findings(page), "v1, line 1");
  await expect(editor(page)).toBeFocused();
  await expect(editor(page)).toHaveAccessibleName("Schema of v1");
  await expect(page.locator(".under-bad").first()).toHaveText(/^(\{|"depot")/);
  await expect(findings(page)).toContainText("depot");
});

test("versions are added, renamed, moved, soft-deleted, duplicated and removed, with undo", async ({ page }) => {
  await visit(page, { ...reviewOf(AVRO), services: [{ name: "shop", role: "producer", version: "v2" }] });
  await press(page, "+ Version");
  await expect(tabs(page)).toHaveText(["v1", "v2", "v3"]);
  await press(page, "v2");
  await press(page, "Rename, move or remove v2");
  await page.getByLabel("Name", { exact: true }).fill("v1");
  await page.keyboard.press("Enter");
  await expect(notice(page)).toContainText("already called v1");
  await page.getByLabel("Name", { exact: true }).fill("spring");
  await page.keyboard.press("Enter");
  await press(page, "Move earlier");
  await expect(tabs(page)).toHaveText(["spring", "v1", "v3"]);
  await expect(editor(page)).toContainText("quantity");
  await press(page, "v1");
  await page.getByLabel("Soft-deleted").check();
  await expect(verdict(page)).toHaveAttribute("data-order", "any");
  await press(page, "Duplicate");
  await expect(tabs(page)).toHaveText(["spring", /v1.*soft-deleted/, "v4", "v3"]);
  await expect(verdict(page)).toHaveAttribute("data-order", "producers-first");
  await press(page, "Remove");
  await expect(verdict(page)).toHaveAttribute("data-order", "any");
  await press(notice(page), "Undo");
  await expect(tabs(page)).toHaveCount(4);
  await expect(verdict(page)).toHaveAttribute("data-order", "producers-first");
  await press(page, "Redo");
  await expect(tabs(page)).toHaveCount(3);
});

test("an answer for older text is never shown as current", async ({ page }) => {
  await page.addInitScript(() => {
    // eslint-disable-next-line @typescript-eslint/unbound-method -- It is called with its worker.
    const post = Worker.prototype.postMessage;
    const held: (() => void)[] = [];
    const gate = { shut: false, open: () => ((gate.shut = false), held.splice(0).forEach((send) => send())) };
    Worker.prototype.postMessage = function (message: unknown) {
      const send = () => post.call(this, message);
      if (gate.shut) held.push(send);
      else send();
    };
    Object.assign(window, { gate });
  });
  await visit(page, reviewOf([AVRO[0], AVRO[0]]));
  await page.evaluate("gate.shut = true");
  await replaceText(page, withField("first"));
  await replaceText(page, AVRO[1]);
  await expect(editor(page)).toContainText("quantity");
  await expect(verdict(page)).toHaveCount(0);
  for (const panel of [".headline", ".version-bar", ".modes"]) {
    const busy = page.locator(`${panel} [aria-busy=true]`);
    await expect.poll(() => busy.evaluate((it) => getComputedStyle(it, "::after").visibility)).toBe("visible");
  }
  await page.evaluate("gate.open()");
  await expect(verdict(page)).toBeAttached();
  expect(await verdict(page).getAttribute("data-verdict")).toBe("refused");
});

test("at 100 versions the matrix shows a window, which the keyboard and the map move", async ({ page }) => {
  const fields = Array.from({ length: 100 }, (_, at) => ({ name: `f${at}`, type: "int", default: at === 49 ? undefined : 0 }));
  await visit(page, reviewOf(fields.map((_, at) => record([ID, ...fields.slice(0, at + 1)]))));
  await expect(page.locator(".matrix")).not.toContainText("to go");
  await expect(page.locator(".grid button")).toHaveCount(64);
  await page.locator(".map").click({ position: { x: 1, y: 1 } });
  await page.getByRole("button", { name: /^v1 reading v1 data/ }).focus();
  for (let step = 0; step < 7; step++) await page.keyboard.press("PageDown");
  await page.keyboard.press("ArrowRight");
  await expect(page.getByRole("button", { name: "v57 reading v2 data: fails, registry refuses" })).toBeFocused();
  await settled(page);
  await expect(findings(page)).toContainText("f49");
});

test("the matrix outlines the cells that the mode checks", async ({ page }) => {
  await visit(page);
  const checked = page.getByRole("button", { name: /checked by the mode/ });
  await expect(checked).toHaveAccessibleName(/^v3 reading v2 data/);
  await chooseMode(page, "FULL_TRANSITIVE");
  await expect(checked).toHaveCount(4);
});

test("schemas on one line are laid out, with their numbers as they were spelled", async ({ page }) => {
  const line = (name: string) => `{"type":"record","name":"Order","fields":[{"name":"id","type":"string"},{"name":"${name}","type":"double","default":1.50}]}`;
  await visit(page, reviewOf([line("tax"), line("vat")]));
  await press(page, "Lay out the JSON on several lines");
  await expect(page.locator(".cm-line.added")).toHaveText(/^ {2}"fields".*"vat".*1\.50/);
});

test("a long text with wrapped lines opens at its first change", async ({ page }) => {
  const fields = Array.from({ length: 200 }, (_, at) => ({ name: `f${at}`, type: "int", doc: "wraps onto more lines ".repeat(12) }));
  const versions = [fields, fields.toSpliced(150, 0, { name: "added", type: "int", doc: "" })];
  await visit(page, reviewOf(versions.map((it) => JSON.stringify({ type: "record", name: "Order", fields: it }, null, 2))));
  await expect(page.locator(".cm-line.added", { hasText: "added" })).toBeInViewport();
});
