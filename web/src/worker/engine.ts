// The worker: it owns the model, and takes the core's steps between messages.
import createCore, {
  type Core,
  type CoreProfile,
  type CoreSession,
  type Runtime,
} from "../core.js";
import { checked, explained, type Fault, faultOf, isFault } from "../errors.js";
import { instantiate } from "../instantiate.js";
import type { Call, Move, SentContext, Sequence, ToPage, ToWorker } from "../protocol.js";
import { News } from "./news.js";
import { fileCallOf, type Shelf } from "./shelf.js";

export interface Surroundings {
  post(message: ToPage): void;
  /** Runs `task` after the messages that are waiting. */
  defer(task: () => void): void;
  /** Calls `open` with the bundle's bytes. */
  withBundle(place: string, open: (bundle: Blob) => Promise<void>): Promise<void>;
  /** `onErased` asks for a visit, where the files do not change without one. */
  openShelf(profile: string, onErased: () => void): Shelf;
}

interface Field {
  moves: number;
  news: News;
  session?: CoreSession;
  newContext?: SentContext; // which the session has not taken yet
  failure?: Fault; // of its latest move
}

/** These calls may write to the profile, so they take turns. No other queues behind them. */
const IN_ORDER: Call["call"][] = ["open", "openProfile", "profile", "forget", "close"];

export class Engine {
  readonly #around: Surroundings;
  readonly #fields = new Map<number, Field>();
  /** The first may be waiting for another writer. Fields are served meanwhile. */
  readonly #calls: (Call & { id: number })[] = [];
  #core!: Core;
  #runtime?: Runtime;
  #profile: CoreProfile | null = null;
  #isOpen = false;
  #shelf?: Shelf;
  #queue: Promise<unknown> = Promise.resolve();
  #plannedStep = 0;

  constructor(around: Surroundings) {
    this.#around = around;
  }

  receive(message: ToWorker): void {
    this.#enqueue(async () => {
      if (!("call" in message)) await this.#follow(message);
      else if (!IN_ORDER.includes(message.call)) await this.#answer(message);
      else if (this.#calls.push(message) === 1) await this.#answerInOrder();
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

  #report(ticket: number, move?: Move): void {
    const field = this.#fields.get(ticket);
    const answer = field?.failure ?? field?.session?.answer();
    if (!field || !answer) return;
    const { news, moves } = field;
    if (isFault(answer) || (move ? news.followsMove(move, answer) : news.followsStep(answer))) {
      this.#around.post({ ticket, moves, answer });
    }
  }

  async #answerInOrder(): Promise<void> {
    while (this.#calls[0] && (await this.#answer(this.#calls[0]))) this.#calls.shift();
    if (this.#calls.length === 0) return;
    const resume = () => this.#enqueue(() => this.#answerInOrder().then(() => this.#planStep(0)));
    this.#shelf!.pause().then(resume, resume);
  }

  /** False if it must wait for another writer. */
  async #answer(call: Call & { id: number }): Promise<boolean> {
    const result = await this.#call(call).catch(recoverable);
    if (isFault(result) && result.isBusy) return false;
    this.#around.post({ id: call.id, result });
    return true;
  }

  /** For every call that may read or write the profile. */
  async #visit<T>(work: () => T | Fault): Promise<T | Fault> {
    if (!this.#shelf) return work();
    // Any call has the core read the files again, and drop what they no longer hold.
    const visit = this.#shelf.visit(work, () => this.#profile?.entries());
    return explained("profile", "Cannot keep the profile", visit);
  }

  async #call(call: Call): Promise<unknown> {
    if (call.call === "open") return this.#open(call);
    if (call.call === "openProfile") return this.#openProfile(call);
    if (!this.#isOpen) return { fault: "state", message: "It is closed. Open a new one." };
    const runtime = this.#runtime;
    switch (call.call) {
      case "explain":
        return this.#visit(() => runtime!.explain(call.question));
      case "rank":
        return this.#visit(() => runtime!.rank(call.question));
      case "setKeyboard":
        return runtime!.setKeyboard(call.layout);
      case "profile": {
        const profile = this.#profile;
        // A composer with no profile is asked to learn, and stores nothing.
        if (!profile) return false;
        return this.#visit(() => Reflect.apply(profile[call.member], profile, call.given));
      }
      case "forget":
        return this.#visit(() => runtime!.forget(call.text));
      case "isSettled":
        return this.#fields.get(call.ticket)?.session?.isSettled() ?? true;
      case "splitMail":
        return this.#core.splitMail(call.text, call.sender);
      case "replyContext":
        return this.#core.replyContext(call.text);
      case "openPhrases": {
        const bytes = await explained(
          "input",
          "Cannot read the phrase set",
          call.file.arrayBuffer(),
        );
        return runtime!.openPhrases(call.set, new Uint8Array(bytes), call.name);
      }
      case "buildPhrases":
        return runtime!.buildPhrases(call.set, call.phrases);
      case "hasPhrase":
        return runtime!.hasPhrase(call.set, call.text);
      case "closePhrases":
        return runtime!.closePhrases(call.set);
      case "close":
        this.#isOpen = false;
        this.#runtime = undefined;
        return runtime && this.#visit(() => runtime.close());
    }
  }

  async #start(module: WebAssembly.Module, profile: string): Promise<void> {
    this.#core = await instantiate(createCore, module);
    const catchUp = () => this.#enqueue(() => this.#visit(() => {}).catch(recoverable));
    if (profile) this.#shelf = this.#around.openShelf(profile, catchUp);
  }

