// Where a profile is kept. The core decides what is written, and in which order.

/** The core's Storage, which native/sources/profile/storage.h describes. No call is async. */
export interface Files {
  name(): string;
  create(): void;
  /** Gives the bytes that were read and those of the file, or null if there is no file. */
  read(file: string, from: number, into: Uint8Array): { read: number; file: number } | null;
  append(file: string, size: number, bytes: Uint8Array): void;
  overwrite(file: string, bytes: Uint8Array, isLasting: boolean): void;
  replace(file: string, successor: string): void;
  remove(file: string): void;
  tryLock(): boolean;
  unlock(): void;
}

export interface Shelf extends Files {
  /**
   * Runs `work` on the files as they are now, and waits for no other writer. What it wrote is
   * stored when this resolves. If that fails, the files are as before, and `onUndone` is called.
   */
  visit<T>(work: () => T, onUndone: () => void): Promise<T>;
  /** Resolves when the lock is worth another try, for which a visit must follow. */
  pause(): Promise<void>;
}

export type FileCall = (
  member: keyof Files,
  ...given: unknown[]
) => { result: unknown } | { failure: string };

/** The core cannot catch what JavaScript throws. No such message holds the user's text. */
export function fileCallOf(files: Files): FileCall {
  return (member, ...given) => {
    try {
      return { result: Reflect.apply(files[member], files, given) };
    } catch (error) {
      return { failure: (error as Error).message };
    }
  };
}
