// Keeps one worker for each engine in the document, and replaces one that dies or runs away.

import { engineUrl } from "../engines";
import { compile, once } from "../files";
import type { FromWorker, ToWorker } from "./messages";

const RUNAWAY_SECONDS = 30;

/** A worker's life, from its start to its death. */
export class Run {
  /** The sessions whose review this worker holds. */
  readonly loaded = new Set<number>();
  alive = true;
  readonly #worker = startWorker();
  #waiting?: { resolve(reply: string): void; reject(error: Error): void };

  constructor(engine: string, module: WebAssembly.Module) {
    this.#worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if ("reply" in data) this.#waiting?.resolve(data.reply);
      else this.#end(`crashed (${data.crash})`);
    };
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#end("stopped");
    };
    this.#send({ kind: "start", engine, module });
  }

  /** One at a time. A worker that the browser kills sends no word, so it too is found by the clock. */
  async ask(session: number, request: string): Promise<string> {
    const giveUp = () => this.#end(`gave no answer in ${RUNAWAY_SECONDS} seconds`);
    const timer = setTimeout(giveUp, RUNAWAY_SECONDS * 1000);
    try {
      return await new Promise((resolve, reject) => {
        this.#waiting = { resolve, reject };
        this.#send({ kind: "ask", session, request });
      });
    } finally {
      clearTimeout(timer);
    }
  }

  close(session: number): void {
    this.loaded.delete(session);
    this.#send({ kind: "close", session });
  }

  #send(message: ToWorker): void {
    this.#worker.postMessage(message);
  }

  #end(how: string): void {
    this.alive = false;
    this.#worker.terminate();
    this.#waiting?.reject(new Error(`The checker ${how} and was restarted. Your text is kept.`));
  }
}

function startWorker(): Worker {
  const script = new URL("./worker.js", import.meta.url);
  if (script.origin === location.origin) return new Worker(script);
  // A worker must start on the document's own origin, but may then import from another.
  const relay = new Blob([`importScripts(${JSON.stringify(script.href)})`], { type: "text/javascript" });
  return new Worker(URL.createObjectURL(relay));
}

export class Supervisor {
  static readonly #all = new Map<string, Supervisor>();
  readonly #engine: string;
  readonly #module = once(async () => compile(engineUrl(this.#engine)));
  #run?: Run;
  #queue: Promise<unknown> = Promise.resolve();

  static of(engine: string): Supervisor {
    const supervisor = Supervisor.#all.get(engine) ?? new Supervisor(engine);
    Supervisor.#all.set(engine, supervisor);
    return supervisor;
  }

  private constructor(engine: string) {
    this.#engine = engine;
  }

  /** Gives `job` a live worker to itself, after the jobs before it. So a crash fails only the job that caused it. */
  schedule<T>(job: (run: Run) => T | Promise<T>): Promise<T> {
    const result = this.#queue.then(async () => {
      if (!this.#run?.alive) this.#run = new Run(this.#engine, await this.#module());
      return job(this.#run);
    });
    this.#queue = result.catch(() => undefined);
    return result;
  }

  /** Starts the download and the worker before anything is asked. A failure shows when something is. */
  warm(): void {
    void this.schedule(() => undefined);
  }
}
