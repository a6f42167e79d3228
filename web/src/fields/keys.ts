import { runsRightToLeft } from "./field.js";

/** The key of an input event, as `press` takes it. Null for a paste, a deleted word and the like. */
export function keyOf({ inputType, data, isComposing, cancelable }: InputEvent): string | null {
  if (isComposing || !cancelable) return null;
  if (inputType === "deleteContentBackward") return "\b";
  if (inputType === "insertLineBreak" || inputType === "insertParagraph") return "\n";
  return inputType === "insertText" && /^[^\p{Cc}\p{Cs}]$/u.test(data ?? "") ? data : null;
}

export type Command = "take" | "takeWord" | "dismiss" | "undo" | "backspace" | "enter";

const PLAIN: Partial<Record<string, Command>> = {
  Tab: "take",
  Escape: "dismiss",
  Backspace: "backspace",
  Enter: "enter",
};

/** What a key that goes down may mean to a field. */
export function commandOf(event: KeyboardEvent, element: Element): Command | undefined {
  const { key, ctrlKey, altKey, metaKey } = event;
  if (event.isComposing || event.defaultPrevented || event.shiftKey) return undefined;
  if (!ctrlKey && !altKey && !metaKey) return PLAIN[key];
  if (key === "z" && !altKey) return "undo";
  const onward = runsRightToLeft(element) ? "ArrowLeft" : "ArrowRight";
  return key === onward && !metaKey ? "takeWord" : undefined;
}

/** So that the editor does not act on it too, nor Esc close the page's dialog. */
export function consume(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}
