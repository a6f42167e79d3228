import { isFault } from "../errors.js";
import type { MirrorCore } from "../mirror.js";
import { refuse, text } from "../page/checks.js";
import type { Link } from "../page/link.js";
import { Session } from "../page/session.js";
import type { AttachOptions, Context, Edit, Reply, View } from "../types.js";
import { Composition } from "./composition.js";
import { Draft } from "./draft.js";
import { EditableField } from "./editable.js";
import { applied, joined } from "./edits.js";
import type { Around, Field } from "./field.js";
import { Overlay } from "./ghost/overlay.js";
import { commandOf, consume, keyOf } from "./keys.js";
import { forbidsCorrection, languageOf } from "./language.js";
import { isSecret } from "./secrecy.js";
import { type TextControl, TextControlField } from "./text_control.js";
import { Undo } from "./undo.js";
import { watch } from "./watch.js";

/** For an editor to show an edit that it has taken into its model. */
const RENDERING_MS = 300;
const COMMITTING_MS = 60;

function checkSelector(element: Element, name: string, selector?: string): void {
  const given = text(name, selector ?? "");
  try {
    if (given) element.matches(given);
  } catch {
    refuse(name, "must be a CSS selector.");
  }
}

/** Ghost text in one element. Tab or a tap takes it, Ctrl+Right one word, and Esc hides it. */
export class Attachment {
  readonly #element: HTMLElement;
  readonly #field: Field;
  readonly #overlay: Overlay;
  readonly #undo: Undo;
  readonly #draft: Draft;
  readonly #session: Session;
  readonly #composition = new Composition();
  readonly #isTag: (tag: string) => boolean;
  readonly #corrects: boolean;
  readonly #attached = new AbortController();
  /** The host's go before what the page says. */
  #given: Pick<Context, "language" | "previous">;
  #reported: Around | null = null;
  /** The text before an edit that the editor has not shown yet. */
  #unrendered?: { before: string; until: number };
  #pressed?: string; // the key that is down, if the session knows of it already
  #isAhead = false; // the session expects a key's edit, and must hear even if none comes
  #followsChoice = false; // the space after a chosen word may yet give way
  #isWriting = false; // the field's events then come from here, and not from a key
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
    checkSelector(element, "quote", quote);
    checkSelector(element, "signature", signature);
    this.#element = element;
    this.#overlay = new Overlay(element, isSealed);
    this.#field = isControl
      ? new TextControlField(element as TextControl, this.#overlay.layer)
      : new EditableField(element, { quote, signature, rival });
    this.#undo = new Undo(this.#field, this.#overlay.layer);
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
    this.#draft = new Draft(core);
    this.#draft.sender = text("sender", options.sender ?? "");
    this.#listen(isSealed);
    this.#enter();
  }

  get view(): View {
    return this.#session.view;
  }

  /** The view once nothing is pending. */
  settled(): Promise<View> {
    this.#report();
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
    this.#readContext();
    this.#report();
  }

  /** Writes the ghost text, or its first pieces. The element must have the focus. */
  take(words?: number): boolean {
    this.#report();
    return this.#fits(this.view.ghost) && this.#choose(this.#session.take(words));
  }

  /** The same for one of the view's candidates, with the keys of `suffix` after it. */
  pick(index: number, suffix = ""): boolean {
    this.#report();
    const fits = this.#fits(this.view.candidates[index]);
    return fits && this.#choose(this.#session.pick(index), suffix);
  }

  detach(): void {
    this.#attached.abort();
    this.#session.close();
    this.#overlay.close();
  }

