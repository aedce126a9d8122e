// Runs the groups of benchmarks that are asked for, and prints their rows as one Markdown table.

import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { cpus, loadavg, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { opening, sizes, typing } from "./groups/browser";
import { start } from "./groups/start";
import { audit, plan } from "./groups/fleet";
import { large } from "./groups/large";
import { matrix } from "./groups/matrix";
import { memory } from "./groups/memory";
import { pairs } from "./groups/pairs";
import { repository } from "./groups/repository";
import { scaling } from "./groups/scaling";
import { terminal } from "./groups/terminal";
import type { Bench, Group } from "./measure";

const GROUPS: Record<string, Group> = { matrix, large, start, opening, typing, pairs, terminal, scaling, repository, sizes, memory, audit, plan };
const CORPUS = "../shared/corpus";
const USAGE = `usage: bench/run [OPTION...] [GROUP...]

groups: ${Object.keys(GROUPS).join(" ")} (default: all)

  --skew FILE    the command to measure (default: target/release/skew)
  --site FOLDER  the site to measure (default: dist)
  --generated    use generated histories even if ${CORPUS} is there
  --quick        small inputs and single runs, to try the benchmarks themselves; the figures mean nothing`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    skew: { type: "string", default: "target/release/skew" },
    site: { type: "string", default: "dist" },
    generated: { type: "boolean", default: false },
    quick: { type: "boolean", default: false },
    help: { type: "boolean", short: "h", default: false },
  },
});
if (values.help || positionals.some((name) => !(name in GROUPS))) {
  console.error(USAGE);
  process.exit(values.help ? 0 : 2);
}

const bench: Bench = {
  skew: resolve(values.skew),
  site: resolve(values.site),
  corpus: values.generated || !existsSync(CORPUS) ? undefined : resolve(CORPUS),
  scratch: mkdtempSync(join(tmpdir(), "skew-bench-")),
  isQuick: values.quick,
};
const line = (cells: string[]) => console.log(`| ${cells.join(" | ")} |`);

console.log(`${cpus().length} × ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}; Node ${process.version}.`);
console.log(
  `${bench.corpus ? "Real" : "Generated"} histories.${bench.isQuick ? " A quick run, which measures nothing." : ""}\n`,
);
line(["What", "Skew", "Peer", "Target", "Result"]);
console.log("|---|---|---|---|---|");
for (const [name, group] of Object.entries(GROUPS)) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  try {
    for (const { what, skew, peer, target, isMet } of await group(bench)) {
      line([
        what,
        skew,
        peer ?? "",
        target ?? "",
        isMet === undefined || bench.isQuick ? "" : isMet ? "met" : "**missed**",
      ]);
    }
  } catch (error) {
    // A missed target is a figure to explain. A group that cannot run is a fault.
    line([name, "", "", "", "**not measured**"]);
    console.error(error);
    process.exitCode = 1;
  }
}
rmSync(bench.scratch, { recursive: true });
