// What the groups share: their settings, their rows, and timing a process.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export interface Bench {
  skew: string;
  site: string;
  /** The folder of real histories, if there is one. */
  corpus: string | undefined;
  /** Removed afterwards. */
  scratch: string;
  isQuick: boolean;
}

export interface Row {
  what: string;
  skew: string;
  peer?: string;
  target?: string;
  isMet?: boolean;
}

interface Ran {
  ms: number;
  stdout: string;
  stderr: string;
}

export type Group = (bench: Bench) => Row[] | Promise<Row[]>;
export type Command = [program: string, ...args: string[]];

/** Where a peer is, after installing it if need be. */
export function peer(name: string): string {
  return execFileSync("bench/peer", [name], { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();
}

export function save(bench: Bench, name: string, text: string): string {
  const path = join(bench.scratch, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

/** Runs a command to its end. An exit code that is no verdict is an error, so that a crash is never timed as work. */
export function run([program, ...args]: Command, verdicts = [0, 1]): Ran {
  const start = performance.now();
  const { status, stdout, stderr, error } = spawnSync(program, args, { maxBuffer: 2 ** 30 });
  const ms = performance.now() - start;
  if (error) throw error;
  if (status === null || !verdicts.includes(status)) {
    throw new Error(
      `${program} ${args[0]} exited ${status}: ${String(stderr).slice(0, 500)}${String(stdout).slice(0, 1000)}`,
    );
  }
  return { ms, stdout: String(stdout), stderr: String(stderr) };
}

/** The median of so many runs, after one that warms the file cache and gives the output. */
export function time(bench: Bench, runs: number, command: Command, verdicts?: number[]): Ran {
  const first = run(command, verdicts);
  const times = bench.isQuick ? [first.ms] : Array.from({ length: runs }, () => run(command, verdicts).ms);
  return { ...first, ms: percentile(times, 50) };
}

/** The peak resident set. */
export function peakMegabytes(command: Command): number {
  const isMac = process.platform === "darwin";
  const { stderr } = run(["/usr/bin/time", ...(isMac ? ["-l"] : ["-f", "%M maximum resident set size"]), ...command]);
  return Number(/(\d+) +maximum resident set size/.exec(stderr)?.[1]) / (isMac ? 2 ** 20 : 2 ** 10);
}

/** The processor time of one run in milliseconds, over all threads. It is averaged, as the shell counts in ticks. */
export function processorTime(bench: Bench, command: Command): number {
  const runs = bench.isQuick ? 1 : 10;
  const script = `TIMEFORMAT="%U %S"; time for _ in $(seq ${runs}); do "$@" >/dev/null 2>&1; done`;
  const [user = NaN, system = NaN] = run(["bash", "-c", script, "bash", ...command]).stderr.split(" ").map(Number);
  return ((user + system) * 1000) / runs;
}

export function percentile(values: number[], rank: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * rank) / 100) - 1] ?? NaN;
}

export function duration(ms: number): string {
  return ms >= 1000 ? `${(ms / 1000).toFixed(2)} s` : `${ms.toFixed(ms < 100 ? 1 : 0)} ms`;
}

export function versus(what: string, ms: number, name: string, peerMs: number, factor?: number): Row {
  const row = { what, skew: duration(ms), peer: `${name}: ${duration(peerMs)} (${(peerMs / ms).toFixed(1)}×)` };
  return factor === undefined ? row : { ...row, target: `${factor}× faster`, isMet: peerMs >= factor * ms };
}

export function underTime(what: string, ms: number, most: number): Row {
  return {
    what,
    skew: duration(ms),
    target: `under ${most >= 1000 ? `${most / 1000} s` : `${most} ms`}`,
    isMet: ms < most,
  };
}

export function underMemory(what: string, megabytes: number, most: number): Row {
  return { what, skew: `${megabytes.toFixed(0)} MB`, target: `under ${most} MB`, isMet: megabytes < most };
}
