// Compiles the engines, and readies each WebAssembly file for the site.

import { execFile, execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { promisify } from "node:util";

const run = promisify(execFile);
const TRIPLE = "wasm32-unknown-unknown";
const OPTIMISE = ["-Oz", "--strip-debug", "--strip-producers"];

export interface Wasm {
  /** The path of the binary. */
  binary: string;
  /** The JavaScript that wasm-bindgen wrote for it. */
  glue: string;
}

export class WasmBuilder {
  readonly #isRelease: boolean;
  readonly #compiled: string;
  readonly #work: string;

  constructor(isRelease: boolean) {
    this.#isRelease = isRelease;
    this.#compiled = join(process.env.CARGO_TARGET_DIR ?? "target", TRIPLE, isRelease ? "wasm" : "debug");
    this.#work = join(this.#compiled, "site");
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
    const output = join(this.#work, `optimised-${basename(destination)}`);
    await this.#unlessCurrent(output, "wasm-opt", binary, [...OPTIMISE, "--output", output]);
    await copyFile(output, destination);
  }

  async #engine(name: string): Promise<Wasm> {
    const binary = join(this.#work, `${name}_bg.wasm`);
    const options = ["--target", "no-modules", "--no-typescript", "--omit-default-module-path", "--out-name", name];
    const input = join(this.#compiled, `engine-${name}.wasm`);
    await this.#unlessCurrent(binary, "wasm-bindgen", input, [...options, "--out-dir", this.#work]);
    return { binary, glue: await readFile(join(this.#work, `${name}.js`), "utf8") };
  }

  /** Both tools are slow, and most edits leave most of the binaries as they were. */
  async #unlessCurrent(output: string, tool: string, input: string, options: string[]): Promise<void> {
    const stamp = `${output}.stamp`;
    const digest = createHash("sha256").update(await readFile(input)).update(options.join()).digest("hex");
    if (digest === (await readFile(stamp, "utf8").catch(() => undefined))) return;
    console.error(`     Running ${tool} on ${basename(input)}`);
    await mkdir(this.#work, { recursive: true });
    await run(tool, [input, ...options]);
    await writeFile(stamp, digest);
  }
}
