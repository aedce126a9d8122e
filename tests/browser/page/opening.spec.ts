import { mkdir, writeFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { accessibilityProblems, expect, expectVerdict, fragment, replaceText, test, verdict } from "../harness";
import { AVRO, IDL, JSON_SCHEMA, PROTOBUF, record, reviewOf } from "../harness/samples";
import {
  changes, dialog, drop, editor, findings, ID, notice, olderEditor, paste, pasteAtFocus, press, tabs, visit, withField,
} from "./actions";

const entry = (subject: string, version: number, schema: string) => ({ subject, version, id: version, deleted: false, schema });
const answer = (subject: string, version: number, schema: string) => JSON.stringify(entry(subject, version, schema));
const exampleBanner = (page: Page) => page.getByText("This is an example.");

async function pasteOnPage(page: Page, text: string): Promise<void> {
  await page.getByRole("heading", { name: "Skew" }).click();
  await pasteAtFocus(page, text);
}

/** Keeps the engine from answering until the returned function is called. */
async function holdEngine(page: Page): Promise<() => void> {
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  await page.context().route("**/avro.wasm", (route) => held.then(() => route.continue()));
  return release;
}

for (const [format, [current, proposed]] of Object.entries({ Avro: AVRO, Protobuf: PROTOBUF, "JSON Schema": JSON_SCHEMA })) {
  test(`two pastes over the example give a clean review in ${format}`, async ({ page }) => {
    await visit(page);
    await paste(page, current, olderEditor(page));
    await expect(exampleBanner(page)).toBeHidden();
    await expect(editor(page)).toBeFocused();
    await pasteAtFocus(page, proposed);
    await expectVerdict(page, "refused");
    await expect(tabs(page)).toHaveCount(2);
    await expect(page.locator("main")).not.toContainText("carrier");
  });
}

test("Undo brings back the example that a paste replaced", async ({ page }) => {
  await visit(page);
  await paste(page, PROTOBUF[0]);
  await press(notice(page), "Undo");
  await expect(exampleBanner(page)).toBeVisible();
  await expect(editor(page)).toContainText("OrderPicked");
});

test("pastes that come before the engine has loaded all reach the clean review", async ({ page }) => {
  const release = await holdEngine(page);
  await page.goto("");
  await paste(page, AVRO[0], olderEditor(page));
  await paste(page, AVRO[1]);
  release();
  await expect(exampleBanner(page)).toBeHidden();
  await expectVerdict(page, "refused");
  await expect(tabs(page)).toHaveCount(2);
});

test("a schema in another format takes what was typed after it to a new review, and the first stays whole", async ({ page }) => {
  await visit(page, reviewOf(AVRO));
  await paste(page, PROTOBUF[0]);
  await expect(notice(page)).toContainText("This is Protobuf");
  await page.keyboard.insertText("// typed later");
  await press(notice(page), "Start a new review with it");
  await expect(editor(page)).toContainText("typed later");
  await expect(olderEditor(page)).not.toContainText("record");
  await page.goBack();
  await expect(editor(page)).toContainText("quantity");
  await page.reload();
  await expect(editor(page)).toContainText("quantity");
  await expect(editor(page)).not.toContainText("message");
});

test("a registry's answers go in by number, once, and another subject's is asked about", async ({ page }) => {
  await visit(page);
  await press(page, "New");
  await paste(page, answer("orders-value", 2, AVRO[1]), olderEditor(page));
  await expect(page.getByRole("banner")).toContainText("orders-value");
  await paste(page, answer("orders-value", 1, AVRO[0]));
  await expect(notice(page)).toContainText("Added v1 before v2");
  await expectVerdict(page, "refused");
  await pasteOnPage(page, answer("orders-value", 2, AVRO[1]));
  await expect(notice(page)).toContainText("already has it");
  await pasteOnPage(page, answer("users-value", 3, AVRO[0]));
  await expect(notice(page)).toContainText("users-value");
  await pasteOnPage(page, '{"compatibilityLevel": "NONE"}');
  await expect(page.getByRole("button", { name: /^NONE /, pressed: true })).toBeVisible();
  await expect(tabs(page)).toHaveText(["v1", "v2"]);
});

test("a whole schema or answer pasted at the cursor is not glued on, and a field stays where it is put", async ({ page }) => {
  await visit(page, reviewOf([withField("a"), withField("b")]));
  await press(page, "+ Version");
  await pasteAtFocus(page, record([ID, { name: "b", type: "bytes", default: "" }]));
  await expect(notice(page)).toContainText("Put it in v3");
  await expectVerdict(page, "accepted");
  await editor(page).press("ControlOrMeta+End");
  await pasteAtFocus(page, '{"compatibilityLevel": "FULL"}');
  await expect(notice(page)).toContainText("set the mode to FULL");
  await expect(editor(page)).not.toContainText("compatibilityLevel");
  await editor(page).press("ControlOrMeta+End");
  await pasteAtFocus(page, '{"name": "note", "type": "string"}');
  await expectVerdict(page, "invalid");
  await expect(editor(page)).toContainText("note");
});

test("typing in the newest registered version starts a proposal, and a second try replaces that", async ({ page }) => {
  const versions = ["a", "b"].map((field, index) => ({ name: `v${index + 1}`, text: withField(field), registered: true }));
  await visit(page, { skew: 1, subject: "orders", versions });
  await editor(page).press("ControlOrMeta+End");
  await page.keyboard.type(" // mine");
  await expect(tabs(page)).toHaveText(["v1", "v2", "proposed"]);
  await expect(editor(page)).toContainText("} // mine");
  await expect(olderEditor(page)).not.toContainText("mine");

  await pasteOnPage(page, withField("second"));
  await press(notice(page), "Replace it");
  await expect(editor(page)).toContainText("second");
  await expect(tabs(page)).toHaveCount(3);

  await olderEditor(page).press("x");
  await expect(notice(page)).toContainText("the text that the registry holds as v2");
});

const api = (count: string, name = "string") =>
  `openapi: 3.1.0\ninfo: {title: Shop, version: "1"}\ncomponents:\n  schemas:\n    Count: {type: ${count}}\n    Name: {type: ${name}}\n`;

test("an edit to one subject's document reaches the other subjects", async ({ page }) => {
  const row = (name: string) => dialog(page).getByRole("row").filter({ has: page.getByRole("button", { name, exact: true }) });
  await visit(page);
  await press(page, "New");
  await paste(page, api("integer"), olderEditor(page));
  await paste(page, api("boolean"));
  await press(dialog(page), "Count");
  await expect(page.getByText("This answer covers only Count")).toBeVisible();
  await paste(page, api("integer", "boolean"));
  await expectVerdict(page, "accepted");
  await press(page, /^Subjects/);
  await expect(row("Name")).toContainText("Rejected");
  await expect(row("Count")).toContainText("Safe");
  await press(dialog(page), "Name");
  await expectVerdict(page, "refused");
});

test("a second API document stays in its editor when its list of subjects is closed", async ({ page }) => {
  await visit(page);
  await press(page, "New");
  await paste(page, api("integer"), olderEditor(page));
  await paste(page, api("boolean"));
  await expect(dialog(page)).toContainText("Count");
  await page.keyboard.press("Escape");
  await expect(editor(page)).toContainText("boolean");
  await expectVerdict(page, "refused");
});

test("the answer that the page asks for becomes the reference, and not a version", async ({ page }) => {
  const references = [{ name: "Money", subject: "money", version: 1 }];
  const uses = (version: number) => ({ ...entry("orders", version, record([{ name: "total", type: "Money", doc: `${version}` }])), references });
  await visit(page);
  await pasteOnPage(page, JSON.stringify([uses(1), uses(2)]));
  await expect(notice(page)).toContainText("/subjects/money/versions/1");
  await pasteOnPage(page, answer("money", 1, record([ID], "Money")));
  await expect(notice(page)).toContainText("as an import of v1 and v2");
  await expectVerdict(page, "accepted");
  await expect(tabs(page)).toHaveCount(2);
});

test("two events pasted together say so, and can be made two versions", async ({ page }) => {
  await visit(page);
  await press(page, "New");
  await paste(page, '{"id": 1, "depot": "A"}\n{"id": 2, "gift": true}', olderEditor(page));
  await press(notice(page), "Make each a version");
  await expect(editor(page)).toContainText("gift");
  await expect(olderEditor(page)).not.toContainText("gift");
  await expect(changes(page)).toContainText("depot");
});

test("the Open dialog takes pastes and drops itself, and keeps its text after an error", async ({ page }) => {
  await visit(page, reviewOf(AVRO));
  await replaceText(page, withField("mine"));
  await press(page, "Open");
  await page.keyboard.press("ControlOrMeta+z");
  await pasteAtFocus(page, "[1, 2, 3]");
  await press(dialog(page), "Open this text");
  await expect(dialog(page).getByRole("alert")).toContainText("version numbers");
  await expect(dialog(page).getByRole("textbox")).toHaveValue("[1, 2, 3]");
  await drop(page, { "v3.avsc": withField("late") });
  await expect(dialog(page)).toBeHidden();
  await expect(tabs(page)).toHaveCount(3);
  await expect(olderEditor(page)).toContainText("mine");
});

test("nothing is pasted behind another dialog", async ({ page }) => {
  await visit(page, reviewOf(AVRO));
  await press(page, "Settings");
  await pasteAtFocus(page, withField("behind"));
  await page.keyboard.press("Escape");
  await pasteOnPage(page, withField("in_front"));
  await expect(editor(page)).toContainText("in_front");
  await expect(tabs(page)).toHaveCount(3);
});

test("a link's unknown keys get a warning", async ({ page }) => {
  await visit(page, { ...reviewOf(AVRO), retention: 7 });
  await expect(notice(page)).toContainText("retention_days");
});

test("a registry's answer pasted in the editor becomes its schema", async ({ page }) => {
  await visit(page, reviewOf([AVRO[0], AVRO[0]]));
  await paste(page, JSON.stringify(entry("orders-value", 2, AVRO[1])));
  await expect(notice(page)).toContainText("registry");
  await expect(editor(page)).not.toContainText("orders-value");
  await expectVerdict(page, "refused");
});

test("a pasted list of versions opens as a review of its own, and the back button leaves it", async ({ page }) => {
  await visit(page);
  await paste(page, JSON.stringify(AVRO.map((schema, at) => entry("orders-value", at + 7, schema))));
  await expect(tabs(page)).toHaveText(["v7", "v8"]);
  await page.goBack();
  await expect(editor(page)).toContainText("OrderPicked");
});

test("dropped files open in natural order, and one more joins them", async ({ page }) => {
  await visit(page);
  await drop(page, { "v10.avsc": AVRO[1], "v2.avsc": AVRO[0] });
  await expect(tabs(page)).toHaveText(["v2", "v10"]);
  await expectVerdict(page, "refused");
  await drop(page, { "v11.avsc": withField("late") });
  await expect(tabs(page)).toHaveCount(3);
  await expect(editor(page)).toContainText("late");
  await press(notice(page), "Open it on its own instead");
  await expect(olderEditor(page)).toContainText("late");
  await expect(tabs(page)).toHaveCount(2);
});

test("a chosen folder of IDL opens without its stray files, with findings on its own lines", async ({ page }, info) => {
  const folder = info.outputPath("orders");
  await mkdir(folder, { recursive: true });
  for (const [at, text] of IDL.entries()) await writeFile(`${folder}/v${at + 1}.avdl`, text);
  await writeFile(`${folder}/package.json`, '{"name": "schemas"}');
  await visit(page);
  await press(page, "Open");
  const chooser = page.waitForEvent("filechooser");
  await press(dialog(page), "Choose a folder…");
  await (await chooser).setFiles(folder);
  await expectVerdict(page, "refused");
  await expect(notice(page)).toContainText("Skipped orders/package.json");
  await expect(editor(page).locator(".marked-bad")).toContainText("int quantity");
});

test("a container file shows its schema and its first records", async ({ page }) => {
  const long = (value: number): number[] => (value < 64 ? [value * 2] : [((value * 2) & 127) | 128, value >> 6]);
  const text = (value: string) => [...long(value.length), ...Buffer.from(value)];
  const sync = Array<number>(16).fill(7);
  const header = [...Buffer.from("Obj\x01"), 2, ...text("avro.schema"), ...text(record([ID])), 0, ...sync];
  await visit(page);
  await drop(page, { "orders.avro": [...header, 4, ...long(6), ...text("A1"), ...text("B2"), ...sync] });
  await expect(page.getByRole("group", { name: "Records" })).toHaveText('{"id":"A1"} {"id":"B2"}');
  await expect(editor(page)).toContainText("Order");
});

const time = (logicalType: string) => record([{ name: "at", type: { type: "long", logicalType } }]);
const EXPORT = JSON.stringify([
  entry("calm", 1, AVRO[0]),
  entry("calm", 2, withField("note")),
  entry("clock", 1, time("timestamp-millis")),
  entry("clock", 2, time("timestamp-micros")),
  { ...entry("broken", 1, '{"type": "record"'), references: [{ name: "Gone", subject: "gone", version: 1 }] },
  { ...entry("pings", 1, PROTOBUF[0]), schemaType: "PROTOBUF" },
]);

test("an export's subjects are assessed and audited across formats, and a flag opens its findings", async ({ page }) => {
  const row = (name: RegExp) => dialog(page).getByRole("row", { name });
  await visit(page);
  await drop(page, { "schemas.json": EXPORT });
  await expect(row(/^calm/)).toContainText("Safe to ship");
  await expect(row(/^clock/)).toContainText("Unsafe");
  await expect(row(/^broken/)).toContainText("Can't be checked");
  await expect(row(/^pings/)).toContainText("FULL_TRANSITIVE");
  await expect(dialog(page)).not.toContainText(/owner|approved/i);
  expect(await accessibilityProblems(page)).toEqual([]);
  await press(dialog(page), "Show it");
  await expect(findings(page)).toContainText("misreads");
  await press(page, "Subjects (4)");
  await press(dialog(page), "pings");
  await expect(editor(page)).toContainText("message Order");
  await expect(page.locator(".notices")).not.toContainText("Gone");
});

test("subjects are filtered while typing, and keep their edits through a reload", async ({ page }) => {
  await visit(page);
  await drop(page, { "schemas.json": EXPORT });
  await dialog(page).getByLabel("Find a subject").pressSequentially("CAL");
  await expect(dialog(page).getByRole("button", { name: "clock" })).toBeHidden();
  await press(dialog(page), "calm");
  await expect(editor(page)).toContainText("note");
  await replaceText(page, withField("mine"));
  await page.reload();
  for (const [subject, text] of Object.entries({ clock: "timestamp", calm: "mine" })) {
    await press(page, "Subjects (4)");
    // The rows are sorted again when the last subject has been checked.
    await expect(dialog(page).getByRole("row", { name: /^pings/ })).toContainText("FULL_TRANSITIVE");
    await press(dialog(page), subject);
    await expect(editor(page)).toContainText(text);
  }
});

test("a question and its answers fit a phone", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await visit(page, reviewOf(AVRO));
  await paste(page, PROTOBUF[0]);
  for (const button of ["Start a new review with it", "Undo the paste"]) {
    await expect(notice(page).getByRole("button", { name: button })).toBeInViewport({ ratio: 1 });
  }
  await press(notice(page), "Undo the paste");
  await expect(editor(page)).toContainText("quantity");
});

