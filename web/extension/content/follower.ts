import { Attachment } from "../../src/fields/attachment.js";
import type { AttachOptions, Context, Reply } from "../../src/types.js";
import type { Setup } from "../messages.js";
import { ask, Connection, dropMirror, loadMirror } from "./connection.js";
import { focusedIn, listenInFrames } from "./frames.js";
import { hasOptedOut, isField } from "./suitability.js";

/** A field that is to be served. */
export interface Place {
  options: AttachOptions;
  /** Whether a page's scripts share the document. */
  isSealed: boolean;
  context(setup: Setup): Context;
}

/** The field that was served last, even if it no longer is. */
export interface Latest<P> {
  field: HTMLElement;
  place: P;
  mail(): Reply;
}

const RETURN_MS = 1000;

/** Gives ghost text to the field that has the focus. The last one keeps it until another does. */
export class Follower<P extends Place> {
  readonly #placeOf: (field: HTMLElement) => P | null;
  readonly #signal: AbortSignal;
  #served?: { field: HTMLElement; place: P; attachment: Attachment; connection: Connection };
  #latest?: Latest<P>;
  #passedOver?: Element; // until the focus moves, so that its keys cost nothing
  #isStarting = false;
  #isFirstKey = false;

  constructor(placeOf: (field: HTMLElement) => P | null, signal: AbortSignal) {
    this.#placeOf = placeOf;
    this.#signal = signal;
    signal.addEventListener("abort", () => this.#stop());
    const types = ["focus", "blur", "pointerup", "keydown", "pagehide"];
    listenInFrames(types, (event) => this.#hear(event), signal);
    this.#look();
  }

  get latest(): Latest<P> | undefined {
    return this.#latest;
  }

  #hear({ type, target }: Event): void {
    // In Firefox, any use of a node throws once its frame is gone.
    if (type === "pagehide" && target === this.#latest?.field.ownerDocument) {
      this.#stop();
      this.#latest = undefined;
    }
    if (type === "keydown") {
      this.#look(this.#isFirstKey);
      this.#isFirstKey = false;
      return;
    }
    // No host tells of a new subject or recipient. But changing one takes the focus away, and a
    // page that fills them in late has done so by the first key.
    this.#passedOver = undefined;
    this.#isFirstKey = true;
    setTimeout(() => this.#look(true)); // during its events, the focus is nowhere
  }

  #focused(): Element | null {
    return document.hasFocus() && !this.#signal.aborted ? focusedIn(document) : null;
  }

  #look(rereads = false): void {
    const field = this.#focused();
    const served = this.#served;
    if (served) served.connection.hasFocus = field === served.field;
    if (field === this.#passedOver || !isField(field)) return;
    if (field !== served?.field) void this.#start(field);
    else if (hasOptedOut(field)) this.#stop();
    else if (rereads) void this.#reread();
  }

  async #start(field: HTMLElement): Promise<void> {
    if (this.#isStarting) return;
    this.#isStarting = true;
    try {
      const place = this.#placeOf(field);
      const setup = place && (await ask<Setup>({ ask: "setup" }));
      if (setup === null) this.#passedOver = field;
      const mirror = setup && (await loadMirror());
      if (mirror && this.#focused() === field) {
        this.#stop();
        const connection = new Connection((wasMeant) => this.#onEnd(connection, wasMeant));
        const options = { ...place.options, ...place.context(setup), correct: setup.corrects };
        const attachment = new Attachment(mirror, connection.link, field, options, place.isSealed);
        this.#served = { field, place, attachment, connection };
        this.#latest = { field, place, mail: attachment.mail.bind(attachment) };
      }
    } finally {
      this.#isStarting = false;
    }
    if (this.#focused() !== field) this.#look();
  }

  async #reread(): Promise<void> {
    const served = this.#served!;
    const setup = await ask<Setup>({ ask: "setup" });
    if (setup && served === this.#served) served.attachment.update(served.place.context(setup));
  }

  #onEnd(connection: Connection, wasMeant: boolean): void {
    if (connection !== this.#served?.connection) return;
    this.#stop();
    // A tab that the writer has left should hold little.
    if (wasMeant) dropMirror();
    else setTimeout(() => this.#look(), RETURN_MS);
  }

  #stop(): void {
    if (!this.#served) return;
    const { field, place, attachment, connection } = this.#served;
    this.#served = undefined;
    const reply = attachment.mail();
    this.#latest = { field, place, mail: () => reply };
    attachment.detach();
    connection.close();
  }
}