  async #open({ module, bundle, profile, settings }: Call & { call: "open" }): Promise<void> {
    await this.#start(module, profile);
    const runtime = new this.#core.Runtime();
    const open = async (bytes: Blob) => {
      const room = checked(runtime.roomForBundle(bytes.size));
      const reader = bytes.stream().getReader();
      for (let at = 0, part; !(part = await reader.read()).done; at += part.value.length) {
        room.set(part.value, at);
      }
      const files = this.#shelf ? fileCallOf(this.#shelf) : null;
      checked(await this.#visit(() => runtime.open(settings, files)));
    };
    const opened = bundle instanceof Blob ? open(bundle) : this.#around.withBundle(bundle, open);
    await explained("bundle", "Cannot read the bundle", opened);
    this.#profile = checked(runtime.profile());
    this.#runtime = runtime;
    this.#isOpen = true;
  }

  async #openProfile({ module, profile }: Call & { call: "openProfile" }): Promise<void> {
    await this.#start(module, profile);
    const opened = checked(this.#core.openProfile(fileCallOf(this.#shelf!)));
    this.#profile = opened;
    // This migrates it. The next call reports any damage, unless that call erases the profile.
    await this.#visit(() => opened.entries());
    this.#isOpen = true;
  }

  async #follow(move: Move & Sequence): Promise<void> {
    const runtime = this.#runtime;
    if (!runtime) return;
    const field = this.#fields.get(move.ticket) ?? { moves: 0, news: new News() };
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
    this.#report(move.ticket, move);
  }

  /** Storage may fail for a moment, so every move tries again until the session has its context. */
  async #giveContext(field: Field, session: CoreSession): Promise<void> {
    const context = field.newContext;
    if (context) checked(await this.#visit(() => this.#runtime!.update(session, context)));
    field.newContext = undefined;
  }

  async #apply(move: Move, session: CoreSession): Promise<unknown> {
    switch (move.move) {
      case "open":
      case "update":
        return;
      case "close":
        return checked(await this.#visit(() => session.close()));
      case "edit":
        return checked(session.edit(move.before, move.after));
      case "press":
        return checked(session.replay(move.key, move.touch, move.edit));
      case "take":
        return checked(session.take(move.words));
      case "pick": {
        // The bar may have changed here since the page drew it.
        const index = checked(session.answer()).view.candidates.findIndex(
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
