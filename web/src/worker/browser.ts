import { Engine } from "./engine.js";
import { DatabaseShelf } from "./database_shelf.js";
import { withKeptBundle } from "./kept_bundle.js";

// A timer would be held back by 4 ms, or by a second in a hidden tab.
const deferred: (() => void)[] = [];
const loop = new MessageChannel();
loop.port1.onmessage = () => deferred.shift()?.();

const engine = new Engine({
  post: (message) => postMessage(message),
  defer(task) {
    deferred.push(task);
    loop.port2.postMessage(null);
  },
  withBundle: (address, open) =>
    withKeptBundle(address, open, (loaded, total) => postMessage({ loaded, total })),
  openShelf: (profile, onErased) => new DatabaseShelf(profile, onErased),
});
addEventListener("message", (event) => engine.receive(event.data));
