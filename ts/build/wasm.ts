// Compiles the engines, and readies each WebAssembly file for the site.

import { execFile, execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { copyFile, cp, mkdir, readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { ENGINES } from "../engines";

const run = promisify(execFile);
const TRIPLE = "wasm32-unknown-unknown";
// Higher levels take three times as long, and the files compress no better.
const OPTIMISE = ["-O1", "--strip-debug", "--strip-producers"];
/** What Trunk calls the page's files. */
const PAGE = "skew-web";

export interface Wasm {
  /** The binary's path. */
  binary: string;
  /** The JavaScript that wasm-bindgen wrote for it. */
  glue: string;
}

export class WasmBuilder {
  readonly #isRelease: boolean;
  readonly #compiled: string;
  /** Holds what wasm-bindgen and wasm-opt made, from one build to the next. */
  readonly work: string;

  constructor(isRelease: boolean) {
    this.#isRelease = isRelease;
    this.#compiled = join(process.env.CARGO_TARGET_DIR ?? "target", TRIPLE, isRelease ? "wasm" : "debug");
    this.work = join(this.#compiled, "site");
  }

  /** Takes over what Trunk compiled. */
  async adoptPage(staging: string): Promise<void> {
    await cp(staging, this.work, { recursive: true });
  }

  async page(): Promise<Wasm> {
    const { binary, glue } = await this.#bound(PAGE);
    // An application's bundler follows this address, so it must be the site's.
    return { binary, glue: glue.replaceAll(basename(binary), "page.wasm") };
  }

  isBuilt(engine: string): boolean {
    return existsSync(this.#binary(engine));
  }

  async buildEngines(names: string[]): Promise<void> {
    if (names.length === 0) return;
    const each = names.flatMap((name) => ["--features", `skew-js/${name}`, "--bin", `engine-${name}`]);
    // Naming the page gives shared dependencies the features that they had in Trunk's build, so they are reused.
    const packages = ["--package", "skew-js", "--package", PAGE];
    const profile = this.#isRelease ? "wasm" : "dev";
    execFileSync("cargo", ["build", "--target", TRIPLE, "--profile", profile, ...packages, ...each], { stdio: "inherit" });
    await Promise.all(names.map((name) => this.#bind(name)));
  }

  /** Those that have been built, now or earlier. */
  async engines(): Promise<Map<string, Wasm>> {
    const names = ENGINES.filter((name) => this.isBuilt(name));
    return new Map(await Promise.all(names.map(async (name) => [name, await this.#bound(name)] as const)));
  }

  async ship({ binary }: Wasm, destination: string): Promise<void> {
    if (!this.#isRelease) return copyFile(binary, destination);
    const output = join(this.work, `optimised-${basename(destination)}`);
    await this.#unlessCurrent("Optimising", binary, output, ["wasm-opt", binary, ...OPTIMISE, "--output", output]);
    await copyFile(output, destination);
  }

  #bind(name: string): Promise<void> {
    const input = join(this.#compiled, `engine-${name}.wasm`);
    const options = ["--target", "no-modules", "--no-typescript", "--omit-default-module-path", "--out-name", name];
    return this.#unlessCurrent("Binding", input, this.#binary(name), ["wasm-bindgen", input, ...options, "--out-dir", this.work]);
  }

  #binary(name: string): string {
    return join(this.work, `${name}_bg.wasm`);
  }

  async #bound(name: string): Promise<Wasm> {
    return { binary: this.#binary(name), glue: await readFile(join(this.work, `${name}.js`), "utf8") };
  }

  /** The tools are slow, and most edits leave most of the binaries as they were. */
  async #unlessCurrent(doing: string, input: string, output: string, [tool, ...args]: [string, ...string[]]): Promise<void> {
    const stamp = `${output}.stamp`;
    const digest = createHash("sha256").update(await readFile(input)).update(args.join(" ")).digest("hex");
    if (digest === (await readFile(stamp, "utf8").catch(() => undefined))) return;
    console.error(`${doing.padStart(12)} ${basename(input)}`);
    await mkdir(this.work, { recursive: true });
    await run(tool, args);
    await writeFile(stamp, digest);
  }
}
