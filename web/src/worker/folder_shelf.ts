// A profile in a folder, for Node. Programs in other languages may use it at the same time.
import * as fs from "node:fs";
import { join, resolve } from "node:path";

import { tryLock, waitForLock } from "./file_lock.js";
import type { Shelf } from "./shelf.js";

const { O_RDONLY, O_RDWR, O_CREAT, O_NONBLOCK = 0 } = fs.constants;
const LOCK = "memory.lock";
const IS_WINDOWS = process.platform === "win32";
const REPLACING = { tries: 100, pauseMs: 10 };

function withFile<T>(path: string, flags: number, use: (descriptor: number) => T): T {
  const descriptor = fs.openSync(path, flags | O_NONBLOCK, 0o600); // a pipe must not hang it
  try {
    return use(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

function unlessMissing<T>(call: () => T): T | null {
  try {
    return call();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return null;
    throw error;
  }
}

function writeAll(descriptor: number, at: number, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length;) {
    done += fs.writeSync(descriptor, bytes, done, bytes.length - done, at + done);
  }
}

/** Windows refuses while a reader or a virus scanner has the file open, which is for a moment. */
function rename(from: string, to: string): void {
  for (let tries = IS_WINDOWS ? REPLACING.tries : 1; ;) {
    try {
      return fs.renameSync(from, to);
    } catch (error) {
      if (--tries === 0) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, REPLACING.pauseMs);
    }
  }
}

export class FolderShelf implements Shelf {
  readonly #folder: string;
  #lock: number | null = null;
  #awaited: number | null = null; // a lock that `pause` has won, for the next visit

  constructor(folder: string) {
    this.#folder = resolve(folder);
  }

  name(): string {
    return this.#folder;
  }

  create(): void {
    fs.mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
  }

  read(file: string, from: number, into: Uint8Array): ReturnType<Shelf["read"]> {
    const readAll = (descriptor: number) => {
      let read = 0;
      for (let count = 1; count > 0 && read < into.length; read += count) {
        count = fs.readSync(descriptor, into, read, into.length - read, from + read);
      }
      return { read, file: fs.fstatSync(descriptor).size };
    };
    return unlessMissing(() => withFile(this.#path(file), O_RDONLY, readAll));
  }

  append(file: string, size: number, bytes: Uint8Array): void {
    withFile(this.#path(file), O_RDWR | O_CREAT, (descriptor) => {
      fs.ftruncateSync(descriptor, size);
      writeAll(descriptor, size, bytes);
      fs.fsyncSync(descriptor);
    });
  }

  overwrite(file: string, bytes: Uint8Array, isLasting: boolean): void {
    withFile(this.#path(file), O_RDWR, (descriptor) => {
      writeAll(descriptor, 0, bytes);
      if (isLasting) fs.fsyncSync(descriptor);
    });
  }

  replace(file: string, successor: string): void {
    rename(this.#path(successor), this.#path(file));
    this.#syncFolder();
  }

  remove(file: string): void {
    unlessMissing(() => {
      fs.unlinkSync(this.#path(file));
      this.#syncFolder();
    });
  }

  tryLock(): boolean {
    if (this.#lock !== null) return false;
    this.#lock = this.#awaited ?? tryLock(this.#path(LOCK));
    this.#awaited = null;
    return this.#lock !== null;
  }

  unlock(): void {
    const lock = this.#lock!;
    this.#lock = null;
    fs.closeSync(lock);
  }

  async visit<T>(work: () => T): Promise<T> {
    try {
      return work();
    } finally {
      if (this.#awaited !== null) fs.closeSync(this.#awaited);
      this.#awaited = null;
    }
  }

  async pause(): Promise<void> {
    this.#awaited = await waitForLock(this.#path(LOCK));
  }

  #path(file: string): string {
    return join(this.#folder, file);
  }

  #syncFolder(): void {
    try {
      if (!IS_WINDOWS) withFile(this.#folder, O_RDONLY, fs.fsyncSync); // NTFS journals its folders
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EINVAL") throw error; // some systems cannot
    }
  }
}
