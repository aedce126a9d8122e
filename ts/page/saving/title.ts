// What to call a saved review that has no subject.

import { attempt } from "../store";

const DECLARATION = /^\s*(?:message|record|protocol|enum)\s+(\w+)/m;

interface Schema {
  type?: unknown;
  name?: unknown;
  title?: unknown;
  properties?: object;
}

/** The name that its newest schema gives itself, or else that schema's first fields. */
export function titleOf(review = ""): string {
  const text = attempt(() => (JSON.parse(review) as { versions: { text: string }[] }).versions.at(-1)?.text) ?? "";
  // Sample events may be one to a line.
  const json = [text, text.split("\n", 1).join()].map((it) => attempt<unknown>(() => JSON.parse(it))).find(Boolean);
  const schema: unknown = Array.isArray(json) ? json.at(-1) : json;
  const title = schema instanceof Object ? nameOf(schema) : DECLARATION.exec(text)?.[1];
  return title ? title.slice(0, 60) : "Untitled";
}

function nameOf(schema: Schema): string {
  const name = schema.type && (schema.name ?? schema.title);
  return typeof name === "string" && name ? name : Object.keys(schema.properties ?? schema).slice(0, 3).join(", ");
}
