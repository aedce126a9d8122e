// The modules that wasm-bindgen writes. build/bundle.ts supplies them.

declare module "#page" {
  export default function init(source: { module_or_path: WebAssembly.Module }): Promise<WebAssembly.Exports>;
  /** The playground lives until this is freed, or collected. */
  export interface Mounted {
    free(): void;
  }
  export function mount(root: HTMLElement, host: import("./host").Host, options: string): Mounted;
}

declare module "#engines" {
  export interface EngineSession {
    answer(requestJson: Uint8Array): string;
    free(): void;
  }
  export interface Engine {
    session(): EngineSession;
  }
  /** Each call makes a new instance, with memory of its own. */
  export function instantiate(engine: string, module: WebAssembly.Module): Promise<Engine>;
}
