import { ComposeError } from "../../src/errors.js";
import type { MirrorCore } from "../../src/mirror.js";
import { Link } from "../../src/page/link.js";
import type { FromField, Request, ToField } from "../messages.js";

/** Null where the site is off. Undefined if the background has ended, or the extension has. */
export async function ask<Reply>(request: Request): Promise<Reply | null | undefined> {
  try {
    return await chrome.runtime.sendMessage(request);
  } catch {
    return undefined;
  }
}

/** From mirror_script.js. It is not WebAssembly, which a page's policy may forbid here. */
const world = globalThis as { createMirror?: () => Promise<MirrorCore> };
/** As in Thunderbird, whose manifest names that script. */
const isLoadedOnce = Object.hasOwn(world, "createMirror");

let mirror: MirrorCore | undefined;

/** A page gets it only when a field needs it. */
export async function loadMirror(): Promise<MirrorCore | undefined> {
  if (!mirror && (await ask<true>({ ask: "mirror" }))) mirror = await world.createMirror!();
  return mirror;
}

/** With its script, which is the larger part. */
export function dropMirror(): void {
  mirror = undefined;
  if (!isLoadedOnce) world.createMirror = undefined;
}

/** One field's line to the hub. */
export class Connection {
  readonly link: Link;
  readonly #port = chrome.runtime.connect();
  #hasFocus = true;

  /** `wasMeant` is false if the browser has ended the background, or the engine has failed. */
  constructor(onEnd: (wasMeant: boolean) => void) {
    this.link = new Link((receive) => {
      this.#port.onMessage.addListener((message: ToField) => {
        if ("isReleased" in message) onEnd(true);
        else receive(message);
      });
      this.#port.onDisconnect.addListener(() => {
        void chrome.runtime.lastError; // or Chromium logs it
        onEnd(false);
      });
      return {
        post: (message) => this.#post(message as FromField),
        keepAlive() {},
        end: () => this.#port.disconnect(),
      };
    });
  }

  set hasFocus(hasFocus: boolean) {
    if (hasFocus !== this.#hasFocus) this.#post({ hasFocus });
    this.#hasFocus = hasFocus;
  }

  close(): void {
    this.link.end(new ComposeError("state", "The field is no longer served."));
  }

  #post(message: FromField): void {
    try {
      this.#port.postMessage(message);
    } catch {
      // The port has ended, and its event for that is on the way.
    }
  }
}
