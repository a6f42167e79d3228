import type { Field } from "./field.js";

const MOST_REMEMBERED = 100;

/** Makes undo treat our edits as a writer expects. */
export class Undo {
  readonly #field: Field;
  readonly #layer: ParentNode;
  /** The texts that edits have replaced. An undo brings one back selected. */
  #replaced: string[] = [];
  /** The last thing that the writer did was to undo. */
  isUnderWay = false;

  constructor(field: Field, layer: ParentNode) {
    this.#field = field;
    this.#layer = layer;
  }

  /** `text` is what it has replaced. */
  noteEdit(text: string): void {
    this.isUnderWay = false;
    if (text) this.#replaced = [text, ...this.#replaced].slice(0, MOST_REMEMBERED);
  }

  /** What is written next is undone by itself. Chromium ends a step when a node leaves the page. */
  endStep(): void {
    this.#layer.appendChild(new Text()).remove();
  }

  /** Or the next key would delete the word that came back. */
  unselectRestored(): void {
    if (!this.isUnderWay) return;
    const selected = this.#field.selected();
    if (selected && this.#replaced.some((text) => text.trim() === selected.trim())) {
      this.#field.collapseToEnd();
    }
  }
}
