import { ComposeError, explained } from "../errors.js";
import type { ProfileCalls, SentMail } from "../protocol.js";
import type { Counts, Entry, LearnOptions, StoredMail } from "../types.js";
import * as check from "./checks.js";
import { Link } from "./link.js";
import { compile, type Platform } from "./platform.js";

/** The core refuses more, and the module's memory could not hold any amount. */
const LARGEST_EXPORT = 256 << 20;

export function sentMailOf(text: string, options: LearnOptions): SentMail {
  const { subject = "", previous = "", to = "", onlyNew, ...others } = options;
  check.noOthers(others);
  check.choice("onlyNew", onlyNew, false, true);
  return {
    text: check.text("text", text),
    subject: check.text("subject", subject),
    previous: check.text("previous", previous),
    to: check.text("to", to),
  };
}

/**
 * What one writer has taught it. Other composers, tabs and processes may use it at the same time.
 * Each call sees what they have written, and its own change is stored when it resolves.
 */
export class BaseProfile {
  readonly #platform: Platform;
  readonly #link: Link;
  readonly #belongsToComposer: boolean;

  /** @internal */
  static async start(platform: Platform, place: string): Promise<Link> {
    const profile = check.text("profile", place);
    if (!profile) check.refuse("profile", "is empty. Give its name, or in Node its folder.");
    const module = await compile(platform, "core");
    const link = new Link(platform.startThread);
    await link.call({ call: "openProfile", module, profile }).catch((error: ComposeError) => {
      link.end(error);
      throw error;
    });
    return link;
  }

  /** @internal */
  constructor(platform: Platform, link: Link, belongsToComposer: boolean) {
    this.#platform = platform;
    this.#link = link;
    this.#belongsToComposer = belongsToComposer;
  }

  /** Oldest first. */
  mails(): Promise<StoredMail[]> {
    return this.#call("mails");
  }

  /** Oldest first. */
  entries(): Promise<Entry[]> {
    return this.#call("entries");
  }

  /** Gives false for a mail that is known, was forgotten, or has no word of the writer's. */
  async learn(text: string, options: LearnOptions = {}): Promise<boolean> {
    return this.#call("learn", sentMailOf(text, options));
  }

  /** A shortcut that is in use moves to this text. Gives whether anything has changed. */
  async add(text: string, shortcut: string | null = null): Promise<boolean> {
    const short = shortcut === null ? null : check.text("shortcut", shortcut);
    return this.#call("add", check.text("text", text), short);
  }

  /** Gives whether there was such an entry. */
  async remove(text: string): Promise<boolean> {
    return this.#call("remove", check.text("text", text));
  }

  /** All of it, as JSON Lines. In Node, a path has them written to that file too. */
  async export(path?: string | URL): Promise<Blob> {
    const file = path === undefined ? undefined : this.#fileAt(path);
    const lines = await this.#call("export");
    if (file) await explained("input", "Cannot write the export", file.write(lines));
    return new Blob([lines], { type: "application/jsonl" });
  }

  /** Takes in an export, or in Node its path. A damaged one changes nothing. */
  async merge(from: Blob | string | URL): Promise<Counts> {
    const reading =
      from instanceof Blob
        ? from.arrayBuffer().then((bytes) => new Uint8Array(bytes))
        : this.#fileAt(from).read();
    const bytes = await explained("input", "Cannot read the export", reading);
    return this.#call("merge", bytes.subarray(0, LARGEST_EXPORT + 1));
  }

  /** Removes a name, a passage or a whole mail. */
  async forget(text: string): Promise<Counts> {
    return this.#call("forget", check.text("text", text));
  }

  /** Removes everything, entries too. It also works on a damaged profile. */
  erase(): Promise<Counts> {
    return this.#call("erase");
  }

  /** Ends its worker. A composer's profile stays open until its composer is closed. */
  async close(): Promise<void> {
    if (this.#belongsToComposer) return;
    await this.#link.close(new ComposeError("state", "The profile is closed. Open a new one."));
  }

  #call<Name extends keyof ProfileCalls>(
    member: Name,
    ...given: Parameters<ProfileCalls[Name]>
  ): Promise<ReturnType<ProfileCalls[Name]>> {
    return this.#link.call({ call: "profile", member, given });
  }

  #fileAt(place: unknown) {
    const { files } = this.#platform;
    if (!files) check.refuse("A path", "needs Node. In a browser, an export is a Blob.");
    // An export's own lines must not be taken for a path, which a message would repeat.
    const isPath = place instanceof URL || (typeof place === "string" && /^[^\n]+$/.test(place));
    if (!isPath) check.refuse("An export", "must be a path or a Blob.");
    const path = this.#platform.resolve(place);
    return { read: () => files.read(path), write: (text: string) => files.write(path, text) };
  }
}
