import type { Core } from "../core.js";
import { ComposeError, explained } from "../errors.js";
import { Attachment } from "../fields/attachment.js";
import { instantiate } from "../instantiate.js";
import type * as types from "../types.js";
import * as check from "./checks.js";
import { Link, type StartThread } from "./link.js";
import { aroundCursor, contextOf, goalOf } from "./questions.js";
import { Session } from "./session.js";

/** What differs between a browser's page and Node's main thread. */
export interface Platform {
  compile(): Promise<WebAssembly.Module>;
  startThread: StartThread;
  /** An address or a path as the worker must be told it. */
  resolve(bundle: string | URL): string;
}

/** A loaded bundle and the worker that runs it. */
export class BaseComposer {
  readonly #core: Core;
  readonly #link: Link;
  #closing?: Promise<void>;

  /** @internal */
  static async start(platform: Platform, options: types.ComposerOptions): Promise<[Core, Link]> {
    const { bundle, profile, power, block, allow, stockPhrases, keyboard, onProgress, ...others } =
      options ?? {};
    check.noOthers(others);
    if (!(typeof bundle === "string" || bundle instanceof URL || bundle instanceof Blob)) {
      check.refuse("bundle", "must be the address, the path or a Blob of a bundle in one file.");
    }
    const request = {
      bundle: bundle instanceof Blob ? bundle : platform.resolve(bundle),
      profile: check.text("profile", profile ?? ""),
      settings: {
        power: check.choice("power", power, "balanced", "saver"),
        block: check.texts("block", block ?? []),
        allow: check.texts("allow", allow ?? []),
        stockPhrases: check.choice("stockPhrases", stockPhrases, true, false),
        keyboard: check.text("keyboard", keyboard ?? ""),
      },
    };
    const module = await explained("device", "Cannot load core.wasm", platform.compile());
    const link = new Link(platform.startThread);
    link.onProgress = onProgress;
    try {
      const opened = link.call({ call: "open", module, ...request });
      return [(await Promise.all([instantiate(module), opened]))[0], link];
    } catch (error) {
      link.end(error as ComposeError);
      throw error;
    }
  }

  /** @internal */
  constructor(core: Core, link: Link) {
    this.#core = core;
    this.#link = link;
  }

  /** Opens one text field, for a host that draws it itself. */
  session(options: types.SessionOptions = {}): Session {
    return new Session(this.#core, this.#link, options);
  }

  /** Gives ghost text to a textarea, an input or a contenteditable element. */
  attach(element: HTMLElement, context: types.SessionOptions = {}): Attachment {
    return new Attachment(element, context, (options) => this.session(options));
  }

  /** Completes one text. For typing, a session is much faster. */
  async suggest(
    text: string,
    { after, ...options }: types.SuggestOptions = {},
  ): Promise<types.Suggestion | null> {
    const session = this.session({ ...options, style: options.style ?? "cautious" });
    try {
      session.edit(text, after);
      return (await session.settled()).ghost;
    } finally {
      session.close();
    }
  }

  /** The best proposals for `suggest` with these options, and what became of each. */
  async explain(text: string, options: types.SuggestOptions = {}): Promise<types.Proposal[]> {
    const { after, style = "cautious", threshold, minChars, maxWords, ...given } = options;
    const goal = goalOf({ style, threshold, minChars, maxWords });
    const question = { ...aroundCursor(text, after), goal, context: contextOf(given) };
    if (question.context.field === "secret") return [];
    return this.#link.call({ call: "explain", question });
  }

  /** Adds a sent mail to the profile, for the sessions opened from now on. */
  async learn(text: string, options: types.LearnOptions = {}): Promise<void> {
    const { subject = "", previous = "", to = "", onlyNew, ...others } = options;
    check.noOthers(others);
    const mail = {
      text: check.text("text", text),
      subject: check.text("subject", subject),
      previous: check.text("previous", previous),
      to: check.text("to", to),
      onlyNew: check.choice("onlyNew", onlyNew, false, true),
    };
    await this.#link.call({ call: "learn", mail });
  }

  /** Removes a name, a passage or a mail, or with no argument all. Gives the mails changed. */
  async forget(...text: [] | [text: string]): Promise<number> {
    // An undefined variable must not erase everything.
    const erased = text.length > 0 ? check.text("text", text[0]) : null;
    return this.#link.call({ call: "forget", text: erased });
  }

  /** Cuts a mail's plain text. `sender` is the name of who wrote it. */
  async splitMail(text: string, sender = ""): Promise<types.MailParts> {
    const mail = { text: check.text("text", text), sender: check.text("sender", sender) };
    return this.#link.call({ call: "splitMail", ...mail });
  }

  /** Saves the profile and ends the worker. Its sessions and attachments fall silent. */
  close(): Promise<void> {
    const reason = new ComposeError("state", "The composer is closed. Open a new one.");
    return (this.#closing ??= this.#link
      .call<void>({ call: "close" })
      .finally(() => this.#link.end(reason)));
  }
}
