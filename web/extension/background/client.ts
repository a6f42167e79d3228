import type { Link } from "../../src/page/link.js";
import type { Move } from "../../src/protocol.js";
import type { FromField, ToField } from "../messages.js";

/** The moves of a session that is open. The engine would call any member that a move names. */
const MOVES: Move["move"][] = [
  "update",
  "edit",
  "press",
  "take",
  "pick",
  "correct",
  "undo",
  "dismiss",
  "pause",
];

/**
 * One field, at the other end of a port. It runs in a page's process, so it is not trusted: it gets
 * one session, under a ticket that it does not choose, and can make no other call.
 */
export class Client {
  readonly port: chrome.runtime.Port;
  hasFocus = true;
  readonly #onChange: () => void;
  #session?: { link: Link; ticket: number };
  #hasEnded = false;

  /** `admission` gives null for a field that is not served. */
  constructor(port: chrome.runtime.Port, admission: Promise<Link | null>, onChange: () => void) {
    this.port = port;
    this.#onChange = onChange;
    const admitted = admission.then((link) => link ?? this.release());
    port.onMessage.addListener((message: FromField) => {
      admitted.then((link) => link && this.#follow(link, message)).catch(() => this.release());
    });
    port.onDisconnect.addListener(() => {
      void chrome.runtime.lastError; // or Chromium logs each page that goes into its cache
      this.#end();
    });
  }

  get hasEnded(): boolean {
    return this.#hasEnded;
  }

  /** The field comes back at the writer's next key. */
  release(): void {
    this.#post({ isReleased: true });
    this.#end();
  }

  #follow(link: Link, message: FromField): void {
    if (this.#hasEnded) return;
    if ("hasFocus" in message) {
      this.hasFocus = message.hasFocus === true;
      return this.#onChange();
    }
    const isAllowed = this.#session ? MOVES.includes(message.move) : message.move === "open";
    if (!isAllowed || "call" in message) return this.release();
    const isPrivate = this.port.sender!.tab!.incognito;
    if (isPrivate && "context" in message && message.context.field !== "secret") {
      message.context.field = "private";
    }
    this.#session ??= {
      link,
      ticket: link.listen({
        receive: (moves, answer) => this.#post({ ticket: message.ticket, moves, answer }),
        end: () => this.#end(),
        isPending: () => false,
      }),
    };
    link.send({ ...message, ticket: this.#session.ticket });
  }

  #post(message: ToField): void {
    try {
      if (!this.#hasEnded) this.port.postMessage(message);
    } catch {
      this.#end(); // its page has just gone
    }
  }

  #end(): void {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    this.port.disconnect();
    if (this.#session) {
      const { link, ticket } = this.#session;
      link.stopListening(ticket);
      link.send({ move: "close", ticket, moves: 0 });
    }
    this.#onChange();
  }
}
