import { expect, expectVerdict, shot, test } from "../harness";
import { AVRO, record, reviewOf } from "../harness/samples";
import { changes, editor, findings, ID, notice, olderEditor, openTab, paste, press, visit } from "./actions";

const money = (scale: number) => record([ID, { name: "total", type: { type: "bytes", logicalType: "decimal", precision: 9, scale } }]);

test("an example message shows a silent misread side by side, and a field lights its bytes", async ({ page }) => {
  await visit(page, reviewOf([money(2), money(4)]));
  await expectVerdict(page, "accepted");
  const [written, read] = [changes(page).locator(".side").nth(0), changes(page).locator(".side").nth(1)];
  await expect(written.locator(".message .bad")).toContainText("total");
  await expect(read.locator(".message .bad")).toContainText("total");
  expect(await read.locator(".message .bad").innerText()).not.toBe(await written.locator(".message .bad").innerText());

  await press(changes(page), /^Bytes/);
  const line = written.getByText('"id"');
  const id = Buffer.from(JSON.parse((await line.innerText()).replace(/^.*?: |,$/g, "")) as string);
  await line.hover();
  const bytes = [id.length * 2, ...id].map((byte) => byte.toString(16).padStart(2, "0")).join(" ");
  await expect(changes(page).locator(".bytes .lit")).toHaveText(bytes);
  await page.mouse.move(0, 0);
  await written.locator(".message").press("ArrowDown");
  await expect(written.locator(".message .lit")).toContainText("total");
  await expect(changes(page).locator(".bytes .lit")).not.toHaveText(bytes);
});

test("a finding's rule is a click away", async ({ page }) => {
  await visit(page, reviewOf(AVRO));
  await expect(changes(page)).not.toContainText("READER_FIELD_MISSING_DEFAULT_VALUE");
  await press(changes(page), "About this rule");
  await expect(changes(page)).toContainText("READER_FIELD_MISSING_DEFAULT_VALUE");
});

test("a safe pair shows an example with what took its default", async ({ page }) => {
  await visit(page);
  await press(await openTab(page, "All version pairs"), /^v2 reading v1 data/);
  await expect(findings(page).locator(".marks")).toContainText("priority");
});

test("a finding that the registry rejects never has a green chip", async ({ page }) => {
  const object = (...names: string[]) => JSON.stringify({ type: "object", properties: Object.fromEntries(names.map((it) => [it, { type: "string" }])) });
  await visit(page, reviewOf([object("id"), object("id", "note")]));
  await expect(changes(page).locator(".chip")).toHaveCount(1);
  await expect(changes(page).locator(".chip.good")).toHaveCount(0);
  await press(await openTab(page, "All version pairs"), /^v2 reading v1 data/);
  await expect(findings(page).locator(".chip.bad")).toHaveCount(1);
  await expect(findings(page).locator(".chip.good")).toHaveCount(0);
});

test("my own message is read by every version, as JSON or as framed hex", async ({ page }) => {
  await visit(page);
  await press(changes(page), "Try my own message");
  const panel = page.getByRole("tabpanel");
  const input = panel.getByRole("textbox");
  await expect(input).toBeFocused();
  await input.fill('{"order_id": "Zoë-7", "priority": 3}');
  await expect(panel.locator(".side").last()).toContainText("Zoë-7");
  await expect(panel.locator(".side.broken").first()).toContainText("depot_code");
  await input.fill("00 00 00 00 11 04 51 39 0e");
  await expect(panel).toContainText("17");
  await expect(panel.locator(".side").last()).toContainText('"Q9"');
  await input.fill('{"order_id": "A1", "priority": "high"}');
  await expect(panel).toContainText("doesn't fit v3 at priority");
});

test("my own message names the version that it fits, keeps its writer, and stays with its review", async ({ page }) => {
  await visit(page);
  const panel = await openTab(page, "Try messages");
  const writer = panel.getByRole("combobox", { name: "Written with" }).locator("option:checked");
  await panel.getByRole("textbox").fill('{"order_id": "A1", "depot_code": "LHR", "priority": 1}');
  await press(panel, "Read it as v2 data");
  await expect(panel.locator(".side").first()).toContainText("LHR");
  await openTab(page, "Services");
  await press(changes(page), "Try my own message");
  await expect(writer).toHaveText("v2");
  await expect(panel.getByRole("textbox")).toHaveValue(/LHR/);
  await press(page, "New");
  await expect(panel.getByRole("textbox")).toHaveValue("");
});

