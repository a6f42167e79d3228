// All that a page tells of one field.
import { TAP_EVENTS } from "./taps.js";

export interface Watcher {
  /** Whether an event of a key, a click or the focus counts. */
  heeds(event: Event): boolean;
  focus(): void;
  blur(): void;
  /** Each event that tells whether text is being composed. */
  composition(event: Event): void;
  keydown(event: KeyboardEvent): void;
  beforeinput(event: InputEvent): void;
  input(event: InputEvent): void;
  /** Each event of a click or a tap, anywhere in the window. */
  tap(event: MouseEvent): void;
  /** The text or the cursor may be another. */
  changed(): void;
  /** They may be in another place on the screen. */
  moved(): void;
  restyled(): void;
}

export function watch(element: HTMLElement, signal: AbortSignal, watcher: Watcher): void {
  const { ownerDocument: document } = element;
  const view = document.defaultView!;
  const on = <E extends Event>(target: EventTarget, names: string, call: (event: E) => void) => {
    const listener = (event: Event) => watcher.heeds(event) && call(event as E);
    for (const name of names.split(" ")) {
      target.addEventListener(name, listener, { signal, capture: true });
    }
  };
  // A document that is edited as a whole has the focus and the keys itself.
  const field = element === document.body ? view : element;
  const isOwn = ({ target }: Event) => target === element || target === field;
  on(field, "compositionstart compositionupdate compositionend blur", watcher.composition);
  // CodeMirror on Android has the keyboard write to an object, and not to the element.
  const { editContext } = element as { editContext?: EventTarget };
  if (editContext)
    on(editContext, "compositionstart textupdate compositionend", watcher.composition);
  on(field, "focus", (event) => isOwn(event) && watcher.focus());
  on(field, "blur", (event) => isOwn(event) && watcher.blur());
  on<KeyboardEvent>(field, "keydown", (event) => {
    watcher.composition(event);
    watcher.keydown(event);
  });
  on(field, "beforeinput", watcher.beforeinput);
  on(field, "input", watcher.input);
  on(field, "compositionend", watcher.changed);
  on(view, TAP_EVENTS, watcher.tap);
  on(document, "selectionchange", watcher.changed);
  on(element, "scroll", watcher.moved); // from a shadow tree it does not reach the window
  on(view, "scroll", watcher.moved);
  if (view.visualViewport) on(view.visualViewport, "resize", watcher.moved);
  on(view, "resize", watcher.restyled);
  on(document.fonts, "loadingdone", watcher.restyled);
  on(view.matchMedia("(prefers-color-scheme: dark)"), "change", watcher.restyled);

  const resizes = new ResizeObserver(watcher.moved);
  resizes.observe(element);
  // A field may be a password's for a while before anyone types in it.
  const restyles = new MutationObserver(watcher.restyled);
  for (const styled of new Set([element, document.documentElement, document.body])) {
    restyles.observe(styled, { attributes: true });
  }
  // A rich editor changes its text without any event. Its cursor follows before the next frame.
  const edits = new MutationObserver(() => view.requestAnimationFrame(watcher.changed));
  if (element.isContentEditable) {
    edits.observe(element, { subtree: true, childList: true, characterData: true });
  }
  signal.addEventListener("abort", () =>
    [resizes, restyles, edits].forEach((one) => one.disconnect()),
  );
}
