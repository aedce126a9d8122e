// One playground's conversation with one engine. It remembers the loaded review, so that it outlives any worker.

import { reason } from "./files";
import { type Run, Supervisor } from "./worker/supervisor";

interface Load {
  review: { versions: { text: string; files?: unknown }[] };
  kept: [index: number, earlierIndex: number][];
}

let sessionCount = 0;

export class Session {
  readonly #id = sessionCount++;
  readonly #supervisor: Supervisor;
  /** The last `Load`, with the kept versions filled in. */
  #load?: Load;
  /** False while, and after, that `Load` kills its worker: playing it again would only kill the next. */
  #loadIsSafe = false;

  constructor(engine: string) {
    this.#supervisor = Supervisor.of(engine);
  }

  ask(request: string): Promise<string> {
    const [isLoad, isOpen] = [request.startsWith('{"Load":'), request.startsWith('{"Open":')];
    // The job may run twice, and the second time its versions are no longer where `kept` says.
    let load: Load | undefined;
    const loadInto = (run: Run) => {
      const sent = (JSON.parse(request) as { Load: Load }).Load;
      const isWhole = sent.kept.length === 0;
      this.#load = load ??= filledIn(sent, this.#load);
      return this.#sendLoad(run, run.loaded.has(this.#id) || isWhole ? request : undefined);
    };
    return this.#supervisor
      .schedule((run) => (isLoad ? loadInto(run) : this.#askOf(run, request)), isLoad || isOpen)
      .catch((error: unknown) => JSON.stringify({ Failed: reason(error) }));
  }

  close(): void {
    void this.#supervisor.schedule((run) => run.close(this.#id), true);
  }

  async #askOf(run: Run, request: string): Promise<string> {
    if (this.#loadIsSafe && !run.loaded.has(this.#id)) await this.#sendLoad(run);
    return run.ask(this.#id, request);
  }

  async #sendLoad(run: Run, request = JSON.stringify({ Load: this.#load })): Promise<string> {
    this.#loadIsSafe = false;
    const reply = await run.ask(this.#id, request);
    this.#loadIsSafe = true;
    // A `Load` that the engine turned down has not replaced its review, so the next one cannot build on it.
    if (reply.startsWith('{"Failed":')) run.loaded.delete(this.#id);
    else run.loaded.add(this.#id);
    if (reply.startsWith('{"Done":')) this.#supervisor.warmRest();
    return reply;
  }
}

function filledIn({ review, kept }: Load, earlier: Load | undefined): Load {
  for (const [index, earlierIndex] of kept) {
    const [version, source] = [review.versions[index], earlier?.review.versions[earlierIndex]];
    if (!version || !source) throw new Error(`There is no version ${earlierIndex} to keep as version ${index}.`);
    Object.assign(version, { text: source.text, files: source.files });
  }
  return { review, kept: [] };
}
