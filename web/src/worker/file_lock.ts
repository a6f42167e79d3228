// The system's lock on a file, as File::try_lock takes it in native code. The system frees it when
// its holder ends, and never before. So nobody has to judge whether a holder is still alive.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, constants, openSync } from "node:fs";
import { setTimeout } from "node:timers/promises";

const OPEN = constants.O_RDWR | constants.O_CREAT | (constants.O_NONBLOCK ?? 0);
const PAUSE_MS = 2;
const env = { PATH: ["/usr/bin", "/bin", process.env.PATH].filter(Boolean).join(":") };

/** Flags that lock a file as it opens. Node passes them on, but has no names for them. */
const LOCKING: Partial<Record<NodeJS.Platform, { flag: number; ifHeld: string }>> = {
  darwin: { flag: 0x20, ifHeld: "EAGAIN" }, // O_EXLOCK, which is flock's lock
  win32: { flag: 0x10000000, ifHeld: "EBUSY" }, // libuv's UV_FS_O_EXLOCK: it is not shared
};

/** The lock belongs to the open file, so it stays ours when the program that took it has ended. */
function tryFlock(descriptor: number): boolean {
  const { error, status, signal, stderr } = spawnSync("flock", ["-n", "0"], {
    stdio: [descriptor, "ignore", "pipe"],
    env,
    encoding: "utf8",
  });
  if (error) {
    throw new Error(`Node locks it with flock, from util-linux or BusyBox: ${error.message}`);
  }
  if (status === 0) return true;
  if (signal || (status === 1 && !stderr)) return false;
  throw new Error(stderr.trim());
}

/** Gives a descriptor that holds the lock until it is closed, or null if another holds it. */
export function tryLock(path: string): number | null {
  const locking = LOCKING[process.platform];
  if (locking) {
    try {
      return openSync(path, OPEN | locking.flag, 0o600);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === locking.ifHeld) return null;
      throw error;
    }
  }
  const descriptor = openSync(path, OPEN, 0o600);
  let isHeld = false;
  try {
    isHeld = tryFlock(descriptor);
    return isHeld ? descriptor : null;
  } finally {
    if (!isHeld) closeSync(descriptor);
  }
}

/** The same after a wait. Where a try starts a program, trying again and again would be slow. */
export async function waitForLock(path: string): Promise<number | null> {
  if (LOCKING[process.platform]) return setTimeout(PAUSE_MS, null);
  const descriptor = openSync(path, OPEN, 0o600);
  let status;
  try {
    [status] = await once(
      spawn("flock", ["0"], { stdio: [descriptor, "ignore", "ignore"], env }),
      "exit",
    );
    return status === 0 ? descriptor : null;
  } finally {
    if (status !== 0) closeSync(descriptor);
  }
}
