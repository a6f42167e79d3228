import { checked, ComposeError } from "../errors.js";
import { Attachment } from "../fields/attachment.js";
import { instantiateMirror } from "../instantiate.js";
import type { MirrorCore } from "../mirror.js";
import type * as types from "../types.js";
import * as check from "./checks.js";
import { layoutOf } from "./keyboard.js";
import { Link } from "./link.js";
import { PhraseSet } from "./phrases.js";
import { compile, placeOf, type Platform } from "./platform.js";
import { BaseProfile, sentMailOf } from "./profile.js";
import { aroundCursor, contextOf, goalOf, rankQuestionOf, sentContext } from "./questions.js";
import { Session } from "./session.js";

/** A loaded bundle and the worker that runs it. */
export class BaseComposer {
  /** Null if it has none. */
  readonly profile: BaseProfile | null;
  readonly #platform: Platform;
  readonly #core: MirrorCore;
  readonly #link: Link;
  #keyboard: types.Keyboard;

  /** @internal */
  static async start(
    platform: Platform,
    options: types.ComposerOptions,
  ): Promise<[Platform, MirrorCore, Link, BaseProfile | null, types.Keyboard]> {
    const { bundle, profile, power, block, allow, stockPhrases, keyboard, onProgress, ...others } =
      options ?? {};
    check.noOthers(others);
    if (onProgress != null && typeof onProgress !== "function") {
      check.refuse("onProgress", "must be a function.");
    }
    const request = {
      bundle: placeOf(platform, "bundle", bundle),
      profile: check.text("profile", profile ?? ""),
      settings: {
        power: check.choice("power", power, "balanced", "saver"),
        block: check.texts("block", block ?? []),
        allow: check.texts("allow", allow ?? []),
        stockPhrases: check.choice("stockPhrases", stockPhrases, true, false),
        keyboard: layoutOf(keyboard ?? ""),
      },
    };
    const module = await compile(platform, "core");
    const link = new Link(platform.startThread);
    link.onProgress = onProgress;
    try {
      const opened = link.call({ call: "open", module, ...request });
      const [core] = await Promise.all([
        compile(platform, "mirror").then(instantiateMirror),
        opened,
      ]);
      const own = request.profile ? new BaseProfile(platform, link, true) : null;
      return [platform, core, link, own, keyboard ?? ""];
    } catch (error) {
      link.end(error as ComposeError);
      throw error;
    }
  }

  /** @internal */
  constructor(
    platform: Platform,
    core: MirrorCore,
    link: Link,
    profile: BaseProfile | null,
    keyboard: types.Keyboard,
  ) {
    this.profile = profile;
    this.#platform = platform;
    this.#core = core;
    this.#link = link;
    this.#keyboard = keyboard;
  }

  get keyboard(): types.Keyboard {
    return this.#keyboard;
  }

  /** For the keys that are pressed from now on, in every field. */
  set keyboard(keyboard: types.Keyboard) {
    const layout = layoutOf(keyboard);
    checked(this.#core.checkKeyboard(layout));
    this.#keyboard = keyboard;
    // It fails only once the composer has ended, and its fields are silent then.
    this.#link.call({ call: "setKeyboard", layout }).catch(() => {});
  }

  /** Opens one text field, for a host that draws it itself. */
  session(options: types.SessionOptions = {}): Session {
    return new Session(this.#core, this.#link, options);
  }

  /** Gives ghost text to a textarea, an input or a contenteditable element. */
  attach(element: HTMLElement, options: types.AttachOptions = {}): Attachment {
    if (element?.ownerDocument && !element.showPopover) {
      throw new ComposeError("device", "This browser is too old to draw ghost text. Update it.");
    }
    return new Attachment(this.#core, this.#link, element, options);
  }

  /** Opens a file that `edge-compose phrases` wrote: by its address, in Node its path, or a Blob. */
  openPhrases(from: string | URL | Blob): Promise<PhraseSet> {
    return PhraseSet.open(this.#platform, this.#link, from);
  }

  /** Makes a phrase set in memory. Blank phrases and repeats are left out. */
  buildPhrases(phrases: readonly string[]): Promise<PhraseSet> {
    return PhraseSet.build(this.#link, phrases);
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
    const question = {
      ...aroundCursor(text, after),
      goal,
      context: sentContext(contextOf(given), this.#link),
    };
    if (question.context.field === "secret") return [];
    return this.#link.call({ call: "explain", question });
  }

  /** A decoder's own strings for the end of `text`, best first. Their confidences sum to 1. */
  async rank(
    text: string,
    options: readonly string[],
    settings: types.RankOptions = {},
  ): Promise<types.Suggestion[]> {
    const question = rankQuestionOf(text, options, settings, this.#link);
    if (question.context.field === "secret") return [];
    return this.#link.call({ call: "rank", question });
  }

  /** Adds a sent mail to the profile, for the sessions opened from now on. Gives whether it did. */
  async learn(text: string, options: types.LearnOptions = {}): Promise<boolean> {
    return this.#link.call({
      call: "profile",
      member: "learn",
      given: [sentMailOf(text, options)],
    });
  }

  /** As the profile's `forget`, or with no argument its `erase`. Gives the mails changed. */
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

  /** Reads a mail as a person would paste it, with or without its header, for a reply to it. */
  async replyContext(pasted: string): Promise<types.ReplyContext> {
    return this.#link.call({ call: "replyContext", text: check.text("text", pasted) });
  }

  /** Saves the profile and ends the worker. Its sessions and attachments fall silent. */
  close(): Promise<void> {
    return this.#link.close(new ComposeError("state", "The composer is closed. Open a new one."));
  }
}