  #listen(isSealed: boolean): void {
    watch(this.#element, this.#attached.signal, {
      heeds: (event) => !this.#isWriting && (event.isTrusted || !isSealed),
      focus: () => this.#enter(),
      blur: () => {
        this.#overlay.close();
        this.#pause();
      },
      composition: (event) => this.#composition.follow(event),
      keydown: (event) => {
        this.#onKey(event);
        this.#plan(); // it may move the cursor, which a browser tells only after the next frame
      },
      beforeinput: (event) => this.#beforeInput(event),
      input: ({ inputType = "" }) => {
        if (inputType === "historyUndo") this.#undo.isUnderWay = true;
        if (inputType.startsWith("insertFrom")) this.#readContext();
        this.#report();
      },
      mousedown: (event) => {
        this.#onMouse(event);
        this.#plan();
      },
      moved: () => this.#plan(),
      changed: () => this.#report(),
      restyled: () => {
        this.#field.restyle();
        this.#checkSecrecy();
        this.#plan();
      },
    });
  }

  #enter(): void {
    this.#checkSecrecy();
    if (!this.#hasFocus()) return;
    this.#field.restyle();
    this.#overlay.open();
    this.#readContext();
    this.#report();
  }

  #fits(edit?: Edit | null): boolean {
    return Boolean(edit && this.#field.canHold(edit));
  }

  #hasFocus(): boolean {
    return (this.#element.getRootNode() as Document).activeElement === this.#element;
  }

  #checkSecrecy(): void {
    if (this.#wasSecret || !isSecret(this.#element)) return;
    this.#wasSecret = true;
    this.#session.update({ field: "secret" });
  }

  #readContext(): void {
    const previous = this.#given.previous || this.mail().previous;
    this.#session.update({ previous, language: this.#readLanguage() });
  }

  #readLanguage(): string {
    return this.#given.language ?? languageOf(this.#element, this.#isTag);
  }

  #pause(): void {
    if (this.#reported) this.#session.pause();
    this.#reported = null;
  }

  #readOwn(): Around | null {
    const whole = this.#session.isSilent ? null : this.#field.read();
    return whole && this.#draft.ownOf(whole);
  }

  /** Tells the session what the field holds now. */
  #report(): void {
    if (this.#isWriting) return;
    this.#undo.unselectRestored();
    // While the page shows a list of its own, such as of people to mention, Tab belongs to that.
    const isBusy = this.#composition.isUnfinishedText || this.#element.ariaExpanded === "true";
    const isTyping = this.#hasFocus() && !isBusy;
    const around = isTyping ? this.#readOwn() : null;
    const waiting = this.#unrendered;
    if (
      waiting &&
      performance.now() < waiting.until &&
      (around?.[0] ?? waiting.before) === waiting.before
    ) {
      return this.#plan();
    }
    this.#unrendered = undefined;
    if (!around) return this.#pause();
    const isKnown = around[0] === this.#reported?.[0] && around[1] === this.#reported[1];
    if (isKnown && !this.#isAhead) return;
    this.#isAhead = false;
    if (!this.#reported) this.#checkSecrecy();
    this.#reported = around;
    this.#session.edit(...around);
    this.#plan();
  }

  /** For the next frame, which lays the page out anyway. */
  #plan(): void {
    if (this.#isStale || !(this.#overlay.isDrawn || this.view.ghost || this.#unrendered)) return;
    this.#isStale = true;
    this.#element.ownerDocument.defaultView!.requestAnimationFrame(
      () => this.#isStale && this.#draw(false),
    );
  }

  #draw(isExact: boolean): void {
    this.#isStale = true;
    this.#report();
    this.#isStale = false;
    const { ghost } = this.view;
    const line = !this.#unrendered && ghost && this.#fits(ghost) && this.#field.line();
    if (line) this.#overlay.draw(ghost, line, isExact);
    else this.#overlay.hide();
    if (this.#unrendered) this.#plan();
  }

  #onMouse(event: MouseEvent): void {
    this.#undo.isUnderWay = false;
    if (event.button !== 0 || event.shiftKey || !this.#overlay.isAt(event.clientX, event.clientY))
      return;
    if (this.take()) consume(event);
  }

  #onKey(event: KeyboardEvent): void {
    const command = commandOf(event, this.#element);
    this.#undo.unselectRestored();
    this.#undo.isUnderWay = command === "undo";
    this.#pressed = undefined;
    if (!command || command === "undo") return;
    if (command === "backspace" || command === "enter") {
      // A rich editor acts on these before any `beforeinput`.
      const key = command === "enter" ? "\n" : "\b";
      if (!this.#element.isContentEditable || (key === "\n" && !this.#isForManyLines())) return;
      this.#pressed = key;
      return this.#press(key, event);
    }
    this.#draw(true); // a script may have changed the text, which sends no event
    if (!this.#overlay.isDrawn) return;
    consume(event);
    if (command === "dismiss") this.#session.dismiss();
    else this.take(command === "takeWord" ? 1 : undefined);
  }

  /** In a box of one line Enter may send the text, and a correction would go unseen. */
  #isForManyLines(): boolean {
    if (!this.#corrects) return false;
    const line = this.#field.line();
    const hasRoom = line && line.freeUntil - line.bottom >= line.bottom - line.top;
    return hasRoom || Boolean(this.#field.read()?.join("").includes("\n"));
  }

  #beforeInput(event: InputEvent): void {
    const key = event.defaultPrevented ? null : keyOf(event);
    if (key && key !== this.#pressed) this.#press(key, event);
    this.#pressed = undefined;
  }

  #press(key: string, event: Event): void {
    if (!this.#corrects && !this.#followsChoice) return; // any other key only writes itself
    this.#unrendered = undefined;
    this.#report();
    // The page may forbid corrections, or change its language, after the session has opened.
    if (!this.#reported || (this.#corrects && forbidsCorrection(this.#element))) return;
    if (this.#corrects) this.#session.update({ language: this.#readLanguage() });
    const before = this.#reported;
    const edit = this.#session.press(key);
    this.#isAhead = true;
    // What the browser would do anyway is left to it, so that all stays as in a plain field.
    const isOrdinary = key === "\b" ? !edit.text : edit.text === key && edit.replaces === 0;
    this.#followsChoice &&= !/[\p{L}\p{N}]/u.test(key);
    if (isOrdinary || !this.#fits(edit)) return;
    // Only the editor knows whether Enter starts a line, a paragraph or an item of a list.
    if (key === "\n" && edit.text.endsWith(key))
      this.#write({ ...edit, text: edit.text.slice(0, -1) }, before);
    else if (this.#write(edit, before)) consume(event);
  }

  #choose(edit: Edit | null, suffix = ""): boolean {
    const before = this.#reported;
    if (!edit || !before) return false;
    if (this.#composition.isOpen) {
      this.#quietly(() => this.#composition.finish(this.#element));
      if (this.#element.isContentEditable) {
        // A rich editor takes a moment to put the composed word into its model.
        this.#unrendered = { before: before[0], until: performance.now() + COMMITTING_MS };
        const isSame = () => this.#hasFocus() && this.#readOwn()?.[0] === before[0];
        setTimeout(() => isSame() && this.#writeChosen(edit, suffix, before), COMMITTING_MS);
        return true;
      }
    }
    return this.#writeChosen(edit, suffix, before);
  }

  /** With the keys of `suffix` as one edit, which one undo takes back. */
  #writeChosen(edit: Edit, suffix: string, before: Around): boolean {
    this.#followsChoice = true;
    for (const key of suffix) {
      this.#session.edit(...applied(edit, ...before));
      edit = joined(edit, this.#session.press(key));
    }
    this.#undo.endStep();
    const isWritten = this.#write(edit, before);
    this.#undo.endStep();
    return isWritten;
  }

  #quietly<T>(change: () => T): T {
    this.#isWriting = true;
    try {
      return change();
    } finally {
      this.#isWriting = false;
    }
  }

  #write(edit: Edit, before: Around): boolean {
    this.#undo.isUnderWay = false;
    const replaced = this.#quietly(() => this.#field.write(edit));
    const isWritten = replaced !== null;
    this.#reported = isWritten ? applied(edit, ...before) : before;
    this.#session.edit(...this.#reported);
    this.#undo.noteReplaced(replaced ?? "");
    if (this.#reported[0] !== before[0] && this.#element.isContentEditable) {
      this.#unrendered = { before: before[0], until: performance.now() + RENDERING_MS };
    }
    this.#report();
    this.#plan();
    return isWritten;
  }
}
