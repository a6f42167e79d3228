// The content script of Chromium and Firefox.
import { Follower, type Place } from "./follower.js";
import { Form } from "./form.js";
import { type Draft, learnFromSent } from "./sending.js";
import { hasOptedOut, isSuitable } from "./suitability.js";

function placeOf(field: HTMLElement): (Place & { form: Form | null }) | null {
  const form = Form.around(field);
  if (!isSuitable(field, form)) return null;
  const { quote, signature, rival } = form?.site ?? {};
  return {
    form,
    isSealed: true,
    options: { quote, signature, rival },
    context({ name }) {
      const previous = form?.answered();
      return { sender: name, ...form?.envelope(name), ...(previous && { previous }) };
    },
  };
}

function serve(signal: AbortSignal): void {
  const follower = new Follower(placeOf, signal);
  learnFromSent((): Draft | undefined => {
    const { latest } = follower;
    const form = latest?.place.form;
    if (!form || hasOptedOut(latest.field)) return undefined;
    const { field } = latest;
    return { field, form, mail: () => ({ ...latest.mail(), ...form.envelope("") }) };
  }, signal);
}

// The script runs again when a site is turned on, and after an update. A page cannot see this world.
const world = globalThis as { running?: AbortController };
if (Object.hasOwn(world, "running")) world.running!.abort();
world.running = new AbortController();
if (!window.frameElement) serve(world.running.signal);
