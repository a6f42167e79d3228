import { consume } from "./keys.js";

/** In the order in which they may come. */
export const TAP_EVENTS =
  "pointerdown touchstart pointerup pointercancel touchend mousedown mouseup click";

/** Keeps a click or a tap on ghost text from the page, which might close its dialog for it. */
export class Taps {
  readonly #isOnGhost: (x: number, y: number) => boolean;
  readonly #take: () => void;
  #isOurs = false;

  constructor(isOnGhost: (x: number, y: number) => boolean, take: () => void) {
    this.#isOnGhost = isOnGhost;
    this.#take = take;
  }

  follow(event: MouseEvent): void {
    const { type, button, shiftKey, clientX, clientY, detail } = event;
    if (type === "pointerdown") {
      this.#isOurs = button === 0 && !shiftKey && this.#isOnGhost(clientX, clientY);
    }
    const isFromKey = type === "click" && detail === 0;
    if (!this.#isOurs || isFromKey) return;
    // A finger that scrolls sends no `mousedown`. It is this that would move the cursor.
    if (type === "mousedown" || type === "click") consume(event);
    else event.stopImmediatePropagation();
    if (type === "mousedown") this.#take();
    if (type === "click" || type === "pointercancel") this.#isOurs = false;
  }
}
