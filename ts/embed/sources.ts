// Where an element's schemas come from: its `src`, or the text inside it.

import { download } from "../files";
import type { Options } from "../start";

interface Schema {
  name?: string;
  path: string;
  text: string;
}

const INLINE = 'script[type="text/plain"], script[type="application/json"], pre';

export async function filesOf(element: HTMLElement): Promise<Options["files"]> {
  const addresses = element.getAttribute("src")?.split(/\s+/).filter(Boolean) ?? [];
  const schemas = [...(await Promise.all(addresses.map(fetched))), ...inline(element)];
  if (schemas.length === 0) throw new Error("Give <skew-playground> schemas inside it, a src or a review.");
  // One unnamed text may be anything that the page opens. Several are versions, in the author's order.
  if (schemas.length === 1 && !schemas[0]?.name) return schemas;
  const versions = schemas.map(({ name, text }) => ({ name, text }));
  return [{ path: "review.json", text: JSON.stringify({ skew: 1, versions }) }];
}

async function fetched(address: string): Promise<Schema> {
  const url = new URL(address, document.baseURI);
  if (url.origin !== location.origin) throw new Error(`The src ${address} is not on this site.`);
  const bytes = await (await download(url, { mode: "same-origin" })).arrayBuffer();
  try {
    return { path: url.pathname.replace(/.*\//, ""), text: new TextDecoder("utf-8", { fatal: true }).decode(bytes) };
  } catch {
    throw new Error(`${address} is not UTF-8 text.`);
  }
}

function inline(element: HTMLElement): Schema[] {
  const blocks = [...element.querySelectorAll<HTMLElement>(INLINE)].filter((block) => !block.closest(".linenos"));
  return blocks.map((block) => ({ name: block.dataset.name, path: "", text: dedented(textOf(block)) }));
}

/** Site generators put buttons beside a block's `code`, and some end its lines with `br`. */
function textOf(block: HTMLElement): string {
  const code = (block.querySelector("code") ?? block).cloneNode(true) as HTMLElement;
  for (const lineEnd of code.querySelectorAll("br")) lineEnd.replaceWith("\n");
  return code.textContent;
}

function dedented(text: string): string {
  const lines = text.replace(/^\s*\n/, "").trimEnd().split("\n");
  const indents = lines.map((line) => line.search(/\S/)).filter((indent) => indent >= 0);
  const shared = indents.reduce((least, indent) => Math.min(least, indent), Infinity);
  return lines.map((line) => line.slice(shared)).join("\n");
}
