// Saving on its own, in a page with no engine, so that long sequences of steps stay quick.

import { readFile } from "node:fs/promises";
import type { BrowserContext, Page } from "@playwright/test";
import { build } from "esbuild";
import { expect, test } from "../harness";
import type { SavingScreen } from "./saving-screen";

declare const app: SavingScreen;

let script = "";

test.beforeAll(async () => {
  const built = await build({ entryPoints: [`${import.meta.dirname}/saving-screen.ts`], bundle: true, write: false });
  script = built.outputFiles[0]?.text ?? "";
});

test.beforeEach(({ server }) => {
  server.texts.set("/skew/saving.html", '<script src="saving.js"></script>');
  server.texts.set("/skew/saving.js", script);
});

async function shown(page: Page): Promise<string> {
  await page.waitForFunction(() => app.state.text !== undefined);
  return page.evaluate(() => app.state.text ?? "");
}

async function newTab(context: BrowserContext): Promise<Page> {
  const page = await context.newPage();
  await page.goto("saving.html");
  await shown(page);
  return page;
}

async function reload(page: Page): Promise<string> {
  await page.reload();
  return shown(page);
}

async function back(page: Page): Promise<string> {
  const travel = () => new Promise((done) => (addEventListener("popstate", () => done(0), { once: true }), history.back()));
  // An entry from before a reload may load the page again.
  await page.evaluate(travel).catch(() => page.waitForLoadState());
  return shown(page);
}

const type = (page: Page, word: string) => page.evaluate((word) => app.type(word), word);
const open = (page: Page, text: string) => page.evaluate((text) => app.open(text), text);
/** Saves without waiting for typing to pause. Gives the other reviews' titles, which here are their texts. */
const settle = (page: Page) => page.evaluate(async () => (app.saved.flush(), (await app.saved.list()).map((it) => it.title)));
const warning = async (page: Page) => (await settle(page), page.evaluate(() => app.state.warning));
const fill = (page: Page, what: string) => page.evaluate((what) => (document.cookie = `full=${what}`), what);
const remove = (page: Page, title: string) =>
  page.evaluate(async (title) => {
    const id = (await app.saved.list()).find((it) => it.title === title)?.id ?? "";
    return app.saved.remove(id).then(() => id);
  }, title);

async function expectReleasedReview(page: Page): Promise<void> {
  const stored = JSON.parse(await readFile(`${import.meta.dirname}/released-storage.json`, "utf8")) as Record<string, string>;
  await page.evaluate((stored) => (Object.assign(localStorage, stored), history.replaceState(null, "")), stored);
  for (const load of ["first", "second"]) {
    await reload(page);
    expect(await page.evaluate(() => app.review), load).toBe(stored["skew:review:7060412010033754132"]);
  }
}

test("the first release's storage moves to the database whole, and its lessons stay", async ({ context }) => {
  const page = await newTab(context);
  await expectReleasedReview(page);
  expect(await page.evaluate(() => Object.keys(localStorage))).toEqual(["skew:lesson:backward"]);
  await open(page, "other");
  expect(await settle(page)).toEqual(["kept-orders"]);
});

test("the first release's storage stays where it is while the database has no room", async ({ context }) => {
  const page = await newTab(context);
  await fill(page, "database");
  await expectReleasedReview(page);
  expect(await page.evaluate(() => localStorage.length)).toBe(3);
});

test("a tab keeps its text when another takes up the review and edits it", async ({ context }) => {
  const first = await newTab(context);
  await open(first, "a");
  expect(await reload(first)).toBe("a");
  const second = await newTab(context);
  await second.evaluate(() => app.set("b"));
  await settle(second);
  expect([await reload(first), await reload(second)]).toEqual(["a", "b"]);
  expect([await settle(first), await settle(second)]).toEqual([["b"], ["a"]]);
});

test("a review that goes on in a later tab is not listed twice", async ({ context }) => {
  const first = await newTab(context);
  await open(first, "a");
  await settle(first);
  await first.close();
  const second = await newTab(context);
  await type(second, "b");
  await reload(second);
  await type(second, "c");
  await open(second, "other");
  expect(await settle(second)).toEqual(["a b c"]);
});

test("a tab is told when another deletes its review, and can save it again", async ({ context }) => {
  const first = await newTab(context);
  await open(first, "a");
  await settle(first);
  const second = await newTab(context);
  await open(second, "b");
  await remove(second, "a");
  await expect.poll(() => warning(first)).toContain("deleted in another tab");
  expect([await reload(first), await warning(first)]).toEqual(["a", expect.stringContaining("deleted")]);
  await first.evaluate(() => app.saved.retry());
  expect([await warning(first), await settle(second)]).toEqual(["", ["a"]]);
});

