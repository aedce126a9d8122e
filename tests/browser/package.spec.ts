import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type * as api from "../../ts/package/index";
import { expect, expectVerdict, releaseOf, SITE, test } from "./harness";
import { AVRO, HISTORIES, PROTOBUF, record, reviewOf } from "./harness/samples";

const SERVICES: api.Review = {
  skew: 1,
  versions: [{ text: AVRO[1], last_written_days_ago: 0 }, { text: AVRO[0] }],
  services: [
    { name: "shop", role: "producer", version: "v1" },
    { name: "billing", role: "consumer", version: "v1", share: 0.5, replay_days: 7 },
  ],
};

/** An empty folder, far from this checkout's node_modules, with the packed package installed. */
let project: string;

test.beforeAll(async () => {
  project = await mkdtemp(join(tmpdir(), "skew-user-"));
  execFileSync("node_modules/.bin/jiti", ["ts/build/pack.ts", SITE, project]);
  const tarballs = (await readdir(project)).map((name) => `./${name}`);
  await writeFile(join(project, "package.json"), '{"type": "module"}');
  execFileSync("npm", ["install", "--offline", "--no-audit", ...tarballs], { cwd: project });
});

test.afterAll(() => rm(project, { recursive: true }));

type Call = [name: "check" | "plan", input: unknown, options?: unknown];

/** Makes the calls in a Node process of their own. A `SkewError` comes back as its message. */
function inNode<T>(calls: Call[]): T[] {
  const script = `
    import { readFileSync } from "node:fs";
    import * as skew from "skew-playground";
    const refusal = (error) => { if (error instanceof skew.SkewError) return error.message; throw error; };
    const calls = JSON.parse(readFileSync(0, "utf8"));
    console.log(JSON.stringify(await Promise.all(calls.map(([name, ...rest]) => skew[name](...rest).catch(refusal)))));`;
  const options = { cwd: project, input: JSON.stringify(calls), encoding: "utf8" } as const;
  return JSON.parse(execFileSync(process.execPath, ["--input-type=module", "--eval", script], options)) as T[];
}

test("Node checks a history in each format", () => {
  const reports = inNode<api.Report>(Object.values(HISTORIES).map((history) => ["check", history]));
  expect(reports.map(({ format }) => format)).toEqual(["avro", "avro", "protobuf", "json-schema"]);
  for (const report of reports) {
    expect(report.accepted).toBe(false);
    expect(report.findings).toContainEqual(expect.objectContaining({ reader: 1, writer: 0, refuses: true }));
  }
});

test("Node takes options, a review, a review's text, and plans", () => {
  const [forward, fromText, broken] = inNode<api.Report>([
    ["check", AVRO, { mode: "FORWARD", registry: "karapace" }],
    ["check", JSON.stringify({ ...reviewOf(AVRO), subject: "größe 📦", mode: "NONE" })],
    ["check", [AVRO[0], '{"type": "record", "name": "Order", "fields": [']],
  ]);
  expect(forward).toMatchObject({ mode: "FORWARD", accepted: true, transitions: [{ order: "producers-first" }] });
  expect(fromText).toMatchObject({ mode: "NONE", accepted: true });
  expect(broken).toMatchObject({ accepted: null, problems: [{ version: 1, severity: "error", line: 1 }] });

  const [plan] = inNode<api.Plan>([["plan", SERVICES]]);
  expect(plan).toMatchObject({ feasible: true, breaks: [{ service: "billing" }] });
  expect(plan?.steps.flatMap((step) => step.service ?? [])).toEqual(["billing", "shop"]);
});

test("the answers have the assessment and the changes, for the chosen library", () => {
  const symbols = (...symbols: string[]) => record([{ name: "kind", type: { type: "enum", name: "Kind", symbols, default: "A" } }]);
  const [safe, rejected, inJava, inPython] = inNode<api.Report>([
    ["check", [AVRO[0], AVRO[1].replace(/"int"/, '"int", "default": 0')]],
    ["check", AVRO],
    ["check", [symbols("A"), symbols("A", "B")]],
    ["check", [symbols("A"), symbols("A", "B")], { client: "python-avro" }],
  ]);
  expect(safe).toMatchObject({ assessment: { status: "safe" }, changes: [{ path: "quantity", class: "safe" }] });
  expect(rejected?.assessment.status).toBe("rejected");
  expect([inJava?.wire[0]?.[1], inPython?.wire[0]?.[1]]).toEqual(["lossy", "fails"]);
  expect(inNode<api.Plan>([["plan", SERVICES]])[0]?.assessment.status).toBe("ordered");
});

test("an API document is checked subject by subject", () => {
  const api = (type: string) =>
    `openapi: 3.1.0\ninfo: {title: Shop, version: "1"}\ncomponents:\n  schemas:\n    Count: {type: ${type}}\n    Name: {type: string}\n`;
  const versions = [api("integer"), api("string")];
  expect(inNode([["check", versions, { subject: "Count" }], ["check", versions, { subject: "Name" }], ["check", versions]])).toEqual([
    expect.objectContaining({ accepted: false }),
    expect.objectContaining({ accepted: true }),
    expect.stringContaining("subjects: Count, Name"),
  ]);
});

