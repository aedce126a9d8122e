// What a user does on the page, and where they look.

import type { Locator, Page } from "@playwright/test";
import { expect, fragment, verdict } from "../harness";
import { record } from "../harness/samples";

export const ID = { name: "id", type: "string" };

const editors = (page: Page): Locator => page.getByRole("textbox", { name: / of / });
/** The newer version's editor, or the only one. */
export const editor = (page: Page): Locator => editors(page).last();
export const olderEditor = (page: Page): Locator => editors(page).first();
export const changes = (page: Page): Locator => page.locator(".changes");
export const notice = (page: Page): Locator => page.locator(".notice");
/** The findings of one reader on one writer's data. */
export const findings = (page: Page): Locator => page.locator(".pair");
/** The versions in the history's picture. */
export const tabs = (page: Page): Locator => page.getByRole("toolbar", { name: "Versions" }).getByRole("button");
export const dialog = (page: Page): Locator => page.getByRole("dialog");

export async function press(within: Page | Locator, name: string | RegExp): Promise<void> {
  await within.getByRole("button", { name, exact: true }).first().click();
}

export async function chooseMode(page: Page, mode: string): Promise<void> {
  await press(page.getByRole("group", { name: "Mode" }), new RegExp(`^${mode} `));
}

export async function openTab(page: Page, name: "Services" | "Rollout plan" | "All version pairs" | "Try messages"): Promise<Locator> {
  await page.getByRole("tab", { name }).click();
  return page.getByRole("tabpanel");
}

/** Picks an item of the Share menu. */
export async function share(page: Page, item: string): Promise<void> {
  await press(page, "Share");
  await press(page.locator(".menu"), item);
}

export async function expectStatus(page: Page, status: string): Promise<void> {
  await expect(verdict(page)).toHaveAttribute("data-status", status);
}

/** Waits until every panel describes the text as it stands. */
export async function settled(page: Page): Promise<void> {
  await expect(verdict(page)).toBeAttached();
  await expect(page.locator("[aria-busy=true]")).toHaveCount(0);
}

export async function visit(page: Page, review?: object): Promise<void> {
  await page.goto(review ? fragment(review) : "");
  await settled(page);
  await expect(editor(page)).toBeVisible();
}

/** Pastes over an editor's whole text. */
export async function paste(page: Page, text: string, into = editor(page)): Promise<void> {
  await into.press("ControlOrMeta+a");
  await pasteAtFocus(page, text);
}

/** As Ctrl+V does, wherever the focus is. */
export async function pasteAtFocus(page: Page, text: string): Promise<void> {
  await page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.activeElement?.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}

/** Drops files on the editor, which must leave them to the page. */
export async function drop(page: Page, files: Record<string, string | number[]>): Promise<void> {
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, content] of Object.entries(files)) {
      transfer.items.add(new File([typeof content === "string" ? content : new Uint8Array(content)], name));
    }
    return transfer;
  }, files);
  await editor(page).dispatchEvent("drop", { dataTransfer });
}

/** A schema with one string field besides `id`, by which a test can tell whose text it is. */
export function withField(name: string): string {
  return record([ID, { name, type: "string", default: "" }]);
}
