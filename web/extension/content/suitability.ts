// Which fields get ghost text. An input never does: a line of it is seldom a sentence, and nearly
// every password, card number, code and recipient is typed into one, often with no mark of that.
import { isSecret } from "../../src/fields/secrecy.js";
import { closestAround } from "./ancestors.js";
import type { Form } from "./form.js";

const OPTED_OUT =
  "[data-edge-compose=off i], [data-enable-grammarly=false i], [data-lt-active=false i]";
/** Webmail sets this too, but only to keep the browser's ghost text out of its editor. */
const NO_SUGGESTIONS = "[writingsuggestions=false i]";
const CODE_EDITOR = ".cm-editor, .CodeMirror, .monaco-editor, .ace_editor, .xterm, pre, code";
const NOT_PROSE =
  "[role=combobox], [role=searchbox], [aria-multiline=false], " +
  "[inputmode]:not([inputmode=text i])";
/** A field that holds no more than this is for a value. */
const SHORTEST_PROSE = 64;

const SECRET_WORDS = new RegExp(
  String.raw`\b(pass ?(word|phrase|code)|passwd|pwd|pin|t?otp|2 ?fa|mfa|cv[vc]2?|iban|ssn` +
    String.raw`|mnemonic|(card|cc|account|routing) ?(number|num|no)|(credit|debit) ?card` +
    String.raw`|(seed|recovery|secret) ?(phrase|word)|(api|access|auth) ?token` +
    String.raw`|(private|secret|api|ssh|licen[cs]e|recovery) ?key` +
    String.raw`|(one ?time|verification|security|sms|backup|recovery|auth\w*|digit) ?code)s?\b`,
);
/** These are ordinary words in a longer label. */
const WHOLE_NAMES = /^(to|b?cc|recipients?|reply ?to|code|card|secret|token)$/;

/** All that the page calls the field, in lower case and with spaces between the words. */
function namesOf(field: HTMLElement): string[] {
  const tree = field.getRootNode() as Document;
  const labelIds = field.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
  const labels = [
    ...((field as Partial<HTMLTextAreaElement>).labels ?? []),
    ...labelIds.map((id) => tree.getElementById(id)),
  ];
  const attributes = ["name", "id", "aria-label", "placeholder", "data-placeholder", "title"];
  return [
    ...attributes.map((name) => field.getAttribute(name)),
    // A label may be around its field, whose text is not its name.
    ...labels.map((label) => label?.textContent.replace(field.textContent, "")),
  ].map((name) =>
    (name ?? "")
      .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
      .replace(/[^\p{L}\p{N}]+/gu, " ")
      .trim()
      .toLowerCase(),
  );
}

export function isField(element: Element | null): element is HTMLElement {
  if (element?.localName === "textarea") return true;
  return element?.localName !== "input" && (element as HTMLElement)?.isContentEditable === true;
}

/** It is cheap enough for every key. */
export function hasOptedOut(field: Element): boolean {
  return closestAround(field, OPTED_OUT) !== null;
}

export function isSuitable(field: HTMLElement, form: Form | null): boolean {
  if (hasOptedOut(field) || isSecret(field)) return false;
  if (form) return form.hasAsBody(field);
  const { maxLength = -1 } = field as Partial<HTMLTextAreaElement>;
  return !(
    (maxLength >= 0 && maxLength <= SHORTEST_PROSE) ||
    field.matches(NOT_PROSE) ||
    closestAround(field, `${CODE_EDITOR}, ${NO_SUGGESTIONS}`) ||
    namesOf(field).some((name) => SECRET_WORDS.test(name) || WHOLE_NAMES.test(name))
  );
}
