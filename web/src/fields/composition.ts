const LATIN = /^[\p{Script=Latin}\p{M}\p{N}\p{P} ]*$/u;

/**
 * A phone's keyboard composes every English word, and its letters are what the writer means. Those
 * of an input method, such as pinyin, only stand for other text.
 */
export class Composition {
  #text: string | null = null;
  #hasRealKeys = false;

  get isOpen(): boolean {
    return this.#text !== null;
  }

  get isUnfinishedText(): boolean {
    return this.#text !== null && (this.#hasRealKeys || !LATIN.test(this.#text));
  }

  follow(event: Event): void {
    // A keyboard on a screen has no codes.
    if (event.type === "keydown") this.#hasRealKeys = Boolean((event as KeyboardEvent).code);
    else if (event.type === "compositionstart") this.#text = "";
    else if (event.type === "compositionupdate") this.#text = (event as CompositionEvent).data;
    else if (event.type === "textupdate")
      this.#text = this.isOpen ? (event as Event & { text: string }).text : null;
    else this.#text = null;
  }

  /** Or the keyboard would write its word again, over an edit. Only losing the focus tells it. */
  finish(element: HTMLElement): void {
    element.blur();
    element.focus({ preventScroll: true });
    this.#text = null;
  }
}
