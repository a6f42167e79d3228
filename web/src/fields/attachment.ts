import { isFault } from "../errors.js";
import type { MirrorCore } from "../mirror.js";
import { refuse } from "../page/checks.js";
import type { Link } from "../page/link.js";
import { Session } from "../page/session.js";
import type { Context, Edit, SessionOptions, View } from "../types.js";
import { EditableField } from "./editable.js";
import { applied, joined } from "./edits.js";
import { Editor } from "./editor.js";
import type { Field } from "./field.js";
import { keyOf } from "./keys.js";
import { forbidsCorrection, languageOf } from "./language.js";
import { Overlay } from "./overlay.js";
import { isSecret } from "./secrecy.js";
import { type TextControl, TextControlField } from "./text_control.js";

/** Ghost text in one element. Tab takes it, Ctrl+Right or Alt+Right one word, and Esc hides it. */
export class Attachment {
  readonly #element: HTMLElement;
  readonly #field: Field;
  readonly #overlay: Overlay;
  readonly #editor: Editor;
  readonly #session: Session;
  readonly #isTag: (tag: string) => boolean;
  readonly #corrects: boolean;
  readonly #attached = new AbortController();
  #isComposing = false;
  #language?: string; // the host's, which goes before the page's
  #isPaused = true;
  #isDrawn = false;
  #isStale = false; // what is drawn must be drawn again
  #ghost = "";
  #wasSecret = false; // it stays so, also while a "show password" button is on

