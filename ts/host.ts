// All that the page's Rust asks of JavaScript. Each playground has a host of its own.

import { download } from "./files";
import * as browser from "./page";
import { Session } from "./session";

export class Host {
  readonly browser = browser;
  readonly #sessions = new Map<string, Session>();

  /**
   * Sends a `protocol::Request` to an engine and gives its `protocol::Reply`, both as JSON. Never rejects. An engine
   * answers in the order asked. If it dies or runs away the reply is `Failed`, and the next request finds it restarted.
   * The reply is in UTF-8, since bytes enter WebAssembly many times faster than a string does.
   */
  async ask(engine: string, requestJson: string): Promise<Uint8Array> {
    const session = this.#sessions.get(engine) ?? new Session(engine);
    this.#sessions.set(engine, session);
    return new TextEncoder().encode(await session.ask(requestJson));
  }

  editor(): Promise<typeof import("./editor")> {
    return import("./editor");
  }

  /** The text of a file that the build made of `web/assets/`. */
  async asset(path: string): Promise<string> {
    return (await download(new URL(`./assets/${path}`, import.meta.url))).text();
  }

  /** A host with a loaded review of its own, which shares this one's workers. */
  fork(): Host {
    return new Host();
  }

  /** Drops this host's review from every engine. */
  close(): void {
    for (const session of this.#sessions.values()) session.close();
    this.#sessions.clear();
  }
}
