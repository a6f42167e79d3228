import { checked, ComposeError, type Fault, isFault } from "../errors.js";
import type { Mirror, MirrorCore } from "../mirror.js";
import type { Answer, Move } from "../protocol.js";
import type { Context, Edit, SessionOptions, Touch, View } from "../types.js";
import * as check from "./checks.js";
import type { Link } from "./link.js";
import { aroundCursor, contextOf, goalOf, sentContext } from "./questions.js";

const NOTHING: View = { ghost: null, candidates: [], correction: null, pending: false };
const AWAITED: View = { ...NOTHING, pending: true };

const isBlank = ({ ghost, candidates, correction }: View) =>
  !(ghost || candidates[0] || correction);

/**
 * One text field that keeps its own ghost text. The session runs in the worker, and the core's
 * mirror of it here, so no call waits. Once it or its composer has ended, it is silent, and
 * `press` throws.
 */
export class Session {
  readonly #core: MirrorCore;
  readonly #link: Link;
  readonly #ticket: number;
  readonly #onChange?: (view: View) => void;
  #mirror?: Mirror;
  #context: Required<Context>;
  #view = NOTHING;
  #moves = 0;
  #failure?: ComposeError;
  #waiters: (() => void)[] = [];

  /** @internal */
  constructor(core: MirrorCore, link: Link, options: SessionOptions) {
    const { style, threshold, minChars, maxWords, candidates, correct, onChange, ...context } =
      options;
    const settings = {
      ...goalOf({ style, threshold, minChars, maxWords }),
      candidates: check.count("candidates", candidates, 0),
      correct: check.choice("correct", correct, false, true),
    };
    this.#context = contextOf(context);
    const sent = sentContext(this.#context, link);
    checked(core.checkLanguage(this.#context.language));
    this.#core = core;
    this.#mirror = checked(core.mirror(settings));
    checked(this.#mirror.setSecret(this.isSecret));
    this.#link = link;
    this.#onChange = onChange;
    this.#ticket = link.listen({
      receive: (moves, answer) => this.#receive(moves, answer),
      end: (reason) => this.#end(reason),
      isPending: () => this.#view.pending,
    });
    this.#send({ move: "open", settings, context: sent });
  }

  /** @internal */
  get isSecret(): boolean {
    return this.#context.field === "secret";
  }

  /** @internal */
  get isSilent(): boolean {
    return !this.#mirror || this.isSecret;
  }

  get view(): View {
    return this.#view;
  }

  /** Call it after every change of the text or the cursor. Ghost text shrinks before it returns. */
  edit(before: string, after = ""): void {
    ({ before, after } = aroundCursor(before, after));
    if (checked(this.#mirror?.edit(before, after))) this.#send({ move: "edit", before, after });
  }

  /** The edit for one key: a character, or "\b". Apply it, then call `edit`. */
  press(key: string, touch?: Touch | null): Edit {
    key = check.text("key", key);
    const point = touch == null ? null : check.numbers("touch", touch, ["x", "y"]);
    if (!this.#mirror) throw this.#failure;
    const edit = checked(this.#mirror.press(key, point));
    const isSettled = !this.#view.pending;
    if (!this.isSecret) this.#send({ move: "press", key, touch: point, edit, isSettled });
    return edit;
  }

  /** Changes the parts of the context that are given. */
  update(changes: Context): void {
    const context = contextOf({ ...this.#context, ...changes });
    const names = Object.keys(context) as (keyof Context)[];
    if (names.every((name) => context[name] === this.#context[name])) return;
    checked(this.#core.checkLanguage(context.language));
    const sent = sentContext(context, this.#link, this.#context);
    this.#context = context;
    checked(this.#mirror?.setSecret(context.field === "secret"));
    checked(this.#mirror?.restart());
    this.#send({ move: "update", context: sent });
  }

  /** The edit that writes the ghost text, or its first pieces. Apply it, then call `edit`. */
  take(words?: number): Edit | null {
    const taken = checked(this.#mirror?.take(check.count("words", words, 1) ?? 0));
    if (taken) this.#send({ move: "take", words: taken.words.length });
    return taken ?? null;
  }

  /** The same for one of the view's candidates. */
  pick(index: number): Edit | null {
    const picked = this.#view.candidates[index];
    if (!picked) return null;
    checked(this.#mirror?.pick(index));
    this.#send({ move: "pick", text: picked.text, replaced: picked.replaced });
    return picked;
  }

  /** For a key that ends a word: the edit that corrects it. Apply it, then add the key. */
  correct(): Edit | null {
    const edit = checked(this.#mirror?.correct());
    if (edit) this.#send({ move: "correct" });
    return edit ?? null;
  }

  /** For Backspace: the edit that takes back a correction and the key just after it. */
  undo(): Edit | null {
    const edit = checked(this.#mirror?.undo());
    if (edit) this.#send({ move: "undo" });
    return edit ?? null;
  }

  /** Hides the ghost text. Its first word is not offered again in that place. */
  dismiss(): void {
    checked(this.#mirror?.dismiss());
    this.#send({ move: "dismiss" });
  }

  /** Hides everything until the next edit: for lost focus, a selection, or a busy input method. */
  pause(): void {
    checked(this.#mirror?.pause());
    this.#send({ move: "pause" });
  }

  /** The view once nothing is pending. It fails if the model did, or the session has ended. */
  async settled(): Promise<View> {
    while (this.#view.pending) await new Promise<void>((wake) => this.#waiters.push(wake));
    if (this.#failure) throw this.#failure;
    return this.#view;
  }

  /** Whether the profile's examples have been read, or there are none. */
  isSettled(): Promise<boolean> {
    return this.#link.call({ call: "isSettled", ticket: this.#ticket });
  }

  close(): void {
    if (!this.#mirror) return;
    this.#link.send({ move: "close", ticket: this.#ticket, moves: ++this.#moves });
    this.#end(new ComposeError("state", "The session is closed. Open a new one."));
  }

  #send(move: Move): void {
    if (!this.#mirror) return;
    this.#failure = undefined;
    const earlier = this.#view;
    if (move.move !== "press") this.#view = checked(this.#mirror.view()) ?? AWAITED;
    this.#link.send({ ...move, ticket: this.#ticket, moves: ++this.#moves });
    this.#announce(earlier);
  }

  #receive(moves: number, answer: Answer | Fault): void {
    if (moves !== this.#moves) return;
    const earlier = this.#view;
    this.#failure = isFault(answer) ? new ComposeError(answer.fault, answer.message) : undefined;
    const shown = isFault(answer) ? { view: NOTHING, late: [] } : answer;
    this.#view = shown.view;
    const isNews = !isBlank(earlier) || !isBlank(shown.view) || shown.late.length > 0;
    if (isNews) checked(this.#mirror?.show(shown));
    this.#announce(earlier);
  }

  #end(reason: ComposeError): void {
    this.#link.stopListening(this.#ticket);
    this.#mirror?.delete();
    this.#mirror = undefined;
    this.#failure = reason;
    const earlier = this.#view;
    this.#view = NOTHING;
    this.#announce(earlier);
  }

  #announce(earlier: View): void {
    for (const wake of this.#waiters.splice(0)) wake();
    const view = this.#view;
    const differs = () => JSON.stringify(earlier) !== JSON.stringify(view);
    if (view !== earlier && (view.pending !== earlier.pending || differs())) this.#onChange?.(view);
  }
}
