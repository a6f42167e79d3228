// An editor's markup as the text of a plain mail.
import { refuse, text as checkedText } from "../page/checks.js";
import { NEAR_CURSOR } from "../page/questions.js";
import type { AttachOptions } from "../types.js";
import type { Around } from "./field.js";

/** Stands for the start or the end of a block. The HTML parser lets none into a document. */
const EDGE = "\0";
/** What editors put in an empty element, so that it can hold the cursor. */
const FILLERS = /[\u200b\u2060\ufeff]/g;

const QUOTE = "blockquote, [_moz_quote]";
const SIGNATURE = ".moz-signature, .moz-cite-prefix, .moz-forward-container, .gmail_signature";
/** An editor's own placeholders, cursors and handles. */
const FURNITURE =
  '[data-slate-placeholder], [aria-hidden="true"], [data-mce-bogus="all"], .ProseMirror-separator';

/** What a walk meets: text, a line break, or the edge of a block. */
export type Piece = [text: string, node: Node];

interface Traits {
  role: "draft" | "quote" | "signature" | "unseen";
  isBlock: boolean;
  keepsSpaces: boolean;
}

export function withoutFillers(text: string): string {
  return text.replace(FILLERS, "").replaceAll("\u00a0", " ");
}

/** Edges that meet make one break, and take in a <br> that only holds its block open. */
function asLines(text: string): string {
  return withoutFillers(text.replace(/\n? ?\0[\0 ]*/g, "\n"));
}

const withoutFirstEdges = (text: string) => text.replace(/^ *\0[\0 ]*/, "");

function selectorsOf(root: Element, name: string, builtIn: string, given = ""): string {
  const all = checkedText(name, given) ? `${builtIn}, ${given}` : builtIn;
  try {
    root.matches(all);
  } catch {
    refuse(name, "must be a CSS selector.");
  }
  return all;
}

export class Markup {
  readonly #root: HTMLElement;
  readonly #quote: string;
  readonly #signature: string;
  readonly #rival?: string;
  #traits = new WeakMap<Element, Traits>();

  constructor(root: HTMLElement, { quote, signature, rival }: AttachOptions) {
    this.#root = root;
    this.#quote = selectorsOf(root, "quote", QUOTE, quote);
    this.#signature = selectorsOf(
      root,
      "signature",
      rival ? `${SIGNATURE}, ${rival}` : SIGNATURE,
      signature,
    );
    this.#rival = rival;
  }

  restyle(): void {
    this.#traits = new WeakMap();
  }

  /** The block in which a node of the draft stands. Null in a quote or a signature. */
  blockOf(node: Node): Element | null {
    let block: Element | undefined;
    for (let at = node; at !== this.#root; at = at.parentNode!) {
      if (at.nodeType !== Node.ELEMENT_NODE) continue;
      const { role, isBlock } = this.#traitsOf(at as Element);
      if (role === "quote" || role === "signature") return null;
      if (isBlock) block ??= at as Element;
    }
    return block ?? this.#root;
  }

  isBlock(node: Node): boolean {
    return node.nodeType === Node.ELEMENT_NODE && this.#traitsOf(node as Element).isBlock;
  }

  /** Whether a node is a signature, of which a walk gives no text. */
  isSignature(node: Node): boolean {
    return this.#traits.get(node as Element)?.role === "signature";
  }

  /** Whether the editor shows ghost text of its own at the cursor. */
  hasRivalAt(cursor: Range): boolean {
    for (const [piece, node] of this.#rival ? this.outward(cursor, true) : []) {
      if (this.isSignature(node) && (node as Element).matches(this.#rival!)) return true;
      if (piece) break;
    }
    return false;
  }

  /** Only near the cursor, and with one line for each quote. */
  around(cursor: Range): Around {
    const [before, after] = [false, true].map((forward) => {
      let text = "";
      for (const [piece] of this.outward(cursor, forward)) {
        text = forward ? text + piece : piece + text;
        if (text.length > 2 * NEAR_CURSOR) break;
      }
      return text;
    });
    return [asLines(withoutFirstEdges(before!)), asLines(after!).trimEnd()];
  }

  whole(inside: Element = this.#root): string {
    let text = "";
    for (const [piece, node] of this.#onward(inside.firstChild, true)) {
      const isQuote = node.nodeType === Node.ELEMENT_NODE && piece.includes(">");
      text += isQuote ? `${EDGE}${this.#quoted(node as Element)}${EDGE}` : piece;
    }
    return asLines(withoutFirstEdges(text)).trimEnd();
  }

  /** Away from the cursor, so that a long document costs no more than a short one. */
  *outward(cursor: Range, forward: boolean): Generator<Piece> {
    const { startContainer: start, startOffset: offset } = cursor;
    if (start.nodeType === Node.TEXT_NODE) {
      const { data } = start as Text;
      yield [this.#shown(start, forward ? data.slice(offset) : data.slice(0, offset)), start];
    } else {
      yield* this.#onward(start.childNodes[forward ? offset : offset - 1], forward);
    }
    for (let node = start; node !== this.#root; node = node.parentNode!) {
      if (this.isBlock(node)) yield [EDGE, node];
      yield* this.#onward(forward ? node.nextSibling : node.previousSibling, forward);
    }
  }

  #quoted(quote: Element): string {
    const text = this.whole(quote);
    // In a mail of plain text, the quote has its marks already.
    return quote.hasAttribute("_moz_quote") && text.startsWith(">")
      ? text
      : text.replace(/^/gm, "> ");
  }

  *#onward(first: Node | null | undefined, forward: boolean): Generator<Piece> {
    for (let node = first; node; node = forward ? node.nextSibling : node.previousSibling) {
      if (node.nodeType === Node.TEXT_NODE) yield [this.#shown(node, node.nodeValue!), node];
      else if (node.nodeType === Node.ELEMENT_NODE) yield* this.#inside(node as Element, forward);
    }
  }

  *#inside(element: Element, forward: boolean): Generator<Piece> {
    const { role, isBlock } = this.#traitsOf(element);
    if (role === "unseen") return;
    if (role === "quote") return yield [`${EDGE}> …${EDGE}`, element];
    if (role === "signature") return yield [isBlock ? EDGE : "", element];
    if (element.localName === "br") return yield ["\n", element];
    if (element.localName === "img") return yield ["\ufffc", element];
    if (isBlock) yield [EDGE, element];
    yield* this.#onward(forward ? element.firstChild : element.lastChild, forward);
    if (isBlock) yield [EDGE, element];
  }

  #shown(node: Node, data: string): string {
    const text = data.replace(FILLERS, "");
    // A space that is kept must not be taken for one between two blocks.
    return this.#traitsOf(node.parentElement!).keepsSpaces
      ? text.replaceAll(" ", "\u00a0")
      : text.replace(/[ \t\r\n]+/g, " ");
  }

  #traitsOf(element: Element): Traits {
    let traits = this.#traits.get(element);
    if (traits) return traits;
    const { display, whiteSpace } = getComputedStyle(element);
    traits = {
      role: this.#roleOf(element, display),
      isBlock: !/^(inline|contents|ruby)/.test(display),
      keepsSpaces: /^(pre|break)/.test(whiteSpace),
    };
    // What is hidden now may be shown by the next click.
    if (display !== "none") this.#traits.set(element, traits);
    return traits;
  }

  #roleOf(element: Element, display: string): Traits["role"] {
    if (element.matches(this.#quote)) return "quote";
    if (display === "none" || element.matches(FURNITURE)) return "unseen";
    return element.matches(this.#signature) ? "signature" : "draft";
  }
}
