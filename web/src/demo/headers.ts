// The fields around the draft, and the context that they make.
import type { Composer, ReplyContext } from "../browser.js";
import { byId } from "./page.js";

const HEADERS = ["sender", "to", "subject"] as const;

const answered = byId<HTMLTextAreaElement>("previous");
/** What the mail being answered said when it was last read. */
let told: ReplyContext = {
  sender: byId("sender").defaultValue,
  to: byId("to").defaultValue,
  subject: byId("subject").defaultValue,
  previous: "",
};

export function readContext(): ReplyContext {
  const [sender, to, subject] = [byId("sender").value, byId("to").value, byId("subject").value];
  return { sender, to, subject, previous: told.previous };
}

/** A header follows the mail being answered, unless the writer has put something else there. */
async function readAnswered(composer: Composer): Promise<void> {
  const read = await composer.replyContext(answered.value);
  read.sender ||= told.sender; // the writer is still the same person
  for (const name of HEADERS) {
    const field = byId(name);
    const isFree = field.value === told[name] || field.value === "";
    if (isFree && read[name] !== told[name]) field.value = read[name];
  }
  told = read;
  byId("sample").hidden = answered.value !== answered.defaultValue;
}

/** Resolves once the fields have been read as they are now. */
export async function followContext(composer: Composer, onChange: () => void): Promise<void> {
  answered.addEventListener("input", () => readAnswered(composer).then(onChange));
  for (const name of HEADERS) byId(name).addEventListener("input", onChange);
  await readAnswered(composer);
}
