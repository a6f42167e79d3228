// A profile in IndexedDB, which the tabs of an origin share. The core cannot wait for a database,
// so it works on a copy of the files, and all that one visit changes is stored in one transaction.
import { ComposeError } from "../errors.js";
import type { Shelf } from "./shelf.js";

// The layout of every release: one record for each file, under the database's name and its own.
const VERSION = 21;
const STORE = "FILE_DATA";
const BY_TIME = "timestamp";

interface Stored {
  timestamp: Date; // later with each change, so that an unchanged file need not be read
  contents: Uint8Array;
}

function resultOf<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function openDatabase(name: string): Promise<IDBDatabase> {
  const request = indexedDB.open(name, VERSION);
  request.onupgradeneeded = () =>
    request.result.createObjectStore(STORE).createIndex(BY_TIME, BY_TIME);
  return resultOf(request);
}

export class DatabaseShelf implements Shelf {
  readonly #profile: string;
  readonly #name: string; // of the database, the lock and the channel
  readonly #channel: BroadcastChannel;
  #stored = new Map<string, Stored>();
  readonly #changes = new Map<string, Uint8Array | null>();
  #lock: "absent" | "free" | "taken" = "absent"; // the core may take it only during a visit
  #mayHaveErased = false;

  /** `onErased` is called when another tab may have forgotten something. */
  constructor(profile: string, onErased: () => void) {
    if (!navigator.locks) {
      throw new ComposeError("profile", "A profile needs a page from https or localhost.");
    }
    this.#profile = profile;
    this.#name = `/edge-compose/profile-${encodeURIComponent(profile)}`;
    this.#channel = new BroadcastChannel(this.#name);
    this.#channel.onmessage = onErased;
  }

  name(): string {
    return this.#profile;
  }

  create(): void {}

  read(file: string, from: number, into: Uint8Array): ReturnType<Shelf["read"]> {
    const bytes = this.#bytesOf(file);
    if (!bytes) return null;
    const piece = bytes.subarray(from, from + into.length);
    into.set(piece);
    return { read: piece.length, file: bytes.length };
  }

  append(file: string, size: number, bytes: Uint8Array): void {
    const longer = new Uint8Array(size + bytes.length);
    longer.set(this.#bytesOf(file)?.subarray(0, size) ?? []);
    longer.set(bytes, size);
    this.#changes.set(file, longer);
  }

  overwrite(file: string, bytes: Uint8Array): void {
    const changed = this.#changes.get(file) ?? this.#bytesOf(file)!.slice();
    changed.set(bytes);
    this.#changes.set(file, changed);
  }

  replace(file: string, successor: string): void {
    this.#changes.set(file, this.#bytesOf(successor));
    this.remove(successor);
  }

  remove(file: string): void {
    if (!this.#bytesOf(file)) return;
    this.#changes.set(file, null);
    this.#mayHaveErased = true;
  }

  tryLock(): boolean {
    if (this.#lock !== "free") return false;
    this.#lock = "taken";
    return true;
  }

  unlock(): void {
    this.#lock = "free";
  }

  async visit<T>(work: () => T, onUndone: () => void): Promise<T> {
    return await navigator.locks.request(this.#name, { ifAvailable: true }, async (lock) => {
      // It is open only for a visit, since the page or the browser may delete it at any time.
      const database = await openDatabase(this.#name);
      try {
        await this.#load(database);
        this.#lock = lock ? "free" : "absent";
        const result = work();
        this.#lock = "absent";
        await this.#commit(database).catch((error) => {
          onUndone();
          throw error;
        });
        return result;
      } finally {
        database.close();
      }
    });
  }

  async pause(): Promise<void> {
    await navigator.locks.request(this.#name, () => {});
  }

  /** Or its channel would keep it, and all that `onErased` refers to, in memory. */
  close(): void {
    this.#channel.close();
  }

  #keyOf(file: string): string {
    return `${this.#name}/${file}`;
  }

  #bytesOf(file: string): Uint8Array | null {
    const changed = this.#changes.get(file);
    return changed !== undefined
      ? changed
      : (this.#stored.get(this.#keyOf(file))?.contents ?? null);
  }

  async #load(database: IDBDatabase): Promise<void> {
    const store = database.transaction(STORE).objectStore(STORE);
    const stored = new Map<string, Stored>();
    const listing = store.index(BY_TIME).openKeyCursor();
    for (let cursor; (cursor = await resultOf(listing)); cursor.continue()) {
      const key = cursor.primaryKey as string;
      const known = this.#stored.get(key);
      const isKnown = known && indexedDB.cmp(known.timestamp, cursor.key) === 0;
      stored.set(key, isKnown ? known : await resultOf<Stored>(store.get(key)));
    }
    this.#stored = stored;
  }

  async #commit(database: IDBDatabase): Promise<void> {
    const changes = [...this.#changes];
    const mayHaveErased = this.#mayHaveErased;
    this.#changes.clear();
    this.#mayHaveErased = false;
    if (changes.length === 0) return;
    const stored = new Map(this.#stored);
    const times = [...stored.values()].map(({ timestamp }) => timestamp.getTime() + 1);
    const timestamp = new Date(Math.max(Date.now(), ...times));
    const transaction = database.transaction(STORE, "readwrite", { durability: "strict" });
    const store = transaction.objectStore(STORE);
    try {
      for (const [file, contents] of changes) {
        const key = this.#keyOf(file);
        if (contents) {
          stored.set(key, { timestamp, contents });
          store.put({ timestamp, contents }, key);
        } else {
          stored.delete(key);
          store.delete(key);
        }
      }
    } catch (error) {
      transaction.abort(); // or the files before this one would be stored
      throw error;
    }
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    this.#stored = stored;
    if (mayHaveErased) this.#channel.postMessage(null);
  }
}
