// Tab may come a moment after the ghost text has gone. What is typed next still belongs in the draft.
import { body, byId } from "./page.js";

const WRITING_KEYS = ["Enter", "Backspace", "Dead", "Process"];

export function keepKeysInDraft(): void {
  // A Tab that takes something does not get here. One that does not stays in the draft, and only a
  // second in a row goes on, to the list of keys.
  let hasMissed = false;
  body.addEventListener("blur", () => (hasMissed = false));
  body.addEventListener("input", () => (hasMissed = false));
  body.addEventListener("keydown", (event) => {
    const isPlain = !(event.shiftKey || event.ctrlKey || event.altKey || event.isComposing);
    hasMissed = event.key === "Tab" && isPlain && !hasMissed;
    if (hasMissed) event.preventDefault();
  });

  document.addEventListener("keydown", ({ target, key, ctrlKey, metaKey }) => {
    const writes = (key?.length === 1 || WRITING_KEYS.includes(key)) && !ctrlKey && !metaKey;
    if (writes && (target === byId("keys") || target === document.body)) body.focus();
  });
}
