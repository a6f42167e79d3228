// Runs in each compose window. The host's session decides what is shown, and no key waits for it.
"use strict";

const NEAR_CARET = 1000;
const LONGEST_QUOTE = 100_000;

const ghost = new Ghost();
const port = browser.runtime.connect({ name: "compose" });

let place = null; // the text around the caret, as last reported
let revision = 0; // of that report
let words = []; // of the session's ghost text
let sure = 0;
let replaces = 0; // the characters of the shortcut that they take the place of
let shown = 0; // how many of them fit on the screen
let isComposing = false;

function draw() {
  shown = ghost.show(words, sure);
}

// Until the next edit. `type` tells the session why.
function hide(type) {
  if (place) port.postMessage({ type });
  place = null;
  words = [];
  draw();
}

// The session's own answer comes too late for the next paint.
function trim(typed) {
  if (typed === null || replaces > 0 || !words.join("").startsWith(typed)) return [];
  const rest = [...words];
  let length = typed.length;
  while (rest.length > 0 && length >= rest[0].length) length -= rest.shift().length;
  if (rest.length > 0) rest[0] = rest[0].slice(length);
  sure -= words.length - rest.length;
  return rest;
}

function look(hasChanged) {
  const now = isComposing ? null : aroundCaret(document);
  // Ghost text would lie over anything that follows on the line.
  if (!now || !/^ *(\n|$)/.test(now.after)) return hide("pause");
  if (now.before === place?.before) return draw();
  if (!hasChanged) return hide("pause");
  words = trim(place && now.before.startsWith(place.before) ? now.before.slice(place.before.length) : null);
  draw();
  place = now;
  revision += 1;
  const [before, after] = [now.before.slice(-NEAR_CARET), now.after.slice(0, NEAR_CARET)];
  port.postMessage({ type: "edit", id: revision, before, after });
}

function take(count) {
  port.postMessage({ type: "take", words: count });
  const selection = getSelection();
  for (let left = replaces; left > 0 && [...selection.toString()].length < replaces; left -= 1) {
    selection.modify("extend", "backward", "character");
  }
  document.execCommand("insertText", false, words.slice(0, count).join(""));
}

function actionFor({ key, shiftKey, ctrlKey, altKey, metaKey }) {
  if (shiftKey || metaKey) return null;
  if (key === "ArrowRight" && (ctrlKey || altKey)) return () => take(1);
  if (ctrlKey || altKey) return null;
  if (key === "Tab") return () => take(shown);
  return key === "Escape" ? () => hide("dismiss") : null;
}

// Thunderbird has no event for a new subject or recipient, but changing them takes the focus away.
function enter() {
  port.postMessage({ type: "context", previous: quotedText(document).slice(0, LONGEST_QUOTE) });
  // An empty draft gets a greeting.
  if (document.hasFocus() && aroundCaret(document)?.before === "") look(true);
}

port.onMessage.addListener((view) => {
  if (view.id !== revision || !place) return;
  ({ words, sure, replaces } = view);
  look(false);
});
// The add-on was switched off or removed.
port.onDisconnect.addListener(() => {
  place = null;
  hide();
});

const on = (type, listener) => window.addEventListener(type, listener, true);
on("keydown", (event) => {
  if (shown > 0) look(false);
  const action = shown > 0 && !event.isComposing && actionFor(event);
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  action();
});
on("input", () => look(true));
on("selectionchange", () => place && look(false));
on("compositionstart", () => {
  isComposing = true;
  hide("pause");
});
on("compositionend", () => (isComposing = false));
on("resize", draw);
on("blur", () => hide("pause"));
on("focus", enter);
enter();
