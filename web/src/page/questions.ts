// What a session and a single question both take, checked and cut to what the core reads.
import type { RankQuestion, SentContext } from "../protocol.js";
import type { Context, Goal, RankOptions } from "../types.js";
import * as check from "./checks.js";
import type { Link } from "./link.js";
import { PhraseSet } from "./phrases.js";

/** More than the core reads on either side of the cursor, in UTF-16 units. */
export const NEAR_CURSOR = 2000;
/** Of a context field. The core reads both ends of the mail being answered. */
const CONTEXT_UNITS = 1_000_000;

export function contextOf(given: Context): Required<Context> {
  const { field, subject, previous, to, sender, language, phrases, onlyPhrases, ...others } = given;
  check.noOthers(others);
  if (phrases != null && !(phrases instanceof PhraseSet)) {
    check.refuse("phrases", "must be a phrase set. Get one from openPhrases or buildPhrases.");
  }
  if (onlyPhrases && !phrases)
    check.refuse("onlyPhrases", "needs a phrase set. Pass one as phrases.");
  const kind = check.choice("field", field, "text", "private", "secret");
  const kept = (name: string, value = "") =>
    kind === "secret" ? "" : check.text(name, value, CONTEXT_UNITS);
  return {
    field: kind,
    subject: kept("subject", subject),
    previous: kept("previous", previous),
    to: kept("to", to),
    sender: kept("sender", sender),
    language: kept("language", language),
    phrases: phrases ?? null,
    onlyPhrases: check.choice("onlyPhrases", onlyPhrases, false, true),
  };
}

/** `earlier` is the context that this takes the place of, whose phrase set may be closed by now. */
export function sentContext(
  context: Required<Context>,
  link: Link,
  earlier?: Context,
): SentContext {
  const { phrases } = context;
  return { ...context, phrases: phrases && phrases.idFor(link, phrases !== earlier?.phrases) };
}

export function goalOf({ style, threshold, minChars, maxWords }: Goal): Goal {
  return {
    style: check.choice("style", style, "phrase", "cautious"),
    threshold: check.number("threshold", threshold),
    minChars: check.count("minChars", minChars, 0),
    maxWords: check.count("maxWords", maxWords, 1),
  };
}

export function aroundCursor(before: string, after = ""): { before: string; after: string } {
  return {
    before: check.text("before", before, -NEAR_CURSOR),
    after: check.text("after", after, NEAR_CURSOR),
  };
}

export function rankQuestionOf(
  text: string,
  options: readonly string[],
  { replaces: given, ...context }: RankOptions,
  link: Link,
): RankQuestion {
  const replaces = check.count("replaces", given, 0) ?? 0;
  const end = check.text("text", text, -NEAR_CURSOR - replaces);
  const cut = end.length - replaces;
  if (cut < 0 || !end.slice(cut).isWellFormed()) {
    check.refuse("replaces", "must count whole characters at the end of the text.");
  }
  return {
    before: end.slice(0, cut),
    replaced: end.slice(cut),
    options: check.texts("options", options),
    context: sentContext(contextOf(context), link),
  };
}
