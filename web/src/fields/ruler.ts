import type { Look } from "./field.js";

export function setFont(pen: CanvasTextDrawingStyles, look: Look): void {
  pen.font = `${look.size} ${look.family}`;
  pen.letterSpacing = look.letterSpacing;
  pen.wordSpacing = look.wordSpacing;
}

/** Measures text without laying the page out. */
export class Ruler {
  readonly #pen: CanvasRenderingContext2D;
  #look?: Look;

  /** A document knows its own fonts. */
  constructor(document: Document) {
    this.#pen = document.createElement("canvas").getContext("2d")!;
  }

  widthOf(text: string, look: Look): number {
    if (look !== this.#look) setFont(this.#pen, look);
    this.#look = look;
    return this.#pen.measureText(text).width;
  }
}
