export async function download(url: URL, options?: RequestInit): Promise<Response> {
  const response = await fetch(url, options).catch(() => {
    throw new Error(`${url.pathname} could not be downloaded.`);
  });
  if (!response.ok) throw new Error(`${url.pathname} could not be downloaded (HTTP ${response.status}).`);
  return response;
}

export async function compile(url: URL): Promise<WebAssembly.Module> {
  const response = await download(url);
  // Streaming insists on this type, and not every static host sends it.
  const isLabelled = response.headers.get("Content-Type") === "application/wasm";
  return isLabelled ? WebAssembly.compileStreaming(response) : WebAssembly.compile(await response.arrayBuffer());
}

/** Loads a thing once, however many ask for it. A failure is forgotten, so that the next call tries again. */
export function once<T>(load: () => Promise<T>): () => Promise<T> {
  let loading: Promise<T> | undefined;
  return () =>
    (loading ??= load().catch((error: unknown) => {
      loading = undefined;
      throw error;
    }));
}

export function reason(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
