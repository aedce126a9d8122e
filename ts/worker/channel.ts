// Carries requests to the engines' workers and says what became of each. A document has one worker for each engine.
// Nothing is queued, remembered or retried here: that is `WorkerQueue`'s job, in `crates/worker-queue`.

import { engineUrl } from "../engines";
import { compile, once, reason } from "../files";
import type { FromWorker, ToWorker } from "./messages";

const RUNAWAY_SECONDS = 30;

/** `Delivery` in Rust. */
export type Delivery =
  /** In UTF-8, since bytes enter WebAssembly many times faster than a string does. */
  | { kind: "reply"; reply: Uint8Array; reason?: never }
  | { kind: "crashed" | "unavailable"; reply?: never; reason: string }
  | { kind: "lost"; reply?: never; reason?: never };

/** One worker, from its start until it crashes. */
class EngineWorker {
  isAlive = true;
  readonly #worker = startWorker();
  /** One for each request that has no answer yet. The worker is busy with the first. */
  readonly #waiting: ((delivery: Delivery) => void)[] = [];
  #watchdog?: ReturnType<typeof setTimeout>;

  constructor(engine: string, module: WebAssembly.Module) {
    this.#worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if (data.kind === "crashed") return this.#end(`crashed (${data.reason})`);
      this.#waiting.shift()?.(data);
      this.#restartWatchdog();
    };
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#end("stopped");
    };
    this.post({ kind: "start", engine, module });
  }

  ask(session: number, request: string): Promise<Delivery> {
    return new Promise((resolve) => {
      if (this.#waiting.push(resolve) === 1) this.#restartWatchdog();
      this.post({ kind: "ask", session, request });
    });
  }

  post(message: ToWorker): void {
    this.#worker.postMessage(message);
  }

  /** A worker that the browser kills sends no event, so the clock finds that too. */
  #restartWatchdog(): void {
    clearTimeout(this.#watchdog);
    if (this.#waiting.length === 0) return;
    this.#watchdog = setTimeout(() => this.#end(`gave no answer in ${RUNAWAY_SECONDS} seconds`), RUNAWAY_SECONDS * 1000);
  }

  #end(reason: string): void {
    this.isAlive = false;
    this.#worker.terminate();
    clearTimeout(this.#watchdog);
    this.#waiting.shift()?.({ kind: "crashed", reason });
    for (const resolve of this.#waiting.splice(0)) resolve({ kind: "lost" });
  }
}

function startWorker(): Worker {
  const script = new URL("./worker.js", import.meta.url);
  if (script.origin === self.origin) return new Worker(script);
  // A worker must start on the document's own origin, which in a sandbox is not its address's, but may then import from another.
  const relay = new Blob([`importScripts(${JSON.stringify(script.href)})`], { type: "text/javascript" });
  return new Worker(URL.createObjectURL(relay));
}

const engines = new Map<string, { module: () => Promise<WebAssembly.Module>; worker?: EngineWorker }>();

async function liveWorker(name: string): Promise<EngineWorker> {
  const engine = engines.get(name) ?? { module: once(async () => compile(engineUrl(name))) };
  engines.set(name, engine);
  const module = await engine.module();
  if (!engine.worker?.isAlive) engine.worker = new EngineWorker(name, module);
  return engine.worker;
}

/** Starts an engine's download and its worker before anything is asked. A failure shows when something is. */
export function warm(engine: string): void {
  liveWorker(engine).catch(() => undefined);
}

let sessionCount = 0;

/** One playground's way to the engines. It has a session in each worker that it has used. */
export class Channel {
  readonly #session = sessionCount++;
  readonly #workers = new Map<string, EngineWorker>();

  /** Never rejects. */
  async send(engine: string, request: string): Promise<Delivery> {
    let worker: EngineWorker;
    try {
      worker = await liveWorker(engine);
    } catch (error) {
      return { kind: "unavailable", reason: reason(error) };
    }
    const earlier = this.#workers.get(engine) ?? worker;
    this.#workers.set(engine, worker);
    return earlier === worker ? worker.ask(this.#session, request) : { kind: "lost" };
  }

  close(): void {
    for (const worker of this.#workers.values()) worker.post({ kind: "close", session: this.#session });
    this.#workers.clear();
  }
}
