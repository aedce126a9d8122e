// The inputs: real histories where they are at hand, and otherwise seeded ones of the same size.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { type Bench, save } from "./measure";

export interface History {
  name: string;
  /** Oldest first. */
  files: string[];
}

interface AvroField {
  name: string;
  doc: string;
  type: unknown;
  default?: unknown;
}

/** Whole numbers below a bound, the same on every run. */
export function seeded(seed: number): (below: number) => number {
  let state = seed + 1;
  return (below) => (state = (state * 48271) % 2147483647) % below;
}

export function range(length: number): number[] {
  return Array.from({ length }, (_, index) => index);
}

function avroField(index: number, hasDefault = true): AvroField {
  const kinds: [type: unknown, fallback: unknown][] = [
    ["string", ""],
    ["int", 0],
    [["null", "long"], null],
    ["boolean", false],
    [{ type: "array", items: "string" }, []],
    [{ type: "map", values: "double" }, {}],
  ];
  const [type, fallback] = kinds[index % kinds.length] ?? [];
  const field = { name: `field_${index}`, doc: `What the service knew about item ${index} at the time.`, type };
  return hasDefault ? { ...field, default: fallback } : field;
}

/** One record that mostly gains fields with defaults, and now and then loses a field, widens one or demands one. */
export function flatAvro(versions: number, firstFields: number, seed: number): string[] {
  const random = seeded(seed);
  const fields = range(firstFields).map((index) => avroField(index, index % 3 > 0));
  return range(versions).map((version) => {
    const change = random(20);
    const narrow = fields.find((field) => field.type === "int");
    if (change < 2) fields.splice(random(fields.length), 1);
    else if (change === 2 && narrow) narrow.type = "long";
    else fields.push(avroField(firstFields + version, change > 3));
    return JSON.stringify({ type: "record", name: "Event", namespace: `example.s${seed}`, fields });
  });
}

/** One field comes and another goes in each version, so that the schemas do not grow with the history. */
export function slidingAvro(versions: number, width: number): string[] {
  return range(versions).map((version) => {
    const fields = range(width).map((index) => avroField(version + index, (version + index) % 7 > 0));
    return JSON.stringify({ type: "record", name: "Event", fields });
  });
}

/** An envelope around a growing union of records: about 4 KB at first, and 47 KB at version 103. */
function envelopeAvro(versions: number): string[] {
  const random = seeded(1);
  let next = 0;
  const record = () => ({
    type: "record",
    name: `Operation${next}`,
    fields: range(3).map(() => avroField(next++, false)),
  });
  const union = range(5).map(record);
  return range(versions).map((version) => {
    if (version % 4 === 3) union.push(record());
    union[random(union.length)]?.fields.push(avroField(next++, random(12) > 0));
    const fields = [
      { name: "operation_type", type: "int" },
      { name: "payload", type: union },
    ];
    return JSON.stringify({ type: "record", name: "Envelope", namespace: "example", fields }, null, 2);
  });
}

/** Two versions with so many fields. The second drops the first field, changes a type and adds a field. */
export const WIDE = {
  avsc: (count: number) =>
    twoVersions(
      count,
      (numbers, type) => {
        const fields = numbers.map((index) => (index === 1 ? { name: "field_1", type } : avroField(index)));
        return JSON.stringify({ type: "record", name: "Event", fields }, null, 1);
      },
      ["int", "string"],
    ),
  proto: (count: number) =>
    twoVersions(
      count,
      (numbers, type) => {
        const fields = numbers.map(
          (index) => `  // Item ${index}.\n  ${index === 1 ? type : "string"} field_${index} = ${index + 1};\n`,
        );
        return `syntax = "proto3";\npackage example;\n\nmessage Event {\n${fields.join("")}}\n`;
      },
      ["int32", "string"],
    ),
  json: (count: number) =>
    twoVersions(
      count,
      (numbers, type) => {
        const entries = numbers.map((index) => [`field_${index}`, { type: index === 1 ? type : "string" }] as const);
        const schema = { type: "object", properties: Object.fromEntries(entries), additionalProperties: false };
        return JSON.stringify({ $schema: "http://json-schema.org/draft-07/schema#", ...schema }, null, 1);
      },
      ["integer", "string"],
    ),
};

function twoVersions(count: number, write: (numbers: number[], type: string) => string, types: string[]): string[] {
  return types.map((type, version) =>
    write(
      range(count).map((index) => index + version),
      type,
    ),
  );
}

export function saved(bench: Bench, name: string, extension: string, texts: string[]): History {
  return {
    name: "generated",
    files: texts.map((text, index) => save(bench, `${name}/v${index + 1}.${extension}`, text)),
  };
}

export function real(bench: Bench, format: string, name: string): History | undefined {
  if (bench.corpus === undefined) return undefined;
  const folder = join(bench.corpus, format, "real", name);
  const files = readdirSync(folder).filter((file) => file.startsWith("v"));
  return { name: `\`${name}\``, files: files.sort().map((file) => join(folder, file)) };
}

export function longHistory(bench: Bench): History {
  const { name, files } =
    real(bench, "avro", "venice-admin-operation") ?? saved(bench, "long", "avsc", envelopeAvro(103));
  const used = bench.isQuick ? files.slice(0, 12) : files;
  return { name: `${name}, ${used.length} versions`, files: used };
}

/** Sentry's event schema. Nothing generated would be as hard, so without the corpus there is none. */
export function largeJsonSchema(bench: Bench): History | undefined {
  if (bench.corpus === undefined) return undefined;
  const packed = readFileSync(join(bench.corpus, "json-schema/large/sentry-events.json.gz"));
  const { versions } = JSON.parse(gunzipSync(packed).toString()) as { versions: { text: string }[] };
  const texts = versions.slice(0, bench.isQuick ? 3 : undefined).map(({ text }) => text);
  return { ...saved(bench, "large", "json", texts), name: `\`sentry-events\`, ${texts.length} versions` };
}
