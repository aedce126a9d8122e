import { execFileSync } from "node:child_process";
import { cp } from "node:fs/promises";
import type { Locator, Page } from "@playwright/test";
import { accessibilityProblems, expect, expectVerdict, fragment, replaceText, SITE, test as base, verdict } from "./harness";
import { breakWorker } from "./harness/faults";
import { AVRO, PROTOBUF, reviewOf } from "./harness/samples";
import { StaticServer } from "./harness/server";
import { dialog, press, share } from "./page/actions";

const SCRIPT = '<script defer src="/skew/embed.js"></script>';

const test = base.extend<{ visit: (body: string) => Promise<void>; elsewhere: string; bareHost: string }>({
  /** Opens a documentation page that has this body. */
  visit: ({ page, server }, use) =>
    use(async (body) => {
      server.texts.set("/docs/index.html", `<!doctype html><html lang="en"><title>Docs</title><body>${body}`);
      await page.goto("/docs/");
    }),
  /** The site's address on a second origin, which sends a CORS header. */
  elsewhere: ({ watch }, use) => serveSite(watch.origins, { "Access-Control-Allow-Origin": "*" }, use),
  /** The same on a host that sends none. */
  bareHost: ({ watch }, use) => {
    watch.expectedErrors.push(/CORS policy/, /ERR_FAILED/);
    return serveSite(watch.origins, {}, use);
  },
});

async function serveSite(origins: Set<string>, headers: object, use: (address: string) => Promise<void>): Promise<void> {
  const other = await StaticServer.start();
  other.folders.set("/tools/skew/", SITE);
  Object.assign(other.headers, headers);
  origins.add(other.origin);
  await use(`${other.origin}/tools/skew/`);
  other.stop();
}

/** How much a frame's height differs from its content's. */
function slack(content: Locator): Promise<number> {
  return content.evaluate((content) => Math.abs(innerHeight - content.getBoundingClientRect().height));
}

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
  await embeds(page).evaluate((embed) => embed.removeAttribute("theme"));
  await expect(page.locator(".skew")).not.toHaveAttribute("data-theme");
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
    await expect(page.locator(".cm-content").last()).toContainText("int32 id = 1");
  });
}

test("an iframe takes the height of its content, on this origin or another", async ({ page, visit, elsewhere }) => {
  const query = `?embed&mode=forward&panels=editor,verdict,matrix${fragment(reviewOf(AVRO))}`;
  for (const [site, script] of [["/skew/", ""], [elsewhere, SCRIPT]]) {
    await visit(`<iframe title="Skew" src="${site}${query}" width="700" height="3000"></iframe>${script}`);
    const inside = page.frameLocator("iframe").locator("#skew");
    await expectVerdict(inside, "accepted");
    await expect.poll(() => slack(inside)).toBeLessThan(1);
    await page.locator("iframe").evaluate((frame) => (frame.style.width = "320px"));
    await expect.poll(() => slack(inside)).toBeLessThan(1);
    expect(await inside.evaluate(() => localStorage.length)).toBe(0);
  }
});

for (const kind of ["element", "iframe"]) {
  test(`the ${kind} code that Share writes works from a host that sends no headers`, async ({ page, visit, bareHost }) => {
    await page.goto(bareHost + fragment(reviewOf(AVRO)));
    await expectVerdict(page, "refused");
    await share(page, "Embed it in a page");
    if (kind === "iframe") await dialog(page).getByLabel(/iframe/).check();
    const code = dialog(page).getByRole("group", { name: "Embed code" });
    await expect(code).toContainText(kind === "iframe" ? "<iframe" : "<skew-playground");

    await visit(await code.innerText());
    const inside = page.frameLocator("iframe").locator("#skew");
    await expectVerdict(inside, "refused");
    await expect.poll(() => slack(inside)).toBeLessThan(1);
    await expect(inside.locator(`a[href^="${bareHost}#review="]`)).toBeVisible();
  });
}

