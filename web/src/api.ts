// What the package exports on every platform, besides `Composer` and `Profile`.
export { ComposeError, type ErrorKind } from "./errors.js";
export type { Attachment } from "./fields/attachment.js";
export type { PhraseSet } from "./page/phrases.js";
export type { Session } from "./page/session.js";
export type * from "./types.js";
