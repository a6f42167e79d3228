import { BaseComposer } from "./page/composer.js";
import { fetchModule, startWorker, unmoved } from "./page/files.js";
import { type ModuleName, opening, type Platform } from "./page/platform.js";
import { BaseProfile } from "./page/profile.js";
import { threadIn } from "./page/thread.js";
import type { ComposerOptions } from "./types.js";

export * from "./api.js";

// Bundlers find the modules and the worker by these very spellings.
const addressOf = (name: ModuleName) =>
  name === "core"
    ? new URL("./core.wasm", import.meta.url)
    : new URL("./mirror.wasm", import.meta.url);
const newWorker = () =>
  new Worker(new URL("./worker/browser.js", import.meta.url), { type: "module" });

const browser: Platform = {
  compile: async (name) => WebAssembly.compile(await fetchModule(unmoved(addressOf(name)))),
  startThread: threadIn(() => startWorker(newWorker, addressOf("core"))),
  resolve: (bundle) => new URL(bundle, globalThis.document?.baseURI ?? location.href).href,
};

export class Composer extends BaseComposer {
  /** Loads a bundle in a new worker. */
  static async open(options: ComposerOptions): Promise<Composer> {
    return new Composer(...(await opening(BaseComposer.start(browser, options))));
  }
}

export class Profile extends BaseProfile {
  /** Opens the profile of this name in a new worker, with no model. */
  static async open(name: string): Promise<Profile> {
    return new Profile(browser, await opening(BaseProfile.start(browser, name)), false);
  }
}
