// Drafts are only in the page's memory, so whatever would end one asks first, or can be undone.
import { typeOverSelection } from "../fields/field.js";
import { body, byId, onPress, say } from "./page.js";

const fields = ["previous", "sender", "to", "subject"].map((id) => byId(id));
/** Those that were put aside, the latest last. */
const earlier: { text: string; around: string[] }[] = [];

const present = () => ({ text: body.value, around: fields.map((field) => field.value) });
/** The mail before the latest undos. */
let written = present();
const hasText = () => body.value.trim() !== "";

/** As an edit, so that the browser's undo takes it back. */
function replaceDraft(text: string): void {
  body.focus();
  body.select();
  if (text || body.value) typeOverSelection(document, text);
  byId("back").hidden = earlier.length === 0;
}

function startNew(): void {
  if (hasText()) earlier.push(present());
  replaceDraft("");
  if (earlier.length > 0) say("A new mail is started.");
}

/** The present draft is put aside in its turn. */
function bringBack(): void {
  const { text, around } = earlier.pop()!;
  if (hasText()) earlier.unshift(present());
  fields.forEach((field, index) => (field.value = around[index]!));
  fields[0]!.dispatchEvent(new Event("input"));
  replaceDraft(text);
  say("The last mail is back.");
}

function noteEdit({ inputType }: InputEvent): void {
  if (!inputType.startsWith("history")) written = present();
  if (inputType !== "historyUndo") return;
  const index = earlier.findLastIndex(({ text }) => text === body.value);
  if (index < 0) return;
  earlier.splice(index, 1);
  // Chromium cannot redo what was written after a field was emptied.
  if (written.text.trim()) earlier.push(written);
  written = present();
  byId("back").hidden = earlier.length === 0;
  // The browser selects what comes back, and the next key would delete all of it.
  body.selectionStart = body.selectionEnd = body.value.length;
  say("The last mail is back.");
}

export function keepDrafts(): void {
  onPress("new", startNew);
  onPress("back", bringBack);
  body.addEventListener("input", (event) => noteEdit(event as InputEvent));
  addEventListener("beforeunload", (event) => {
    if (hasText() || earlier.length > 0) event.preventDefault();
  });
}
