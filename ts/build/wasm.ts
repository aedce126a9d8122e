// Compiles the engines, splits the page and the first engine, and readies each WebAssembly file for the site.

import { execFile, execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { restUrl } from "../engines";
import { typicalReviews, writeProfile } from "./first-part";

const run = promisify(execFile);
const TRIPLE = "wasm32-unknown-unknown";
const OPTIMISE = [
  "-Oz",
  // Large functions that are merged into their callers compress worse.
  "--one-caller-inline-max-function-size=100",
  // Only a stack that is about to overflow reaches the first kilobyte.
  "--low-memory-unused",
  "--strip-debug",
  "--strip-producers",
];

export interface Wasm {
  /** The paths of its binaries, by the names that they have in the site. */
  binaries: Record<string, string>;
  /** The JavaScript that wasm-bindgen wrote for it. */
  glue: string;
}

export class WasmBuilder {
  readonly #isRelease: boolean;
  readonly #compiled: string;
  /** The page's glue finds its snippets here. */
  readonly work: string;

  constructor(isRelease: boolean) {
    this.#isRelease = isRelease;
    this.#compiled = join(process.env.CARGO_TARGET_DIR ?? "target", TRIPLE, isRelease ? "wasm" : "debug");
    this.work = join(this.#compiled, "site");
  }

  /** Trunk has compiled it. Its panels have to be split off before wasm-bindgen runs, so that runs again here. */
  async page(): Promise<Wasm> {
    const [input, parts] = [join(this.#compiled, "skew_web.wasm"), join(this.work, "page-parts")];
    const binary = join(this.work, "page_bg.wasm");
    await this.#unlessCurrent(binary, input, "Splitting", async () => {
      await run("wasm-split-cli", [input, parts]);
      await this.#bind(join(parts, "main.wasm"), "page", ["--target", "web", "--keep-lld-exports", "--no-demangle"]);
    });
    return { binaries: { page: binary, "page-rest": join(parts, "split_panels.wasm") }, glue: await this.#glue("page") };
  }

  async engines(names: string[]): Promise<Map<string, Wasm>> {
    const each = names.flatMap((name) => ["--features", `skew-js/${name}`, "--bin", `engine-${name}`]);
    // Naming the page gives shared dependencies the features that they had in Trunk's build, so they are reused.
    const packages = ["--package", "skew-js", "--package", "skew-web"];
    const profile = this.#isRelease ? "wasm" : "dev";
    execFileSync("cargo", ["build", "--target", TRIPLE, "--profile", profile, ...packages, ...each], { stdio: "inherit" });
    return new Map(await Promise.all(names.map(async (name) => [name, await this.#engine(name)] as const)));
  }

  async ship(binary: string, destination: string): Promise<void> {
    if (!this.#isRelease) return copyFile(binary, destination);
    const output = join(this.work, `optimised-${basename(destination)}`);
    await this.#unlessCurrent(output, binary, "Optimising", () => run("wasm-opt", [binary, ...OPTIMISE, "--output", output]), OPTIMISE);
    await copyFile(output, destination);
  }

  async #engine(name: string): Promise<Wasm> {
    const [input, whole] = [join(this.#compiled, `engine-${name}.wasm`), join(this.work, `${name}_bg.wasm`)];
    await this.#unlessCurrent(whole, input, "Binding", () => this.#bind(input, name, ["--target", "no-modules"]));
    const glue = await this.#glue(name);
    return { binaries: restUrl(name) ? await this.#split(name, whole, glue) : { [name]: whole }, glue };
  }

  async #split(name: string, whole: string, glue: string): Promise<Record<string, string>> {
    const path = (ending: string) => join(this.work, `${name}${ending}`);
    const [first, rest, instrumented, profile] = [path("-first.wasm"), path("-rest.wasm"), path("-counting.wasm"), path(".profile")];
    const reviews = await typicalReviews();
    const split = async () => {
      await run("wasm-split", ["--instrument", whole, "--output", instrumented]);
      await writeProfile(glue, instrumented, reviews, profile);
      await run("wasm-split", [whole, "--profile", profile, "--no-placeholders", "-o1", first, "-o2", rest]);
    };
    await this.#unlessCurrent(first, whole, "Splitting", split, reviews);
    return { [name]: first, [`${name}-rest`]: rest };
  }

  #bind(input: string, name: string, options: string[]): Promise<unknown> {
    const common = ["--no-typescript", "--omit-default-module-path", "--out-name", name, "--out-dir", this.work];
    return run("wasm-bindgen", [input, ...options, ...common]);
  }

  #glue(name: string): Promise<string> {
    return readFile(join(this.work, `${name}.js`), "utf8");
  }

  /** The tools are slow, and most edits leave most of the binaries as they were. */
  async #unlessCurrent(output: string, input: string, doing: string, make: () => Promise<unknown>, settings: unknown[] = []): Promise<void> {
    const stamp = `${output}.stamp`;
    const digest = createHash("sha256").update(await readFile(input)).update(JSON.stringify(settings)).digest("hex");
    if (digest === (await readFile(stamp, "utf8").catch(() => undefined))) return;
    console.error(`${doing.padStart(12)} ${basename(input)}`);
    await mkdir(this.work, { recursive: true });
    await make();
    await writeFile(stamp, digest);
  }
}
