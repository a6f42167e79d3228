import type { Layout } from "../protocol.js";
import type { Keyboard } from "../types.js";
import * as check from "./checks.js";

/** Checks only the types. The core knows what makes a keyboard. */
export function layoutOf(keyboard: Keyboard): Layout {
  if (typeof keyboard === "string") return check.text("keyboard", keyboard);
  if (typeof keyboard !== "object" || keyboard === null || Array.isArray(keyboard)) {
    check.refuse("keyboard", "must be rows of keys in a string, or map each key to its place.");
  }
  const keys = keyboard instanceof Map ? [...keyboard] : Object.entries(keyboard);
  return keys.map(([key, place]) => ({
    key: check.text("Each key of keyboard", key),
    place: check.numbers("Each place of keyboard", place, ["x", "y", "width", "height"]),
  }));
}
