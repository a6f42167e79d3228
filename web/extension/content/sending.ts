// A mail counts as sent once the writer has pressed Send, and the page has shown that it went.
import type { SentMail } from "../../src/protocol.js";
import { ask } from "./connection.js";
import type { Form } from "./form.js";
import { listenInFrames } from "./frames.js";
import type { Sending } from "./sites.js";

/** The mail that the writer was last in. */
export interface Draft {
  field: HTMLElement;
  form: Form;
  mail(): SentMail;
}

const PATIENCE_MS = 120_000;
const MODIFIERS = ["Alt", "Control", "Meta", "Shift"];

function isSend(event: Event, { field, form }: Draft, { button }: Sending): boolean {
  const target = event.composedPath()[0] as Element;
  const isButton = Boolean(target.closest?.(button)) && form.root.contains(target);
  if (event.type === "click") return isButton;
  const { key, ctrlKey, metaKey } = event as KeyboardEvent;
  if (isButton) return key === "Enter" || key === " ";
  const isInside = field.contains(target) || form.root.contains(target);
  return isInside && key === "Enter" && (ctrlKey || metaKey);
}

function isShown(element: Element): boolean {
  const frame = element.ownerDocument.defaultView?.frameElement;
  return element.checkVisibility() && (!frame || isShown(frame));
}

/** Calls `onSent` unless `signal` ends the wait first. */
function awaitReceipt(draft: Draft, sending: Sending, signal: AbortSignal, onSent: () => void) {
  const { receipt } = sending;
  const isReceipt = (node: Node) => (node as Element).matches?.(receipt!);
  const observer = new MutationObserver((changes) => {
    const added = changes.flatMap((change) => [...change.addedNodes]);
    if (receipt ? added.some(isReceipt) : !isShown(draft.field)) onSent();
  });
  observer.observe(draft.form.root.ownerDocument, { childList: true, subtree: true });
  signal.addEventListener("abort", () => observer.disconnect());
}

export function learnFromSent(latest: () => Draft | undefined, signal: AbortSignal): void {
  let waiting: AbortController | undefined;

  function offer(mail: SentMail, undoSeconds: number): void {
    // A mail that was taken back is a draft again, and may have been changed since.
    let wasUndone = false;
    const watch = setInterval(() => {
      const draft = latest();
      wasUndone ||= !!draft && isShown(draft.field) && isSameMail(draft.mail(), mail);
    }, 500);
    const finish = () => {
      clearInterval(watch);
      if (!wasUndone) void ask({ ask: "learn", mail });
    };
    if (undoSeconds > 0) setTimeout(finish, undoSeconds * 1000);
    else finish();
  }

  function hear(event: Event): void {
    const { key, repeat } = event as KeyboardEvent;
    if (repeat || MODIFIERS.includes(key)) return;
    // After a refusal the writer does something else, such as discarding the draft.
    waiting?.abort();
    const draft = latest();
    const sending = draft?.form.site.sending;
    if (!sending || !isSend(event, draft, sending) || !isShown(draft.field)) return;
    const mail = draft.mail();
    const own = (waiting = new AbortController());
    setTimeout(() => own.abort(), PATIENCE_MS);
    awaitReceipt(draft, sending, own.signal, () => {
      own.abort();
      offer(mail, sending.undoSeconds);
    });
  }

  listenInFrames(["click", "keydown"], hear, signal);
}

function isSameMail(one: SentMail, other: SentMail): boolean {
  return one.subject === other.subject && one.to === other.to;
}
