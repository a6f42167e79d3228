import type { Edit } from "../types.js";
import {
  type Around,
  type Box,
  contentBox,
  declarations,
  type Field,
  type Line,
  lineEnd,
  type Look,
  lookOf,
  runsRightToLeft,
  setStyle,
  setText,
  typeOverSelection,
} from "./field.js";
import { Ruler } from "./ruler.js";

export type TextControl = HTMLTextAreaElement | HTMLInputElement;

const UNSEEN = "position: fixed; visibility: hidden; left: 0; top: 0;";
const WRAPPING = ["white-space", "overflow-wrap", "word-break", "text-align", "text-indent"];

/** With these, text stands where a ruler says, and the next letter follows the last. */
const PLAIN = /^(normal|none|auto|100%|start|left)$/;
const SHAPING = [
  ...["font-stretch", "font-variant", "font-kerning", "font-feature-settings"],
  ...["font-variation-settings", "text-transform", "text-align"],
];
const ONWARD = /^[ -~]{0,24}$/;

type Place = Pick<Line, "top" | "bottom" | "end" | "isRightToLeft">;

/** A textarea or an input. It does not tell where its text is, so an unseen twin is laid out. */
export class TextControlField implements Field {
  readonly #control: TextControl;
  readonly #twin: HTMLElement;
  // Apart, so that a key lays out only the cursor's paragraph.
  readonly #above: HTMLElement;
  readonly #paragraph: HTMLElement;
  readonly #range: Range;
  readonly #ruler: Ruler;
  #style?: { look: Look; css: string; paddingTop: number; isPlain: boolean };
  #laidOut?: { before: string; width: number; place: Place };

  constructor(control: TextControl, layer: ParentNode) {
    const block = () => control.ownerDocument.createElement("div");
    this.#control = control;
    this.#ruler = new Ruler(control.ownerDocument);
    this.#range = control.ownerDocument.createRange();
    [this.#twin, this.#above, this.#paragraph] = [block(), block(), block()];
    setStyle(this.#twin, UNSEEN);
    this.#twin.append(this.#above, this.#paragraph);
    layer.append(this.#twin);
  }

  read(): Around | null {
    const { value, selectionStart: start, selectionEnd: end, readOnly } = this.#control;
    if (readOnly || start === null || start !== end) return null;
    return [value.slice(0, start), value.slice(start)];
  }

  whole(): string {
    return this.#control.value;
  }

  canHold({ replaces, replacesAfter, text }: Edit): boolean {
    const { localName, maxLength, value } = this.#control;
    if (localName === "input" && text.includes("\n")) return false;
    return maxLength < 0 || value.length - replaces - replacesAfter + text.length <= maxLength;
  }

  write({ replaced, replacedAfter, text }: Edit): string | null {
    const { value, selectionEnd, ownerDocument } = this.#control;
    const [start, end] = [selectionEnd! - replaced.length, selectionEnd! + replacedAfter.length];
    if (value.slice(start, end) !== replaced + replacedAfter) return null;
    this.#control.setSelectionRange(start, end);
    if (text || start < end) typeOverSelection(ownerDocument, text);
    return replaced + replacedAfter;
  }

  selected(): string {
    const { value, selectionStart, selectionEnd } = this.#control;
    return value.slice(selectionStart ?? 0, selectionEnd ?? 0);
  }

  collapseToEnd(): void {
    this.#control.selectionStart = this.#control.selectionEnd;
  }

  restyle(): void {
    this.#style = this.#laidOut = undefined;
  }

  line(): Line | null {
    const around = this.read();
    if (!around) return null;
    const [before, after] = around;
    const control = this.#control;
    const { look, css, paddingTop, isPlain } = (this.#style ??= this.#readStyle());
    const box = contentBox(control);
    const { scrollLeft, scrollTop } = control;
    const width = box.right - box.left;
    const last =
      (isPlain && this.#measureOn(before, width, look)) || this.#layOut(before, width, css);

    const isOneLine = control.localName === "input";
    const down = isOneLine
      ? (box.top + box.bottom - last.top - last.bottom) / 2
      : box.top + paddingTop - scrollTop;
    const [top, bottom] = [last.top + down, last.bottom + down];
    const blank = /^\s*/.exec(after)![0];
    const breaks = blank === after ? Infinity : blank.split("\n").length - 1;
    const isTaken = breaks === 0 || (!before && !after && control.placeholder);
    const free = isTaken ? -Infinity : bottom + (breaks - 1) * (look.lineHeight || bottom - top);
    return {
      top,
      bottom,
      end: last.end + box.left - scrollLeft,
      left: box.left,
      right: box.right,
      freeUntil: Math.min(free, Math.max(box.bottom, bottom)),
      isRightToLeft: last.isRightToLeft,
      look,
    };
  }

  #readStyle() {
    const style = getComputedStyle(this.#control);
    const look = lookOf(style);
    const oneLine = this.#control.localName === "input" ? "white-space: pre" : "";
    const css = `${UNSEEN} ${look.css} ${declarations(style, [...WRAPPING, "direction"])} ${oneLine}`;
    const isPlain = SHAPING.every((name) => PLAIN.test(style.getPropertyValue(name)));
    return { look, css, paddingTop: parseFloat(style.paddingTop), isPlain };
  }

  /** A few more letters on the same line need no new layout. */
  #measureOn(before: string, width: number, look: Look): Place | null {
    const known = this.#laidOut;
    if (known?.width !== width || !before.startsWith(known.before)) return null;
    const last = known.before.slice(-1); // for the kerning
    const onward = before.slice(known.before.length - last.length);
    if (!last || known.place.isRightToLeft || !ONWARD.test(onward)) return null;
    const end =
      known.place.end + this.#ruler.widthOf(onward, look) - this.#ruler.widthOf(last, look);
    return end < width - 2 ? { ...known.place, end } : null;
  }

  /** Gives the cursor's line, from the twin's corner. */
  #layOut(before: string, width: number, css: string): Place {
    setStyle(this.#twin, `${css}; width: ${width}px`);
    const start = before.lastIndexOf("\n") + 1;
    setText(this.#above, before.slice(0, start));
    const dir = this.#control.dir === "auto" ? "auto" : "";
    if (this.#paragraph.dir !== dir) this.#paragraph.dir = dir;
    // The word joiner gives an empty line a box.
    setText(this.#paragraph, `${before.slice(start)}\u2060`);
    const text = this.#paragraph.firstChild as Text;
    this.#range.selectNodeContents(text);
    const boxes: Box[] = [...this.#range.getClientRects()];
    this.#range.setStart(text, text.length - 1);
    const last = this.#range.getBoundingClientRect();
    const isRightToLeft = runsRightToLeft(this.#paragraph);
    const end = lineEnd(boxes, last, isRightToLeft);
    const place = { top: last.top, bottom: last.bottom, end, isRightToLeft };
    this.#laidOut = { before, width, place };
    return place;
  }
}
