import type { ToPage } from "../../src/protocol.js";
import { DatabaseShelf } from "../../src/worker/database_shelf.js";
import { Engine } from "../../src/worker/engine.js";
import { TypingShelf } from "./typing_shelf.js";

/** One engine has the model and serves the fields. Others have no model, and edit the profile. */
export type Role = "typing" | "editing";

export interface RunningEngine {
  engine: Engine;
  /** Lets go of all that would keep its memory. */
  stop(): void;
}

/** As a stream: a real Blob would be a second copy in memory until it is collected. */
async function readBundle(address: string): Promise<Blob> {
  const [{ bytes }, { body }] = await Promise.all([
    fetch("/bundle.json").then((response) => response.json()),
    fetch(address),
  ]);
  return { size: bytes, stream: () => body } as Blob;
}

export function startEngine(role: Role, post: (message: ToPage) => void): RunningEngine {
  // A timer would be held back by 4 ms.
  const tasks: (() => void)[] = [];
  const { port1: runner, port2: bell } = new MessageChannel();
  runner.onmessage = () => tasks.shift()?.();
  let shelf: DatabaseShelf | undefined;
  const Shelf = role === "typing" ? TypingShelf : DatabaseShelf;
  const engine = new Engine({
    post,
    defer: (task) => bell.postMessage(tasks.push(task)),
    withBundle: async (address, open) => open(await readBundle(address)),
    openShelf: (profile, onErased) => (shelf = new Shelf(profile, onErased)),
  });
  return {
    engine,
    stop() {
      runner.close();
      shelf?.close();
    },
  };
}
