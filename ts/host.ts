// All that the page's Rust asks of JavaScript. Each playground has a host of its own.

import { download } from "./files";
import * as browser from "./page";
import { Channel } from "./worker/channel";

export class Host {
  readonly browser = browser;

  /** A new way to the engines, with a loaded review of its own. */
  channel(): Channel {
    return new Channel();
  }

  editor(): Promise<typeof import("./editor")> {
    return import("./editor");
  }

  /** The text of a file that the build made of `web/assets/`. */
  async asset(path: string): Promise<string> {
    return (await download(new URL(`./assets/${path}`, import.meta.url))).text();
  }
}
