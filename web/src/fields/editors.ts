// Writing in a contenteditable. A rich editor keeps a model of its own, and learns of an edit
// either from `beforeinput` or by watching its nodes. So it is offered the first, as by a browser's
// spelling checker, and the nodes are changed only if it lets the event pass.
import type { Edit } from "../types.js";
import type { Cursor } from "./cursor.js";
import { typeOverSelection } from "./field.js";
import { withoutFillers } from "./markup.js";

const SLATE = "[data-slate-editor]";
const CKEDITOR = ".ck-editor__editable";
const TINY_MCE = ".mce-content-body";
/** These would keep a line break as a character, where Enter starts a paragraph. */
const TAKES_SINGLE_LINES = `${SLATE}, [data-lexical-editor]`;

const REPLACEMENT = "insertReplacementText";

/** Gives whether the editor let it pass. */
function send(root: HTMLElement, type: string, given: InputEventInit): boolean {
  const { InputEvent } = root.ownerDocument.defaultView!;
  const cancelable = type === "beforeinput";
  return root.dispatchEvent(new InputEvent(type, { ...given, bubbles: true, cancelable }));
}

function replace(root: HTMLElement, cursor: Cursor, range: Range, data: string): void {
  const { defaultView: view } = root.ownerDocument;
  const targetRanges = [new view!.StaticRange(range)];
  // Editors delete what is selected, whatever range the event names.
  if (!data) cursor.select(range);
  const inputType = data ? REPLACEMENT : "deleteContent";
  // An editor that draws all its text itself, as CodeMirror does on Android, reads it from there.
  const dataTransfer = (root as { editContext?: object }).editContext ? new DataTransfer() : null;
  dataTransfer?.setData("text/plain", data);
  if (!send(root, "beforeinput", { inputType, data, dataTransfer, targetRanges })) return;
  if (!range.collapsed) cursor.select(range);
  // Firefox tells of an extension's command by another `beforeinput`, and CKEditor would act on both.
  const withhold = (event: Event) => event.stopImmediatePropagation();
  view!.addEventListener("beforeinput", withhold, true);
  typeOverSelection(root.ownerDocument, data);
  view!.removeEventListener("beforeinput", withhold, true);
}

/** Or replacing it would lose a picture, a link or a format. */
function isPlainText(range: Range): boolean {
  const copy = range.cloneContents();
  const texts = copy.ownerDocument.createTreeWalker(copy, NodeFilter.SHOW_TEXT);
  const holders = new Set<Node | null>();
  while (texts.nextNode()) {
    if (withoutFillers(texts.currentNode.nodeValue!).trim())
      holders.add(texts.currentNode.parentNode);
  }
  return holders.size <= 1 && !copy.querySelector("img, [contenteditable=false]");
}

/**
 * Three editors would undo the edit together with what was typed before it. Gives the text that
 * the range has taken in for this, which must be written again.
 */
function startUndoStep(root: HTMLElement, cursor: Cursor, range: Range): string {
  const { ownerDocument: document } = root;
  const { startContainer: start, startOffset: offset } = range;
  const last = start.nodeValue?.[offset - 1] ?? "";
  if (root.matches(TINY_MCE)) {
    // The first ends its step, and the second notes the cursor, as for a phone's key.
    send(root, "input", { inputType: REPLACEMENT });
    const key = { key: "Unidentified", bubbles: true };
    root.dispatchEvent(new document.defaultView!.KeyboardEvent("keydown", key));
  } else if (root.matches(CKEDITOR) && offset > 0) {
    // It starts one when the cursor has moved.
    const [place, elsewhere] = [cursor.place()!, range.cloneRange()];
    elsewhere.setStart(start, offset - 1);
    for (const selection of [elsewhere, place]) {
      cursor.select(selection);
      document.dispatchEvent(new document.defaultView!.Event("selectionchange"));
    }
  } else if (root.matches(SLATE) && range.collapsed && /[ -~]/.test(last)) {
    // It starts one at a deletion.
    range.setStart(start, offset - 1);
    return last;
  }
  return "";
}

/** Gives the text that it has replaced, or null if it has written nothing. */
export function writeInEditor(root: HTMLElement, cursor: Cursor, edit: Edit): string | null {
  const range = cursor.span(edit.replaced, edit.replacedAfter);
  if (!range || !isPlainText(range)) return null;
  if (range.collapsed && !edit.text) return "";
  const again = startUndoStep(root, cursor, range);
  const text = again + edit.text;
  const [first, ...further] = root.matches(TAKES_SINGLE_LINES) ? text.split("\n") : [text];
  if (first || !range.collapsed) replace(root, cursor, range, first!);
  for (const data of further) {
    send(root, "beforeinput", { inputType: "insertParagraph" });
    if (data) send(root, "beforeinput", { inputType: REPLACEMENT, data });
  }
  if (root.matches(TINY_MCE)) send(root, "input", { inputType: REPLACEMENT });
  return again + edit.replaced + edit.replacedAfter;
}
