// One script serves a page and all its frames of the same origin. An editor's frame often has no
// address, and the headers of its mail are in the page around it.

/** The element that gets the keys. */
export function focusedIn(tree: Document | ShadowRoot): Element | null {
  const active = tree.activeElement;
  const inner = active?.shadowRoot ?? (active as HTMLIFrameElement | null)?.contentDocument;
  return (inner?.activeElement && focusedIn(inner)) ?? active;
}

/** Hears the writer's own events of these types, and none that a script has made up. */
export function listenInFrames(
  types: string[],
  listener: (event: Event) => void,
  signal: AbortSignal,
): void {
  const options = { capture: true, passive: true, signal };
  const hear = (event: Event) => event.isTrusted && listener(event);
  const onLoad = ({ target }: Event) => enter((target as HTMLIFrameElement).contentDocument);
  // No event of a frame in a shadow tree reaches the document, but the focus leaves for it.
  const onBlur = () => setTimeout(() => enter(focusedIn(document)?.ownerDocument));
  // `document.open` drops a frame's listeners, but not its observers.
  const rewrites = new MutationObserver((changes) => {
    for (const { target } of changes) enter(target as Document);
  });
  signal.addEventListener("abort", () => rewrites.disconnect());

  /** A listener that is there already is not added twice. */
  function enter(page?: Document | null): void {
    if (!page?.defaultView || signal.aborted) return;
    for (const type of types) page.defaultView.addEventListener(type, hear, options);
    page.defaultView.addEventListener("blur", onBlur, { signal });
    page.addEventListener("load", onLoad, options);
    rewrites.observe(page, { childList: true });
    for (const frame of page.querySelectorAll("iframe")) enter(frame.contentDocument);
    const wasMissed = page !== document && page.hasFocus() && types.includes("focus");
    if (wasMissed) listener(new Event("focus"));
  }
  enter(document);
}
