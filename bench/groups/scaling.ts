// How time grows with ten times the input.

import { WIDE, range, saved, slidingAvro } from "../histories";
import { type Bench, type Row, duration, save, time } from "../measure";

const FORMATS = { Avro: "avsc", Protobuf: "proto", "JSON Schema": "json" } as const;

/** `prepare` writes an input of that size, and gives the command's arguments. */
function growth(bench: Bench, what: string, size: number, most: number, prepare: (size: number) => string[]): Row {
  const [small = NaN, large = NaN] = [size, size * 10].map((size) => time(bench, 5, [bench.skew, ...prepare(size), "--json"]).ms);
  return {
    what: `${size} to ${size * 10} ${what}`,
    skew: `${duration(small)} to ${duration(large)} (${(large / small).toFixed(1)}×)`,
    target: `at most ${most}×`,
    isMet: large <= most * small,
  };
}

/** Two versions of a file that imports the first of a chain of files. */
function chainedImports(bench: Bench, length: number): string[] {
  const link = (number: number) => {
    const next = number + 1 < length ? [`import "link${number + 1}.proto";`, `Link${number + 1} next = 2;`] : ["", ""];
    return `syntax = "proto3";\n${next[0]}\nmessage Link${number} { string id = 1; ${next[1]} }\n`;
  };
  for (const number of range(length)) save(bench, `imports-${length}/link${number}.proto`, link(number));
  const event = (more: string) => `syntax = "proto3";\nimport "link0.proto";\nmessage Event { Link0 first = 1; ${more} }\n`;
  return ["check", ...saved(bench, `imports-${length}`, "proto", [event(""), event("string note = 2;")]).files];
}

/** A registry export in which each subject refers to the one before it. */
function chainedReferences(bench: Bench, length: number): string[] {
  const entry = (number: number) => ({
    subject: `link${number}`,
    version: 1,
    id: number + 1,
    schema: JSON.stringify({ type: "record", name: `Link${number}`, fields: [{ name: "next", type: number ? `Link${number - 1}` : "int" }] }),
    references: number ? [{ name: `Link${number - 1}`, subject: `link${number - 1}`, version: 1 }] : [],
  });
  return ["audit", save(bench, `references-${length}.json`, JSON.stringify(range(length).map(entry)))];
}

export function scaling(bench: Bench): Row[] {
  const [fields, versions, links] = bench.isQuick ? [20, 3, 3] : [1000, 50, 100];
  const check = (extension: string, texts: string[]) => ["check", ...saved(bench, "scaling", extension, texts).files];
  return [
    ...Object.entries(FORMATS).map(([name, extension]) =>
      growth(bench, `fields, ${name}`, fields, 12, (count) => check(extension, WIDE[extension](count))),
    ),
    growth(bench, "versions, Avro", versions, 100, (count) => check("avsc", slidingAvro(count, 40))),
    growth(bench, "chained Protobuf imports", links, 12, (length) => chainedImports(bench, length)),
    growth(bench, "subjects that refer to each other in a chain, audited", links, 12, (length) => chainedReferences(bench, length)),
  ];
}
