// How long a key waits for all of its answer.
import type { View } from "../browser.js";
import { setText } from "../fields/field.js";
import { body, byId } from "./page.js";

const TIMES_KEPT = 200;

const times: number[] = [];
let keyTime: number | null = null;

export function timeKeys(): void {
  // It must come before the attachment's own listener, which may answer at once.
  const note = (event: Event) => (keyTime = event.target === body ? performance.now() : null);
  document.addEventListener("input", note, { capture: true });
}

export function showTime(view: View): void {
  if (keyTime === null || view.pending) return;
  times.splice(0, times.push(performance.now() - keyTime) - TIMES_KEPT);
  keyTime = null;
  const median = times.toSorted((a, b) => a - b)[times.length >> 1]!;
  setText(byId("time"), `${times.at(-1)!.toFixed(0)} ms`);
  setText(byId("median"), `${median.toFixed(0)} ms`);
}
