import type { StartThread } from "./link.js";

/** For a browser's worker. */
export function threadIn(start: () => Worker): StartThread {
  return (receive, fail) => {
    const worker = start();
    worker.onmessage = (event) => receive(event.data);
    worker.onerror = fail;
    return {
      post: (message) => worker.postMessage(message),
      keepAlive() {},
      end: () => worker.terminate(),
    };
  };
}
