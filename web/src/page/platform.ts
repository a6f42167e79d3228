import { explained } from "../errors.js";
import { refuse } from "./checks.js";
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

/** An old engine, or a page's policy, may refuse any step of it. */
export function opening<T>(start: Promise<T>): Promise<T> {
  return explained("device", "Cannot start on this platform", start);
}

/** A file that the host has given, as the worker can be told it. */
export function placeOf(platform: Platform, name: string, given: unknown): string | Blob {
  if (given instanceof Blob) return given;
  const problem = "must be one file: its address in a browser, its path in Node, or a Blob.";
  if (typeof given !== "string" && !(given instanceof URL)) refuse(name, problem);
  try {
    return platform.resolve(given);
  } catch {
    refuse(name, problem);
  }
}

export function compile(platform: Platform, name: ModuleName): Promise<WebAssembly.Module> {
  return explained("device", `Cannot load ${name}.wasm`, platform.compile(name));
}
