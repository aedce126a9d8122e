export type ToWorker =
  | { kind: "start"; engine: string; module: WebAssembly.Module }
  | { kind: "ask"; session: number; request: string }
  | { kind: "close"; session: number };

/** One for each `ask`. After a crash the engine's memory cannot be trusted. */
export type FromWorker = { kind: "reply"; reply: Uint8Array } | { kind: "crashed"; reason: string };
