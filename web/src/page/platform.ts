import { explained } from "../errors.js";
import type { StartThread } from "./link.js";

/** What differs between a browser's page and Node's main thread. */
export interface Platform {
  compile(): Promise<WebAssembly.Module>;
  startThread: StartThread;
  /** An address or a path as the worker must be told it. */
  resolve(bundle: string | URL): string;
  /** A browser has none. */
  files?: {
    read(path: string): Promise<Uint8Array>;
    write(path: string, text: string): Promise<void>;
  };
}

export function compile(platform: Platform): Promise<WebAssembly.Module> {
  return explained("device", "Cannot load core.wasm", platform.compile());
}
