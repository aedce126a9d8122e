import { expect, expectVerdict, fragment, test, verdict } from "../harness";
import { AVRO, PROTOBUF, record, reviewOf } from "../harness/samples";
import { changes, editor, notice, olderEditor, paste, pasteAtFocus, press, settled, tabs, visit, withField } from "./actions";

test("typing breaks a schema, marks the line, and fixes it", async ({ page }) => {
  await visit(page);
  await editor(page).press("ControlOrMeta+End");
  await page.keyboard.press("Backspace");
  await expectVerdict(page, "invalid");
  await expect(editor(page).locator(".marked-bad")).toHaveCount(1);
  await page.keyboard.type("}");
  await expectVerdict(page, "accepted");
  await expect(page.locator(".cm-line.marked-bad")).toHaveAttribute("title", /depot_code/);
});

test("both versions can be edited, and each paste is an undo step of its own", async ({ page }) => {
  await visit(page, reviewOf([AVRO[0], AVRO[0]]));
  await paste(page, withField("left"), olderEditor(page));
  await paste(page, withField("first"));
  await paste(page, withField("second"));
  await page.keyboard.press("ControlOrMeta+z");
  await expect(editor(page)).toContainText("first");
  await press(page, "Undo");
  await expect(editor(page)).not.toContainText("first");
  await expect(olderEditor(page)).toContainText("left");
  await editor(page).press("ControlOrMeta+z");
  await expect(olderEditor(page)).not.toContainText("left");
  await editor(page).press("ControlOrMeta+Shift+Z");
  await expect(olderEditor(page)).toContainText("left");
});

test("pastes in separate files are undone one at a time, each where it was made", async ({ page }) => {
  const proto = (body: string) => `syntax = "proto3";\n${body}\n`;
  const version = { text: proto('import "a.proto";\nimport "b.proto";\nmessage M { A a = 1; B b = 2; }'), files: { "a.proto": proto("message A {}"), "b.proto": proto("message B {}") } };
  await visit(page, { skew: 1, versions: [version, version] });
  for (const name of ["a", "b"]) {
    await press(page, `${name}.proto`);
    await expect(editor(page)).toHaveAccessibleName(`${name}.proto of v2`);
    await paste(page, proto(`message ${name.toUpperCase()} { int32 new_${name} = 1; }`));
  }
  await press(page, "Undo");
  await expect(editor(page)).not.toContainText("new_b");
  await expect(changes(page)).toContainText("new_a");
  await press(page, "Undo");
  await expect(editor(page)).toHaveAccessibleName("a.proto of v2");
  await expect(changes(page)).toContainText("No changes yet");
});

test("a fix that was undone does not come back with Ctrl+Z in the editor", async ({ page }) => {
  await visit(page, reviewOf(AVRO));
  await page.locator(".fix button").first().click();
  await expectVerdict(page, "accepted");
  await press(notice(page), "Undo");
  await editor(page).press("ControlOrMeta+z");
  await expectVerdict(page, "refused");
  await expect(editor(page)).not.toContainText("default");
});

test("a new version takes the focus, so a paste goes into it", async ({ page }) => {
  await visit(page, reviewOf([AVRO[0], withField("note")]));
  await press(page, "+ Version");
  await expect(page.getByRole("textbox", { name: "Schema of v3" })).toBeFocused();
  await page.keyboard.press("ControlOrMeta+a");
  await pasteAtFocus(page, AVRO[1]);
  await expectVerdict(page, "refused");
  await expect(tabs(page)).toHaveText(["v1", "v2", "v3"]);
});

