// Keeps one worker for each engine in the document, and replaces one that dies or runs away.

import { engineUrl, restUrl } from "../engines";
import { compile, nextFrame, once } from "../files";
import type { FromWorker, ToWorker } from "./messages";

const RUNAWAY_SECONDS = 30;

/** A call into the part of an engine that is not there yet traps, as a real crash does. Only a retry tells them apart. */
class MissingPart extends Error {}

/** A worker's life, from its start to its death. */
export class Run {
  /** The sessions whose review this worker holds. */
  readonly loaded = new Set<number>();
  alive = true;
  /** Whether it lacks the second part of its engine. */
  isPartial: boolean;
  readonly #worker = startWorker();
  #waiting?: { resolve(reply: string): void; reject(error: Error): void };

  constructor(engine: string, module: WebAssembly.Module) {
    this.isPartial = restUrl(engine) !== undefined;
    this.#worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if ("reply" in data) this.#waiting?.resolve(data.reply);
      else this.#end(`crashed (${data.crash})`, this.isPartial ? MissingPart : Error);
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

  complete(rest: WebAssembly.Module): void {
    this.isPartial = false;
    this.#send({ kind: "complete", rest });
  }

  close(session: number): void {
    this.loaded.delete(session);
    this.#send({ kind: "close", session });
  }

  #send(message: ToWorker): void {
    this.#worker.postMessage(message);
  }

  #end(how: string, Failure: new (message: string) => Error = Error): void {
    this.alive = false;
    this.#worker.terminate();
    this.#waiting?.reject(new Failure(`The checker ${how} and was restarted. Your text is kept.`));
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
  readonly #rest = once(async () => {
    const url = restUrl(this.#engine);
    return url && compile(url);
  });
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

  /**
   * Gives `job` a live worker to itself, after the jobs before it. So a crash fails only the job that caused it.
   * A job that `mayBePartial` does not wait for the engine's second part, and is run again if it turns out to need it.
   */
  schedule<T>(job: (run: Run) => T | Promise<T>, mayBePartial: boolean): Promise<T> {
    const result = this.#queue.then(async () => job(await this.#ready(mayBePartial))).catch(async (error: unknown) => {
      if (!(error instanceof MissingPart)) throw error;
      return job(await this.#ready(false));
    });
    this.#queue = result.catch(() => undefined);
    return result;
  }

  /** Starts the download and the worker before anything is asked. A failure shows when something is. */
  warm(): void {
    void this.schedule(() => undefined, true);
  }

  /** The same for the second part, once a verdict has had its chance to show. */
  warmRest(): void {
    if (this.#run?.isPartial) void nextFrame().then(this.#rest).catch(() => undefined);
  }

  async #ready(mayBePartial: boolean): Promise<Run> {
    // A restart is sent the review again, and that must not be what finds a part missing.
    const isRestart = this.#run?.alive === false;
    const run = this.#run?.alive ? this.#run : new Run(this.#engine, await this.#module());
    this.#run = run;
    const rest = run.isPartial && (isRestart || !mayBePartial) && (await this.#rest());
    if (rest) run.complete(rest);
    return run;
  }
}
