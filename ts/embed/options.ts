import type { Options } from "../start";

/** The choices that an author makes, by the same names in a query string and in attributes. */
export function embedOptions(get: (name: string) => string | null): Omit<Options, "pageUrl"> {
  const text = (name: string) => get(name)?.trim() || undefined;
  return {
    embed: true,
    mode: text("mode"),
    format: text("format"),
    panels: text("panels")?.toLowerCase().split(/[\s,]+/).filter(Boolean),
    theme: text("theme")?.toLowerCase(),
    readonly: get("readonly") !== null && !["false", "0"].includes(text("readonly")?.toLowerCase() ?? ""),
  };
}

/** An address for `pageUrl`, with no query or fragment. */
export function webAddress(address: string): string {
  const url = new URL(address, document.baseURI);
  if (!["http:", "https:"].includes(url.protocol)) throw new Error(`The page ${url.href} is not a web address.`);
  return url.origin + url.pathname;
}
