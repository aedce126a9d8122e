import { execFileSync } from "node:child_process";
import { cp } from "node:fs/promises";
import type { Locator, Page } from "@playwright/test";
import { accessibilityProblems, expect, expectVerdict, fragment, replaceText, SITE, test as base } from "./harness";
import { breakWorker } from "./harness/faults";
import { AVRO, PROTOBUF, reviewOf } from "./harness/samples";
import { StaticServer } from "./harness/server";

const SCRIPT = '<script type="module" src="/skew/embed.js"></script>';

const test = base.extend<{ visit: (body: string) => Promise<void>; elsewhere: string }>({
  /** Opens a documentation page that has this body. */
  visit: ({ page, server }, use) =>
    use(async (body) => {
      server.texts.set("/docs/index.html", `<!doctype html><html lang="en"><title>Docs</title><body>${body}`);
      await page.goto("/docs/");
    }),
  /** The site's address on a second origin. */
  elsewhere: async ({ watch }, use) => {
    const other = await StaticServer.start();
    other.folders.set("/tools/skew/", SITE);
    other.headers["Access-Control-Allow-Origin"] = "*";
    watch.origins.add(other.origin);
    await use(`${other.origin}/tools/skew/`);
    other.stop();
  },
});

function playground(attributes = "", texts: readonly string[] = AVRO): string {
  const schemas = texts.map((text) => `<script type="text/plain">${text}</script>`);
  return `<skew-playground ${attributes}>${schemas.join("")}</skew-playground>`;
}

function embeds(page: Page): Locator {
  return page.locator("skew-playground");
}

test("ten embeds load as they come into view, download each file once, and keep apart", async ({ page, server, visit }) => {
  await visit(`${SCRIPT}<div style="height: 3000px"></div>${playground().repeat(10)}`);
  await page.evaluate(() => customElements.whenDefined("skew-playground").then(() => new Promise(requestAnimationFrame)));
  expect(server.requests.filter((path) => path.endsWith(".wasm"))).toEqual([]);

  for (const embed of await embeds(page).all()) {
    await embed.scrollIntoViewIfNeeded();
    await expectVerdict(embed, "refused");
  }
  await replaceText(embeds(page).nth(3), AVRO[0]);
  await expectVerdict(embeds(page).nth(3), "accepted");
  await expect(page.locator('[data-verdict="refused"]')).toHaveCount(9);
  expect(server.requests).toEqual([...new Set(server.requests)]);
  expect(page.workers()).toHaveLength(1);
  expect(await page.evaluate(async () => [localStorage.length, await indexedDB.databases(), location.hash])).toEqual([0, [], ""]);
});

test("a crash in one embed costs the others nothing", async ({ page, visit }) => {
  await visit(SCRIPT + playground('panels="editor verdict"').repeat(2));
  const [first, second] = [embeds(page).first(), embeds(page).last()];
  await second.scrollIntoViewIfNeeded();
  await expect(page.locator('[data-verdict="refused"]')).toHaveCount(2);
  await breakWorker(page, "Fatal", "throws");
  await replaceText(first, "Fatal");
  await expect(first).toContainText("was restarted");
  await replaceText(second, AVRO[0]);
  await expectVerdict(second, "accepted");
  await expect(second).not.toContainText("restarted");
});

test("schemas come from a review file, from several files, or from a link", async ({ page, server, visit }) => {
  server.texts.set("/docs/review.json", JSON.stringify({ ...reviewOf(AVRO), mode: "FORWARD" }));
  server.texts.set("/docs/old.proto", PROTOBUF[0]).set("/new.proto", PROTOBUF[1]);
  const cases = [
    ['src="review.json"', "accepted"],
    ['src="review.json" mode="full"', "refused"],
    ['src="old.proto /new.proto"', "refused"],
    [`review="${fragment(reviewOf(AVRO))}"`, "refused"],
  ] as const;
  await visit(SCRIPT + cases.map(([attributes]) => playground(attributes, [])).join(""));
  for (const [index, [, expected]] of cases.entries()) {
    await embeds(page).nth(index).scrollIntoViewIfNeeded();
    await expectVerdict(embeds(page).nth(index), expected);
  }
});

test("an author's mistakes are named", async ({ page, visit, watch, elsewhere }) => {
  watch.expectedErrors.push(/missing\.json/);
  const mistakes = [
    ["", "Give <skew-playground> schemas"],
    ['src="missing.json"', "/docs/missing.json could not be downloaded (HTTP 404)"],
    [`src="${elsewhere}review.json"`, "is not on this site"],
    ['review="cut-off"', /link/],
  ] as const;
  await visit(SCRIPT + mistakes.map(([attributes]) => playground(attributes, [])).join(""));
  for (const [index, [, message]] of mistakes.entries()) {
    await embeds(page).nth(index).scrollIntoViewIfNeeded();
    await expect(embeds(page).nth(index)).toContainText(message);
  }
  await expect(page.locator('[data-verdict="accepted"]')).toHaveCount(0);
});

