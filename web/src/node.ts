import { randomUUID } from "node:crypto";
import { readFile, rename, rm, writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";

import { BaseComposer } from "./page/composer.js";
import { opening, type Platform } from "./page/platform.js";
import { BaseProfile } from "./page/profile.js";
import type { ComposerOptions } from "./types.js";

export * from "./api.js";

/** For its owner alone. A failure leaves an earlier file as it was. */
async function writeWhole(path: string, text: string): Promise<void> {
  if (/^memory\.(log|keys|lock)\b/.test(basename(path))) {
    throw new Error("its name is that of a profile's own file. Give another.");
  }
  const partial = `${path}.${randomUUID()}`;
  try {
    await writeFile(partial, text, { mode: 0o600, flush: true });
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}

const node: Platform = {
  compile: async (name) =>
    WebAssembly.compile(await readFile(new URL(`./${name}.wasm`, import.meta.url))),
  startThread(receive, fail) {
    // Some of the program's own flags, such as --input-type, would stop a worker.
    const worker = new Worker(new URL("./worker/node.js", import.meta.url), { execArgv: [] });
    worker.on("message", receive).on("error", fail).on("exit", fail);
    return {
      post: (message) => worker.postMessage(message),
      keepAlive: (isNeeded) => (isNeeded ? worker.ref() : worker.unref()),
      end: () => void worker.terminate(),
    };
  },
  resolve: (bundle) => (bundle instanceof URL ? fileURLToPath(bundle) : bundle),
  files: { read: readFile, write: writeWhole },
};

export class Composer extends BaseComposer {
  /** Loads a bundle in a new worker. */
  static async open(options: ComposerOptions): Promise<Composer> {
    return new Composer(...(await opening(BaseComposer.start(node, options))));
  }
}

export class Profile extends BaseProfile {
  /** Opens the profile of this folder in a new worker, with no model. */
  static async open(folder: string): Promise<Profile> {
    return new Profile(node, await opening(BaseProfile.start(node, folder)), false);
  }
}
