import { readFile } from "node:fs/promises";
import { randomBytes } from "node:crypto";
import type { Page } from "@playwright/test";
import { expect, expectVerdict, fragment, replaceText, test, verdict } from "../harness";
import { AVRO, IDL, JSON_SCHEMA, record, reviewOf } from "../harness/samples";
import { chooseMode, dialog, drop, editor, notice, press, visit, withField } from "./actions";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

async function expectStored(page: Page, text: string): Promise<void> {
  await expect.poll(() => page.evaluate(() => Object.values(localStorage).join())).toContain(text);
}

async function copied(page: Page, what: string): Promise<string> {
  await expect(dialog(page).getByRole("status")).toHaveText(`${what} copied.`);
  return page.evaluate(() => navigator.clipboard.readText());
}

test("work survives a reload that follows the last keystroke at once", async ({ page }) => {
  await visit(page);
  await chooseMode(page, "FULL");
  await replaceText(page, withField("mine"));
  await page.reload();
  await expect(editor(page)).toContainText("mine");
  await expect(page.getByRole("button", { name: /^FULL /, pressed: true })).toBeVisible();
});

test("a link never overwrites saved work, even once edited", async ({ page, context }) => {
  await visit(page);
  await replaceText(page, withField("mine"));
  await page.goto(fragment({ ...reviewOf(AVRO), subject: "theirs" }));
  await expect(editor(page)).toContainText("quantity");
  await replaceText(page, withField("edited"));
  await expect(page).not.toHaveURL(/#review/);
  await page.reload();
  await expect(editor(page)).toContainText("edited");
  await page.goBack();
  await expect(editor(page)).toContainText("mine");

  const later = await context.newPage();
  await visit(later);
  await expect(editor(later)).toContainText("edited");
  await press(later, "Open");
  await press(dialog(later), "picked-orders");
  await expect(editor(later)).toContainText("mine");
  await press(later, "Open");
  await press(dialog(later), "Delete");
  await press(dialog(later), "Delete for good");
  await expect(dialog(later)).not.toContainText("theirs");
});

test("two tabs on one review each keep their own work", async ({ page, context }) => {
  await visit(page);
  await replaceText(page, withField("first_tab"));
  await expectStored(page, "first_tab");
  const other = await context.newPage();
  await visit(other);
  await replaceText(other, withField("second_tab"));
  await expectStored(page, "second_tab");
  await expectStored(page, "first_tab");
  await Promise.all([page.reload(), other.reload()]);
  await expect(editor(page)).toContainText("first_tab");
  await expect(editor(other)).toContainText("second_tab");
});

test("full storage gives a warning, and a reload still loses nothing", async ({ page }) => {
  await visit(page);
  await page.evaluate(() => {
    for (let size = 2 ** 23, key = 0; size >= 1; ) {
      try {
        localStorage.setItem(`filler${key++}`, "x".repeat(size));
      } catch {
        size = Math.floor(size / 2);
      }
    }
  });
  await replaceText(page, withField("mine"));
  await expect(page.getByRole("alert")).toContainText("storage is full");
  await page.reload();
  await expect(editor(page)).toContainText("mine");
});

test("blocked storage gives a warning, and the page still answers", async ({ page }) => {
  await page.addInitScript(() => {
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("Access is denied.", "SecurityError");
      },
    });
  });
  await visit(page);
  await replaceText(page, AVRO[1]);
  await expect(page.getByRole("alert")).toContainText("blocks storage");
  await expectVerdict(page, "refused");
});

test("the first stored form is read, and a later one is left alone", async ({ page }) => {
  const store = (review: object) => page.evaluate((text) => {
    localStorage.setItem("skew:about:1", '{"form":1,"title":"","versions":1,"editedAt":1,"stamp":"s"}');
    localStorage.setItem("skew:review:1", text);
    history.replaceState(null, "");
  }, JSON.stringify(review));
  await visit(page);
  await store(reviewOf([withField("stored")]));
  await page.reload();
  await expect(editor(page)).toContainText("stored");
  await store({ ...reviewOf([withField("future")]), skew: 2 });
  await page.reload();
  await expect(notice(page)).toContainText("left as it is");
  await replaceText(page, withField("mine"));
  await expectStored(page, "mine");
  await expectStored(page, "future");
});

