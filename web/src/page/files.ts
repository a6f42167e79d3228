// Where a browser finds the package's own files, wherever a bundler or a host has put them.
import { ComposeError } from "../errors.js";

/** Vite 7's development server moves the package's script there, and leaves its files behind. */
export function unmoved(file: URL): URL {
  return new URL(
    file.href.replace("/node_modules/.vite/deps/", "/node_modules/edge-compose/dist/"),
  );
}

function isOfOtherOrigin(file: URL): boolean {
  return file.protocol.startsWith("http") && file.origin !== globalThis.origin;
}

export async function fetchModule(file: URL): Promise<ArrayBuffer> {
  const response = await fetch(file).catch((error: Error) => {
    const advice = isOfOtherOrigin(file) ? " Its server must allow this page by CORS." : "";
    throw new ComposeError("device", `Cannot fetch ${file} (${error.message}).${advice}`);
  });
  // A server for single-page sites answers every unknown address with its page.
  if (response.status === 404 || response.headers.get("Content-Type")?.startsWith("text/html")) {
    throw new ComposeError(
      "device",
      `The server does not have ${file}. Serve the package's dist folder whole. ` +
        'With Vite, set optimizeDeps: { exclude: ["edge-compose"] }.',
    );
  }
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.arrayBuffer();
}

/**
 * Bundlers rewrite `new Worker(new URL(...))` only as a whole, and tell its address to nobody but
 * `Worker`. So something else stands in for that, for the length of one synchronous call.
 */
function argumentsOf(start: () => Worker): [URL, WorkerOptions?] {
  const real = Worker;
  globalThis.Worker = Array as never;
  try {
    return start() as never;
  } finally {
    globalThis.Worker = real;
  }
}

/** `start` starts the worker from its usual address. `beside` is any file of the package. */
export function startWorker(start: () => Worker, beside: URL): Worker {
  if (!isOfOtherOrigin(beside) && unmoved(beside).href === beside.href) return start();
  const [address, options] = argumentsOf(start);
  const script = unmoved(address);
  if (!isOfOtherOrigin(script)) return new Worker(script, options);
  // A worker must have the page's origin, but may import from any other.
  const quoted = JSON.stringify(script);
  const source = options?.type === "module" ? `import ${quoted};` : `importScripts(${quoted});`;
  return new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })), options);
}
