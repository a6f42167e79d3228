import type { Edit } from "../types.js";

/** The text on both sides of the cursor, once the edit is made. */
export function applied(edit: Edit, before: string, after: string): [string, string] {
  const kept = before.slice(0, before.length - edit.replaces);
  return [kept + edit.text, after.slice(edit.replacesAfter)];
}

/** One edit that does what `first` and then a key's edit do. */
export function joined(first: Edit, key: Edit): Edit {
  const kept = first.text.length - key.replaces;
  const replaced = key.replaced.slice(0, Math.max(-kept, 0)) + first.replaced;
  const text = first.text.slice(0, Math.max(kept, 0)) + key.text;
  return { ...first, replaced, replaces: replaced.length, text };
}
