// What content scripts and the hub say to each other. All of it crosses as JSON.
import type { Move, SentMail, Sequence, ToPage } from "../src/protocol.js";

/** The headers of a mail that is being written, as the core takes them. */
export interface Envelope {
  subject: string;
  to: string;
  sender: string;
}

/** What a content script needs in order to serve a field. */
export interface Setup {
  corrects: boolean;
  name: string;
  /** Where the host knows it, and the page does not. */
  envelope?: Envelope;
}

/** Each has one reply, which is null on a site that is off. */
export type Request = { ask: "setup" } | { ask: "mirror" } | { ask: "learn"; mail: SentMail };

/** A port is one field, and has one session. */
export type FromField = (Move & Sequence) | { hasFocus: boolean };

/** With `isReleased` the hub ends a port on purpose, so that the field waits for the writer. */
export type ToField = Extract<ToPage, Sequence> | { isReleased: true };