const VERDICT_KEYS = ["format", "mode", "accepted", "order", "rule", "code", "refuses", "action", "service", "days", "feasible"];
/** A sentence may be reworded, an example message may differ, and a remark may go. */
const FREE_KEYS = ["written", "read", "notes", "problems"];

/** Each place where `now` lacks a key of a released answer, or has another type or verdict there. */
function losses(released: unknown, now: unknown, path = ""): string[] {
  const key = path.replace(/(\.\d+)+$/, "").replace(/.*\./, "");
  if (now === undefined) return [`${path} is gone`];
  if (FREE_KEYS.includes(key) || released === null) return [];
  if (typeof released !== typeof now || now === null) return [`${path} changed its type`];
  if (typeof released === "object") {
    const members = Object.entries(released).filter(([name]) => !Array.isArray(now) || name === "0" || name in now);
    return members.flatMap(([name, value]) => losses(value, (now as Record<string, unknown>)[name], `${path}.${name}`));
  }
  const isVerdict = VERDICT_KEYS.includes(key) || /^\.(registry|wire)\./.test(path);
  return isVerdict && released !== now ? [`${path} changed`] : [];
}

test("what the first release read gives every key and verdict that it gave", () => {
  const text = (path: string) => readFileSync(join("tests/released/cases", path), "utf8");
  const calls: Record<string, Call> = {
    link: ["check", text("link/link.txt")],
    "review-check": ["check", text("review-check/review.json")],
    "review-plan": ["plan", JSON.parse(text("review-plan/review.json"))],
    idl: ["check", [text("idl/v1.avdl"), text("idl/v2.avdl")]],
    samples: ["check", [text("samples/v1.json"), text("samples/v2.json")]],
  };
  const answers = inNode(Object.values(calls));
  for (const [index, name] of Object.keys(calls).entries()) {
    const released = JSON.parse(text(`${name}/answer.json`)) as Record<string, unknown>;
    // These are the command's answers, and only the command adds a migration to a plan.
    delete released.migration;
    expect(losses(released, answers[index]), name).toEqual([]);
  }
});

test("input that is no review is rejected with its cause", () => {
  const subjects = JSON.stringify(["a", "b"].map((subject) => ({ subject, version: 1, id: 1, schema: AVRO[0] })));
  expect(
    inNode([
      ["check", AVRO, { mode: "sideways" }],
      ["check", [{ type: "string" }]],
      ["check", subjects],
      ["check", subjects, { subject: "b" }],
    ]),
  ).toEqual([
    expect.stringContaining("`sideways` is not a mode"),
    expect.stringContaining("as text"),
    expect.stringContaining("subjects: a, b"),
    expect.objectContaining({ accepted: true }),
  ]);
});

test("the types match the real JSON", async () => {
  const renamed = [record([{ name: "price", type: "int", default: 0 }]), record([{ name: "cost", type: "int", default: 0 }])];
  const inputs = [...Object.values(HISTORIES), renamed, [AVRO[0], "{"], [AVRO[0], PROTOBUF[0]], ['{"id": 1}', '{"id": "A1"}']];
  const reports = inNode([...inputs.map((it) => reviewOf(it)), SERVICES].map((input) => ["check", input]));
  const pinned = { ...SERVICES, services: SERVICES.services?.map((it) => ({ ...it, pinned: it.role === "consumer" })) };
  const plans = inNode([["plan", SERVICES], ["plan", SERVICES, { mode: "FULL" }], ["plan", pinned], ["plan", AVRO]]);
  // As literals, so that a member which the types lack is an error too.
  const program = `
    import { check, plan, type Plan, type Report } from "skew-playground";
    import "skew-playground/element";
    export const reports: Report[] = [await check([""]), ...${JSON.stringify(reports, null, 1)} satisfies Report[]];
    export const plans: Plan[] = [await plan([""]), ...${JSON.stringify(plans, null, 1)} satisfies Plan[]];`;
  await writeFile(join(project, "user.ts"), program);
  const options = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", "user.ts"];
  const { stdout, status } = spawnSync(resolve("node_modules/.bin/tsc"), options, { cwd: project, encoding: "utf8" });
  expect({ stdout, status }).toEqual({ stdout: "", status: 0 });
});

test("a browser gets the element and check from the installed package", async ({ page, server }) => {
  const folder = `./node_modules/skew-playground/${releaseOf(SITE)}`;
  server.folders.set("/app/", project);
  server.texts.set(
    "/app/index.html",
    `<!doctype html><output></output><skew-playground><pre>${AVRO[0]}</pre></skew-playground>
    <script type="module">
      import "${folder}/element.js";
      import { check } from "${folder}/api.js";
      document.querySelector("output").value = (await check(${JSON.stringify(PROTOBUF)})).headline.verdict;
    </script>`,
  );
  await page.goto("/app/");
  await expect(page.locator("output").first()).toHaveText("refused");
  await expectVerdict(page, "accepted");
});