test("many messages are counted for each consumer, from text and from a file, and follow an edit", async ({ page }) => {
  const withSymbols = (...symbols: string[]) => record([{ name: "state", type: { type: "enum", name: "State", symbols } }]);
  const services = [{ name: "billing", role: "consumer", version: "v1" }];
  await visit(page, { ...reviewOf([withSymbols("NEW"), withSymbols("NEW", "HELD")]), services });
  const panel = await openTab(page, "Try messages");
  await panel.getByRole("textbox").fill('{"state": "HELD"}');
  await expect(panel.getByRole("heading").first()).toHaveText("billing ✕ fails");
  await panel.getByRole("textbox").fill('{"state": "NEW"}\n{"state": "HELD"}\n{"state": 7}\noops');
  await expect(panel).toContainText("1 of 2 messages fails for billing");
  await expect(panel).toContainText("No version fits line 3");
  await expect(panel).toContainText("No version fits line 4: It isn't JSON");

  const lines = Array.from({ length: 10_000 }, (_, index) => JSON.stringify({ state: index < 37 ? "HELD" : "NEW" }));
  await panel.getByLabel("Read a file").setInputFiles({ name: "topic.jsonl", mimeType: "text/plain", buffer: Buffer.from(lines.join("\n")) });
  await expect(panel).toContainText("37 of 10,000 messages fail for billing");
  await expect(panel.locator(".side").first()).toContainText("HELD");
  await shot(page, "many-messages");
  await paste(page, withSymbols("NEW", "HELD", "GONE"), olderEditor(page));
  await expect(panel).not.toContainText("fail");
  await expect(panel).toContainText("No reader breaks on 10,000 messages");

  await panel.getByLabel("Read a file").setInputFiles({ name: "empty.jsonl", mimeType: "text/plain", buffer: Buffer.from("") });
  await expect(panel).toContainText("That file is empty.");
  await panel.getByLabel("Read a file").setInputFiles({ name: "one.bin", mimeType: "application/octet-stream", buffer: Buffer.from([2]) });
  await expect(panel.getByRole("textbox")).toHaveValue("02");
  await expect(panel.locator(".side").first()).toContainText("HELD");
});

test("many messages get no tick while a faulty service keeps them from the consumers", async ({ page }) => {
  const schema = record([{ name: "id", type: "string" }]);
  await visit(page, { ...reviewOf([schema, `${schema} `]), services: [{ name: "billing", role: "consumer", version: "v9" }] });
  const panel = await openTab(page, "Try messages");
  await panel.getByRole("textbox").fill('{"id": "a"}\n{"id": "b"}');
  const summary = panel.getByRole("heading").first();
  await expect(summary).toContainText("Skew couldn't try the listed consumers");
  await expect(summary.locator(".sign")).toHaveText("!");
});

test("a fix keeps the comments, changes the verdict, and can be undone", async ({ page }) => {
  await visit(page, reviewOf([AVRO[0], `// Agreed on Tuesday.\n${AVRO[1]}`]));
  await expectVerdict(page, "refused");
  await changes(page).locator(".fix button").first().click();
  await expectVerdict(page, "accepted");
  await expect(editor(page)).toContainText("default");
  await expect(editor(page)).toContainText("Agreed on Tuesday");
  await expect(notice(page)).toContainText("Edited v2");
  await press(notice(page), "Undo");
  await expectVerdict(page, "refused");
  await expect(editor(page)).not.toContainText("default");
});

test("a fix that edits a deployed version carries a caution", async ({ page }) => {
  await visit(page, { ...reviewOf([AVRO[1], AVRO[0]]), mode: "FORWARD" });
  await changes(page).getByText("Other fixes").click();
  await expect(changes(page).locator(".fix .warning").first()).toContainText("v1");
});
