// The buttons that change the profile. Neither touches the draft.
import type { Composer } from "../browser.js";
import { setText } from "../fields/field.js";
import { readContext } from "./headers.js";
import { body, byId, onPress, say } from "./page.js";

type Profile = NonNullable<Composer["profile"]>;

async function storedMails(profile: Profile): Promise<string> {
  const { length } = await profile.mails();
  return length === 1 ? "1 mail" : `${length || "no"} mails`;
}

async function learn(profile: Profile): Promise<string> {
  if (!body.value.trim()) return "There is nothing to learn yet. Write a mail first.";
  const { to, subject, previous } = readContext();
  return (await profile.learn(body.value, { to, subject, previous }))
    ? `Learned. This browser now keeps ${await storedMails(profile)}. Nothing was sent.`
    : "Nothing new to learn: this mail is known, or has no words of yours.";
}

async function forget(profile: Profile): Promise<string | undefined> {
  const question = byId<HTMLDialogElement>("question");
  // A damaged profile cannot be read, but can be erased.
  const mails = await storedMails(profile).catch(() => "the learned mails");
  const kept = `This browser keeps ${mails}, and any words that you picked from the bar.`;
  setText(byId("stored"), `${kept} Forgetting cannot be undone. Your draft stays.`);
  byId("keep").onclick = () => question.close();
  byId("erase").onclick = () => question.close("erase");
  question.returnValue = "";
  const { selectionStart, selectionEnd } = body;
  question.showModal();
  await new Promise((closed) => (question.onclose = closed));
  // After a click in the dialog, Chromium gives the draft its focus back, but no cursor.
  if (document.activeElement === body) body.setSelectionRange(selectionStart, selectionEnd);
  if (question.returnValue !== "erase") return undefined;
  await profile.erase();
  return "All that was learned is forgotten.";
}

export function offerLearning(profile: Profile, onChanged: () => void): void {
  let isBusy = false;
  for (const [id, change] of Object.entries({ learn, forget })) {
    byId(id).disabled = false;
    onPress(id, async () => {
      if (isBusy) return;
      isBusy = true;
      try {
        const outcome = await change(profile);
        if (outcome) onChanged();
        if (outcome) say(outcome);
      } catch (error) {
        say("That did not work. Your draft is as it was.", (error as Error).message);
      } finally {
        isBusy = false;
      }
    });
  }
}
