import { NEAR_CURSOR } from "../page/questions.js";
import { type Field, type Line, lowestEdge, measureLine } from "./field.js";

// Stands for the start or the end of a block. The HTML parser lets none into a document.
const EDGE = "\0";

/** What a walk meets: text, a line break, or the edge of a block. */
type Piece = [text: string, node: Node];

function isBlock(element: Element): boolean {
  return !/^(inline|contents|ruby)/.test(getComputedStyle(element).display);
}

function shown(node: Text, text: string): string {
  const keepsSpaces = /^(pre|break)/.test(getComputedStyle(node.parentElement!).whiteSpace);
  return keepsSpaces ? text : text.replace(/[ \t\r\n]+/g, " ");
}

function* inside(node: Node, forward: boolean): Generator<Piece> {
  if (node.nodeType === Node.TEXT_NODE) return yield [shown(node as Text, node.nodeValue!), node];
  if (node.nodeType !== Node.ELEMENT_NODE) return;
  const element = node as Element;
  if (getComputedStyle(element).display === "none") return;
  if (element.localName === "br") return yield ["\n", node];
  if (isBlock(element)) yield [EDGE, node];
  yield* onward(forward ? node.firstChild : node.lastChild, forward);
  if (isBlock(element)) yield [EDGE, node];
}

function* onward(first: Node | null | undefined, forward: boolean): Generator<Piece> {
  for (let node = first; node; node = forward ? node.nextSibling : node.previousSibling) {
    yield* inside(node, forward);
  }
}

/** Away from the cursor, so that a long document costs no more than a short one. */
function* outward(root: Element, cursor: Range, forward: boolean): Generator<Piece> {
  const { startContainer: start, startOffset: offset } = cursor;
  if (start.nodeType === Node.TEXT_NODE) {
    const { data } = start as Text;
    yield [shown(start as Text, forward ? data.slice(offset) : data.slice(0, offset)), start];
  } else {
    yield* onward(start.childNodes[forward ? offset : offset - 1], forward);
  }
  for (let node = start; node !== root; node = node.parentNode!) {
    if (node.nodeType === Node.ELEMENT_NODE && isBlock(node as Element)) yield [EDGE, node];
    yield* onward(forward ? node.nextSibling : node.previousSibling, forward);
  }
}

function textFrom(root: Element, cursor: Range, forward: boolean): string {
  let text = "";
  for (const [piece] of outward(root, cursor, forward)) {
    text = forward ? text + piece : piece + text;
    if (text.length > 2 * NEAR_CURSOR) break;
  }
  // Edges that meet make one break, and take in a <br> that only holds its block open.
  const trimmed = text.replace(forward ? /[\0\n ]+$/ : /^ *\0[\0 ]*/, "");
  return trimmed.replace(/\n? ?\0[\0 ]*/g, "\n");
}

/** An element with `contenteditable`. */
export class EditableField implements Field {
  readonly #root: HTMLElement;

  constructor(root: HTMLElement) {
    this.#root = root;
  }

  read(): [string, string] | null {
    const cursor = this.#cursor();
    return cursor && [textFrom(this.#root, cursor, false), textFrom(this.#root, cursor, true)];
  }

  canHold(): boolean {
    return true;
  }

  select(before: string, after: string): void {
    // A selection may spell one break between paragraphs as two.
    const size = (text: string) => text.replaceAll("\n", "").length;
    const extend = (direction: string, text: string) => {
      for (let step = 0; step < text.length && size(this.selected()) < size(text); ++step) {
        this.#selection()?.modify("extend", direction, "character");
      }
    };
    extend("forward", after);
    if (after) this.collapseToEnd();
    extend("backward", before + after);
  }

  selected(): string {
    return String(this.#selection() ?? "");
  }

  collapseToEnd(): void {
    this.#selection()?.collapseToEnd();
  }

  line(): Line | null {
    const cursor = this.#cursor();
    if (!cursor) return null;
    const { startContainer: start, startOffset: offset } = cursor;
    const holder = start.nodeType === Node.TEXT_NODE ? start.parentElement! : (start as Element);
    let block = holder;
    while (block !== this.#root && !isBlock(block)) block = block.parentElement!;

    // Between elements the cursor has no box, but the <br> of an empty line does.
    const next = cursor.cloneRange();
    if (start === holder && start.childNodes[offset]) next.selectNode(start.childNodes[offset]);
    const caret = next.getClientRects()[0];
    if (!caret) return null;
    const before = cursor.cloneRange();
    before.setStart(block, 0);
    const line = measureLine(block, before.getClientRects(), caret);
    const freeUntil = Math.min(this.#nextTextTop(cursor, line), lowestEdge(this.#root, line));
    return { ...line, freeUntil, style: getComputedStyle(holder) };
  }

  #nextTextTop(cursor: Range, line: Pick<Line, "bottom">): number {
    let hasBroken = false;
    for (const [piece, node] of outward(this.#root, cursor, true)) {
      const ink = piece.search(/[^\0\s]/);
      hasBroken ||= /[\0\n]/.test(ink < 0 ? piece : piece.slice(0, ink));
      if (ink < 0) continue;
      if (!hasBroken) return -Infinity;
      const range = cursor.cloneRange();
      range.selectNodeContents(node);
      if (node === cursor.startContainer) range.setStart(node, cursor.startOffset + ink);
      return Math.max(range.getBoundingClientRect().top, line.bottom);
    }
    return Infinity;
  }

  #selection(): Selection | null {
    // Chromium keeps the selection of a shadow tree apart.
    const tree = this.#root.getRootNode() as Partial<Document>;
    return tree.getSelection?.() ?? this.#root.ownerDocument.getSelection();
  }

  #cursor(): Range | null {
    const selection = this.#selection();
    const range = selection?.rangeCount ? selection.getRangeAt(0) : null;
    const isOurs =
      this.#root.isContentEditable && this.#root.contains(range?.startContainer ?? null);
    return isOurs && range?.collapsed ? range : null;
  }
}