test("a read-only embed shows the chosen panels without downloading the editor", async ({ page, server, visit }) => {
  await visit(SCRIPT + playground('readonly theme="dark" panels="editor, verdict"'));
  await expectVerdict(page, "refused");
  await expect(page.locator(".skew")).toContainText('"quantity"');
  await expect(page.locator(".skew")).not.toContainText("FULL_TRANSITIVE");
  await expect(page.locator(".skew")).toHaveAttribute("data-theme", "dark");
  expect(server.requests.filter((path) => path.endsWith("editor.js"))).toEqual([]);
  expect(await accessibilityProblems(page)).toEqual([]);
});

test("edits survive a change of theme and a move, and a new src replaces them", async ({ page, server, visit }) => {
  server.texts.set("/docs/broken.avsc", '{"type": "record"');
  await visit(`${SCRIPT}${playground('theme="light"')}<main></main>`);
  await expectVerdict(page, "refused");
  await replaceText(page, AVRO[0]);
  await expectVerdict(page, "accepted");
  await embeds(page).evaluate((embed) => {
    embed.setAttribute("theme", "dark");
    document.querySelector("main")?.append(embed);
  });
  await expect(page.locator(".skew")).toHaveAttribute("data-theme", "dark");
  await expectVerdict(page, "accepted");
  await embeds(page).evaluate((embed) => {
    embed.replaceChildren();
    embed.setAttribute("src", "broken.avsc");
  });
  await expectVerdict(page, "invalid");
});

test("styles stay on their own side", async ({ page, visit }) => {
  const styles = () =>
    page.locator("[data-verdict], #own").evaluateAll((elements) =>
      elements.map((element) => {
        const { color, fontSize, letterSpacing, textTransform } = getComputedStyle(element);
        return { color, fontSize, letterSpacing, textTransform, height: element.clientHeight };
      }),
    );
  const own = '<h2 id="own" class="skew">Docs</h2>';
  await visit(own);
  const [alone] = await styles();
  await visit(SCRIPT + own + playground("readonly"));
  await expectVerdict(page, "refused");
  const [beside, embedded] = await styles();
  expect(beside).toEqual(alone);
  await page.addStyleTag({ content: "html { font-size: 62.5% } * { color: red; letter-spacing: 9px; text-transform: uppercase }" });
  expect((await styles())[1]).toEqual(embedded);
});

for (const type of ["module", "text/javascript"]) {
  test(`a ${type} script works from another origin, and links to the page there`, async ({ page, visit, elsewhere }) => {
    const script = `<script type="${type}" src="${elsewhere}embed.js"></script>`;
    await visit(script + playground("", PROTOBUF) + script);
    await expectVerdict(page, "refused");
    const link = page.locator(`a[href^="${elsewhere}#review="]`);
    await page.goto((await link.getAttribute("href")) ?? "");
    await expectVerdict(page, "refused");
    await expect(page.locator(".cm-content")).toContainText("int32 id = 1");
  });
}

test("an iframe takes the height of its content, on this origin or another", async ({ page, visit, elsewhere }) => {
  const query = `?embed&mode=forward&panels=editor,verdict,matrix${fragment(reviewOf(AVRO))}`;
  for (const [site, script] of [["/skew/", ""], [elsewhere, SCRIPT]]) {
    await visit(`<iframe title="Skew" src="${site}${query}" width="700" height="3000"></iframe>${script}`);
    const inside = page.frameLocator("iframe").locator("#skew");
    await expectVerdict(inside, "accepted");
    const slack = () => inside.evaluate((content) => Math.abs(innerHeight - content.getBoundingClientRect().height));
    await expect.poll(slack).toBeLessThan(1);
    await page.locator("iframe").evaluate((frame) => (frame.style.width = "320px"));
    await expect.poll(slack).toBeLessThan(1);
    expect(await inside.evaluate(() => localStorage.length)).toBe(0);
  }
});

test("an mdBook under a sub-path shows embeds, and leaves them their keys", async ({ page, server }, info) => {
  const book = info.outputPath("book");
  await cp("tests/browser/book", book, { recursive: true });
  await cp(SITE, `${book}/src/skew`, { recursive: true });
  execFileSync("mdbook", ["build", book], { stdio: "pipe" });
  server.folders.clear();
  server.folders.set("/team/handbook/", `${book}/book`);
  await page.goto("/team/handbook/events/orders.html");

  const [inline, fromFile] = [embeds(page).first(), embeds(page).last()];
  await expectVerdict(inline, "refused");
  await inline.getByRole("textbox").first().press("ArrowLeft");
  await page.keyboard.type("s");
  await expectVerdict(inline, "invalid");
  await expect(page).toHaveURL(/orders\.html$/);
  await fromFile.scrollIntoViewIfNeeded();
  await expectVerdict(fromFile, "accepted");
  await expect(fromFile.locator('a[href*="/team/handbook/skew/#review="]')).toBeVisible();
});
