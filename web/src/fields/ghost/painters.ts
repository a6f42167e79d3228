// Three ways to put placed ghost text on the screen.
import { setStyle, setText } from "../field.js";
import { setFont } from "../ruler.js";
import { CHIP_PADDING, outline, type Placement } from "./placement.js";

/** Of a placement's parts. */
const OPACITIES = [1, 0.55, 0.35];
const CHIP_OPACITIES = [1, 0.75, 0.55];

export interface Painter {
  paint(placed: Placement): void;
  clear(): void;
}

/** A page may be dark without saying so, but its text is then light. */
function colours({ isChip, look }: Placement): string {
  if (!isChip) return `color: ${look.color};`;
  const [red = 0, green = 0, blue = 0] =
    look.color
      .match(/^rgb|[\d.]+/g)
      ?.slice(1)
      .map(Number) ?? [];
  return `color-scheme: ${red + green + blue > 384 ? "dark" : "light"}; color: CanvasText;
    background: Canvas; box-shadow: inset 0 0 0 1px GrayText; border-radius: 6px;`;
}

/** Firefox centres text in its line exactly, and the others round down. */
function roundLeading(exact: number): number {
  return "mozInnerScreenX" in globalThis ? exact : Math.floor(exact);
}

/** For a box in which the browser sets the text, and wraps it as the rows are. */
function flowing(placed: Placement): string {
  const { box, rows, rowHeight, look, isChip, isRightToLeft } = placed;
  const [x, y] = isChip ? [CHIP_PADDING.x, CHIP_PADDING.y] : [0, 0];
  const leading = roundLeading((rowHeight - (rows[0]!.box.bottom - box.top)) / 2);
  return `${look.css} ${colours(placed)} position: fixed; contain: layout style; box-sizing: content-box;
    left: ${box.left - x}px; top: ${box.top - leading - y}px; width: ${box.right - box.left}px;
    padding: ${y}px ${x}px; line-height: ${rowHeight}px;
    direction: ${isRightToLeft ? "rtl" : "ltr"}; overflow-wrap: anywhere;
    white-space: ${rows.length > 1 || isChip ? "pre-wrap" : "pre"};`;
}

/** As text, which the page may style. */
export class TextPainter implements Painter {
  readonly #box: HTMLElement;
  readonly #parts: HTMLElement[];
  #isChip = false;

  constructor(layer: ShadowRoot) {
    const make = (name: string) => layer.ownerDocument.createElement(name);
    const [ghost, typed, sure, unsure] = [make("span"), make("span"), make("span"), make("span")];
    ghost.part.add("ghost");
    ghost.style.cssText = "pointer-events: auto; cursor: pointer; user-select: none";
    ghost.append(sure, unsure);
    this.#parts = [typed, sure, unsure];
    this.#box = make("div");
    this.#box.ariaHidden = "true";
    this.#box.append(typed, ghost);
    layer.append(this.#box);
  }

  paint(placed: Placement): void {
    this.#parts.forEach((part, index) => {
      const opacity = (placed.isChip ? CHIP_OPACITIES : OPACITIES)[index]!;
      // Unlike `opacity`, this needs no layer of its own.
      const colour = `color: color-mix(in srgb, currentcolor ${100 * opacity}%, transparent)`;
      setStyle(part, index > 0 ? colour : `margin-inline-start: ${placed.indent}px`);
      setText(part, placed.parts[index]!);
    });
    setStyle(this.#box, flowing(placed));
    this.#isChip = placed.isChip;
  }

  clear(): void {
    if (this.#isChip) setStyle(this.#box, "display: none");
    for (const part of this.#parts) setText(part, "");
  }
}

/** As pixels. A page can find text even in a closed shadow tree, and is told when it shifts. */
export class CanvasPainter implements Painter {
  readonly #canvas: HTMLCanvasElement;
  readonly #pen: CanvasRenderingContext2D;

  constructor(layer: ShadowRoot) {
    this.#canvas = layer.appendChild(layer.ownerDocument.createElement("canvas"));
    this.#canvas.ariaHidden = "true";
    this.#pen = this.#canvas.getContext("2d", { willReadFrequently: true })!; // so, in software
    this.clear();
  }

  paint(placed: Placement): void {
    const [canvas, pen] = [this.#canvas, this.#pen];
    const scale = canvas.ownerDocument.defaultView!.devicePixelRatio;
    const area = outline(placed);
    const [left, top] = [Math.floor(area.left * scale), Math.floor(area.top * scale)];
    const width = Math.ceil(area.right * scale) - left;
    const height = Math.ceil(area.bottom * scale) - top;
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    setStyle(
      canvas,
      `${colours(placed)} position: fixed; left: 0; top: 0; width: ${width / scale}px;
      transform: translate(${left / scale}px, ${top / scale}px)`,
    );
    pen.reset();
    pen.setTransform(scale, 0, 0, scale, -left, -top);
    setFont(pen, placed.look);
    pen.fillStyle = placed.isChip ? getComputedStyle(canvas).color : placed.look.color;
    pen.direction = placed.isRightToLeft ? "rtl" : "ltr";
    this.#write(placed);
  }

  #write({ rows, parts, isChip, isRightToLeft }: Placement): void {
    const pen = this.#pen;
    const { fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent } = pen.measureText("x");
    const rest = [...parts];
    for (const { text, box } of rows) {
      const baseline = Math.round((box.top + box.bottom + ascent - descent) / 2);
      let done = "";
      rest.forEach((part, index) => {
        const piece = part.slice(0, text.length - done.length);
        const along = pen.measureText(done).width;
        pen.globalAlpha = (isChip ? CHIP_OPACITIES : OPACITIES)[index]!;
        pen.fillText(piece, isRightToLeft ? box.right - along : box.left + along, baseline);
        done += piece;
        rest[index] = part.slice(piece.length);
      });
    }
  }

  clear(): void {
    setStyle(this.#canvas, "display: none");
  }
}

const sheets = new WeakMap<Document, CSSStyleSheet>();

/** By a style sheet that no element holds, for a document that is itself the mail. */
export class SheetPainter implements Painter {
  readonly #sheet: CSSStyleSheet;

  constructor(document: Document) {
    const known = sheets.get(document);
    this.#sheet = known ?? new document.defaultView!.CSSStyleSheet({ media: "screen" });
    if (!known) document.adoptedStyleSheets.push(this.#sheet);
    sheets.set(document, this.#sheet);
  }

  paint(placed: Placement): void {
    const rule = (part: string, text: string, opacity: number) =>
      `:root::${part} { all: initial; ${flowing(placed)} content: "${CSS.escape(text)}";
      text-indent: ${placed.indent}px; pointer-events: none; opacity: ${opacity} }`;
    // One pseudo-element has one colour, so the sure words are drawn a second time.
    const [, sure = 1, unsure = 1] = OPACITIES;
    const again = placed.isChip
      ? ""
      : rule("before", placed.parts[1], (sure - unsure) / (1 - unsure));
    this.#sheet.replaceSync(
      again + rule("after", placed.parts.join(""), placed.isChip ? 1 : unsure),
    );
  }

  clear(): void {
    this.#sheet.replaceSync("");
  }
}
