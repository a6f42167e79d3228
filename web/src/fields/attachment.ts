import { isFault } from "../errors.js";
import type { MirrorCore } from "../mirror.js";
import { refuse, text } from "../page/checks.js";
import type { Link } from "../page/link.js";
import { Session } from "../page/session.js";
import type { AttachOptions, Context, Edit, Reply, View } from "../types.js";
import { Draft } from "./draft.js";
import { EditableField } from "./editable.js";
import type { Field } from "./field.js";
import { Overlay } from "./ghost/overlay.js";
import { commandOf, consume, keyOf } from "./keys.js";
import { forbidsCorrection, languageOf } from "./language.js";
import { isSecret } from "./secrecy.js";
import { Taps } from "./taps.js";
import { type TextControl, TextControlField } from "./text_control.js";
import { hasFocus, Typing } from "./typing.js";
import { Undo } from "./undo.js";
import { watch } from "./watch.js";

/** Of a field's text. The older mail in a long thread would only hold the page up. */
const READ_FOR_QUOTE = 20_000;

/** Ghost text in one element. Tab or a tap takes it, Ctrl+Right one word, and Esc hides it. */
export class Attachment {
  readonly #element: HTMLElement;
  readonly #field: Field;
  readonly #overlay: Overlay;
  readonly #undo: Undo;
  readonly #draft: Draft;
  readonly #session: Session;
  readonly #typing: Typing;
  readonly #isTag: (tag: string) => boolean;
  readonly #corrects: boolean;
  readonly #attached = new AbortController();
  /** The host's go before what the page says. */
  #given: Pick<Context, "language" | "previous">;
  #pressed?: string; // the key that is down, if the session knows of it already
  #isStale = false; // the next frame must look at the field, and draw
  #ghost = "";
  #wasSecret = false; // it stays so, also while a "show password" button is on

  /** @internal A sealed one hides its ghost text from the page's scripts, and ignores their events. */
  constructor(
    core: MirrorCore,
    link: Link,
    element: HTMLElement,
    { quote, signature, rival, ...options }: AttachOptions,
    isSealed = false,
  ) {
    const isControl = ["textarea", "input"].includes(element?.localName);
    if (!isControl && !element?.isContentEditable) {
      refuse("element", "must be a textarea, an input, or contenteditable.");
    }
    this.#element = element;
    this.#overlay = new Overlay(element, isSealed);
    this.#field = isControl
      ? new TextControlField(element as TextControl, this.#overlay.layer)
      : new EditableField(element, { quote, signature, rival });
    this.#undo = new Undo(this.#field, this.#overlay.layer);
    this.#draft = new Draft(core);
    this.#draft.sender = text("sender", options.sender ?? "");
    this.#isTag = (tag) => !isFault(core.checkLanguage(tag));
    this.#given = { language: options.language, previous: options.previous };
    const correct = forbidsCorrection(element) ? false : options.correct;
    this.#corrects = correct === true;
    const onChange = (view: View) => {
      const ghost = view.ghost ? `${view.ghost.sure} ${view.ghost.text}` : "";
      if (ghost !== this.#ghost) this.#plan();
      this.#ghost = ghost;
      options.onChange?.(view);
    };
    this.#session = new Session(core, link, { ...options, correct, onChange });
    this.#typing = new Typing({
      element,
      field: this.#field,
      draft: this.#draft,
      session: this.#session,
      undo: this.#undo,
      onText: () => this.#checkSecrecy(),
      onQuote: () => this.#readContext(),
      onMove: () => this.#plan(),
    });
    this.#listen(isSealed);
    this.#enter();
  }

  get view(): View {
    return this.#session.view;
  }

  /** The view once nothing is pending. */
  settled(): Promise<View> {
    this.#typing.report();
    return this.#session.settled();
  }

