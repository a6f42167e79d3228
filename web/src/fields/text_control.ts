import type { Edit } from "../types.js";
import {
  contentBox,
  type Field,
  fontOf,
  type Line,
  lowestEdge,
  measureLine,
  setStyle,
  setText,
} from "./field.js";

export type TextControl = HTMLTextAreaElement | HTMLInputElement;

const UNSEEN = "position: fixed; visibility: hidden";
const WRAPPING = ["white-space", "overflow-wrap", "word-break", "text-align", "text-indent"];

/** A textarea or an input. It does not tell where its text is, so an unseen twin is laid out. */
export class TextControlField implements Field {
  readonly #control: TextControl;
  readonly #twin: HTMLElement;
  // Apart, so that a key lays out only the cursor's paragraph.
  readonly #above: HTMLElement;
  readonly #paragraph: HTMLElement;

  constructor(control: TextControl, layer: ParentNode) {
    const block = () => control.ownerDocument.createElement("div");
    this.#control = control;
    [this.#twin, this.#above, this.#paragraph] = [block(), block(), block()];
    setStyle(this.#twin, UNSEEN);
    this.#twin.append(this.#above, this.#paragraph);
    layer.append(this.#twin);
  }

  read(): [string, string] | null {
    const { value, selectionStart: start, selectionEnd: end, readOnly } = this.#control;
    if (readOnly || start === null || start !== end) return null;
    return [value.slice(0, start), value.slice(start)];
  }

  canHold({ replaces, replacesAfter, text }: Edit): boolean {
    const { localName, maxLength, value } = this.#control;
    if (localName === "input" && text.includes("\n")) return false;
    return maxLength < 0 || value.length - replaces - replacesAfter + text.length <= maxLength;
  }

  select(before: string, after: string): void {
    const cursor = this.#control.selectionEnd ?? 0;
    this.#control.setSelectionRange(cursor - before.length, cursor + after.length);
  }

  selected(): string {
    const { value, selectionStart, selectionEnd } = this.#control;
    return value.slice(selectionStart ?? 0, selectionEnd ?? 0);
  }

  collapseToEnd(): void {
    this.select("", "");
  }

  line(): Line | null {
    const around = this.read();
    if (!around) return null;
    const [before, after] = around;
    const style = getComputedStyle(this.#control);
    const box = contentBox(this.#control);
    this.#layOut(before, style, box);

    const range = this.#control.ownerDocument.createRange();
    range.selectNodeContents(this.#paragraph);
    const boxes = range.getClientRects();
    const text = this.#paragraph.firstChild as Text;
    range.setStart(text, text.length - 1);
    const line = measureLine(this.#paragraph, boxes, range.getBoundingClientRect());

    const blank = /^\s*/.exec(after)![0];
    const breaks = blank === after ? Infinity : blank.split("\n").length - 1;
    const height = parseFloat(style.lineHeight) || line.bottom - line.top;
    const freeUntil = breaks > 0 ? line.bottom + (breaks - 1) * height : -Infinity;
    return { ...line, freeUntil: Math.min(freeUntil, lowestEdge(this.#control, line)), style };
  }

  #layOut(before: string, style: CSSStyleDeclaration, box: ReturnType<typeof contentBox>): void {
    const control = this.#control;
    const isOneLine = control.localName === "input";
    const top = isOneLine ? (box.top + box.bottom) / 2 : box.top + parseFloat(style.paddingTop);
    setStyle(
      this.#twin,
      `${fontOf(style, ...WRAPPING, "direction")} ${UNSEEN}; width: ${box.right - box.left}px;
      left: ${box.left - control.scrollLeft}px; top: ${top - control.scrollTop}px;
      ${isOneLine ? "white-space: pre; translate: 0 -50%" : ""}`,
    );
    const start = before.lastIndexOf("\n") + 1;
    setText(this.#above, before.slice(0, start));
    const dir = control.dir === "auto" ? "auto" : "";
    if (this.#paragraph.dir !== dir) this.#paragraph.dir = dir;
    // The word joiner gives an empty line a box.
    setText(this.#paragraph, `${before.slice(start)}\u2060`);
  }
}
