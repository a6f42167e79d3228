// Plays the steps of calls_script.py through the npm package, whose `dist` is the argument.
import { join } from "node:path";
import { performance } from "node:perf_hooks";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";

const { Composer } = await import(pathToFileURL(join(process.argv[2], "node.js")));

let composer, session, context, edit;
let text = "";

// Those that give a number have it checked.
const steps = {
  async open(bundle, profile, power, ...keys) {
    const places = new Map(keys.map((key) => [key[0], key.slice(1).split(" ").map(Number)]));
    composer = await Composer.open({ bundle, profile, power, keyboard: places.size ? places : "" });
  },
  close: () => composer.close(),
  // The package has no drafts. Each call takes the context, and reads it again.
  draft(subject, previous, to) {
    context = { subject, previous, to };
  },
  session(subject, previous, to, bar) {
    const options = { candidates: Number(bar), correct: bar !== "0", onChange() {} };
    session = composer.session({ subject, previous, to, ...options });
  },
  leave() {
    session?.close();
    text = "";
  },
  write(more) {
    text += more;
  },
  suggest: async () => (await composer.suggest(text, context))?.words.length,
  rank: async (...options) => (await composer.rank(text, options, context)).length,
  edit: () => session.edit(text),
  async wait() {
    const { ghost, candidates } = await session.settled();
    return candidates.length + (ghost?.words.length ?? 0);
  },
  press(key, x, y) {
    edit = session.press(key, [Number(x), Number(y)]);
  },
  apply() {
    text = text.slice(0, text.length - edit.replaces) + edit.text;
  },
  sleep: (ms) => setTimeout(Number(ms)),
  learn: (subject, previous, to, body) => composer.learn(body, { subject, previous, to }),
  forget: (name) => composer.forget(name),
  merge: async (path) => (await composer.profile.merge(path)).mails,
};

for await (const line of createInterface({ input: process.stdin })) {
  const reply = [];
  for (const step of line.replaceAll("\v", "\n").split("\f")) {
    const [call, ...given] = step.split("\t");
    const start = performance.now();
    const count = await steps[call](...given);
    reply.push(performance.now() - start, Number(count ?? 0));
  }
  process.stdout.write(`${reply.join(" ")}\n`);
}
