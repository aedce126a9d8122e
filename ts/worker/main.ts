// Runs inside a worker: one engine, with a session for each playground in the document.

import { type Engine, type EngineSession, instantiate } from "#engines";
import type { FromWorker, ToWorker } from "./messages";

const sessions = new Map<number, EngineSession>();
const utf8 = new TextEncoder();
let engine: Promise<Engine>;

async function answer(id: number, request: string): Promise<FromWorker> {
  try {
    const ready = await engine;
    const session = sessions.get(id) ?? ready.session();
    sessions.set(id, session);
    return { kind: "reply", reply: utf8.encode(session.answer(utf8.encode(request))) };
  } catch (error) {
    return { kind: "crashed", reason: String(error) };
  }
}

self.onmessage = async ({ data }: MessageEvent<ToWorker>) => {
  switch (data.kind) {
    case "start":
      engine = instantiate(data.engine, data.module);
      break;
    case "ask":
      self.postMessage(await answer(data.session, data.request));
      break;
    case "close":
      sessions.get(data.session)?.free();
      sessions.delete(data.session);
  }
};
