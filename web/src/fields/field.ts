import type { Edit } from "../types.js";

/** The text on both sides of the cursor. */
export type Around = readonly [before: string, after: string];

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
  isRightToLeft: boolean;
  /** Of the text at the cursor. */
  look: Look;
}

/** One kind of editable element. */
export interface Field {
  /** Null if there is a selection or no cursor. A quote is lines that start with ">". */
  read(): Around | null;
  /** All of its text, in the same form. */
  whole(): string;
  /** False if the element would cut the edit short, or change its line breaks. */
  canHold(edit: Edit): boolean;
  /**
   * So that the element's own undo takes it back. Gives the text that it has replaced, or null if
   * it has written nothing, since that would have done harm.
   */
  write(edit: Edit): string | null;
  selected(): string;
  /** Puts the cursor behind the selection. */
  collapseToEnd(): void;
  /** Null if the cursor has no place on the screen. */
  line(): Line | null;
  /** Drops what it remembers of the page's styles. */
  restyle(): void;
}

/** How text is set. Reading a style is slow, so it is read once. */
export interface Look {
  /** Declarations that set text alike. */
  css: string;
  /** A canvas's `font`, without the family. */
  size: string;
  family: string;
  letterSpacing: string;
  wordSpacing: string;
  /** NaN if the font decides it. */
  lineHeight: number;
  color: string;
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

export function declarations(style: CSSStyleDeclaration, names: string[]): string {
  return names.map((name) => `${name}: ${style.getPropertyValue(name)};`).join("");
}

export function lookOf(style: CSSStyleDeclaration): Look {
  return {
    css: declarations(style, FONT),
    size: `${style.fontStyle} ${style.fontWeight} ${style.fontSize}`,
    family: style.fontFamily,
    letterSpacing: `${parseFloat(style.letterSpacing) || 0}px`,
    wordSpacing: `${parseFloat(style.wordSpacing) || 0}px`,
    lineHeight: parseFloat(style.lineHeight),
    color: style.color,
  };
}

export function runsRightToLeft(element: Element): boolean {
  return getComputedStyle(element).direction === "rtl";
}

export type Box = Pick<DOMRect, "left" | "right" | "top" | "bottom">;

/** Its top and bottom are those of the padding, into which text scrolls. */
export function contentBox(element: Element): Box {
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

/** `before` is the boxes of the paragraph's text up to the cursor, and `last` that of the cursor. */
export function lineEnd(before: Iterable<Box>, last: Box, isRightToLeft: boolean): number {
  const middle = (last.top + last.bottom) / 2;
  const boxes = [last, ...before].filter((box) => box.top <= middle && middle <= box.bottom);
  return isRightToLeft
    ? Math.min(...boxes.map((box) => box.left))
    : Math.max(...boxes.map((box) => box.right));
}

/** Deprecated, but nothing else keeps the browser's undo. */
export function typeOverSelection(document: Document, text: string): void {
  document.execCommand(text ? "insertText" : "delete", false, text);
}

const styles = new WeakMap<HTMLElement, string>();

/** Setting even the same declarations again would cost a new style and layout. */
export function setStyle(element: HTMLElement, css: string): void {
  if (styles.get(element) === css) return;
  styles.set(element, css);
  element.style.cssText = css;
}

/** Chromium starts a new step of undo whenever a node leaves the page, so this keeps its node. */
export function setText(element: Element, text: string): void {
  const node = (element.firstChild ?? element.appendChild(new Text())) as Text;
  if (node.data !== text) node.data = text;
}