test("earlier reviews with no subject go by their schemas' names", async ({ page }) => {
  const titles = {
    Parcel: record([], "Parcel"),
    Order: IDL[0],
    Trip: 'syntax = "proto3";\n// One message each.\nmessage Trip {}',
    Plot: '{"title": "Plot", "type": "object"}',
    id: JSON_SCHEMA[0],
    "name, age": '{"name": "Ada", "age": 36}\n{"name": "Bo"}',
    Untitled: "{",
  };
  await visit(page);
  await page.evaluate((reviews) => reviews.forEach((review, id) => {
    localStorage.setItem(`skew:about:${id}`, JSON.stringify({ form: 1, title: "", versions: 1, editedAt: -id, stamp: "s" }));
    localStorage.setItem(`skew:review:${id}`, JSON.stringify(review));
  }), Object.values(titles).map((text) => reviewOf([text])));
  await press(page, "Open");
  await expect(dialog(page).locator(".saved > :first-child")).toHaveText(Object.keys(titles));
});

test("a shared link brings non-ASCII text to another browser", async ({ page, browser }) => {
  await visit(page, { ...reviewOf(AVRO), subject: "заказы" });
  await replaceText(page, `// Größe, 注文 🚚\n${AVRO[1]}`);
  await press(page, "Share");
  const link = await copied(page, "Link");
  await expect(dialog(page)).not.toContainText("chat tools");
  const colleague = await browser.newPage();
  await colleague.goto(link);
  await expect(editor(colleague)).toContainText("Größe, 注文 🚚");
  await expect(colleague.getByRole("banner")).toContainText("заказы");
  await expectVerdict(colleague, "refused");
  await colleague.close();
});

test("a long link is warned of, and its file opens the same review", async ({ page }) => {
  const doc = randomBytes(3000).toString("hex");
  await visit(page, { ...reviewOf([record([{ name: "long", type: "int", doc }])]), subject: "wordy", mode: "FULL" });
  await press(page, "Share");
  await expect(dialog(page)).toContainText("chat tools may cut it off");
  const download = page.waitForEvent("download");
  await press(dialog(page), "Download as a file");
  const file = await download;
  await visit(page, reviewOf(AVRO));
  await page.keyboard.press("Escape");
  await drop(page, { [file.suggestedFilename()]: await readFile(await file.path(), "utf8") });
  await expect(page.getByRole("button", { name: "wordy" })).toBeVisible();
  await expect(page.getByRole("button", { name: /^FULL /, pressed: true })).toBeVisible();
});

test("a link that is cut off says so, and shows no verdict of another review", async ({ page }) => {
  await page.goto(fragment(reviewOf(AVRO)).slice(0, -20));
  await expectVerdict(page, "invalid");
  await expect(verdict(page)).toContainText("cut off");
});

test("the copied embed code works, with the chosen settings", async ({ page }) => {
  await visit(page, reviewOf(AVRO));
  await press(page, "Share");
  await copied(page, "Link");
  await page.getByText("Embed it in a page").click();
  await page.getByLabel("matrix").check();
  await page.getByLabel("Read-only").check();
  await press(dialog(page), "Copy embed code");
  const body = await copied(page, "Embed code");
  await page.route("**/docs.html", (route) => route.fulfill({ contentType: "text/html", body }));
  await page.goto("docs.html");
  await expectVerdict(page, "refused");
  await expect(page.locator(".matrix")).toBeVisible();
  await expect(page.locator(".listing .marked-bad")).toHaveCount(1);
  await expect(page.getByRole("textbox")).toHaveCount(0);
  await expect(page.getByRole("link", { name: "Open in Skew" })).toHaveAttribute("href", /#review=./);
});
