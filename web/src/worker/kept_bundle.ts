// A bundle is kept in the browser's Cache Storage, and downloaded again only when it has changed.
import { ComposeError } from "../errors.js";

type OnProgress = (loaded: number, total: number) => void;

const PROGRESS_STEP = 1 << 20;
const PATIENCE_MS = 3000;
/** The headers that tell two editions apart, and those that ask a server about them. */
const VALIDATORS = { ETag: "If-None-Match", "Last-Modified": "If-Modified-Since" };

const ignore = () => undefined;

function request(address: string, options?: RequestInit): Promise<Response> {
  return fetch(address, { ...options, cache: "no-store" }); // or it would be kept twice
}

function validatorsOf({ headers }: Response): [string, string][] {
  return Object.keys(VALIDATORS)
    .filter((name) => headers.has(name))
    .map((name) => [name, headers.get(name)!]);
}

/** The server's response, unless it has the kept edition or does not answer. */
async function newerThan(kept: Response, address: string): Promise<Response | undefined> {
  const headers = new Headers();
  // Another origin would have to allow these headers. There the response is compared instead.
  if (new URL(address).origin === location.origin) {
    for (const [name, question] of Object.entries(VALIDATORS)) {
      const value = kept.headers.get(name);
      if (value) headers.set(question, value);
    }
  }
  const control = new AbortController();
  const timer = setTimeout(() => control.abort(), PATIENCE_MS);
  const response = await request(address, { headers, signal: control.signal }).catch(ignore);
  clearTimeout(timer);
  if (!response?.ok) return undefined;
  const edition = validatorsOf(kept).join();
  if (!edition || edition !== validatorsOf(response).join()) return response;
  control.abort();
  return undefined;
}

async function download(response: Response, onProgress: OnProgress): Promise<Blob> {
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
  const isPacked = response.headers.has("Content-Encoding");
  const total = isPacked ? 0 : Number(response.headers.get("Content-Length"));
  let loaded = 0;
  let told = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(part, stream) {
      stream.enqueue(part);
      loaded += part.length;
      if (loaded - told >= PROGRESS_STEP) onProgress((told = loaded), total);
    },
    flush: () => onProgress(loaded, loaded),
  });
  return new Response(response.body.pipeThrough(counter)).blob();
}

/** False where another copy of the bundle might open. */
async function succeeds(opening: () => Promise<void>): Promise<boolean> {
  try {
    await opening();
    return true;
  } catch (error) {
    if (error instanceof ComposeError && error.kind !== "bundle") throw error;
    return false;
  }
}

/** Storage may be missing, forbidden or full. That only costs a download at the next start. */
export async function withKeptBundle(
  address: string,
  open: (bundle: Blob) => Promise<void>,
  onProgress: OnProgress,
): Promise<void> {
  const cache = await globalThis.caches?.open("edge-compose").catch(ignore);
  const kept = await cache?.match(address).catch(ignore);
  const openAndKeep = async (response: Response) => {
    const bundle = await download(response, onProgress);
    await open(bundle);
    // It takes the place of a damaged copy, and of editions that differ only in their query.
    await cache
      ?.delete(address, { ignoreSearch: true })
      .then(() => cache.put(address, new Response(bundle, { headers: validatorsOf(response) })))
      .catch(ignore);
  };
  if (kept) {
    const newer = await newerThan(kept, address);
    if (newer && (await succeeds(() => openAndKeep(newer)))) return;
    if (await succeeds(async () => open(await kept.blob()))) return;
  }
  await openAndKeep(await request(address));
}
