/** The key of an input event, as `press` takes it. Null for a paste, a deleted word and the like. */
export function keyOf({ inputType, data, isComposing, cancelable }: InputEvent): string | null {
  if (isComposing || !cancelable) return null;
  if (inputType === "deleteContentBackward") return "\b";
  if (inputType === "insertLineBreak" || inputType === "insertParagraph") return "\n";
  return inputType === "insertText" && /^[^\p{Cc}\p{Cs}]$/u.test(data ?? "") ? data : null;
}
