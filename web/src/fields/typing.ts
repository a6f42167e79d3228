import type { Session } from "../page/session.js";
import type { Edit } from "../types.js";
import { Composition } from "./composition.js";
import type { Draft } from "./draft.js";
import { applied, joined } from "./edits.js";
import type { Around, Field } from "./field.js";
import type { Undo } from "./undo.js";

/** At most, for an editor to show an edit that it has taken into its model. */
const RENDERING_MS = 300;
/** For an editor to take a composed word into its model. */
const COMMITTING_MS = 60;

export interface TypingParts {
  element: HTMLElement;
  field: Field;
  draft: Draft;
  session: Session;
  undo: Undo;
  /** Before the session hears of a new text. */
  onText(): void;
  /** A quote may have come or gone. */
  onQuote(): void;
  /** What is drawn may no longer hold. */
  onMove(): void;
}

export function hasFocus(element: Element): boolean {
  return (element.getRootNode() as Document).activeElement === element;
}

/** Keeps a session and a field in step: it reports the text, and writes the session's edits. */
export class Typing {
  readonly composition = new Composition();
  readonly #parts: TypingParts;
  #reported: Around | null = null;
  /** The text before an edit that the editor has not shown yet. */
  #unrendered?: { before: string; until: number };
  #isAhead = false; // the session expects a key's edit, and must hear even if none comes
  #foreignSize?: number; // of the draft, when its quote was last read
  #followsChoice = false;
  #isWriting = false;

  constructor(parts: TypingParts) {
    this.#parts = parts;
  }

  /** The field's events then come from here, and not from a key. */
  get isWriting(): boolean {
    return this.#isWriting;
  }

  get awaitsEditor(): boolean {
    return this.#unrendered !== undefined;
  }

  /** The space after a chosen word may yet give way. */
  get followsChoice(): boolean {
    return this.#followsChoice;
  }

  pause(): void {
    if (this.#reported) this.#parts.session.pause();
    this.#reported = null;
  }

  /** As `report`, where the quote may be another of the same size. */
  reportAnew(): void {
    this.#foreignSize = undefined;
    this.report();
  }

  /** Tells the session what the field holds now. */
  report(): void {
    if (this.#isWriting) return;
    const { draft, session, undo, onText, onQuote, onMove } = this.#parts;
    undo.unselectRestored();
    const around = this.#read();
    const { before, until = 0 } = this.#unrendered ?? {};
    if (until && performance.now() < until && (!around || around[0] === before)) return onMove();
    this.#unrendered = undefined;
    if (!around) return this.pause();
    if (draft.foreignSize !== this.#foreignSize) {
      this.#foreignSize = draft.foreignSize;
      onQuote();
    }
    const isKnown = around[0] === this.#reported?.[0] && around[1] === this.#reported[1];
    if (isKnown && !this.#isAhead) return;
    this.#isAhead = false;
    this.#reported = around;
    onText();
    session.edit(...around);
    onMove();
  }

  /** Gives whether it has written the key, which the browser then must not. */
  press(key: string): boolean {
    this.#unrendered = undefined;
    this.report();
    const before = this.#reported;
    if (!before) return false;
    const edit = this.#parts.session.press(key);
    this.#isAhead = true;
    this.#followsChoice &&= !/[\p{L}\p{N}]/u.test(key);
    // What the browser would do anyway is left to it, so that all stays as in a plain field.
    const isOrdinary = key === "\b" ? !edit.text : edit.text === key && edit.replaces === 0;
    if (isOrdinary || !this.#parts.field.canHold(edit)) return false;
    // Only the editor knows whether Enter starts a line, a paragraph or an item of a list.
    if (key !== "\n" || !edit.text.endsWith(key)) return this.#write(edit, before);
    this.#write({ ...edit, text: edit.text.slice(0, -1) }, before);
    return false;
  }

  /** Writes ghost text or a candidate, with the keys of `suffix` after it. */
  choose(edit: Edit | null, suffix: string): boolean {
    const before = this.#reported;
    if (!edit || !before) return false;
    const { element } = this.#parts;
    const wasComposing = this.composition.isOpen;
    if (wasComposing) this.#quietly(() => this.composition.finish(element));
    if (!wasComposing || !element.isContentEditable) return this.#writeChosen(edit, suffix, before);
    this.#unrendered = { before: before[0], until: performance.now() + COMMITTING_MS };
    const isSame = () => this.#read()?.[0] === before[0];
    setTimeout(() => isSame() && this.#writeChosen(edit, suffix, before), COMMITTING_MS);
    return true;
  }

  #read(): Around | null {
    const { element, field, draft, session } = this.#parts;
    // While the page shows a list of its own, such as of people to mention, Tab belongs to that.
    const isBusy = this.composition.isUnfinishedText || element.ariaExpanded === "true";
    const whole = hasFocus(element) && !isBusy && !session.isSilent ? field.read() : null;
    return whole && draft.ownOf(whole);
  }

  /** As one edit, which one undo takes back. */
  #writeChosen(edit: Edit, suffix: string, before: Around): boolean {
    const { session, undo } = this.#parts;
    this.#followsChoice = true;
    for (const key of suffix) {
      session.edit(...applied(edit, ...before));
      edit = joined(edit, session.press(key));
    }
    undo.endStep();
    const isWritten = this.#write(edit, before);
    undo.endStep();
    return isWritten;
  }

  #write(edit: Edit, before: Around): boolean {
    const { element, field, session, undo, onMove } = this.#parts;
    const replaced = this.#quietly(() => field.write(edit));
    undo.noteEdit(replaced ?? "");
    this.#reported = replaced === null ? before : applied(edit, ...before);
    session.edit(...this.#reported);
    if (this.#reported[0] !== before[0] && element.isContentEditable) {
      this.#unrendered = { before: before[0], until: performance.now() + RENDERING_MS };
    }
    this.report();
    onMove();
    return replaced !== null;
  }

  #quietly<T>(change: () => T): T {
    this.#isWriting = true;
    try {
      return change();
    } finally {
      this.#isWriting = false;
    }
  }
}
