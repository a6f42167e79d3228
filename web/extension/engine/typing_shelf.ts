import { DatabaseShelf } from "../../src/worker/database_shelf.js";

/** What the model has made of the stored mails, which would take minutes to make again. */
const CACHE = "memory.keys";

function check(file: string): void {
  if (!file.startsWith(CACHE)) throw new Error("typing writes nothing");
}

/**
 * The profile as the fields have it. A draft may never be sent, or be encrypted, so nothing of it
 * is stored. The core takes this for a disk that is full, and goes on.
 */
export class TypingShelf extends DatabaseShelf {
  override append(file: string, size: number, bytes: Uint8Array): void {
    check(file);
    super.append(file, size, bytes);
  }

  override overwrite(file: string, bytes: Uint8Array): void {
    check(file);
    super.overwrite(file, bytes);
  }

  override replace(file: string, successor: string): void {
    check(file);
    super.replace(file, successor);
  }
}
