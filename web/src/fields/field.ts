import type { Edit } from "../types.js";

/** Where the cursor's line ends, in the viewport. */
export interface Line {
  top: number;
  bottom: number;
  /** The side of its text at which more would be written. */
  end: number;
  /** The edges between which text wraps. */
  left: number;
  right: number;
  /** How far down there is no other text, or minus infinity if some follows on this line. */
  freeUntil: number;
  /** Of the text at the cursor. */
  style: CSSStyleDeclaration;
  direction: string;
}

/** One kind of editable element. */
export interface Field {
  /** The text on both sides of the cursor, or null if there is a selection or no cursor. */
  read(): [before: string, after: string] | null;
  /** False if the element would cut the edit short, or change its line breaks. */
  canHold(edit: Edit): boolean;
  /** Selects these texts, which stand on each side of the cursor. */
  select(before: string, after: string): void;
  selected(): string;
  /** Puts the cursor behind the selection. */
  collapseToEnd(): void;
  /** Null if the cursor has no place on the screen. */
  line(): Line | null;
}

export function contentBox(element: Element): Pick<DOMRect, "left" | "right" | "top" | "bottom"> {
  const style = getComputedStyle(element);
  const box = element.getBoundingClientRect();
  const left = box.left + element.clientLeft;
  const top = box.top + element.clientTop;
  return {
    left: left + parseFloat(style.paddingLeft),
    right: left + element.clientWidth - parseFloat(style.paddingRight),
    top,
    bottom: top + element.clientHeight,
  };
}

/** Of the room for ghost text. A line that the element's edge cuts still has room in itself. */
export function lowestEdge(element: Element, line: Pick<Line, "bottom">): number {
  return Math.max(contentBox(element).bottom, line.bottom);
}

/** `before` is the boxes of the text in `block` up to the cursor, of which `last` is the last. */
export function measureLine(
  block: Element,
  before: Iterable<DOMRect>,
  last: DOMRect,
): Omit<Line, "freeUntil" | "style"> {
  const middle = (last.top + last.bottom) / 2;
  const boxes = [last, ...before].filter((box) => box.top < middle && middle < box.bottom);
  const { direction } = getComputedStyle(block);
  const { left, right } = contentBox(block);
  const end =
    direction === "rtl"
      ? Math.min(...boxes.map((box) => box.left))
      : Math.max(...boxes.map((box) => box.right));
  return { top: last.top, bottom: last.bottom, end, left, right, direction };
}

const FONT = [
  "font-family",
  "font-size",
  "font-style",
  "font-weight",
  "font-stretch",
  "font-variant",
  "font-kerning",
  "font-feature-settings",
  "font-variation-settings",
  "letter-spacing",
  "word-spacing",
  "line-height",
  "text-transform",
  "text-rendering",
  "tab-size",
];

/** Declarations that set text as `from` does. */
export function fontOf(from: CSSStyleDeclaration, ...more: string[]): string {
  return [...FONT, ...more].map((name) => `${name}: ${from.getPropertyValue(name)};`).join("");
}

const styles = new WeakMap<HTMLElement, string>();

/** Setting even the same declarations again would cost a new style and layout. */
export function setStyle(element: HTMLElement, declarations: string): void {
  if (styles.get(element) === declarations) return;
  styles.set(element, declarations);
  element.style.cssText = declarations;
}

/** Chromium starts a new step of undo whenever a node leaves the page, so this keeps its node. */
export function setText(element: Element, text: string): void {
  const node = (element.firstChild ?? element.appendChild(new Text())) as Text;
  if (node.data !== text) node.data = text;
}
