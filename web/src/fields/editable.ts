import type { AttachOptions, Edit } from "../types.js";
import { Cursor } from "./cursor.js";
import { writeInEditor } from "./editors.js";
import {
  type Around,
  type Box,
  contentBox,
  type Field,
  type Line,
  lineEnd,
  type Look,
  lookOf,
  runsRightToLeft,
} from "./field.js";
import { Markup } from "./markup.js";

/** An element with `contenteditable`, bare or of a rich editor. */
export class EditableField implements Field {
  readonly #root: HTMLElement;
  readonly #markup: Markup;
  readonly #cursor: Cursor;
  #looks = new WeakMap<Element, Look>();

  constructor(root: HTMLElement, options: AttachOptions) {
    this.#root = root;
    this.#markup = new Markup(root, options);
    this.#cursor = new Cursor(root);
  }

  read(): Around | null {
    const cursor = this.#cursor.place();
    if (!cursor || this.#markup.hasRivalAt(cursor)) return null;
    return this.#markup.blockOf(cursor.startContainer) && this.#markup.around(cursor);
  }

  whole(): string {
    return this.#markup.whole();
  }

  /** A break that is written again would lose its kind, such as that of an item of a list. */
  canHold({ replaced, text }: Edit): boolean {
    return !(replaced.includes("\n") && text.includes("\n"));
  }

  write(edit: Edit): string | null {
    return writeInEditor(this.#root, this.#cursor, edit);
  }

  selected(): string {
    return this.#cursor.selected();
  }

  collapseToEnd(): void {
    const range = this.#cursor.range();
    range?.collapse(false);
    if (range) this.#cursor.select(range);
  }

  restyle(): void {
    this.#markup.restyle();
    this.#looks = new WeakMap();
  }

  line(): Line | null {
    const cursor = this.#cursor.place();
    const block = cursor && this.#markup.blockOf(cursor.startContainer);
    if (!block) return null;
    const start = cursor.startContainer;
    const holder = start.nodeType === Node.TEXT_NODE ? start.parentElement! : (start as Element);
    const look = this.#looks.get(holder) ?? lookOf(getComputedStyle(holder));
    this.#looks.set(holder, look);

    const { left, right } = contentBox(block);
    const caret = caretBox(cursor, this.#markup) ?? emptyLine(block, look);
    if (!caret) return null;
    const { top, bottom } = caret;
    const before = cursor.cloneRange();
    before.setStart(block, 0);
    const isRightToLeft = runsRightToLeft(block);
    const end = lineEnd(before.getClientRects(), caret, isRightToLeft);
    const free = this.#hasPlaceholder(block) ? -Infinity : this.#nextTextTop(cursor, bottom);
    const freeUntil = Math.min(free, Math.max(this.#lowestEdge(), bottom));
    return { top, bottom, end, left, right, freeUntil, isRightToLeft, look };
  }

  /** A body is only as high as its text, but has its whole frame. */
  #lowestEdge(): number {
    const { body, defaultView } = this.#root.ownerDocument;
    return this.#root === body ? defaultView!.innerHeight : contentBox(this.#root).bottom;
  }

  /** Each editor draws one in a way of its own. */
  #hasPlaceholder(block: Element): boolean {
    if (this.#root.childElementCount > 1 || this.read()?.join("")) return false;
    const isDrawn = (element: Element) =>
      ["::before", "::after"].some((part) => /\w"/.test(getComputedStyle(element, part).content));
    return (
      /[\p{L}\p{N}]/u.test(this.#root.textContent!) ||
      [this.#root, block].some((element) => {
        const attributes = element.getAttributeNames();
        return isDrawn(element) || attributes.some((name) => name.endsWith("placeholder"));
      })
    );
  }

  #nextTextTop(cursor: Range, bottom: number): number {
    let hasBroken = false;
    for (const [piece, node] of this.#markup.outward(cursor, true)) {
      const ink = this.#markup.isSignature(node) ? piece.length : piece.search(/[^\0\s]/);
      hasBroken ||= /[\0\n]/.test(ink < 0 ? piece : piece.slice(0, ink));
      if (ink < 0) continue;
      if (!hasBroken) return -Infinity;
      const range = cursor.cloneRange();
      range.selectNode(node);
      if (node === cursor.startContainer) range.setStart(node, cursor.startOffset + ink);
      return Math.max(range.getBoundingClientRect().top, bottom);
    }
    return Infinity;
  }
}

/** At the start of a line the cursor may have no box, or that of the line above. What follows has. */
function caretBox(cursor: Range, markup: Markup): Box | undefined {
  const { startContainer: start, startOffset: offset } = cursor;
  const beside = cursor.cloneRange();
  const previous = start.childNodes[offset - 1];
  if (start.nodeType === Node.TEXT_NODE) {
    const { data, nextSibling } = start as Text;
    if (data[offset - 1] !== "\n" && data) return cursor.getClientRects()[0];
    if (offset < data.length) beside.setEnd(start, offset + 1);
    else if (nextSibling) beside.selectNode(nextSibling);
  } else if (previous?.textContent?.trim() && !markup.isBlock(previous)) {
    beside.selectNodeContents(previous);
    return [...beside.getClientRects()].at(-1);
  } else if (start.childNodes[offset]) {
    beside.selectNode(start.childNodes[offset]);
  }
  const box = [...beside.getClientRects()].at(start.nodeType === Node.TEXT_NODE ? -1 : 0);
  return box && { top: box.top, bottom: box.bottom, left: box.left, right: box.left };
}

function emptyLine(block: Element, look: Look): Box | undefined {
  if (block.hasChildNodes()) return undefined;
  const style = getComputedStyle(block);
  const box = contentBox(block);
  const height = 1.15 * parseFloat(style.fontSize); // as in most fonts
  const top = box.top + parseFloat(style.paddingTop) + ((look.lineHeight || height) - height) / 2;
  const start = runsRightToLeft(block) ? box.right : box.left;
  return { top, bottom: top + height, left: start, right: start };
}
