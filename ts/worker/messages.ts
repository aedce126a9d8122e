export type ToWorker =
  | { kind: "start"; engine: string; module: WebAssembly.Module }
  | { kind: "complete"; rest: WebAssembly.Module }
  | { kind: "ask"; session: number; request: string }
  | { kind: "close"; session: number };

/** One for each `ask`. After a crash the engine's memory cannot be trusted. */
export type FromWorker = { reply: string } | { crash: string };
