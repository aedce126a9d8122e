// One pair of versions as a whole process, beside buf and json-schema-diff.

import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type History, WIDE, real, saved } from "../histories";
import { type Bench, type Row, peer, save, time, versus } from "../measure";

const RUNS = 15;

function lastPair({ files }: History): [string, string] {
  const [older = "", newer = ""] = files.slice(-2);
  return [older, newer];
}

function protobuf(bench: Bench): Row {
  const history = real(bench, "protobuf", "gtfs-realtime") ?? saved(bench, "pair", "proto", WIDE.proto(250));
  const pair = lastPair(history);
  // buf matches files by name, so each version gets a folder.
  const [older = "", newer = ""] = pair.map((file, index) =>
    dirname(save(bench, `buf${index}/event.proto`, readFileSync(file, "utf8"))),
  );
  const config = JSON.stringify({ version: "v2", breaking: { use: ["WIRE"] } });
  const ours = time(bench, RUNS, [bench.skew, "check", "--json", ...pair]);
  const theirs = time(bench, RUNS, [peer("buf"), "breaking", newer, "--against", older, "--config", config], [0, 100]);
  return versus(`One Protobuf pair, as a process (${history.name})`, ours.ms, "`buf breaking`", theirs.ms, 5);
}

function jsonSchema(bench: Bench): Row {
  const history = real(bench, "json-schema", "cloudevents-envelope") ?? saved(bench, "pair", "json", WIDE.json(20));
  const pair = lastPair(history);
  const ours = time(bench, RUNS, [bench.skew, "check", "--json", ...pair]);
  const theirs = time(bench, RUNS, [process.execPath, join(peer("json-schema-diff"), "bin/json-schema-diff"), ...pair]);
  // It exits 1 both for a breaking change and for a schema that it cannot read.
  if (!/breaking changes|no differences/i.test(theirs.stdout + theirs.stderr))
    throw new Error(`json-schema-diff gave no verdict: ${theirs.stderr}`);
  return versus(`One JSON Schema pair, as a process (${history.name})`, ours.ms, "`json-schema-diff`", theirs.ms, 5);
}

export function pairs(bench: Bench): Row[] {
  return [protobuf(bench), jsonSchema(bench)];
}
