// What the terminal's output costs, beside JSON, when there are very many findings.

import { range, saved } from "../histories";
import { type Bench, type Row, duration, time } from "../measure";

/** Each gives the old version, or the new one. */
const CASES: [what: string, count: number, extension: string, write: (numbers: number[], isNew: boolean) => string][] = [
  [
    "retyped properties",
    2000,
    "json",
    (numbers, isNew) => {
      const properties = numbers.map((it) => [`field_${it}`, { type: isNew ? "string" : "integer" }] as const);
      return JSON.stringify({ type: "object", properties: Object.fromEntries(properties) }, null, 1);
    },
  ],
  [
    "retyped union branches",
    5000,
    "avsc",
    (numbers, isNew) => {
      const fields = [{ name: "value", type: isNew ? "string" : "int" }];
      return JSON.stringify(numbers.map((it) => ({ type: "record", name: `Branch${it}`, fields })), null, 1);
    },
  ],
  [
    "renumbered enum values",
    12_000,
    "proto",
    (numbers, isNew) => {
      const values = numbers.map((it) => `  CODE_${it} = ${it + (isNew ? 2 : 1)};\n`).join("");
      return `syntax = "proto3";\nmessage Event { Code code = 1; }\nenum Code {\n  NONE = 0;\n${values}}\n`;
    },
  ],
];

export function terminal(bench: Bench): Row[] {
  return CASES.map(([what, count, extension, write]) => {
    const numbers = range(bench.isQuick ? 20 : count);
    const { files } = saved(bench, what, extension, [write(numbers, false), write(numbers, true)]);
    const [text = NaN, json = NaN] = [[], ["--json"]].map((flags) => time(bench, 3, [bench.skew, "check", ...flags, ...files]).ms);
    return {
      what: `Terminal output for ${numbers.length} ${what}`,
      skew: duration(text),
      peer: `\`--json\`: ${duration(json)} (${(text / json).toFixed(1)}×)`,
      target: "at most 3×",
      isMet: text <= 3 * json,
    };
  });
}