  /** @internal */
  constructor(core: MirrorCore, link: Link, element: HTMLElement, options: SessionOptions) {
    const isControl = ["textarea", "input"].includes(element?.localName);
    if (!isControl && !element?.isContentEditable) {
      refuse("element", "must be a textarea, an input, or contenteditable.");
    }
    this.#element = element;
    this.#overlay = new Overlay(element.ownerDocument);
    this.#field = isControl
      ? new TextControlField(element as TextControl, this.#overlay.layer)
      : new EditableField(element);
    this.#editor = new Editor(this.#field, this.#overlay.layer);
    this.#isTag = (tag) => !isFault(core.checkLanguage(tag));
    this.#language = options.language;
    const correct = forbidsCorrection(element) ? false : options.correct;
    this.#corrects = correct === true;
    const onChange = (view: View) => {
      const ghost = view.ghost ? `${view.ghost.sure} ${view.ghost.text}` : "";
      if (ghost !== this.#ghost) this.#draw();
      this.#ghost = ghost;
      options.onChange?.(view);
    };
    this.#session = new Session(core, link, {
      ...options,
      correct,
      language: this.#readLanguage(),
      onChange,
    });
    this.#listen();
    if (this.#hasFocus()) this.#overlay.open();
    this.#report();
  }

  get view(): View {
    return this.#session.view;
  }

  /** The view once nothing is pending. */
  settled(): Promise<View> {
    return this.#session.settled();
  }

  /** Changes the parts of the context that are given. */
  update(changes: Context): void {
    if (!this.#wasSecret) this.#session.update(changes);
    if ("language" in changes) this.#language = changes.language;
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

  #listen(): void {
    const element = this.#element;
    const { ownerDocument: document } = element;
    const { signal } = this.#attached;
    const on = <E extends Event>(target: EventTarget, names: string, call: (event: E) => void) => {
      for (const name of names.split(" ")) {
        target.addEventListener(name, call as EventListener, { signal, capture: true });
      }
    };
    on(element, "focus", () => this.#overlay.open());
    on(element, "blur", () => this.#overlay.close());
    on(element, "compositionstart", () => (this.#isComposing = true));
    on(element, "compositionend blur", () => (this.#isComposing = false));
    on<InputEvent>(element, "input", ({ inputType }) => {
      if (inputType === "historyUndo") this.#editor.unselectRestored();
    });
    on(element, "input focus blur compositionstart compositionend", (event) =>
      this.#report(event.type !== "blur"),
    );
    on(document, "selectionchange", () => {
      this.#report();
      this.#draw(); // the same ghost text may belong in another place
    });
    on<KeyboardEvent>(element, "keydown", (event) => this.#onKey(event));
    on<InputEvent>(element, "beforeinput", (event) => this.#beforeInput(event));
    on(element, "scroll", () => this.#draw()); // from a shadow tree it does not reach the window
    on(document.defaultView!, "scroll resize", () => this.#draw());
    on(matchMedia("(prefers-color-scheme: dark)"), "change", () => this.#draw());
    const resizes = new ResizeObserver(() => this.#draw());
    resizes.observe(element);
    // A field may be a password's for a while before anyone types in it.
    const changes = new MutationObserver(() => this.#report());
    changes.observe(element, { attributeFilter: ["type", "autocomplete", "readonly"] });
    signal.addEventListener("abort", () => [resizes, changes].forEach((one) => one.disconnect()));
  }

  #fits(edit?: Edit | null): boolean {
    return Boolean(edit && this.#field.canHold(edit));
  }

  #hasFocus(): boolean {
    const active = (this.#element.getRootNode() as Document).activeElement;
    return active === this.#element;
  }

  #readLanguage(): string {
    return this.#language ?? languageOf(this.#element, this.#isTag);
  }

  #report(mayHaveFocus = true): void {
    if (this.#editor.isWriting) return;
    if (!this.#wasSecret && isSecret(this.#element)) {
      this.#wasSecret = true;
      this.#session.update({ field: "secret" });
    }
    const isTyping = mayHaveFocus && this.#hasFocus() && !this.#isComposing;
    const around = isTyping && !this.#session.isSilent ? this.#field.read() : null;
    // Any ancestor may have changed its `lang`.
    if (around) this.#session.update({ language: this.#readLanguage() });
    if (around) this.#session.edit(...around);
    else if (!this.#isPaused) this.#session.pause();
    this.#isPaused = !around;
  }

  /** With the next frame, which lays the page out anyway. */
  #draw(): void {
    if (this.#isStale || !(this.#isDrawn || this.view.ghost)) return;
    this.#isStale = true;
    requestAnimationFrame(() => this.#drawNow());
  }

  #drawNow(): void {
    if (!this.#isStale) return;
    this.#isStale = false;
    const { ghost } = this.#session.view;
    const line = ghost && this.#fits(ghost) && this.#field.line();
    // The line may be scrolled out of sight, or lie under something.
    const tree = this.#element.getRootNode() as Document;
    const x = line ? Math.min(Math.max(line.end, line.left + 1), line.right - 1) : 0;
    const isSeen =
      line && this.#element.contains(tree.elementFromPoint(x, (line.top + line.bottom) / 2));
    if (isSeen) this.#overlay.draw(ghost, line);
    else if (this.#isDrawn) this.#overlay.hide();
    this.#isDrawn = Boolean(isSeen);
  }

  #onKey(event: KeyboardEvent): void {
    if (event.isComposing || event.defaultPrevented || event.shiftKey || event.metaKey) return;
    const isPlain = !event.ctrlKey && !event.altKey;
    const onward = getComputedStyle(this.#element).direction === "rtl" ? "ArrowLeft" : "ArrowRight";
    if (!(isPlain ? ["Tab", "Escape"] : [onward]).includes(event.key)) return;
    this.#report(); // a script may have changed the text, which sends no event
    this.#drawNow();
    if (!this.#isDrawn) return;
    event.preventDefault();
    event.stopImmediatePropagation(); // or Esc would also close the page's dialog
    if (event.key === "Escape") this.#session.dismiss();
    else this.take(isPlain ? undefined : 1);
  }

  #beforeInput(event: InputEvent): void {
    const key = this.#editor.isWriting || event.defaultPrevented ? null : keyOf(event);
    if (!key) return;
    this.#report();
    // The page may forbid corrections after the session has opened.
    if (this.#isPaused || (this.#corrects && forbidsCorrection(this.#element))) return;
    const edit = this.#session.press(key);
    // What the browser would do anyway is left to it, so that all stays as in a plain field.
    const isOrdinary = key === "\b" ? !edit.text : edit.text === key && edit.replaces === 0;
    if (isOrdinary || !this.#fits(edit)) return;
    // Only the browser knows whether Enter starts a line, a paragraph or an item of a list.
    const leavesKey = key === "\n" && edit.text.endsWith(key);
    if (!leavesKey) event.preventDefault();
    this.#write(leavesKey ? { ...edit, text: edit.text.slice(0, -1) } : edit);
  }

  /** It is written with the keys of `suffix` as one edit, which one undo takes back. */
  #choose(edit: Edit | null, suffix = ""): boolean {
    const around = this.#field.read();
    if (!edit || !around) return false;
    for (const key of suffix) {
      this.#session.edit(...applied(edit, ...around));
      edit = joined(edit, this.#session.press(key));
    }
    this.#editor.endUndoStep();
    this.#write(edit);
    this.#editor.endUndoStep();
    return true;
  }

  #write(edit: Edit): void {
    this.#editor.write(edit);
    this.#report();
  }
}
