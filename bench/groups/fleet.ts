// The audit of a large registry, and the plan for a large fleet.

import { flatAvro, range, seeded } from "../histories";
import { type Bench, type Command, type Row, peakMegabytes, save, time, underMemory, underTime } from "../measure";

export function audit(bench: Bench): Row[] {
  const subjects = bench.isQuick ? 10 : 1000;
  const schemas = range(subjects).flatMap((number) =>
    flatAvro(20, 12, number).map((schema, index) => ({
      subject: `s${number}-value`,
      version: index + 1,
      id: number * 20 + index + 1,
      schema,
    })),
  );
  const text = JSON.stringify(schemas);
  const command: Command = [bench.skew, "audit", "--json", save(bench, "export.json", text)];
  const { ms, stdout } = time(bench, 3, command);
  const judged = (JSON.parse(stdout) as { subjects: { strongest: string[] }[] }).subjects.filter(
    (it) => it.strongest.length > 0,
  );
  if (judged.length !== subjects) throw new Error(`Only ${judged.length} of ${subjects} subjects were judged.`);
  return [
    underTime(`Audit of ${subjects} subjects of 20 versions (${(text.length / 2 ** 20).toFixed(0)} MB)`, ms, 5000),
    underMemory("Its peak memory", peakMegabytes(command), 500),
  ];
}

/** Every tenth version drops a required field, so old readers break and the order of deploys matters. */
function shrinkingAvro(versions: number): string[] {
  return range(versions).map((version) => {
    const required = range(8)
      .slice(Math.floor(version / 10))
      .map((index) => ({ name: `required_${index}`, type: "string" }));
    const added = range(version).map((index) => ({ name: `added_${index}`, type: "long", default: 0 }));
    return JSON.stringify({ type: "record", name: "Event", fields: [...required, ...added] });
  });
}

export function plan(bench: Bench): Row[] {
  const [count, versions] = bench.isQuick ? [20, 30] : [200, 50];
  const random = seeded(7);
  const services = range(count).map((index) =>
    index % 5 === 0
      ? { name: `producer-${index}`, role: "producer", version: `v${1 + random(20)}` }
      : {
          name: `consumer-${index}`,
          role: "consumer",
          version: `v${11 + random(versions - 10)}`,
          needs: ["required_7"],
          replay_days: random(30),
        },
  );
  const review = { skew: 1, retention_days: 30, versions: shrinkingAvro(versions).map((text) => ({ text })), services };
  const { ms, stdout } = time(
    bench,
    5,
    [bench.skew, "plan", "--json", save(bench, "fleet.json", JSON.stringify(review))],
    [0],
  );
  const { steps } = JSON.parse(stdout) as { steps: unknown[] };
  return [underTime(`Plan for ${count} services over ${versions} versions (${steps.length} steps)`, ms, 1000)];
}
