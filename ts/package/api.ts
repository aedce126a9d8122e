// The npm package's `check` and `plan`. They run on the caller's thread, in browsers and in Node.

import { instantiate } from "#engines";
import { engineFor, engineUrl } from "../engines";
import { compile, once } from "../files";
import type * as api from "./index";

type Reply<T> = { Done: T } | { Needs: string } | { Failed: string };

interface Opened {
  reviews: api.Review[];
  problems: api.Problem[];
}

const modules = new Map<string, () => Promise<WebAssembly.Module>>();

export class SkewError extends Error implements api.SkewError {
  override name = "SkewError";
  readonly problems: api.Problem[];

  constructor(message: string, problems: api.Problem[] = []) {
    super(message);
    this.problems = problems;
  }
}

export const check: typeof api.check = (input, options) => analyse("FullReport", input, options);
export const plan: typeof api.plan = (input, options) => analyse("Plan", input, options);

async function analyse<T extends { problems: api.Problem[] }>(
  question: string,
  input: api.Input,
  { subject, mode, format, registry, client }: api.Options = {},
): Promise<T> {
  const first = engineFor(format ?? (typeof input === "object" && "format" in input ? input.format : undefined));
  const files = filesOf(input);
  const opened = await ask<Opened>(first, [subject === undefined ? { Open: files } : { OpenSubject: { files, subject } }]);
  const given = chosen(opened, subject);
  const overrides = Object.entries({ mode, format, registry, client }).filter(([, value]) => value != null);
  const review = { ...given, ...Object.fromEntries(overrides) };
  const answer = await ask<T>(first, [{ Load: { review, kept: [] } }, question]);
  return { ...answer, problems: [...opened.problems, ...answer.problems] };
}

function filesOf(input: api.Input): { path: string; bytes: string }[] {
  if (Array.isArray(input)) return input.map((text, index) => ({ path: `v${index + 1}`, bytes: base64(text) }));
  return [{ path: "", bytes: base64(typeof input === "string" ? input : JSON.stringify(input)) }];
}

function base64(text: string): string {
  if (typeof text !== "string") throw new SkewError("Give each schema as text, for example with JSON.stringify.");
  const bytes = new TextEncoder().encode(text);
  let binary = "";
  for (let at = 0; at < bytes.length; at += 8192) binary += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(binary);
}

function chosen({ reviews, problems }: Opened, subject: string | undefined): api.Review {
  const error = problems.find((problem) => problem.severity === "error");
  if (error || reviews.length === 0) throw new SkewError(error?.message ?? "The input holds no schema.", problems);
  const [review, another] = reviews.filter((review) => subject === undefined || review.subject === subject);
  if (review && !another) return review;
  const subjects = reviews.map((review) => review.subject ?? "one with no name").join(", ");
  throw new SkewError(`Set the option \`subject\` to one of the input's subjects: ${subjects}.`);
}

/** Sends the requests to a new session, and gives the last answer. */
async function ask<T>(engine: string, requests: unknown[]): Promise<T> {
  // An instance for each call: it is cheap, its memory is given back, and a crash cannot spoil the next call.
  const session = (await instantiate(engine, await compiled(engineUrl(engine)))).session();
  let answer: T | undefined;
  for (const request of requests) {
    const reply = JSON.parse(session.answer(new TextEncoder().encode(JSON.stringify(request)))) as Reply<T>;
    if ("Needs" in reply) return ask(reply.Needs, requests);
    if ("Failed" in reply) throw new SkewError(reply.Failed);
    answer = reply.Done;
  }
  return answer as T;
}

function compiled(url: URL): Promise<WebAssembly.Module> {
  const module = modules.get(url.href) ?? once(() => compileEngine(url));
  modules.set(url.href, module);
  return module();
}

async function compileEngine(url: URL): Promise<WebAssembly.Module> {
  if (url.protocol !== "file:") return compile(url);
  // Not an `import`, which a bundler for browsers would try to follow.
  return WebAssembly.compile(await process.getBuiltinModule("node:fs/promises").readFile(url));
}
