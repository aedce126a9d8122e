import { mkdir, writeFile } from "node:fs/promises";
import { expect, expectVerdict, fragment, replaceText, test, verdict } from "../harness";
import { AVRO, IDL, PROTOBUF, record, reviewOf } from "../harness/samples";
import { dialog, drop, editor, findings, ID, notice, paste, press, tabs, visit, withField } from "./actions";

const entry = (subject: string, version: number, schema: string) => ({ subject, version, id: version, schema });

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
  await expect(tabs(page)).toHaveCount(1);
});

test("a chosen folder of IDL opens, with findings on its own lines", async ({ page }, info) => {
  const folder = info.outputPath("orders");
  await mkdir(folder, { recursive: true });
  for (const [at, text] of IDL.entries()) await writeFile(`${folder}/v${at + 1}.avdl`, text);
  await visit(page);
  await press(page, "Open");
  const chooser = page.waitForEvent("filechooser");
  await press(dialog(page), "Choose a folder…");
  await (await chooser).setFiles(folder);
  await expectVerdict(page, "refused");
  await expect(page.locator(".cm-line.marked-bad")).toContainText("int quantity");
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

test("an export is audited across formats, and a flag opens its pair", async ({ page }) => {
  const time = (logicalType: string) => record([{ name: "at", type: { type: "long", logicalType } }]);
  const subjects = [
    entry("calm", 1, AVRO[0]),
    entry("clock", 1, time("timestamp-millis")),
    entry("clock", 2, time("timestamp-micros")),
    entry("broken", 1, '{"type": "record"'),
    { ...entry("pings", 1, PROTOBUF[0]), schemaType: "PROTOBUF" },
  ];
  await visit(page);
  await drop(page, { "schemas.json": JSON.stringify(subjects) });
  await expect(dialog(page).getByRole("row", { name: /^clock/ })).toContainText("v2");
  await expect(dialog(page).getByRole("row", { name: /^pings/ })).toContainText("FULL_TRANSITIVE");
  await expect(dialog(page)).toContainText("v1 is not checked");
  await expect(dialog(page)).not.toContainText(/owner|approved/i);
  await press(dialog(page), "Show it");
  await expect(findings(page)).toContainText("misreads");
  await press(page, "Subjects (4)");
  await press(dialog(page), "pings");
  await expect(editor(page)).toContainText("message Order");
});

test("there is no editor to type in until a link has opened", async ({ page, context }) => {
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  await context.route("**/avro.wasm", (route) => held.then(() => route.continue()));
  await page.goto(fragment(reviewOf(AVRO)));
  await expect(page.getByRole("heading", { name: "Opening…" })).toBeVisible();
  await expect(page.locator(".editor")).toHaveCount(0);
  const typing = replaceText(page, withField("mine"));
  release();
  await typing;
  await expectVerdict(page, "accepted");
  await expect(editor(page)).toContainText("mine");
});

test("a new review invites a schema, and shows no error until it has one", async ({ page }) => {
  await visit(page);
  await press(page, "Open");
  await press(dialog(page), "New review");
  await expect(verdict(page)).toContainText("Paste a schema to begin.");
  await expect(page.locator(".problems, .marked-bad, .tabs .bad, .notes")).toHaveCount(0);
  await replaceText(page, "{");
  await expect(verdict(page)).toContainText("v1 does not parse.");
  await expect(page.locator(".problems")).toBeVisible();
  await replaceText(page, AVRO[0]);
  await expect(page.locator(".notes > p")).toContainText("Not checked");
  await expect(page.locator(".notes details")).not.toContainText("Not checked");
});

test("input that cannot be used names its cause and changes nothing", async ({ page }) => {
  await visit(page);
  await drop(page, { "v1.avsc": [0x7b, 0x22, 0xe9, 0x22, 0x7d] });
  await expect(notice(page)).toContainText("UTF-8");
  await expect(tabs(page)).toHaveCount(3);
  await paste(page, PROTOBUF[0]);
  await expectVerdict(page, "invalid");
  await expect(verdict(page)).toContainText("Protobuf");
  await press(notice(page), "Start a new review with it");
  await expectVerdict(page, "accepted");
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
  await expect(findings(page)).toContainText(markup("field"));
  await expect(page.getByRole("banner")).toContainText(link);
  await expect(page.locator(".skew img:not(.cm-widgetBuffer), a[href^=javascript]")).toHaveCount(0);
});
