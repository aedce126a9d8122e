// Parsing a long Avro history and judging every pair, beside Java Avro and avsc.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import ts from "typescript";
import { longHistory } from "../histories";
import {
  type Bench,
  type Command,
  type Row,
  peakMegabytes,
  peer,
  percentile,
  run,
  time,
  underMemory,
  versus,
} from "../measure";

interface Rounds {
  ms: number;
  /** How many pairs pass. */
  passes: number;
}

interface Avsc {
  Type: { forSchema(schema: unknown, options: object): { createResolver(writer: unknown): unknown } };
}

let javaRounds: Rounds | undefined;

/** Measured once a run. The first round warms the JVM up, and does not count. */
export function java(bench: Bench): Rounds {
  if (javaRounds) return javaRounds;
  const command: Command = [peer("java"), "-cp", peer("avro-jars"), "bench/Matrix.java", bench.isQuick ? "2" : "4"];
  const lines = run([...command, ...longHistory(bench).files], [0])
    .stdout.trim()
    .split("\n");
  const rounds = lines.slice(1).map((line) => line.split(" ").map(Number));
  return (javaRounds = {
    ms: percentile(
      rounds.map(([ms = NaN]) => ms),
      50,
    ),
    passes: rounds[0]?.[1] ?? NaN,
  });
}

/** The better of two rounds. */
function avsc(files: string[]): Rounds {
  const { Type } = createRequire(import.meta.url)(peer("avsc")) as Avsc;
  // Real schemas have comments, which avsc does not take. Dropping them is not timed.
  const texts = files.map((file) =>
    JSON.stringify(ts.parseConfigFileTextToJson(file, readFileSync(file, "utf8")).config),
  );
  const round = (): Rounds => {
    const start = performance.now();
    const types = texts.map((text) => Type.forSchema(JSON.parse(text), {}));
    const resolves = types.flatMap((reader) => types.map((writer) => succeeds(() => reader.createResolver(writer))));
    return { ms: performance.now() - start, passes: resolves.filter(Boolean).length };
  };
  const [first, second] = [round(), round()];
  return first.ms < second.ms ? first : second;
}

function succeeds(attempt: () => unknown): boolean {
  try {
    attempt();
    return true;
  } catch {
    return false;
  }
}

export function matrix(bench: Bench): Row[] {
  const { name, files } = longHistory(bench);
  const command: Command = [bench.skew, "check", "--json", ...files];
  const { ms, stdout } = time(bench, 9, command);
  const passes = (JSON.parse(stdout) as { registry: boolean[][] }).registry.flat().filter(Boolean).length;
  const [inJava, inAvsc] = [java(bench), avsc(files)];
  return [
    versus(`Parse and whole matrix, as a process (${name})`, ms, "warm Java Avro", inJava.ms, 50),
    versus("The same", ms, "warm avsc", inAvsc.ms),
    underMemory("Its peak memory", peakMegabytes(command), 150),
    {
      what: `Pairs that pass, of ${files.length ** 2}`,
      skew: String(passes),
      peer: `Java Avro: ${inJava.passes}; avsc: ${inAvsc.passes}`,
      target: "as Java",
      isMet: passes === inJava.passes,
    },
  ];
}
