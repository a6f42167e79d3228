import { readFile } from "node:fs/promises";
import { parentPort } from "node:worker_threads";

import { Engine } from "./engine.js";
import { FolderShelf } from "./folder_shelf.js";

const port = parentPort!;
const engine = new Engine({
  post: (message) => port.postMessage(message),
  defer: setImmediate,
  withBundle: async (path, open) => open(new Blob([await readFile(path)])),
  openShelf: (folder) => new FolderShelf(folder),
});
port.on("message", (message) => engine.receive(message));
