import type { Suggestion } from "../types.js";
import { fontOf, type Line, setStyle, setText } from "./field.js";

const PAUSE_BEFORE_SPEAKING_MS = 700;
const CHIP =
  "position: fixed; padding: 2px 8px; border: 1px solid GrayText; border-radius: 6px;" +
  "background: Canvas; color: CanvasText; white-space: pre-wrap; width: max-content";

/**
 * Draws ghost text over a field, from outside it, so that it is never part of its value. Where it
 * would cover text, replace it or run against its direction, it goes in a chip under the line.
 */
export class Overlay {
  /** Outside the body, which may itself be the field. */
  readonly layer: ShadowRoot;
  readonly #host: HTMLElement;
  readonly #box: HTMLElement;
  readonly #lead: HTMLElement; // has the box that text on the first line would
  readonly #indent: HTMLElement;
  readonly #ghost: HTMLElement;
  readonly #sure: HTMLElement;
  readonly #unsure: HTMLElement;
  readonly #spoken: HTMLElement;
  #leading = 0; // from the top of a line's box to that of its text, as last measured
  #speaking?: ReturnType<typeof setTimeout>;

  constructor(document: Document) {
    const make = (name: string, style: string) => {
      const element = document.createElement(name);
      element.style.cssText = style;
      return element;
    };
    this.#host = make("edge-compose-ghost", "all: initial; position: fixed; pointer-events: none");
    this.#host.popover = "manual"; // so that it is above dialogs too
    this.#box = make("div", "display: none");
    this.#box.ariaHidden = "true";
    this.#lead = make("span", "");
    this.#indent = make("span", "display: inline-block");
    this.#ghost = make("bdi", "");
    this.#ghost.part.add("ghost");
    this.#sure = make("span", "opacity: 0.55");
    this.#unsure = make("span", "opacity: 0.35");
    this.#spoken = make("div", "position: fixed; clip-path: inset(50%); white-space: nowrap");
    this.#spoken.role = "status";
    this.#ghost.append(this.#sure, this.#unsure);
    this.#lead.append(this.#indent);
    this.#box.append(this.#lead, this.#ghost);
    this.layer = this.#host.attachShadow({ mode: "open" });
    this.layer.append(this.#box, this.#spoken);
  }

  /** Puts it on top of all that the page shows now. */
  open(): void {
    this.#host.ownerDocument.documentElement.append(this.#host);
    this.#host.showPopover();
  }

  close(): void {
    this.hide();
    this.#host.remove();
  }

  hide(): void {
    clearTimeout(this.#speaking);
    setStyle(this.#box, "display: none");
    for (const part of [this.#sure, this.#unsure, this.#spoken]) setText(part, "");
  }

  draw(ghost: Suggestion, line: Line): void {
    const sure = ghost.words.slice(0, ghost.sure).join("");
    setText(this.#sure, sure);
    setText(this.#unsure, ghost.text.slice(sure.length));
    if (ghost.replaces > 0 || !this.#drawInLine(line)) this.#drawInChip(line);
    clearTimeout(this.#speaking);
    this.#speaking = setTimeout(() => {
      setText(this.#spoken, (ghost.replaces > 0 ? "" : ghost.fragment) + ghost.text);
    }, PAUSE_BEFORE_SPEAKING_MS);
  }

  #drawInLine(line: Line): boolean {
    const hasLetters = /\p{L}/u.test(this.#ghost.textContent!);
    const isAgainst = hasLetters && !this.#ghost.matches(`:dir(${line.direction})`);
    if (isAgainst || line.freeUntil < line.bottom) return false;
    const indent = line.direction === "rtl" ? line.right - line.end : line.end - line.left;
    const style = `${fontOf(line.style, "color")} position: fixed; white-space: pre-wrap;
      left: ${line.left}px; width: ${line.right - line.left}px; direction: ${line.direction}`;
    const place = () => setStyle(this.#box, `${style}; top: ${line.top - this.#leading}px`);
    place();
    this.#indent.style.width = `${Math.min(indent, line.right - line.left)}px`;
    const first = this.#lead.getBoundingClientRect().top;
    const bottom = this.#ghost.getBoundingClientRect().bottom + line.top - first;
    this.#leading = first - this.#box.getBoundingClientRect().top;
    place();
    return bottom <= line.freeUntil + 1;
  }

  #drawInChip(line: Line): void {
    const room = line.right - line.left;
    const style = `${CHIP}; ${fontOf(line.style, "color-scheme")}
      top: ${line.bottom + 4}px; max-width: ${room}px`;
    setStyle(this.#box, style);
    this.#indent.style.width = "0";
    const left = Math.min(line.end, line.right - this.#box.offsetWidth);
    setStyle(this.#box, `${style}; left: ${Math.max(left, line.left)}px`);
  }
}
