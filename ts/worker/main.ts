// Runs inside a worker: one engine, with a session for each playground in the document.

import { type Engine, type EngineSession, instantiate } from "#engines";
import type { FromWorker, ToWorker } from "./messages";

const sessions = new Map<number, EngineSession>();
let engine: Promise<Engine>;

async function answer(id: number, request: string): Promise<FromWorker> {
  try {
    const ready = await engine;
    const session = sessions.get(id) ?? ready.session();
    sessions.set(id, session);
    return { reply: session.answer(new TextEncoder().encode(request)) };
  } catch (error) {
    return { crash: String(error) };
  }
}

self.onmessage = async ({ data }: MessageEvent<ToWorker>) => {
  switch (data.kind) {
    case "start":
      engine = instantiate(data.engine, data.module);
      break;
    case "complete":
      engine = engine.then((ready) => ready.complete(data.rest).then(() => ready));
      break;
    case "ask":
      self.postMessage(await answer(data.session, data.request));
      break;
    case "close":
      sessions.get(data.session)?.free();
      sessions.delete(data.session);
  }
};
