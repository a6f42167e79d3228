import { ComposeError, explained } from "../errors.js";
import * as check from "./checks.js";
import type { Link } from "./link.js";
import { placeOf, type Platform } from "./platform.js";

/** It must fit in the module's memory beside the model. */
const LARGEST_SET = 1 << 30;

let lastId = 0;

async function read({ files }: Platform, place: string): Promise<Blob> {
  if (files) return new Blob([(await files.read(place)) as Uint8Array<ArrayBuffer>]);
  const response = await fetch(place);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.blob();
}

/** A glossary or a catalogue, in the memory of one composer's worker. */
export class PhraseSet {
  /** The number of its entries. */
  readonly size: number;
  readonly #link: Link;
  readonly #id: number;
  #isClosed = false;

  /** @internal */
  static async open(platform: Platform, link: Link, from: string | URL | Blob): Promise<PhraseSet> {
    const place = placeOf(platform, "A phrase set", from);
    const name = place instanceof Blob ? ((place as File).name ?? "in this Blob") : place;
    const file =
      place instanceof Blob
        ? place
        : await explained("input", `Cannot read the phrase set ${name}`, read(platform, place));
    if (file.size > LARGEST_SET) check.refuse(`The phrase set ${name}`, "is over 1 GiB. Split it.");
    const set = ++lastId;
    return new PhraseSet(link, set, await link.call({ call: "openPhrases", set, file, name }));
  }

  /** @internal */
  static async build(link: Link, given: readonly string[]): Promise<PhraseSet> {
    const [set, phrases] = [++lastId, check.texts("phrases", given)];
    return new PhraseSet(link, set, await link.call({ call: "buildPhrases", set, phrases }));
  }

  private constructor(link: Link, id: number, size: number) {
    this.size = size;
    this.#link = link;
    this.#id = id;
  }

  /** Whether `text` is an entry, once it is normalised as entries are. */
  async has(text: string): Promise<boolean> {
    const set = this.idFor(this.#link, true);
    return this.#link.call({ call: "hasPhrase", set, text: check.text("text", text) });
  }

  /** Frees its memory. The sessions that have it go on with it until they close or get another. */
  close(): void {
    this.#isClosed = true;
    // It fails only once the composer has ended, which has freed the set too.
    this.#link.call({ call: "closePhrases", set: this.#id }).catch(() => {});
  }

  /** @internal */
  idFor(link: Link, isNewUse: boolean): number {
    if (link !== this.#link) check.refuse("phrases", "is of another composer. Open it with this.");
    if (this.#isClosed && isNewUse) {
      throw new ComposeError("state", "The phrase set is closed. Open it again.");
    }
    return this.#id;
  }
}