for (const full of ["database", "database,local"]) {
  test(`the warning stands until the review is saved, with no room in: ${full}`, async ({ context }) => {
    const page = await newTab(context);
    await open(page, "old");
    await settle(page);
    await fill(page, full);
    await open(page, "mine");
    expect(await warning(page)).toContain("storage is full");
    expect([await reload(page), await warning(page)]).toEqual(["mine", expect.stringContaining("this review is not saved")]);
    await open(page, "example");
    expect(await warning(page)).toContain("`mine` is not saved");
    await fill(page, "");
    await remove(page, "old");
    expect([await warning(page), await settle(page)]).toEqual(["", ["mine"]]);
  });
}

test("reviews that are too large for local storage are saved, even just before a reload", async ({ context }) => {
  const page = await newTab(context);
  await page.evaluate(() => ["a", "b"].forEach((letter) => app.open(letter.repeat(6_000_000))));
  await settle(page);
  await type(page, "last");
  await page.reload();
  await page.waitForFunction(() => app.state.text?.endsWith("b last"));
  expect([await warning(page), (await settle(page)).length]).toEqual(["", 1]);
});

test("a deleted review comes back with Undo", async ({ context }) => {
  const page = await newTab(context);
  await open(page, "a");
  await open(page, "b");
  const id = await remove(page, "a");
  expect(await settle(page)).toEqual([]);
  await page.evaluate((id) => app.saved.undoRemove(id), id);
  expect([await settle(page), await back(page)]).toEqual([["a"], "a"]);
});

test("examples and empty reviews are not kept, even after an edit that was undone", async ({ context }) => {
  const page = await newTab(context);
  await type(page, "oops");
  await settle(page);
  await page.evaluate(() => app.set("example"));
  for (const text of ["", "example", "mine"]) await open(page, text);
  expect([await settle(page), await back(page), await back(page)]).toEqual([[], "example", ""]);
});

test("undoing the edits to an example leaves alone what another tab made of them", async ({ context }) => {
  const first = await newTab(context);
  await type(first, "a");
  await settle(first);
  const second = await newTab(context);
  await type(second, "b");
  await settle(second);
  await first.evaluate(() => app.set("example"));
  expect([await settle(first), await reload(first), await reload(second)]).toEqual([["example a b"], "example", "example a b"]);
});

test("every entry of a review shows its latest text", async ({ context }) => {
  const page = await newTab(context);
  await page.evaluate(() => (app.saved.visit("#learn"), app.saved.visit("")));
  await type(page, "mine");
  await reload(page);
  await back(page);
  await back(page);
  expect(await reload(page)).toBe("example mine");
});

for (const seed of [1, 2, 3, 4]) {
  test(`no typed text is lost without a standing warning, in random sequence ${seed}`, async ({ context }) => {
    let state = seed;
    const below = (limit: number) => (state = (state * 48271) % 2147483647) % limit;
    const tabs = [{ page: await newTab(context), depth: 0, words: [] as string[] }];
    const steps: string[] = [];

    /** Each word that a tab typed is in a saved review, or else that tab says that something is not saved. */
    async function expectNothingLost(): Promise<void> {
      for (const { page } of tabs) await settle(page);
      for (const { page, words } of tabs) {
        const kept = [...(await settle(page)), await shown(page)].flatMap((text) => text.split(" "));
        const lost = words.filter((word) => !kept.includes(word));
        if (lost.length > 0) expect(await warning(page), `${lost.join()} after ${steps.join()}`).toContain("not saved");
      }
    }

    for (let step = 0; step < 60; step++) {
      const index = below(tabs.length);
      const [tab, word] = [tabs[index]!, `w${step}`];
      const { page } = tab;
      const actions = {
        async type() {
          await type(page, word);
          tab.words.push(word);
        },
        async open() {
          await open(page, word);
          tab.words.push(word);
          tab.depth++;
        },
        async reopen() {
          const ids = await page.evaluate(async () => (await app.saved.list()).map((it) => it.id));
          if (ids.length > 0) await page.evaluate((id) => app.saved.open(id), ids[below(ids.length)] ?? "");
          tab.depth += Math.min(ids.length, 1);
        },
        async reload() {
          const own = (await shown(page)).split(" ").filter((it) => tab.words.includes(it));
          const after = (await reload(page)).split(" ");
          if (own.some((it) => !after.includes(it))) expect(await warning(page), steps.join()).toContain("not saved");
        },
        async back() {
          if (tab.depth > 0) await back(page);
          tab.depth = Math.max(tab.depth - 1, 0);
        },
        async newTab() {
          if (tabs.length < 3) tabs.push({ page: await newTab(context), depth: 0, words: [] });
        },
        fill: () => fill(page, ["", "", "database", "database,local"][below(4)] ?? ""),
        check: expectNothingLost,
      };
      const names = ["type", "type", "type", "open", "reopen", "reload", "reload", "back", "newTab", "fill", "check"] as const;
      const name = names[below(names.length)] ?? "check";
      steps.push(`${name} ${index}`);
      await actions[name]();
    }
    await expectNothingLost();
  });
}
