// Parsing a long Avro history and judging every pair, beside Java Avro and avsc.

import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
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

/**
 * The medians of Skew and of warm Java, which take turns: a shared machine's speed drifts by more than the margin.
 * Java's first round warms the JVM up, and does not count.
 */
export async function besideJava(bench: Bench, measure: () => number | Promise<number>): Promise<[skew: number, java: Rounds]> {
  const options = ["-cp", peer("avro-jars"), "bench/Matrix.java", ...longHistory(bench).files];
  const java = spawn(peer("java"), options, { stdio: ["pipe", "pipe", "ignore"] });
  const lines: AsyncIterator<string, undefined> = createInterface(java.stdout)[Symbol.asyncIterator]();
  const round = async (): Promise<Rounds> => {
    java.stdin.write("\n");
    const [ms, passes] = (await lines.next()).value?.split(" ").map(Number) ?? [];
    if (ms === undefined || passes === undefined) throw new Error("bench/Matrix.java failed.");
    return { ms, passes };
  };
  try {
    const { passes } = await round();
    const [ours, theirs]: [number[], number[]] = [[], []];
    for (let turns = bench.isQuick ? 1 : 9; turns > 0; turns--) {
      ours.push(await measure());
      theirs.push((await round()).ms);
    }
    return [percentile(ours, 50), { ms: percentile(theirs, 50), passes }];
  } finally {
    java.stdin.end();
  }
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

export async function matrix(bench: Bench): Promise<Row[]> {
  const { name, files } = longHistory(bench);
  const command: Command = [bench.skew, "check", "--json", ...files];
  const { stdout } = run(command);
  const passes = (JSON.parse(stdout) as { registry: boolean[][] }).registry.flat().filter(Boolean).length;
  const [ms, inJava] = await besideJava(bench, () => time(bench, 5, command).ms);
  const inAvsc = avsc(files);
  return [
    versus(`Parse and whole matrix, as a process (${name})`, ms, "warm Java Avro", inJava.ms, 100),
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
