import { expect, expectVerdict, test, verdict } from "../harness";
import { AVRO, record, reviewOf } from "../harness/samples";
import { dialog, editor, findings, ID, notice, press, settled, visit, withField } from "./actions";

const money = (scale: number) => record([ID, { name: "total", type: { type: "bytes", logicalType: "decimal", precision: 9, scale } }]);

test("a witness shows a silent misread side by side, and a field lights its bytes", async ({ page }) => {
  await visit(page, reviewOf([money(2), money(4)]));
  await expectVerdict(page, "accepted");
  const [written, read] = [findings(page).locator(".side").nth(0), findings(page).locator(".side").nth(1)];
  await expect(written.locator(".message .bad")).toContainText("total");
  await expect(read.locator(".message .bad")).toContainText("total");
  expect(await read.locator(".message .bad").innerText()).not.toBe(await written.locator(".message .bad").innerText());

  const line = written.getByText('"id"');
  const id = Buffer.from(JSON.parse((await line.innerText()).replace(/^.*?: |,$/g, "")) as string);
  await line.hover();
  const bytes = [id.length * 2, ...id].map((byte) => byte.toString(16).padStart(2, "0")).join(" ");
  await expect(written.locator(".bytes .lit")).toHaveText(bytes);
  await page.mouse.move(0, 0);
  await written.locator(".message").press("ArrowDown");
  await expect(written.locator(".message .lit")).toContainText("total");
  await expect(written.locator(".bytes .lit")).not.toHaveText(bytes);
});

test("a transition's chip never puts a tick on a warning, or a cross on a safe order", async ({ page }) => {
  await visit(page, reviewOf([money(2), money(4), record([ID]), AVRO[1]]));
  await expect(page.locator(".tabs .chip")).toHaveText(["! no safe order", "✓ consumers first", "✕ refused"]);
});

test("the headline is not said twice, and a finding's rule is a click away", async ({ page }) => {
  await visit(page, reviewOf([AVRO[1], AVRO[0], withField("note")]));
  await expect(verdict(page).getByText("v1 fails on v3 data.")).toHaveCount(1);
  const rule = findings(page).getByText("READER_FIELD_MISSING_DEFAULT_VALUE");
  await expect(rule).toBeHidden();
  await findings(page).getByText("Which rule?").click();
  await expect(rule).toBeVisible();
});

test("a safe pair shows an example with what took its default", async ({ page }) => {
  await visit(page);
  await press(page, /^v2 reading v1 data/);
  await expect(findings(page).locator(".marks")).toContainText("priority");
});

test("my own message is read by every version, as JSON or as framed hex", async ({ page }) => {
  await visit(page);
  await press(findings(page), "Try my own message");
  const input = dialog(page).getByRole("textbox");
  await input.fill('{"order_id": "Zoë-7", "priority": 3}');
  await expect(dialog(page).locator(".side").last()).toContainText("Zoë-7");
  await expect(dialog(page).locator(".side.broken").first()).toContainText("depot_code");
  await input.fill("00 00 00 00 11 04 51 39 0e");
  await expect(dialog(page)).toContainText("17");
  await expect(dialog(page).locator(".side").last()).toContainText('"Q9"');
  await input.fill('{"order_id": "A1", "priority": "high"}');
  await expect(dialog(page)).toContainText("does not fit v3 at priority");
});

test("a fix keeps the comments, mends the verdict, and can be undone", async ({ page }) => {
  await visit(page, reviewOf([AVRO[0], `// Agreed on Tuesday.\n${AVRO[1]}`]));
  await expectVerdict(page, "refused");
  await findings(page).locator(".fix button").first().click();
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
  await findings(page).getByText("Other fixes").click();
  await expect(findings(page).getByText("This edits v1").first()).toBeVisible();
});

test("the change list asks about a guessed rename and about meaning", async ({ page }) => {
  await visit(page, reviewOf([withDefault("price"), withDefault("amount")]));
  await expect(verdict(page)).not.toHaveAttribute("data-order", "any");
  await press(page.locator(".changes"), "No, unrelated");
  await expect(verdict(page)).toHaveAttribute("data-order", "any");

  await visit(page, reviewOf([withDefault("total", "In cents."), withDefault("total", "In euros.")]));
  await expect(page.locator(".changes")).toContainText("risky");
  await press(page, "Yes, its meaning changed");
  await expect(verdict(page)).toContainText("changed meaning");
  await press(page, "Mark a change of meaning or a rename");
  await press(dialog(page), "Withdraw");
  await settled(page);
  await expect(verdict(page)).not.toContainText("changed meaning");
});

function withDefault(name: string, doc?: string): string {
  return record([ID, { name, type: "long", default: 0, doc }]);
}