  /** What the field holds, as `learn` takes it. A secret field gives nothing. */
  mail(): Reply {
    this.#checkSecrecy();
    if (this.#session.isSecret) return { text: "", previous: "" };
    const reply = this.#draft.replyOf(this.#field.whole());
    return { ...reply, previous: this.#given.previous || reply.previous };
  }

  /** Changes the parts of the context that are given. */
  update(changes: Context): void {
    if (this.#wasSecret) return;
    this.#session.update(changes);
    this.#given = { ...this.#given, ...changes };
    if ("sender" in changes) this.#draft.sender = text("sender", changes.sender ?? "");
    this.#typing.reportAnew();
  }

  /** Writes the ghost text, or its first pieces. The element must have the focus. */
  take(words?: number): boolean {
    this.#typing.report();
    return this.#fits(this.view.ghost) && this.#typing.choose(this.#session.take(words), "");
  }

  /** The same for one of the view's candidates, with the keys of `suffix` after it. */
  pick(index: number, suffix = ""): boolean {
    this.#typing.report();
    const fits = this.#fits(this.view.candidates[index]);
    return fits && this.#typing.choose(this.#session.pick(index), suffix);
  }

  detach(): void {
    this.#attached.abort();
    this.#session.close();
    this.#overlay.close();
  }

  #listen(isSealed: boolean): void {
    const typing = this.#typing;
    const taps = new Taps(
      (x, y) => this.#overlay.isAt(x, y),
      () => this.#isInSight() && this.take(),
    );
    watch(this.#element, this.#attached.signal, {
      heeds: (event) => !typing.isWriting && (event.isTrusted || !isSealed),
      focus: () => this.#enter(),
      blur: () => {
        this.#overlay.close();
        typing.pause();
      },
      composition: (event) => typing.composition.follow(event),
      keydown: (event) => {
        this.#onKey(event);
        this.#plan(); // it may move the cursor, which a browser tells only after the next frame
      },
      beforeinput: (event) => {
        const key = event.defaultPrevented ? null : keyOf(event);
        if (key && key !== this.#pressed) this.#press(key, event);
        this.#pressed = undefined;
      },
      input: ({ inputType }) => {
        if (inputType === "historyUndo") this.#undo.isUnderWay = true;
        typing.report();
      },
      tap: (event) => {
        this.#undo.isUnderWay = false;
        taps.follow(event);
        this.#plan();
      },
      moved: () => this.#plan(),
      changed: () => typing.report(),
      restyled: () => {
        this.#field.restyle();
        this.#checkSecrecy();
        this.#plan();
      },
    });
  }

  #enter(): void {
    this.#checkSecrecy();
    if (!hasFocus(this.#element)) return;
    this.#field.restyle();
    this.#overlay.open();
    this.#typing.reportAnew();
  }

  #fits(edit?: Edit | null): boolean {
    return Boolean(edit && this.#field.canHold(edit));
  }

  #checkSecrecy(): void {
    if (this.#wasSecret || !isSecret(this.#element)) return;
    this.#wasSecret = true;
    this.#session.update({ field: "secret" });
  }

  #readContext(): void {
    this.#checkSecrecy();
    if (this.#session.isSilent) return;
    const start = () => this.#field.whole().slice(0, READ_FOR_QUOTE);
    const previous = this.#given.previous || this.#draft.replyOf(start()).previous;
    this.#session.update({ previous, language: this.#readLanguage() });
  }

  #readLanguage(): string {
    return this.#given.language ?? languageOf(this.#element, this.#isTag);
  }

  /** For the next frame, which lays the page out anyway. */
  #plan(): void {
    if (this.#isStale || !(this.#overlay.isDrawn || this.view.ghost)) return;
    this.#isStale = true;
    const view = this.#element.ownerDocument.defaultView;
    view?.requestAnimationFrame(() => this.#isStale && this.#draw(false));
  }

  #draw(isExact: boolean): void {
    this.#isStale = true;
    this.#typing.report();
    this.#isStale = false;
    const { ghost } = this.view;
    const line = !this.#typing.awaitsEditor && ghost && this.#fits(ghost) && this.#field.line();
    if (line) this.#overlay.draw(ghost, line, isExact);
    else this.#overlay.hide();
    if (this.#typing.awaitsEditor) this.#plan();
  }

  /** A script may have changed the text or covered the field, which sends no event. */
  #isInSight(): boolean {
    this.#draw(true);
    return this.#overlay.isDrawn;
  }

  #onKey(event: KeyboardEvent): void {
    const command = commandOf(event, this.#element);
    this.#undo.unselectRestored();
    this.#undo.isUnderWay = command === "undo";
    this.#pressed = undefined;
    if (command === "backspace" || command === "enter") {
      // A rich editor acts on these before any `beforeinput`.
      const key = command === "enter" ? "\n" : "\b";
      if (!this.#element.isContentEditable || (key === "\n" && !this.#isForManyLines())) return;
      this.#pressed = key;
      this.#press(key, event);
    } else if (command && command !== "undo" && this.#isInSight()) {
      consume(event);
      if (command === "dismiss") this.#session.dismiss();
      else this.take(command === "takeWord" ? 1 : undefined);
    }
  }

  /** In a box of one line Enter may send the text, and a correction would go unseen. */
  #isForManyLines(): boolean {
    const line = this.#corrects && this.#field.line();
    if (!line) return false;
    const hasRoom = line.freeUntil - line.bottom >= line.bottom - line.top;
    return hasRoom || this.#field.read()!.join("").includes("\n");
  }

  #press(key: string, event: Event): void {
    if (this.#corrects) {
      // The page may forbid corrections, or change its language, after the session has opened.
      if (forbidsCorrection(this.#element)) return;
      this.#session.update({ language: this.#readLanguage() });
    } else if (!this.#typing.followsChoice) {
      return; // the key only writes itself
    }
    if (this.#typing.press(key)) consume(event);
  }
}