test("every column of the audit is in sight on a phone", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await visit(page);
  await drop(page, { "schemas.json": EXPORT });
  const misreads = dialog(page).getByRole("row", { name: /^clock/ }).getByRole("cell", { name: "v1, v2" });
  await expect(misreads).toBeVisible();
  const box = await misreads.boundingBox();
  expect(box && box.x + box.width).toBeLessThanOrEqual(390);
});

test("there is no editor to type in until a link has opened", async ({ page }) => {
  const release = await holdEngine(page);
  await page.goto(fragment(reviewOf(AVRO)));
  await expect(page.locator("[data-arriving]")).toBeVisible();
  await expect(editor(page)).toHaveCount(0);
  const typing = replaceText(page, withField("mine"));
  release();
  await typing;
  await expectVerdict(page, "accepted");
  await expect(editor(page)).toContainText("mine");
});

test("input that can't be used names its cause and changes nothing", async ({ page }) => {
  await visit(page, reviewOf(AVRO));
  await drop(page, { "v1.avsc": [0x7b, 0x22, 0xe9, 0x22, 0x7d] });
  await expect(notice(page)).toContainText("UTF-8");
  await paste(page, '{"error_code": 40401, "message": "Subject not found."}');
  await expect(notice(page)).toContainText("Subject not found");
  await pasteOnPage(page, "https://registry.example/subjects");
  await expect(notice(page)).toContainText("address");
  await pasteOnPage(page, PROTOBUF[0]);
  await expect(notice(page)).toContainText("This is Protobuf");
  await expect(tabs(page)).toHaveCount(2);
  await expect(editor(page)).toContainText("quantity");
});

test("markup in a field name, a doc, a service name and a link stays text", async ({ page }) => {
  const markup = (where: string) => `<img src=x onerror=alert(1) id=${where}>`;
  const link = '<a href="javascript:alert(1)">[x](javascript:alert(1))</a>';
  const schema = (type: string) => JSON.stringify({ type: "object", description: link + type, properties: { [markup("field")]: { type } } });
  await visit(page, {
    skew: 1,
    subject: link,
    versions: [{ name: markup("version"), text: schema("string") }, { name: "v2", text: schema("integer") }],
    services: [
      { name: "shop", role: "producer", version: markup("version") },
      { name: markup("service"), role: "consumer", version: markup("version") },
    ],
  });
  await expect(verdict(page)).toContainText(markup("service"));
  await expect(changes(page)).toContainText(markup("field"));
  await expect(page.getByRole("banner")).toContainText(link);
  await expect(page.locator(".skew img:not(.cm-widgetBuffer), a[href^=javascript]")).toHaveCount(0);
});
