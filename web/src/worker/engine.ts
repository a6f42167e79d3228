// The worker: it owns the model, and takes the core's steps between messages.
import type { Core, CoreSession, Runtime } from "../core.js";
import { checked, explained, type Fault, faultOf } from "../errors.js";
import { instantiate } from "../instantiate.js";
import type { Call, Move, Sequence, ToPage, ToWorker } from "../protocol.js";
import type { Context } from "../types.js";

/** Where a profile is kept. The core works on a copy of its files, in `folder`. */
export interface Shelf {
  folder: string;
  /** Brings the copy up to date, runs `work`, and stores what that changed, all as one turn. */
  turn<T>(work: () => T): Promise<T>;
  /** Tells the profile's other users that something was forgotten. */
  announce(): void;
}

export interface Surroundings {
  post(message: ToPage): void;
  /** Runs `task` after the messages that are waiting. */
  defer(task: () => void): void;
  /** Calls `open` with the bundle's bytes. */
  withBundle(place: string, open: (bundle: Blob) => Promise<void>): Promise<void>;
  openShelf(core: Core, profile: string, onAnnouncement: () => void): Shelf;
}

interface Field {
  moves: number;
  session?: CoreSession;
  newContext?: Required<Context>; // which the session has not taken yet
  failure?: Fault; // of its latest move
}

export class Engine {
  readonly #around: Surroundings;
  readonly #fields = new Map<number, Field>();
  #core!: Core;
  #runtime?: Runtime;
  #shelf?: Shelf;
  #queue: Promise<unknown> = Promise.resolve();
  #plannedStep = 0;

  constructor(around: Surroundings) {
    this.#around = around;
  }

  receive(message: ToWorker): void {
    this.#enqueue(async () => {
      if ("call" in message) {
        const result = await this.#call(message).catch(recoverable);
        this.#around.post({ id: message.id, result });
      } else {
        await this.#follow(message);
      }
      this.#planStep(0);
    });
  }

  // Tasks never overlap. What one throws ends the worker, and the page is told by the platform.
  #enqueue(task: () => unknown): void {
    this.#queue = this.#queue.then(task).catch((error) =>
      setTimeout(() => {
        throw error;
      }),
    );
  }

  #planStep(waitMs: number): void {
    const number = ++this.#plannedStep;
    const step = () =>
      this.#enqueue(() => {
        if (number !== this.#plannedStep || !this.#runtime) return;
        const next = checked(this.#runtime.step());
        for (const ticket of checked(this.#runtime.changed())) this.#report(ticket);
        if (next >= 0) this.#planStep(next);
      });
    if (waitMs > 0) setTimeout(step, Math.ceil(waitMs));
    else this.#around.defer(step);
  }

  #report(ticket: number): void {
    const field = this.#fields.get(ticket);
    const view = field?.failure ?? field?.session?.view();
    if (field && view) this.#around.post({ ticket, moves: field.moves, view });
  }

  /** For every call that may read or write the profile. */
  async #inTurn<T>(work: () => T | Fault): Promise<T> {
    if (!this.#shelf) return checked(work());
    const turn = this.#shelf.turn(() => {
      this.#core.holdLock(true);
      const result = work();
      this.#core.holdLock(false);
      return result;
    });
    return checked(await explained("profile", "Cannot keep the profile", turn));
  }

  async #call(call: Call): Promise<unknown> {
    if (call.call === "open") return this.#open(call);
    const runtime = this.#runtime;
    if (!runtime) return { fault: "state", message: "The composer is closed. Open a new one." };
    switch (call.call) {
      case "explain":
        return this.#inTurn(() => runtime.explain(call.question));
      case "learn":
        return this.#inTurn(() => runtime.learn(call.mail));
      case "forget":
        return this.#inTurn(() => runtime.forget(call.text)).finally(() => this.#shelf?.announce());
      case "splitMail":
        return this.#core.splitMail(call.text, call.sender);
      case "close":
        this.#runtime = undefined;
        return this.#inTurn(() => runtime.close());
    }
  }

  async #open({ module, bundle, profile, settings }: Call & { call: "open" }): Promise<void> {
    this.#core = await instantiate(module);
    const catchUp = () => this.#enqueue(() => this.#inTurn(() => {}).catch(recoverable));
    if (profile) this.#shelf = this.#around.openShelf(this.#core, profile, catchUp);
    const runtime = new this.#core.Runtime();
    const open = async (bytes: Blob) => {
      const room = checked(runtime.roomForBundle(bytes.size));
      const reader = bytes.stream().getReader();
      for (let at = 0, part; !(part = await reader.read()).done; at += part.value.length) {
        room.set(part.value, at);
      }
      await this.#inTurn(() => runtime.open({ ...settings, profile: this.#shelf?.folder ?? "" }));
    };
    const opened = bundle instanceof Blob ? open(bundle) : this.#around.withBundle(bundle, open);
    await explained("bundle", "Cannot read the bundle", opened);
    this.#runtime = runtime;
  }

  async #follow(move: Move & Sequence): Promise<void> {
    const runtime = this.#runtime;
    if (!runtime) return;
    const field = this.#fields.get(move.ticket) ?? { moves: 0 };
    this.#fields.set(move.ticket, field);
    field.moves = move.moves;
    try {
      if (move.move === "open")
        field.session = checked(runtime.session(move.settings, move.ticket));
      if ("context" in move) field.newContext = move.context;
      if (field.session) {
        if (move.move !== "close") await this.#giveContext(field, field.session);
        await this.#apply(move, field.session);
        field.failure = undefined;
      }
    } catch (error) {
      field.failure = recoverable(error);
    }
    if (move.move === "close") {
      field.session?.delete();
      this.#fields.delete(move.ticket);
    }
    this.#report(move.ticket);
  }

  /** Storage may fail for a moment, so every move tries again until the session has its context. */
  async #giveContext(field: Field, session: CoreSession): Promise<void> {
    const context = field.newContext;
    if (context) await this.#inTurn(() => session.update(context));
    field.newContext = undefined;
  }

  async #apply(move: Move, session: CoreSession): Promise<unknown> {
    switch (move.move) {
      case "open":
      case "update":
        return;
      case "close":
        return this.#inTurn(() => session.close());
      case "edit":
        return checked(session.edit(move.before, move.after));
      case "take":
        return checked(session.take(move.words));
      case "pick": {
        // The bar may have changed here since the page drew it.
        const index = checked(session.view()).candidates.findIndex(
          ({ text, replaced }) => text === move.text && replaced === move.replaced,
        );
        return index >= 0 && checked(session.pick(index));
      }
      default:
        return checked<unknown>(session[move.move]());
    }
  }
}

/** After a trap, nothing in the module can be trusted. */
function recoverable(error: unknown): Fault {
  if (error instanceof WebAssembly.RuntimeError) throw error;
  return faultOf(error);
}
