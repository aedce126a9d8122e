import { readFile } from "node:fs/promises";
import { randomBytes } from "node:crypto";
import type { Page } from "@playwright/test";
import { expect, expectVerdict, fragment, replaceText, test, verdict } from "../harness";
import { AVRO, IDL, JSON_SCHEMA, record, reviewOf } from "../harness/samples";
import { chooseMode, dialog, drop, editor, notice, press, share, visit, withField } from "./actions";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

async function expectStored(page: Page, text: string): Promise<void> {
  const texts = () => new Promise<string>((resolve) => {
    const opening = indexedDB.open("skew");
    opening.onsuccess = () => {
      const reading = opening.result.transaction("texts").objectStore("texts").getAll();
      reading.onsuccess = () => (resolve(reading.result.join()), opening.result.close());
    };
  });
  await expect.poll(() => page.evaluate(texts)).toContain(text);
}

const earlier = (page: Page) => dialog(page).locator(".saved > :first-child");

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
});

test("a double click deletes one review, and Undo brings it back", async ({ page }) => {
  await visit(page);
  for (const name of ["First", "Second", "Third"]) {
    await press(page, "New");
    await replaceText(page, record([], name));
  }
  await press(page, "Open");
  await expect(earlier(page)).toHaveText(["Second", "First"]);
  await dialog(page).getByRole("button", { name: "Delete" }).first().dblclick();
  await expect(dialog(page).getByRole("button", { name: "Undo" })).toHaveCount(1);
  await press(dialog(page), "Delete");
  await press(dialog(page), "Undo");
  await page.keyboard.press("Escape");
  await press(page, "Open");
  await expect(earlier(page)).toHaveText(["Second"]);
});

test("examples that were only looked at, and empty reviews, are not listed", async ({ page }) => {
  await visit(page);
  await chooseMode(page, "FULL");
  await press(page, "New");
  await chooseMode(page, "NONE");
  await press(page, "New");
  await replaceText(page, record([], "Mine"));
  await press(page, "New");
  await press(page, "Open");
  await expect(earlier(page)).toHaveText(["Mine"]);
});

test("the way back from the lessons shows the review as it was last edited", async ({ page }) => {
  await visit(page, reviewOf(AVRO));
  for (const field of ["first", "second"]) {
    await replaceText(page, withField(field));
    await page.getByRole("link", { name: "Learn the modes" }).click();
    await page.reload();
    await page.getByRole("link", { name: /your review/ }).click();
    await expect(editor(page)).toContainText(field);
  }
  await page.goBack();
  await page.goBack();
  await expect(editor(page)).toContainText("second");
});

test("the first release's storage opens whole", async ({ page }) => {
  const stored = JSON.parse(await readFile(`${import.meta.dirname}/released-storage.json`, "utf8")) as Record<string, string>;
  await page.addInitScript((stored) => sessionStorage.length > 0 || Object.assign(localStorage, stored), stored);
  await visit(page);
  await page.reload();
  await expect(editor(page)).toContainText("loyalty_tier");
  const download = page.waitForEvent("download");
  await share(page, "Download as a file");
  const opened: unknown = JSON.parse(await readFile(await (await download).path(), "utf8"));
  expect(opened).toEqual(JSON.parse(stored["skew:review:7060412010033754132"] ?? ""));
});

test("two tabs on one review each keep their own work", async ({ page, context }) => {
  await visit(page);
  await replaceText(page, withField("first_tab"));
  await expectStored(page, "first_tab");
  const other = await context.newPage();
  await visit(other);
  await replaceText(other, withField("second_tab"));
  await expectStored(page, "second_tab");
  await Promise.all([page.reload(), other.reload()]);
  await expect(editor(page)).toContainText("first_tab");
  await expect(editor(other)).toContainText("second_tab");
});

test("the warning about full storage stands through a reload and another review, until there is room", async ({ page, server }) => {
  const browser = await page.context().newCDPSession(page);
  await browser.send("Storage.overrideQuotaForOrigin", { origin: server.origin, quotaSize: 1 });
  await visit(page);
  await replaceText(page, withField("mine"));
  await expect(page.getByRole("alert")).toContainText("storage is full, so this review is not saved");
  await page.reload();
  await expect(editor(page)).toContainText("mine");
  await press(page, "New");
  await expect(page.getByRole("alert")).toContainText("picked-orders is not saved");
  await browser.send("Storage.overrideQuotaForOrigin", { origin: server.origin });
  await press(page, "Save again");
  await expect(page.getByRole("alert")).toBeHidden();
  await expectStored(page, "mine");
});

test("blocked storage gives a warning, and the page still answers", async ({ page }) => {
  await page.addInitScript(() => {
    for (const storage of ["localStorage", "sessionStorage", "indexedDB"]) {
      Object.defineProperty(window, storage, {
        get() {
          throw new DOMException("Access is denied.", "SecurityError");
        },
      });
    }
  });
  await visit(page);
  await replaceText(page, AVRO[1]);
  await expectVerdict(page, "refused");
  await expect(page.getByRole("alert")).toContainText("blocks storage");
  await page.reload();
  await expect(editor(page)).toContainText("quantity");
  await expect(page.getByRole("alert")).toContainText("blocks storage");
});

test("the first stored form is read, and a later one is left alone", async ({ page }) => {
  const store = (review: object) => page.evaluate((text) => {
    const id = Date.now();
    localStorage.setItem(`skew:about:${id}`, JSON.stringify({ form: 1, title: "", versions: 1, editedAt: id, stamp: "s" }));
    localStorage.setItem(`skew:review:${id}`, text);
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
  await page.reload();
  await press(page, "Open");
  await expect(earlier(page)).toHaveText(Object.keys(titles));
});

test("a shared link brings non-ASCII text to another browser", async ({ page, browser }) => {
  await visit(page, { ...reviewOf(AVRO), subject: "заказы" });
  await replaceText(page, `// Größe, 注文 🚚\n${AVRO[1]}`);
  await share(page, "Copy a link");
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
  await share(page, "Copy a link");
  await expect(dialog(page)).toContainText("chat tools may cut it off");
  const download = page.waitForEvent("download");
  await page.keyboard.press("Escape");
  await share(page, "Download as a file");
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
  await share(page, "Embed it in a page");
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
