/** As `closest`, but it goes on out of shadow trees, and of frames of the same origin. */
export function closestAround(element: Element, selector: string): Element | null {
  const { host } = element.getRootNode() as Partial<ShadowRoot>;
  const outer = host ?? element.ownerDocument.defaultView?.frameElement;
  return element.closest(selector) ?? (outer ? closestAround(outer, selector) : null);
}
