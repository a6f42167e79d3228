// The page that `edge-compose demo` serves.
import type { Attachment } from "../browser.js";
import { BAR_SIZE, keepBarInSight, pickFromBar, showBar } from "./bar.js";
import { keepDrafts } from "./drafts.js";
import { followContext, readContext } from "./headers.js";
import { keepKeysInDraft } from "./keys.js";
import { offerLearning } from "./learning.js";
import { openComposer } from "./loading.js";
import { body, say } from "./page.js";
import { showTime, timeKeys } from "./times.js";

const INVITATION = body.placeholder;

let field: Attachment | undefined;

keepDrafts();
keepKeysInDraft();
keepBarInSight();
pickFromBar((index) => field?.pick(index, " "));

const composer = await openComposer();

/** A field reads the profile as it opens, so a change of the profile needs a new one. */
function attach(): void {
  field?.detach();
  field = composer.attach(body, {
    ...readContext(),
    candidates: BAR_SIZE,
    correct: true,
    language: "", // the page is in English, but the bundle may be for any language
    onChange(view) {
      showTime(view);
      showBar(view);
      if (!body.value) body.placeholder = view.ghost ? "" : INVITATION; // both stand in one place
    },
  });
}

await followContext(composer, () => field?.update(readContext()));
attach();
timeKeys();
if (composer.profile) offerLearning(composer.profile, attach);
document.body.dataset.state = "ready";
say(
  "Ready. Nothing you type leaves this page.",
  composer.profile ? "" : "This browser lets it store nothing, so it cannot learn.",
);
