// What every browser test imports. Each test gets the built site, under a sub-path of a server of its own.

import { readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { deflateRawSync } from "node:zlib";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import type axeCore from "axe-core";
import { StaticServer } from "./server";

export { expect };

/** The folder of the site under test. */
export const SITE = resolve(process.env.SKEW_SITE ?? "dist");

interface Watch {
  /** Origins that the test itself serves. A request to any other fails the test. */
  origins: Set<string>;
  /** Page and console errors that the test provokes on purpose. Any other fails the test. */
  expectedErrors: RegExp[];
}

export const test = base.extend<{ server: StaticServer; watch: Watch }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  server: async ({}, use) => {
    const server = await StaticServer.start();
    server.folders.set("/skew/", SITE);
    await use(server);
    server.stop();
  },
  baseURL: ({ server }, use) => use(`${server.origin}/skew/`),
  watch: [
    async ({ context, server }, use) => {
      const watch: Watch = { origins: new Set([server.origin]), expectedErrors: [] };
      const requests: URL[] = [];
      const errors: string[] = [];
      context.on("request", (request) => requests.push(new URL(request.url())));
      context.on("weberror", (error) => errors.push(error.error().stack ?? error.error().message));
      // A request that the Content-Security-Policy stops shows here, as does a panic.
      context.on("console", (message) => {
        const { url } = message.location();
        if (message.type() === "error" && !url.endsWith("/favicon.ico")) errors.push(`${message.text()} (${url})`);
      });
      await use(watch);
      const foreign = requests.filter((url) => !["data:", "blob:"].includes(url.protocol) && !watch.origins.has(url.origin));
      expect(foreign.map(String), "requests to other origins").toEqual([]);
      expect(errors.filter((error) => !watch.expectedErrors.some((it) => it.test(error))), "errors").toEqual([]);
    },
    { auto: true },
  ],
});

/** `#review=…`, for `page.goto`. */
export function fragment(review: object): string {
  return `#review=${deflateRawSync(JSON.stringify(review)).toString("base64url")}`;
}

export function verdict(within: Page | Locator): Locator {
  return within.locator("[data-verdict]");
}

/** Saves the whole page as `target/shots/NAME.png`. */
export async function shot(page: Page, name: string): Promise<void> {
  await page.screenshot({ path: `target/shots/${name}.png`, fullPage: true });
}

/** What axe-core rates serious or critical, one line for each element. */
export async function accessibilityProblems(page: Page): Promise<string[]> {
  await page.evaluate(await readFile(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
  const { violations } = await page.evaluate(() => (window as unknown as { axe: typeof axeCore }).axe.run());
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.target.join(" ")}: ${node.failureSummary}`));
}

/** Puts `text` in place of the newest version. */
export async function replaceText(within: Page | Locator, text: string): Promise<void> {
  const editor = within.locator(".cm-content").last();
  // `press` doesn't wait for this, and keys that are sent to a hidden editor go nowhere.
  await expect(editor).toBeVisible();
  await editor.press("ControlOrMeta+a");
  await editor.page().keyboard.insertText(text);
}

/** The name of the folder that holds a built site's release. */
export function releaseOf(site: string): string {
  const release = readdirSync(site).find((name) => name.startsWith("release-"));
  if (!release) throw new Error(`${site} holds no built site.`);
  return release;
}

export async function expectVerdict(within: Page | Locator, word: "accepted" | "refused" | "invalid"): Promise<void> {
  await expect(verdict(within)).toHaveAttribute("data-verdict", word);
}
