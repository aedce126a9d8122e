// A plain static host on loopback.

import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, normalize } from "node:path";

const TYPES: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export class StaticServer {
  /** The folder behind each path prefix, such as `/skew/`. The longest prefix wins. */
  readonly folders = new Map<string, string>();
  /** Files given by their contents, by path. They win over folders. */
  readonly texts = new Map<string, string | Buffer>();
  /** Added to every response. */
  readonly headers: Record<string, string> = {};
  /** The path of each request so far. */
  readonly requests: string[] = [];
  /** While true, every connection is dropped, as if there were no network. */
  isDown = false;
  readonly #server = createServer((request, response) => void this.#respond(request, response));

  static async start(): Promise<StaticServer> {
    const server = new StaticServer();
    await new Promise<void>((resolve) => server.#server.listen(0, "127.0.0.1", resolve));
    return server;
  }

  get port(): number {
    return (this.#server.address() as AddressInfo).port;
  }

  get origin(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  stop(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  async #respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (this.isDown) return void request.socket.destroy();
    const path = normalize(decodeURIComponent(new URL(request.url ?? "/", this.origin).pathname));
    this.requests.push(path);
    const file = path.endsWith("/") ? `${path}index.html` : path;
    const body = this.texts.get(file) ?? (await this.#read(file));
    const type = TYPES[extname(file)] ?? "text/plain";
    response.writeHead(body === undefined ? 404 : 200, { "Content-Type": type, ...this.headers }).end(body);
  }

  async #read(path: string): Promise<Buffer | undefined> {
    const matches = [...this.folders].filter(([prefix]) => path.startsWith(prefix));
    const [prefix, folder] = matches.sort(([a], [b]) => b.length - a.length)[0] ?? [];
    return prefix && folder ? readFile(join(folder, path.slice(prefix.length))).catch(() => undefined) : undefined;
  }
}
