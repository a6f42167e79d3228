import { explained } from "../errors.js";
import type { StartThread } from "./link.js";

export type ModuleName = "core" | "mirror";

/** What differs between a browser's page and Node's main thread. */
export interface Platform {
  compile(name: ModuleName): Promise<WebAssembly.Module>;
  startThread: StartThread;
  /** An address or a path as the worker must be told it. */
  resolve(bundle: string | URL): string;
  /** A browser has none. */
  files?: {
    read(path: string): Promise<Uint8Array>;
    write(path: string, text: string): Promise<void>;
  };
}

export function compile(platform: Platform, name: ModuleName): Promise<WebAssembly.Module> {
  return explained("device", `Cannot load ${name}.wasm`, platform.compile(name));
}
