import { withoutFillers } from "./markup.js";

/** A selection may spell one break between paragraphs as two, or as none. */
const bare = (text: string) => withoutFillers(text).replaceAll("\n", "");

/** The selection, as far as it lies in one editable element. */
export class Cursor {
  readonly #root: HTMLElement;

  constructor(root: HTMLElement) {
    this.#root = root;
  }

  /** A copy of the selection. */
  range(): Range | null {
    const selection = this.#selection();
    const tree = this.#root.getRootNode();
    const isInShadow = tree !== this.#root.ownerDocument && "host" in tree;
    const given =
      isInShadow && selection?.getComposedRanges
        ? selection.getComposedRanges({ shadowRoots: [tree as ShadowRoot] })[0]
        : selection?.rangeCount && selection.getRangeAt(0);
    if (!given || !this.#root.contains(given.startContainer)) return null;
    const range = this.#root.ownerDocument.createRange();
    range.setStart(given.startContainer, given.startOffset);
    range.setEnd(given.endContainer, given.endOffset);
    return range;
  }

  /** Null if there is a selection, or nothing can be written. */
  place(): Range | null {
    const range = this.#root.isContentEditable ? this.range() : null;
    return range?.collapsed ? range : null;
  }

  select({ startContainer, startOffset, endContainer, endOffset }: AbstractRange): void {
    this.#selection()?.setBaseAndExtent(startContainer, startOffset, endContainer, endOffset);
  }

  selected(): string {
    return withoutFillers(String(this.range() ?? ""));
  }

  /** Where these texts stand on each side of the cursor. Null if others do. It moves nothing. */
  span(before: string, after: string): Range | null {
    const place = this.place();
    if (!place || !(before || after)) return place;
    const range = place.cloneRange();
    if (after) {
      const { endContainer, endOffset } = this.#reach(place, "forward", after);
      range.setEnd(endContainer, endOffset);
    }
    if (before) {
      const { startContainer, startOffset } = this.#reach(place, "backward", before);
      range.setStart(startContainer, startOffset);
    }
    return bare(String(range)) === bare(before + after) ? range : null;
  }

  #reach(place: Range, direction: string, text: string): Range {
    const size = bare(text).length;
    const step = () => this.#selection()?.modify("extend", direction, "character");
    const mostSteps = text.length + 8; // fillers take steps too
    for (let steps = 0; steps < mostSteps && bare(this.selected()).length < size; ++steps) step();
    // The breaks at its far end have no text by which to tell that they are reached.
    const breaks = direction === "backward" ? /^\n*/ : /\n*$/;
    [...breaks.exec(text)![0]].forEach(step);
    const reached = this.range() ?? place;
    this.select(place);
    return reached;
  }

  #selection(): Selection | null {
    // Chromium keeps the selection of a shadow tree apart.
    const tree = this.#root.getRootNode() as Partial<Document>;
    return tree.getSelection?.() ?? this.#root.ownerDocument.getSelection();
  }
}