test("a change goes to its line in the older version, past characters outside the BMP", async ({ page }) => {
  const old = '{"type": "record", "name": "Order", "doc": "🚚🚚", "fields": [{"name": "depot", "type": "int"}]}';
  await visit(page, { ...reviewOf([old, record([])]), mode: "FORWARD" });
  await press(page.locator(".change").first(), "v1, line 1");
  await expect(page.getByRole("textbox", { name: "Schema of v1" })).toBeFocused();
  await expect(olderEditor(page).locator(".under-bad").first()).toHaveText(/^(\{|"depot)/);
});

test("versions are renamed, moved, soft-deleted, duplicated and removed, with undo", async ({ page }) => {
  const menu = (name: string) => press(page, `Rename, move or remove ${name}`);
  const names = page.getByRole("combobox", { name: "Older version" }).getByRole("option");
  await visit(page, { ...reviewOf([...AVRO, AVRO[1]]), services: [{ name: "shop", role: "producer", version: "v2" }] });
  await menu("v2");
  await page.getByLabel("Name", { exact: true }).fill("v1");
  await page.keyboard.press("Enter");
  await expect(notice(page)).toContainText("already called v1");
  await page.getByLabel("Name", { exact: true }).fill("spring");
  await page.keyboard.press("Enter");
  await press(page, "Move earlier");
  await expect(tabs(page)).toHaveText(["spring", "v1", "v3"]);
  await expect(page.getByRole("tabpanel")).toContainText("spring");
  await menu("v1");
  await page.getByLabel("Soft-deleted").check();
  await expect(verdict(page)).toHaveAttribute("data-order", "any");
  await press(page, "Duplicate");
  await expect(names).toHaveText(["spring", "v1", "v4"]);
  await expect(verdict(page)).toHaveAttribute("data-order", "producers-first");
  await menu("v4");
  await press(page, "Remove");
  await expect(verdict(page)).toHaveAttribute("data-order", "any");
  await press(notice(page), "Undo");
  await expect(names).toHaveCount(3);
  await press(page, "Redo");
  await expect(names).toHaveCount(2);
});

test("a double click on Remove removes one version", async ({ page }) => {
  await visit(page);
  await press(page, "Rename, move or remove v3");
  await page.getByRole("button", { name: "Remove", exact: true }).dblclick();
  await settled(page);
  await expect(tabs(page)).toHaveText(["v1", "v2"]);
});

test("the panes are resized by dragging and by keyboard", async ({ page }) => {
  await visit(page);
  const widthOf = async (selector: string) => (await page.locator(selector).boundingBox())?.width ?? 0;
  const [older, answer] = [await widthOf(".cm-merge-a"), await widthOf(".answer-column")];
  await page.getByRole("separator", { name: "Resize the editors" }).hover();
  await page.mouse.down();
  await page.mouse.move(older - 150, 500);
  await page.mouse.up();
  await expect.poll(() => widthOf(".cm-merge-a")).toBeLessThan(older - 140);
  await page.getByRole("separator", { name: "Resize the answer" }).press("ArrowLeft");
  await expect.poll(() => widthOf(".answer-column")).toBeGreaterThan(answer);
});

test("the notice of a failed download goes once the engine answers", async ({ page, watch }) => {
  watch.expectedErrors.push(/Failed to load resource/);
  await visit(page);
  await page.route("**/protobuf.wasm", (route) => route.abort());
  await page.goto(fragment({ ...reviewOf(PROTOBUF), format: "protobuf" }));
  await expect(notice(page).getByRole("button", { name: "Try again" })).toBeVisible();
  await page.unrouteAll();
  await press(notice(page), "Try again");
  await expectVerdict(page, "refused");
  await expect(notice(page)).toHaveCount(0);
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
  await paste(page, withField("first"));
  await paste(page, AVRO[1]);
  await expect(editor(page)).toContainText("quantity");
  await expect(verdict(page)).toHaveCount(0);
  for (const panel of [".answer-card", ".history", ".modes"]) {
    const busy = page.locator(`${panel} [aria-busy=true]`);
    await expect.poll(() => busy.evaluate((it) => getComputedStyle(it, "::after").visibility)).toBe("visible");
  }
  await page.evaluate("gate.open()");
  await expect(verdict(page)).toBeAttached();
  expect(await verdict(page).getAttribute("data-verdict")).toBe("refused");
});

test("schemas on one line are laid out, with their numbers as they were spelled", async ({ page }) => {
  const line = (name: string) => `{"type":"record","name":"Order","fields":[{"name":"id","type":"string"},{"name":"${name}","type":"double","default":1.50}]}`;
  await visit(page, reviewOf([line("tax"), line("vat")]));
  await press(page, "Lay out the JSON on several lines");
  await expect(editor(page).locator(".cm-changedLine")).toHaveText(/^ {2}"fields".*"vat".*1\.50/);
});

test("a long text with wrapped lines opens at its first change", async ({ page }) => {
  const fields = Array.from({ length: 200 }, (_, at) => ({ name: `f${at}`, type: "int", doc: "wraps onto more lines ".repeat(12) }));
  const versions = [fields, fields.toSpliced(150, 0, { name: "added", type: "int", doc: "" })];
  await visit(page, reviewOf(versions.map((it) => JSON.stringify({ type: "record", name: "Order", fields: it }, null, 2))));
  await expect(editor(page).locator(".cm-changedLine", { hasText: "added" })).toBeInViewport();
});

test("typing goes on in the same version when a wider window shows both", async ({ page }) => {
  await page.setViewportSize({ width: 500, height: 900 });
  await visit(page, reviewOf(AVRO));
  await editor(page).focus();
  await page.setViewportSize({ width: 1440, height: 900 });
  await expect(olderEditor(page)).toHaveAccessibleName("Schema of v1");
  await expect(editor(page)).toBeFocused();
});
