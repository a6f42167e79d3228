// writer.py, for the npm package.
import { createInterface } from "node:readline";

import { Composer } from "../../web/dist/node.js";

const composer = await Composer.open({ bundle: process.argv[2], profile: process.argv[3] });
console.log("ready");
for await (const line of createInterface(process.stdin)) {
  const text = line.slice(line.indexOf(" ") + 1);
  if (line.startsWith("learn ")) {
    console.log((await composer.learn(text)) ? "stored" : "skipped");
  } else {
    await composer.forget(text);
    console.log("forgotten");
  }
}
await composer.close();
