/** BCP 47's tag for a language that has none. */
const UNCODED = "mis";

function declared(element: Element): string {
  const host = (element.getRootNode() as Partial<ShadowRoot>).host;
  return element.closest("[lang]")?.getAttribute("lang") ?? (host ? declared(host) : "");
}

/** As the page has it, or empty. HTML takes a faulty tag for a language unlike any other. */
export function languageOf(element: Element, isTag: (tag: string) => boolean): string {
  const tag = declared(element).trim().toWellFormed();
  return isTag(tag) ? tag : UNCODED;
}

/** A control without the attribute has that of its form. */
export function forbidsCorrection(element: HTMLElement): boolean {
  const { form } = element as Partial<HTMLInputElement>;
  const value = element.getAttribute("autocorrect") ?? form?.getAttribute("autocorrect");
  return value?.toLowerCase() === "off";
}
