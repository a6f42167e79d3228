import type { PhraseSet } from "./page/phrases.js";

/** Delete `replaces` UTF-16 units before the cursor and `replacesAfter` behind it, then insert `text`. */
export interface Edit {
  readonly replaces: number;
  /** Those units. */
  readonly replaced: string;
  /** Not 0 only for a candidate that mends a word with the cursor inside it. */
  readonly replacesAfter: number;
  readonly replacedAfter: string;
  readonly text: string;
}

/** Where a suggestion's first word came from. */
export type Source = "model" | "mail" | "profile" | "entry" | "phrases";

export interface Suggestion extends Edit {
  /** The typed start of its first word. */
  readonly fragment: string;
  /** Pieces that join to `text`: words with the space before them, and closing punctuation. */
  readonly words: readonly string[];
  /** The chance that all of it is what the writer means to type. */
  readonly confidence: number;
  /** For each of `words`, the chance that all up to it is right. */
  readonly confidences: readonly number[];
  /** How many of `words` pass the gate. A host may draw the rest fainter. */
  readonly sure: number;
  readonly source: Source;
}

/** One entry of `explain`. */
export interface Proposal {
  /** Empty if it is withheld. */
  readonly text: string;
  readonly source: Source;
  readonly confidence: number;
  /** "shown", or why it is not. */
  readonly verdict: string;
}

/** What to draw for the latest text. */
export interface View {
  readonly ghost: Suggestion | null;
  readonly candidates: readonly Suggestion[];
  /** What `correct()` would put in place of the word that ends the text. */
  readonly correction: Suggestion | null;
  /** An answer is still to come. */
  readonly pending: boolean;
}

export interface Context {
  subject?: string;
  /** The mail being answered. */
  previous?: string;
  /** Separated by commas. Give `Name <address>`: a profile knows a person by their address. */
  to?: string;
  /** The writer's name. */
  sender?: string;
  /** A BCP 47 tag. Text in a language that the bundle's lexicon is not for is never corrected. */
  language?: string;
  /** A private field uses no profile. A secret one is silent, and keeps nothing. */
  field?: "text" | "private" | "secret";
  /** A glossary, whose entries compete with the model's own words. */
  phrases?: PhraseSet | null;
  /** All of the typed text plus a suggestion is one entry of `phrases`. */
  onlyPhrases?: boolean;
}

/** What a mail tells about a reply to it. A part that it does not tell is empty. */
export type ReplyContext = Required<Pick<Context, "to" | "sender" | "subject" | "previous">>;

export interface Goal {
  /** Default: "phrase" in a session, and "cautious" in `suggest` and `explain`. */
  style?: "cautious" | "phrase";
  /** The least confidence, from 0 to 1. Default: the bundle's. */
  threshold?: number;
  /** Default: 3. */
  minChars?: number;
  maxWords?: number;
}

export interface SuggestOptions extends Context, Goal {
  /** What stands behind the cursor. */
  after?: string;
}

export interface RankOptions extends Context {
  /** The UTF-16 units at the end of the text that each option takes the place of. */
  replaces?: number;
}

export interface SessionOptions extends Context, Goal {
  /** The size of a candidate bar, up to 12. */
  candidates?: number;
  /** A candidate may replace the word at the cursor, and the view has a correction for it. */
  correct?: boolean;
  onChange?: (view: View) => void;
}

export interface AttachOptions extends SessionOptions {
  /** A CSS selector for quoted mail in an editor, besides `blockquote`. */
  quote?: string;
  /** The same for a signature, and anything else that is not the draft. */
  signature?: string;
  /** @internal The same for the editor's own ghost text, to which ours yields. */
  rival?: string;
}

/** What a field holds. */
export interface Reply {
  /** The writer's own words, without quotes and signature. */
  readonly text: string;
  /** The mail being answered. */
  readonly previous: string;
}

/** In the units of the keyboard's places. */
export type Touch = readonly [x: number, y: number];

/** `x` and `y` are at the key's centre. */
export type KeyPlace = readonly [x: number, y: number, width: number, height: number];

/** The rows of letter keys, as in "azertyuiop/qsdfghjklm/wxcvbn", or the place of each key. */
export type Keyboard = string | Readonly<Record<string, KeyPlace>> | ReadonlyMap<string, KeyPlace>;

export interface ComposerOptions {
  /** A bundle in one file: its address in a browser, its path in Node, or its bytes. */
  bundle: string | URL | Blob;
  /** One writer's memory: a name in a browser, or a folder in Node. Default: nothing is learned. */
  profile?: string;
  /** "saver" does no work between keys. */
  power?: "balanced" | "saver";
  /** More words never to suggest. */
  block?: readonly string[];
  /** Words to take off the built-in lists. "pronouns" lifts that whole list. */
  allow?: readonly string[];
  stockPhrases?: boolean;
  /** Default: QWERTY. Only places, that of " " among them, give a touch a meaning. */
  keyboard?: Keyboard;
  /** While the bundle downloads. `total` is 0 if the server does not tell it. */
  onProgress?: (loaded: number, total: number) => void;
}

export interface LearnOptions extends Pick<Context, "subject" | "previous" | "to"> {
  /** It has no effect: a mail that was learned before is always skipped. */
  onlyNew?: boolean;
}

/** As it is stored, with private data left out. */
export interface StoredMail {
  readonly text: string;
  readonly subject: string;
  readonly to: string;
}

/** A word of the writer's own dictionary, or a snippet. */
export interface Entry {
  readonly text: string;
  readonly shortcut: string | null;
}

/** What a call has added, changed or removed. */
export interface Counts {
  readonly mails: number;
  readonly picks: number;
  readonly entries: number;
  /** Undone ones. */
  readonly corrections: number;
}

export interface MailParts {
  /** What the sender newly wrote: the `previous` of a reply. */
  readonly body: string;
  readonly signature: string;
  readonly quoted: string;
}
