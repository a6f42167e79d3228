// Passes messages between the compose windows and the host. samples/thunderbird/host.py lists them.
"use strict";

const IDLE_MS = 5 * 60 * 1000; // with no compose window, before the host's memory is given back
const FORGET_MS = 30 * 1000;

const drafts = new Map(); // by tab: { port, context }
let learns = false;
let idleTimer = null;

const host = new Host(
  () => [{ type: "start", learns }, ...[...drafts.values()].flatMap(({ context }) => context ?? [])],
  (message) => drafts.get(message.draft)?.port.postMessage(message),
);

const settingsRead = browser.storage.local.get({ learns }).then((saved) => (learns = saved.learns));
browser.storage.onChanged.addListener((changes) => {
  learns = changes.learns?.newValue ?? false;
  host.stop();
});

function stopWhenIdle() {
  clearTimeout(idleTimer);
  if (drafts.size === 0) idleTimer = setTimeout(() => host.stop(), IDLE_MS);
}

function headersOf({ subject, from, to, cc, bcc }) {
  const listed = (...fields) => fields.flat().filter((one) => typeof one === "string");
  const addressOf = (one) => (/<([^<>]*)>\s*$/.exec(one)?.[1] ?? one).toLowerCase();
  // A copy to oneself would put the same person on every mail.
  const own = listed(from).map(addressOf);
  const copied = listed(cc, bcc).filter((one) => !own.includes(addressOf(one)));
  return { subject, to: listed(to), cc: copied };
}

async function updateContext(draft, previous) {
  const [details] = await Promise.all([browser.compose.getComposeDetails(draft), settingsRead]);
  if (!drafts.has(draft)) return;
  const sender = typeof details.from === "string" ? details.from : "";
  const context = { type: "context", draft, previous, sender, ...headersOf(details) };
  drafts.get(draft).context = context;
  host.send(context);
}

browser.runtime.onConnect.addListener((port) => {
  const draft = port.sender.tab.id;
  drafts.set(draft, { port, context: null });
  stopWhenIdle();
  port.onMessage.addListener((message) => {
    if (message.type === "context") updateContext(draft, message.previous);
    else host.send({ ...message, draft });
  });
  port.onDisconnect.addListener(() => {
    if (drafts.get(draft)?.port !== port) return;
    drafts.delete(draft);
    host.tell({ type: "close", draft });
    stopWhenIdle();
  });
});

// The profile is not encrypted, so it gets nothing from a mail that is.
browser.compose.onAfterSend.addListener((tab, { error, details }) => {
  if (!learns || error || details.selectedEncryptionTechnology?.encryptBody) return;
  const mail = new DOMParser().parseFromString(details.body, "text/html");
  const text = details.isPlainText ? details.plainTextBody : textOf(mail.body);
  host.send({ type: "learn", text, previous: quotedText(mail), ...headersOf(details) });
});

// For the options page. A host of its own, since only an answer proves that it was done.
function forgetAll() {
  const asked = browser.runtime.sendNativeMessage("edge_compose", { type: "forget" });
  const late = new Promise((resolve) => setTimeout(resolve, FORGET_MS, {}));
  return Promise.race([asked, late]).then(({ forgot }) => forgot === true, () => false);
}
browser.runtime.onMessage.addListener(({ type }) => type === "forget" && forgetAll());
