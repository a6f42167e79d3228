// The page that `edge-compose demo` serves.
import { type Attachment, Composer, type Context, type View } from "../browser.js";
import { setText } from "../fields/field.js";

const BAR_SIZE = 3;
const TIMES_KEPT = 200;

function byId<T extends HTMLElement = HTMLInputElement>(id: string): T {
  return document.getElementById(id) as T;
}

const body = byId<HTMLTextAreaElement>("body");
const buttons = [...byId("bar").querySelectorAll("button")];
const times: number[] = [];
let keyTime: number | null = null;

function say(text: string, state = "ready"): void {
  byId("status").textContent = text;
  document.body.dataset.state = state;
}

function showProgress(loaded: number, total: number): void {
  if (total > 0) byId<HTMLProgressElement>("progress").value = loaded / total;
  const megabytes = (bytes: number) => Math.round(bytes / 1e6);
  say(`Loading the model: ${megabytes(loaded)} of ${megabytes(total)} MB`, "loading");
}

function showTime(view: View): void {
  if (keyTime === null || (view.pending && !view.ghost)) return;
  times.splice(0, times.push(performance.now() - keyTime) - TIMES_KEPT);
  keyTime = null;
  const median = times.toSorted((a, b) => a - b)[times.length >> 1]!;
  setText(byId("time"), `${times.at(-1)!.toFixed(0)} ms`);
  setText(byId("median"), `${median.toFixed(0)} ms`);
}

function showBar(view: View): void {
  buttons.forEach((button, index) => {
    const word = view.candidates[index];
    // The old word stays, faint, until its place has a new one. Else the bar would blink.
    if (word || !view.pending) {
      const start = word?.replaces === 0 ? word.fragment : "";
      setText(button.querySelector("span")!, word ? (start + word.text).trim() : "");
    }
    button.disabled = !word;
    button.classList.toggle("mends", Boolean(word?.replaces));
  });
}

async function readContext(composer: Composer): Promise<Context> {
  const to = byId("to").value;
  const { body: previous } = await composer.splitMail(byId("previous").value, to);
  return { to, previous, subject: byId("subject").value, sender: byId("sender").value };
}

async function main(): Promise<void> {
  const bundle = document.querySelector<HTMLLinkElement>("link[rel=bundle]")!.href;
  const composer = await Composer.open({ bundle, profile: "demo", onProgress: showProgress });
  const attach = async (): Promise<Attachment> =>
    composer.attach(body, {
      ...(await readContext(composer)),
      candidates: BAR_SIZE,
      correct: true,
      language: "", // the page is in English, but the bundle may be for any language
      onChange(view) {
        showTime(view);
        showBar(view);
      },
    });
  let field = await attach();

  document.addEventListener("input", () => (keyTime = performance.now()), { capture: true });
  byId("mail").addEventListener("change", async (event) => {
    if (event.target !== body) field.update(await readContext(composer));
  });
  buttons.forEach((button, index) => {
    button.onpointerdown = (event) => event.preventDefault(); // the body keeps the focus
    button.onclick = () => field.pick(index, " ");
  });
  body.addEventListener("keydown", (event) => {
    const button = buttons[Number(/^Digit(\d)$/.exec(event.code)?.[1]) - 1];
    if (!event.altKey || event.ctrlKey || !button) return;
    event.preventDefault();
    button.click();
  });

  // A field reads the profile when it opens, so each of these opens a new one.
  const changeProfile = (change: () => Promise<string>) => async () => {
    say(await change().catch((error: Error) => error.message));
    field.detach();
    field = await attach();
    body.focus();
  };
  byId("learn").onclick = changeProfile(async () => {
    const { to, subject, previous } = await readContext(composer);
    if (!(await composer.learn(body.value, { to, subject, previous }))) {
      return "Not learned: this mail is known already, or has no words of yours.";
    }
    body.value = "";
    return "Learned, in this browser only. Nothing was sent.";
  });
  byId("forget").onclick = changeProfile(async () => {
    await composer.profile!.erase();
    return "Everything learned is forgotten.";
  });
  byId("learn").disabled = byId("forget").disabled = false;
  say("Ready. Nothing you type leaves this page.");
}

main().catch((error: Error) => say(error.message, "failed"));
