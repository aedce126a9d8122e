// Checking every subject of a repository that has a long git history.

import { execFileSync } from "node:child_process";
import { dirname } from "node:path";
import { flatAvro, range } from "../histories";
import { type Bench, type Row, save, time, underTime } from "../measure";

const VERSIONS = 10;

export function repository(bench: Bench): Row[] {
  const [subjects, commits] = bench.isQuick ? [3, 60] : [100, 20_000];
  const tables = range(subjects).map((it) => `[subjects.s${it}]\nhistory = "schemas/s${it}.avsc"\n`);
  const config = save(bench, "repository/skew.toml", ["skew = 1\n", ...tables].join("\n"));
  const git = (args: string[], input?: string) => execFileSync("git", args, { cwd: dirname(config), input });
  git(["init", "--quiet", "--initial-branch=main"]);
  git(["fast-import", "--quiet"], history(subjects, commits));
  git(["reset", "--quiet", "--hard"]);
  const { ms } = time(bench, 3, [bench.skew, "check", "--json", "--config", config]);
  return [underTime(`${subjects} subjects of ${VERSIONS} versions over ${commits} commits`, ms, 3000)];
}

/** As `git fast-import` reads it. The schemas' versions are spread evenly among commits to other files. */
function history(subjects: number, commits: number): string {
  const versions = range(subjects).map((subject) => flatAvro(VERSIONS, 12, subject));
  const every = commits / (subjects * VERSIONS);
  const commit = (number: number) => {
    const [subject, version] = [(number / every) % subjects, Math.floor(number / every / subjects)];
    const schema = versions[subject]?.[version];
    const [path, text] = schema ? [`schemas/s${subject}.avsc`, schema] : [`src/file${number % 500}.txt`, String(number)];
    const head = `commit refs/heads/main\ncommitter Bench <bench@example.com> ${1_700_000_000 + number} +0000\ndata 0\n`;
    return `${head}M 644 inline ${path}\ndata ${text.length}\n${text}\n`;
  };
  return range(commits).map(commit).join("");
}
