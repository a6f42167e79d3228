import { BaseComposer } from "./page/composer.js";
import type { Platform } from "./page/platform.js";
import { BaseProfile } from "./page/profile.js";
import type { ComposerOptions } from "./types.js";

export * from "./api.js";

// Bundlers find the worker and the module by these very spellings.
const browser: Platform = {
  async compile(name) {
    const response = await fetch(
      name === "core"
        ? new URL("./core.wasm", import.meta.url)
        : new URL("./mirror.wasm", import.meta.url),
    );
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return WebAssembly.compile(await response.arrayBuffer());
  },
  startThread(receive, fail) {
    const worker = new Worker(new URL("./worker/browser.js", import.meta.url), { type: "module" });
    worker.onmessage = (event) => receive(event.data);
    worker.onerror = fail;
    return {
      post: (message) => worker.postMessage(message),
      keepAlive() {},
      end: () => worker.terminate(),
    };
  },
  resolve: (bundle) => new URL(bundle, globalThis.document?.baseURI ?? location.href).href,
};

export class Composer extends BaseComposer {
  /** Loads a bundle in a new worker. */
  static async open(options: ComposerOptions): Promise<Composer> {
    return new Composer(...(await BaseComposer.start(browser, options)));
  }
}

export class Profile extends BaseProfile {
  /** Opens the profile of this name in a new worker, with no model. */
  static async open(name: string): Promise<Profile> {
    return new Profile(browser, await BaseProfile.start(browser, name), false);
  }
}
