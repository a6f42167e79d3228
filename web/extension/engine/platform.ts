import type { StartThread } from "../../src/page/link.js";
import type { Platform } from "../../src/page/platform.js";
import { BaseProfile } from "../../src/page/profile.js";
import { threadIn } from "../../src/page/thread.js";
import type { Role } from "./start.js";

export const PROFILE = "writer";

export type Threads = (role: Role) => StartThread;

export const inWorker: Threads = (role) => threadIn(() => new Worker("/worker.js", { name: role }));

export function platformOf(startThread: StartThread): Platform {
  return {
    compile: (name) => WebAssembly.compileStreaming(fetch(`/${name}.wasm`)),
    startThread,
    resolve: String,
  };
}

/** With no model. */
export async function openProfile(threads: Threads): Promise<BaseProfile> {
  const platform = platformOf(threads("editing"));
  return new BaseProfile(platform, await BaseProfile.start(platform, PROFILE), false);
}
