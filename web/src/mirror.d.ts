// The script that Emscripten writes for native/api/wasm/mirror_binding.cpp.
import type { Create, Field, Result } from "./core.js";
import type { Answer, Layout, SessionSettings } from "./protocol.js";
import type { Edit, Reply, Suggestion, View } from "./types.js";

export interface Mirror extends Field {
  edit(before: string, after: string): Result<boolean>;
  take(words: number): Result<Suggestion | null>;
  press(key: string, touch: number[] | null): Result<Edit>;
  setSecret(isSecret: boolean): Result;
  show(answer: Answer): Result;
  /** Null if it is pending, with nothing to show. */
  view(): Result<View | null>;
  restart(): Result;
}

export interface MirrorCore {
  mirror(settings: SessionSettings): Result<Mirror>;
  checkKeyboard(layout: Layout): Result;
  checkLanguage(tag: string): Result;
  ownText(before: string, after: string, sender: string): Result<[string, string] | null>;
  readReply(text: string, sender: string): Result<Reply>;
}

declare const createMirrorCore: Create<MirrorCore>;
export default createMirrorCore;
