// A large, real JSON Schema history: its cost beside the long Avro history's, and how much of it is decided.

import type { Report } from "../../ts/package/index";
import { largeJsonSchema, longHistory } from "../histories";
import { type Bench, type Command, type Row, duration, processorTime, run } from "../measure";

export function large(bench: Bench): Row[] {
  const history = largeJsonSchema(bench);
  if (!history) return [];
  const check = (files: string[]): Command => [bench.skew, "check", "--json", ...files];
  const [ms = NaN, avroMs = NaN] = [history, longHistory(bench)].map(({ files }) => processorTime(bench, check(files)));
  const { wire, findings } = JSON.parse(run(check(history.files)).stdout) as Report;
  const pairs = wire.flatMap((row, reader) => row.map((answer, writer) => ({ reader, writer, answer })));
  const compared = pairs.filter(({ reader, writer }) => reader !== writer);
  const unknown = compared.filter(({ answer }) => answer === "unknown").length;
  const failing = compared.filter(({ reader, writer, answer }) => Math.abs(reader - writer) === 1 && answer === "fails");
  const failures = findings.filter((it) => it.wire === "fails");
  const shown = failing.filter(({ reader, writer }) =>
    failures.some((it) => it.reader === reader && it.writer === writer && it.witness),
  );
  const bare = failures.filter((it) => !it.witness).length;
  return [
    {
      what: `Processor time, as a process (${history.name})`,
      skew: duration(ms),
      peer: `the long history: ${duration(avroMs)} (${(ms / avroMs).toFixed(1)}×)`,
      target: "at most 25×",
      isMet: ms <= 25 * avroMs,
    },
    {
      what: `Its unknown pairs, of ${compared.length}`,
      skew: String(unknown),
      target: "under 2%",
      isMet: unknown < 0.02 * compared.length,
    },
    {
      what: `Its failing neighbours with an example message, of ${failing.length}`,
      skew: String(shown.length),
      target: "all",
      isMet: shown.length === failing.length,
    },
    { what: `Their failures with no example of their own, of ${failures.length}`, skew: String(bare) },
  ];
}
