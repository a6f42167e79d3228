import { checked, ComposeError, type Fault } from "../errors.js";
import type { Answer, Call, Move, Sequence, ToPage, ToWorker } from "../protocol.js";

/** A browser's worker, or Node's. */
export interface Thread {
  post(message: ToWorker): void;
  /** Whether Node's process must wait for it. */
  keepAlive(isNeeded: boolean): void;
  end(): void;
}

export type StartThread = (receive: (message: ToPage) => void, fail: () => void) => Thread;

export interface Listener {
  receive(moves: number, answer: Answer | Fault): void;
  end(reason: ComposeError): void;
  isPending(): boolean;
}

/** The page's end of the line to its worker. */
export class Link {
  onProgress?: (loaded: number, total: number) => void;
  readonly #thread: Thread;
  readonly #replies = new Map<number, (result: unknown) => void>();
  readonly #listeners = new Map<number, Listener>();
  #lastId = 0;
  #ended?: ComposeError;
  #closing?: Promise<void>;

  constructor(start: StartThread) {
    const advice = "Check that its script may load, and open a new composer.";
    this.#thread = start(
      (message) => this.#receive(message),
      () => this.end(new ComposeError("device", `The composer's worker has stopped. ${advice}`)),
    );
  }

  async call<T>(call: Call): Promise<T> {
    if (this.#ended) throw this.#ended;
    const id = ++this.#lastId;
    const reply = new Promise((resolve) => this.#replies.set(id, resolve));
    this.send({ ...call, id });
    return checked((await reply) as T | Fault);
  }

  /** The worker ends once it has answered every call before this one. */
  close(reason: ComposeError): Promise<void> {
    return (this.#closing ??= this.call<void>({ call: "close" }).finally(() => this.end(reason)));
  }

  send(message: (Call & { id: number }) | (Move & Sequence)): void {
    this.#thread.post(message);
    this.#noteNeed();
  }

  /** Returns the ticket. */
  listen(listener: Listener): number {
    if (this.#ended) throw this.#ended;
    this.#listeners.set(++this.#lastId, listener);
    return this.#lastId;
  }

  stopListening(ticket: number): void {
    this.#listeners.delete(ticket);
  }

  end(reason: ComposeError): void {
    if (this.#ended) return;
    this.#ended = reason;
    this.#thread.end();
    for (const reply of this.#replies.values()) {
      reply({ fault: reason.kind, message: reason.message });
    }
    for (const listener of [...this.#listeners.values()]) listener.end(reason);
  }

  #receive(message: ToPage): void {
    if ("loaded" in message) {
      this.onProgress?.(message.loaded, message.total);
    } else if ("id" in message) {
      this.#replies.get(message.id)?.(message.result);
      this.#replies.delete(message.id);
    } else {
      this.#listeners.get(message.ticket)?.receive(message.moves, message.answer);
    }
    this.#noteNeed();
  }

  #noteNeed(): void {
    const listeners = [...this.#listeners.values()];
    this.#thread.keepAlive(this.#replies.size > 0 || listeners.some((one) => one.isPending()));
  }
}
