import { ComposeError } from "../../src/errors.js";
import { Link } from "../../src/page/link.js";
import { compile } from "../../src/page/platform.js";
import type { ModelSettings } from "../../src/protocol.js";
import { platformOf, PROFILE, type Threads } from "../engine/platform.js";
import { noteTrouble } from "../settings.js";

const SETTINGS: ModelSettings = {
  power: "balanced",
  block: [],
  allow: [],
  stockPhrases: true,
  keyboard: "",
};
const IDLE_MS = 5 * 60_000;
/** A browser puts a background to sleep 30 seconds after its last call. */
const WAKING_MS = 20_000;
const FIRST_PAUSE_MS = 1000;

/** The one engine that has the model. It is loaded on demand, and given back when it lies idle. */
export class Model {
  readonly #threads: Threads;
  #link?: Promise<Link>;
  #waking?: ReturnType<typeof setInterval>;
  #idling?: ReturnType<typeof setTimeout>;
  #failures = 0;
  #notBefore = 0;

  constructor(threads: Threads) {
    this.#threads = threads;
  }

  /** Null while it rests after a failure. One that keeps failing is tried less and less often. */
  async link(): Promise<Link | null> {
    if (Date.now() < this.#notBefore) return null;
    this.#link ??= this.#load();
    return this.#link.catch(() => null);
  }

  /** The time until it is given back runs only while no field has the focus. */
  setNeeded(isNeeded: boolean): void {
    clearTimeout(this.#idling);
    if (!isNeeded) this.#idling = setTimeout(() => this.#giveBack(), IDLE_MS);
  }

  async #load(): Promise<Link> {
    this.#waking = setInterval(() => chrome.runtime.getPlatformInfo(), WAKING_MS);
    try {
      await noteTrouble("");
      const link = await this.#open(PROFILE).catch(async (error: ComposeError) => {
        if (error.kind !== "profile") throw error;
        await noteTrouble(error.message);
        return this.#open(""); // suggestions go on without it
      });
      link.listen({ receive() {}, end: (reason) => this.#onEnd(reason), isPending: () => false });
      return link;
    } catch (error) {
      this.#onEnd(error as ComposeError);
      throw error;
    }
  }

  async #open(profile: string): Promise<Link> {
    const platform = platformOf(this.#threads("typing"));
    const module = await compile(platform, "core");
    const link = new Link(platform.startThread);
    await link
      .call({ call: "open", module, bundle: "/bundle.ecb", profile, settings: SETTINGS })
      .catch((error: ComposeError) => {
        link.end(error);
        throw error;
      });
    return link;
  }

  async #giveBack(): Promise<void> {
    const link = await this.#link?.catch(() => null);
    // Its end is handled in one place, whatever its cause.
    await link?.close(new ComposeError("state", "It was idle.")).catch(() => {});
  }

  #onEnd(reason: ComposeError): void {
    clearInterval(this.#waking);
    this.#link = undefined;
    if (reason.kind === "state") return;
    this.#notBefore = Date.now() + Math.min(FIRST_PAUSE_MS * 2 ** this.#failures++, IDLE_MS);
    void noteTrouble(reason.message);
  }
}
