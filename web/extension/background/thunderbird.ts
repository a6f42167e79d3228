import type { Reply } from "../../src/types.js";
import { inWorker } from "../engine/platform.js";
import { envelopeOf, type Headers } from "../envelope.js";
import { Hub } from "./hub.js";

function headersOf({ subject, from, to, cc, bcc }: ComposeDetails): Headers {
  const listed = (...fields: Recipients[]) =>
    fields.flat().filter((one) => typeof one === "string");
  return { subject, from: listed(from).join(), to: listed(to), cc: listed(cc, bcc) };
}

const hub = new Hub({
  threads: inWorker,
  serves: async () => true, // only compose windows have a script
  envelopeIn: async (tab, name) =>
    envelopeOf(headersOf(await messenger.compose.getComposeDetails(tab)), name),
});

/** By tab. Once a mail is sent, its window is gone and cannot say which words were the writer's. */
const leaving = new Map<number, Promise<Reply | null>>();

// It gives Thunderbird no promise, so sending never waits for an answer.
messenger.compose.onBeforeSend.addListener(({ id }) => {
  const asked = chrome.tabs.sendMessage<string, Reply | null>(id!, "mail").catch(() => null);
  leaving.set(id!, asked);
});

messenger.compose.onAfterSend.addListener(async (tab, { error, details }) => {
  const asked = leaving.get(tab.id!);
  leaving.delete(tab.id!);
  // The profile is not encrypted, so it gets nothing from a mail that is.
  if (error || !details || details.selectedEncryptionTechnology?.encryptBody) return;
  const [reply, { subject, to }] = [await asked, envelopeOf(headersOf(details), "")];
  if (reply) await hub.learn({ ...reply, subject, to }, tab);
});
