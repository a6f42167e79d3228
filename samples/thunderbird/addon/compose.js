// Runs in each compose window. No key ever waits for the host.
"use strict";

const NEAR_CARET = 1000;

const ghost = new Ghost();
const port = browser.runtime.connect({ name: "compose" });

let place = null; // the text around the caret, when it was last looked at
let lastAsked = 0;
let offer = null; // { id, before, words }: a suggestion, and the text that it was made for
let shown = []; // the pieces of it on the screen
let isComposing = false;

function withoutStart(words, length) {
  const rest = [...words];
  while (rest.length > 0 && length >= rest[0].length) length -= rest.shift().length;
  if (rest.length > 0) rest[0] = rest[0].slice(length);
  return rest;
}

// What has been typed of the offer, or null if the text has gone another way.
function typedOfOffer() {
  if (!offer || !place?.before.startsWith(offer.before)) return null;
  const typed = place.before.slice(offer.before.length);
  return offer.words.join("").startsWith(typed) ? typed : null;
}

function draw() {
  const typed = typedOfOffer();
  const rest = typed === null ? [] : withoutStart(offer.words, typed.length);
  shown = rest.slice(0, rest.length > 0 ? ghost.show(rest) : 0);
  if (shown.length === 0) drop();
}

function drop() {
  offer = null;
  shown = [];
  ghost.hide();
}

function forgetPlace() {
  drop();
  place = null;
  lastAsked += 1;
}

// Before the next paint, so that typing through ghost text only shortens it.
function look(wasTyped) {
  const now = isComposing ? null : aroundCaret(document);
  // Ghost text would lie over anything that follows on the line.
  if (!now || !/^ *(\n|$)/.test(now.after)) return forgetPlace();
  if (now.before === place?.before) return draw();
  if (!wasTyped) return forgetPlace();
  place = now;
  lastAsked += 1;
  draw();
  if (offer) return;
  port.postMessage({
    type: "suggest",
    id: lastAsked,
    text: now.before.slice(-NEAR_CARET),
    after: now.after.slice(0, NEAR_CARET),
  });
}

function report(type, more = {}) {
  port.postMessage({ type, id: offer.id, typed: typedOfOffer(), ...more });
}

function take(count) {
  report("accept", { words: count });
  document.execCommand("insertText", false, shown.slice(0, count).join(""));
}

function actionFor({ key, shiftKey, ctrlKey, altKey, metaKey }) {
  if (shiftKey || metaKey) return null;
  if (key === "ArrowRight" && (ctrlKey || altKey)) return () => take(1);
  if (ctrlKey || altKey) return null;
  if (key === "Tab") return () => take(shown.length);
  if (key !== "Escape") return null;
  return () => {
    report("reject");
    drop();
  };
}

// Thunderbird has no event for a new subject or recipient, but changing them takes the focus away.
function sendContext() {
  port.postMessage({ type: "context", previous: quotedText(document).slice(0, 4 * NEAR_CARET) });
}

port.onMessage.addListener(({ id, words }) => {
  if (id !== lastAsked || words.length === 0) return;
  offer = { id, before: place.before, words };
  look(false);
});
// The add-on was switched off or removed.
port.onDisconnect.addListener(forgetPlace);

const on = (type, listener) => window.addEventListener(type, listener, true);
on("keydown", (event) => {
  if (shown.length > 0) look(false);
  const action = shown.length > 0 && !event.isComposing && actionFor(event);
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  action();
});
// Deleting and undoing are corrections, which a suggestion would only interrupt.
on("input", ({ inputType }) => look(inputType.startsWith("insert")));
on("selectionchange", () => place && look(false));
on("compositionstart", () => {
  isComposing = true;
  forgetPlace();
});
on("compositionend", () => (isComposing = false));
on("resize", draw);
on("blur", forgetPlace);
on("focus", sendContext);
sendContext();
