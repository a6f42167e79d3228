import type { Edit } from "../types.js";
import type { Field } from "./field.js";

const MOST_REMEMBERED = 100;

/** Applies edits to a field so that the browser's undo takes them back. */
export class Editor {
  readonly #field: Field;
  readonly #layer: ShadowRoot;
  /** The texts that it has selected in order to replace them. An undo selects them again. */
  #replaced: string[] = [];
  #isWriting = false;

  constructor(field: Field, layer: ShadowRoot) {
    this.#field = field;
    this.#layer = layer;
  }

  /** The field's events then come from here, and not from a key. */
  get isWriting(): boolean {
    return this.#isWriting;
  }

  write({ replaced, replacedAfter, text }: Edit): void {
    this.#isWriting = true;
    try {
      this.#field.select(replaced, replacedAfter);
      const selected = this.#field.selected();
      if (selected) this.#replaced = [selected, ...this.#replaced].slice(0, MOST_REMEMBERED);
      // Deprecated, but nothing else keeps the browser's undo.
      const command = text ? "insertText" : "delete";
      if (selected || text) this.#layer.ownerDocument.execCommand(command, false, text);
    } finally {
      this.#isWriting = false;
    }
  }

  /** What is written next is undone by itself. Chromium ends a step when a node leaves the page. */
  endUndoStep(): void {
    this.#layer.appendChild(new Text()).remove();
  }

  /** Call it after the browser's undo, or the next key would delete the word that came back. */
  unselectRestored(): void {
    if (this.#replaced.includes(this.#field.selected())) this.#field.collapseToEnd();
  }
}
