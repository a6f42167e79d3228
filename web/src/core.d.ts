// The script that Emscripten writes. native/api/wasm has the other side of these calls.
import type { Fault } from "./errors.js";
import type {
  Answer,
  Layout,
  ModelSettings,
  ProfileCalls,
  Question,
  RankQuestion,
  SentContext,
  SessionSettings,
} from "./protocol.js";
import type { Edit, MailParts, Proposal, ReplyContext, Suggestion } from "./types.js";
import type { FileCall } from "./worker/shelf.js";

export type Result<T = void> = T | Fault;

export interface Field {
  correct(): Result<Edit | null>;
  undo(): Result<Edit | null>;
  pick(index: number): Result;
  dismiss(): Result;
  pause(): Result;
  delete(): void;
}

export interface CoreSession extends Field {
  edit(before: string, after: string): Result;
  take(words: number): Result<Edit | null>;
  replay(key: string, touch: number[] | null, edit: Edit): Result;
  answer(): Result<Answer>;
  isSettled(): Result<boolean>;
  close(): Result;
}

export type CoreProfile = {
  [Name in keyof ProfileCalls]: (
    ...given: Parameters<ProfileCalls[Name]>
  ) => Result<ReturnType<ProfileCalls[Name]>>;
};

export interface Runtime {
  /** It is valid until the next call. */
  roomForBundle(size: number): Result<Uint8Array>;
  open(settings: ModelSettings, profile: FileCall | null): Result;
  step(): Result<number>;
  changed(): Result<number[]>;
  session(settings: SessionSettings, ticket: number): Result<CoreSession>;
  update(session: CoreSession, context: SentContext): Result;
  /** Both give the set's size. */
  openPhrases(set: number, bytes: Uint8Array, name: string): Result<number>;
  buildPhrases(set: number, phrases: string[]): Result<number>;
  hasPhrase(set: number, text: string): Result<boolean>;
  closePhrases(set: number): Result;
  explain(question: Question): Result<Proposal[]>;
  rank(question: RankQuestion): Result<Suggestion[]>;
  setKeyboard(layout: Layout): Result;
  profile(): Result<CoreProfile | null>;
  forget(text: string | null): Result<number>;
  close(): Result;
  delete(): void;
}

export interface Core {
  Runtime: new () => Runtime;
  splitMail(text: string, sender: string): Result<MailParts>;
  replyContext(pasted: string): Result<ReplyContext>;
  openProfile(files: FileCall): Result<CoreProfile>;
}

export type Create<Module> = (options: {
  instantiateWasm(
    imports: WebAssembly.Imports,
    receive: (instance: WebAssembly.Instance) => void,
  ): void;
}) => Promise<Module>;

declare const createCore: Create<Core>;
export default createCore;
