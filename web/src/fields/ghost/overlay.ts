import type { Suggestion } from "../../types.js";
import { type Line, type Look, setText } from "../field.js";
import { Ruler } from "../ruler.js";
import { CanvasPainter, type Painter, SheetPainter, TextPainter } from "./painters.js";
import { type Ground, outline, place, type Placement } from "./placement.js";

const PAUSE_BEFORE_SPEAKING_MS = 700;
const SEEN_FOR_MS = 1000;
const CONTROL = `a[href], button, input, select, textarea, label, summary, iframe, [contenteditable],
  [onclick], [role=button], [role=link], [role=option], [role=menuitem], [role=tab], [role=toolbar]`;

/** Draws ghost text over a field, from outside it, so that it is never part of its value. */
export class Overlay {
  /** Outside the body, which may itself be the field. */
  readonly layer: ShadowRoot;
  readonly #field: HTMLElement;
  readonly #host: HTMLElement;
  readonly #painter: Painter;
  readonly #isSealed: boolean;
  readonly #spoken?: HTMLElement;
  readonly #ruler: Ruler;
  #seen?: { line: Line; until: number };
  #placed: Placement | null = null;
  #speaking?: ReturnType<typeof setTimeout>;

  /** If it is sealed, the page's scripts cannot learn what it shows. */
  constructor(field: HTMLElement, isSealed: boolean) {
    const { ownerDocument: document } = field;
    this.#field = field;
    this.#isSealed = isSealed;
    this.#ruler = new Ruler(document);
    this.#host = document.createElement("edge-compose-ghost");
    this.#host.style.cssText = "all: initial; position: fixed; pointer-events: none";
    this.#host.popover = "manual"; // so that it is above dialogs too
    this.layer = this.#host.attachShadow({ mode: isSealed ? "closed" : "open" });
    if (isSealed) {
      this.#painter = new CanvasPainter(this.layer);
    } else if (document.designMode === "on") {
      this.#painter = new SheetPainter(document);
    } else {
      this.#painter = new TextPainter(this.layer);
      this.#spoken = this.layer.appendChild(document.createElement("div"));
      this.#spoken.style.cssText = "position: fixed; clip-path: inset(50%); white-space: nowrap";
      this.#spoken.role = "status";
    }
  }

  get isDrawn(): boolean {
    return this.#placed !== null;
  }

  /** Puts it on top of all that the page shows now. */
  open(): void {
    if (this.#painter instanceof SheetPainter) return;
    this.#host.ownerDocument.documentElement.append(this.#host);
    this.#host.showPopover();
  }

  close(): void {
    this.hide();
    this.#host.remove();
  }

  hide(): void {
    if (!this.#placed) return;
    this.#placed = null;
    clearTimeout(this.#speaking);
    this.#painter.clear();
    if (this.#spoken) setText(this.#spoken, "");
  }

  /** Nothing is drawn if the line is scrolled out of sight, or lies under something. */
  draw(ghost: Suggestion, given: Line, isExact: boolean): void {
    const line = { ...given, look: this.#safeLook(given.look, ghost.fragment + ghost.text) };
    const placed =
      this.#isSeen(line, isExact) &&
      place(ghost, line, {
        widthOf: (text) => this.#ruler.widthOf(text, line.look),
        groundAt: (x, y) => this.#groundAt(x, y),
      });
    if (!placed) return this.hide();
    this.#placed = placed;
    this.#painter.paint(placed);
    clearTimeout(this.#speaking);
    const words = (ghost.replaces > 0 ? "" : ghost.fragment) + ghost.text;
    this.#speaking = setTimeout(() => this.#speak(words), PAUSE_BEFORE_SPEAKING_MS);
  }

  /** Whether a click at this point of the viewport is on ghost text. */
  isAt(x: number, y: number): boolean {
    const placed = this.#placed;
    if (!placed) return false;
    const boxes = placed.isChip ? [outline(placed)] : placed.rows.map(({ box }) => box);
    return boxes.some(({ left, right, top, bottom }) => {
      const slack = placed.isChip ? 0 : (placed.rowHeight - (bottom - top)) / 2;
      return Math.floor(left) <= x && x <= right && top - slack <= y && y <= bottom + slack;
    });
  }

  #speak(words: string): void {
    if (this.#spoken) setText(this.#spoken, words);
    else (this.#field as { ariaNotify?(text: string): void }).ariaNotify?.(words);
  }

  /** A page is told which of its fonts are fetched, and may have one for each letter. */
  #safeLook(look: Look, text: string): Look {
    if (!this.#isSealed) return look;
    const isReady = this.#field.ownerDocument.fonts.check(
      `${look.size} ${look.family}`,
      `${text} x`,
    );
    return isReady ? look : { ...look, family: "sans-serif" };
  }

  /** Looking is slow, so what was seen holds for a while, as long as the line stays where it is. */
  #isSeen(line: Line, isExact: boolean): boolean {
    const { line: seen, until = 0 } = this.#seen ?? {};
    const now = performance.now();
    if (!isExact && seen?.top === line.top && seen.left === line.left && now < until) return true;
    const x = Math.min(Math.max(line.end - 1, line.left + 1), line.right - 1);
    const isSeen =
      this.#groundAt(x, (line.top + line.bottom) / 2) === "field" &&
      (!this.#isSealed || this.#field.checkVisibility({ opacityProperty: true }));
    this.#seen = isSeen ? { line, until: now + SEEN_FOR_MS } : undefined;
    return isSeen;
  }

  #groundAt(x: number, y: number): Ground {
    const { body, documentElement, defaultView: view } = this.#field.ownerDocument;
    // A phone's keyboard covers a part of the page.
    const { offsetTop = 0, height = view!.innerHeight } = view!.visualViewport ?? {};
    if (y < offsetTop || y > offsetTop + height) return "control";
    const tree = this.#field.getRootNode() as Document;
    let top = tree.elementFromPoint(x, y);
    if (top === this.#host) top = tree.elementsFromPoint(x, y).find((one) => one !== this.#host)!;
    if (this.#field.contains(top) || (this.#field === body && top === documentElement))
      return "field";
    const control = top?.closest(CONTROL);
    return control && !control.contains(this.#field) ? "control" : "page";
  }
}
