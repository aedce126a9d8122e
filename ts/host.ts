// All that the page's Rust asks of JavaScript. Each playground has a host of its own.

import { download } from "./files";
import * as browser from "./page";
import { Channel } from "./worker/channel";

export class Host {
  readonly browser = browser;
  readonly #channel = new Channel();

  /** A new way to the engines, with a loaded review of its own. */
  channel(): Channel {
    return new Channel();
  }

  /** Sends a `protocol::Request` to an engine and gives its `protocol::Reply`. */
  async ask(engine: string, requestJson: string): Promise<Uint8Array> {
    const { reply, reason } = await this.#channel.send(engine, requestJson);
    return reply ?? new TextEncoder().encode(JSON.stringify({ Failed: `The checker ${reason ?? "stopped"} and was restarted.` }));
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
    this.#channel.close();
  }
}