test("with no headers, the element still takes its schemas, its options and a change of theme", async ({ page, server, visit, bareHost }) => {
  server.texts.set("/docs/old.proto", PROTOBUF[0]).set("/docs/new.proto", PROTOBUF[1]);
  const fromFiles = playground('src="old.proto new.proto" mode="none" readonly', []);
  await visit(`<script src="${bareHost}embed.js"></script>${playground('theme="dark"')}${fromFiles}${playground("", [])}`);
  const inside = (index: number) => embeds(page).nth(index).frameLocator("iframe").locator(".skew");
  await expectVerdict(inside(0), "refused");
  await expect(inside(0)).toHaveAttribute("data-theme", "dark");
  await replaceText(inside(0), AVRO[0]);
  await embeds(page).first().evaluate((embed) => embed.removeAttribute("theme"));
  await expect(inside(0)).not.toHaveAttribute("data-theme");
  await expectVerdict(inside(0), "accepted");

  await embeds(page).nth(1).scrollIntoViewIfNeeded();
  await expectVerdict(inside(1), "accepted");
  await expect(inside(1)).toContainText("int32 id");
  await embeds(page).last().scrollIntoViewIfNeeded();
  await expect(embeds(page).last()).toContainText("Give <skew-playground> schemas");
});

for (const width of [1000, 390]) {
  test(`an embed fills a flex row, a grid or a table cell, and never overflows ${width} px`, async ({ page, visit }) => {
    const embed = playground("readonly");
    const parents = [
      `<div style="display: flex">${embed}</div>`,
      `<div style="display: flex; flex-direction: column; align-items: center">${embed}</div>`,
      `<div style="display: grid; justify-items: start">${embed}</div>`,
      `<table><tr><td>Try</td><td>${embed}</td></tr></table>`,
      `<span style="display: inline-block">${embed}</span>`,
    ];
    await page.setViewportSize({ width, height: 900 });
    await visit(SCRIPT + parents.join(""));
    for (const shown of await embeds(page).all()) {
      await shown.scrollIntoViewIfNeeded();
      await expectVerdict(shown, "refused");
      expect((await shown.boundingBox())?.width).toBeGreaterThan(width * 0.8);
    }
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
  });
}

test("in a tall iframe, a dialog opens where the reader is looking", async ({ page, visit, bareHost }) => {
  const services = [{ name: "billing", role: "consumer", version: "v1" }];
  const address = `${bareHost}?embed&panels=modes,history,editor,verdict,findings,services${fragment({ ...reviewOf(AVRO), services })}`;
  await page.setViewportSize({ width: 600, height: 420 });
  await visit(`<iframe title="Skew" src="${address}" width="100%"></iframe><script src="${bareHost}embed.js"></script>`);
  const inside = page.frameLocator("iframe").locator("#skew");
  await expectVerdict(inside, "refused");
  await expect.poll(() => page.locator("iframe").evaluate((frame) => frame.clientHeight)).toBeGreaterThan(900);
  await inside.getByRole("button", { name: "Edit billing" }).focus();
  await press(inside, "Edit billing");
  await expect(inside.getByRole("dialog")).toBeInViewport({ ratio: 1 });
  expect(await page.evaluate(() => scrollY)).toBeGreaterThan(400);
});

test("by default an embed is the mode, the diff and the answer, and it can do without the answer", async ({ page, visit }) => {
  await visit(SCRIPT + playground() + playground('panels="editor"'));
  const [plain, bare] = [embeds(page).first(), embeds(page).last()];
  await expectVerdict(plain, "refused");
  await expect(verdict(plain)).toBeVisible();
  await expect(plain.getByRole("textbox")).toHaveCount(2);
  await expect(plain).toContainText("BACKWARD");
  await expect(plain.getByRole("group", { name: "Mode" }).or(plain.getByRole("tab"))).toHaveCount(0);
  expect((await plain.boundingBox())?.height).toBeLessThan(560);

  await bare.scrollIntoViewIfNeeded();
  await expectVerdict(bare, "refused");
  await expect(verdict(bare)).toBeHidden();
});

test("in a sandbox an iframe works if its host sends a CORS header, and otherwise says what to add", async ({ page, visit, elsewhere, bareHost }) => {
  const sandboxed = (site: string) => `<iframe title="Skew" sandbox="allow-scripts" src="${site}?embed${fragment(reviewOf(AVRO))}"></iframe>`;
  await visit(sandboxed(elsewhere) + sandboxed(bareHost));
  await expectVerdict(page.frameLocator("iframe").first().locator("#skew"), "refused");
  await expect(page.frameLocator("iframe").last().getByRole("alert")).toContainText("allow-same-origin");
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
  await inline.getByRole("textbox").last().press("ArrowLeft");
  await page.keyboard.type("s");
  await expectVerdict(inline, "invalid");
  await expect(page).toHaveURL(/orders\.html$/);
  await fromFile.scrollIntoViewIfNeeded();
  await expectVerdict(fromFile, "accepted");
  await expect(fromFile.locator('a[href*="/team/handbook/skew/#review="]')).toBeVisible();
});
