import { envelopeOf } from "../envelope.js";
import type { Envelope } from "../messages.js";
import { closestAround } from "./ancestors.js";
import { type Site, SITES } from "./sites.js";

/** The compose form of a known site. */
export class Form {
  private constructor(
    readonly site: Site,
    readonly root: Element,
  ) {}

  static around(field: Element): Form | null {
    for (const site of SITES) {
      const root = closestAround(field, site.form);
      if (root?.querySelector(site.body)) return new Form(site, root);
    }
    return null;
  }

  hasAsBody(field: Element): boolean {
    return closestAround(field, this.site.body) !== null;
  }

  envelope(name: string): Envelope {
    const { subject, from, to, cc } = this.site;
    const first = (selector: string) => this.#read(selector)[0] ?? "";
    return envelopeOf(
      { subject: first(subject), from: first(from), to: this.#read(to), cc: this.#read(cc) },
      name,
    );
  }

  /** The mail that a reply stands next to, or nothing if the editor has its own quote. */
  answered(): string | undefined {
    const { thread, quote, body } = this.site;
    if (!thread || this.root.querySelector(`:is(${body}) :is(blockquote, ${quote})`))
      return undefined;
    const mails = [...(this.root.closest(thread.root)?.querySelectorAll(thread.mail) ?? [])];
    const isAbove = (mail: Element) =>
      this.root.compareDocumentPosition(mail) & Node.DOCUMENT_POSITION_PRECEDING;
    return ((mails.findLast(isAbove) ?? mails[0]) as HTMLElement | undefined)?.innerText;
  }

  #read(selector?: string): string[] {
    return selector
      ? [...this.root.querySelectorAll(selector)].map((one) => this.#textOf(one))
      : [];
  }

  #textOf(element: Element): string {
    if (element.matches("input, textarea")) return (element as HTMLInputElement).value;
    const { chip } = this.site;
    const text = element.textContent.trim().replace(/,$/, "");
    const [, shownName = text, shownAddress] = /^(.*?)\s*<([^<>]*)>$/s.exec(text) ?? [];
    const name = (chip && element.getAttribute(chip.name)) ?? shownName;
    const address = (chip && element.getAttribute(chip.address)) ?? shownAddress;
    if (!name || name.includes("@")) return address ?? name;
    // It is one person, even if written as `Lee, Ann`.
    return `"${name.replaceAll('"', "")}"${address ? ` <${address}>` : ""}`;
  }
}
