// The messages between a page and its worker.
import type { Fault } from "./errors.js";
import type {
  ComposerOptions,
  Context,
  Counts,
  Edit,
  Entry,
  Goal,
  LearnOptions,
  StoredMail,
  View,
} from "./types.js";

export type Layout = string | { key: string; place: number[] }[];
export type ModelSettings = Required<
  Omit<ComposerOptions, "bundle" | "profile" | "keyboard" | "onProgress">
> & { keyboard: Layout };
export type SessionSettings = Goal & { candidates?: number; correct: boolean };
export type SentMail = Required<Omit<LearnOptions, "onlyNew">> & { text: string };
/** A phrase set goes by its number. */
export type SentContext = Omit<Required<Context>, "phrases"> & { phrases: number | null };
export type Question = { before: string; after: string; goal: Goal; context: SentContext };
export type RankQuestion = {
  before: string;
  replaced: string;
  options: string[];
  context: SentContext;
};

/** What the core does to a profile. */
export interface ProfileCalls {
  mails(): StoredMail[];
  entries(): Entry[];
  export(): string;
  learn(mail: SentMail): boolean;
  add(text: string, shortcut: string | null): boolean;
  remove(text: string): boolean;
  merge(bytes: Uint8Array): Counts;
  forget(text: string): Counts;
  erase(): Counts;
}

/** Each has one reply. */
export type Call =
  | {
      call: "open";
      module: WebAssembly.Module;
      bundle: string | Blob;
      profile: string;
      settings: ModelSettings;
    }
  | { call: "explain"; question: Question }
  | { call: "rank"; question: RankQuestion }
  | { call: "setKeyboard"; layout: Layout }
  | { call: "openProfile"; module: WebAssembly.Module; profile: string }
  | { call: "profile"; member: keyof ProfileCalls; given: unknown[] }
  | { call: "forget"; text: string | null }
  | { call: "splitMail"; text: string; sender: string }
  | { call: "replyContext"; text: string }
  | { call: "openPhrases"; set: number; file: Blob; name: string }
  | { call: "buildPhrases"; set: number; phrases: string[] }
  | { call: "hasPhrase"; set: number; text: string }
  | { call: "closePhrases"; set: number }
  | { call: "isSettled"; ticket: number }
  | { call: "close" };

/** What has happened in a field. The session's view follows, unless the page knows it. */
export type Move =
  | { move: "open"; settings: SessionSettings; context: SentContext }
  | { move: "update"; context: SentContext }
  | { move: "edit"; before: string; after: string }
  | { move: "press"; key: string; touch: number[] | null; edit: Edit; isSettled: boolean }
  | { move: "take"; words: number }
  | { move: "pick"; text: string; replaced: string }
  | { move: "correct" | "undo" | "dismiss" | "pause" | "close" };

/** `late` has the corrections that came after their word had ended, for the next key to make. */
export interface Answer {
  view: View;
  late: { replaced: string; text: string; distance: number }[];
}

/** `moves` counts a session's moves, so that a view from before the latest is known to be stale. */
export interface Sequence {
  ticket: number;
  moves: number;
}

export type ToWorker = (Call & { id: number }) | (Move & Sequence);

export type ToPage =
  | { id: number; result: unknown }
  | (Sequence & { answer: Answer | Fault })
  | { loaded: number; total: number };
