// JavaScript's callers have no compiler to check their arguments.
import { ComposeError } from "../errors.js";

const LARGEST_TEXT = 16 << 20;

export function refuse(name: string, problem: string): never {
  throw new ComposeError("input", `${name} ${problem}`);
}

/** With `keep`, only so many units are read: from the end, if it is negative. */
export function text(name: string, value: unknown, keep?: number): string {
  if (typeof value !== "string") refuse(name, "must be a string.");
  const kept = keep === undefined ? value : keep < 0 ? value.slice(keep) : value.slice(0, keep);
  if (kept.length > LARGEST_TEXT) refuse(name, "is over 16 MiB. Pass only the part that matters.");
  return kept.toWellFormed();
}

export function texts(name: string, value: unknown): string[] {
  if (!Array.isArray(value)) refuse(name, "must be an array of strings.");
  return value.map((one) => text(`Each of ${name}`, one));
}

export function count(name: string, value: unknown, least: number): number | undefined {
  if (value === undefined) return undefined;
  if (!Number.isInteger(value) || (value as number) < least) {
    refuse(name, `must be a whole number of ${least} or more.`);
  }
  return Math.min(value as number, LARGEST_TEXT);
}

export function number(name: string, value: unknown): number | undefined {
  if (value !== undefined && typeof value !== "number") refuse(name, "must be a number.");
  return value;
}

export function numbers(name: string, value: unknown, parts: string[]): number[] {
  const isList = Array.isArray(value) && value.length === parts.length;
  if (!isList || ![...value].every(Number.isFinite)) {
    refuse(name, `must be finite numbers: [${parts.join(", ")}].`);
  }
  return [...value];
}

/** The first choice is the default. */
export function choice<T>(name: string, value: T | undefined, ...choices: [T, ...T[]]): T {
  if (value !== undefined && !choices.includes(value)) {
    refuse(name, `must be ${choices.map((one) => JSON.stringify(one)).join(" or ")}.`);
  }
  return value ?? choices[0];
}

/** A misspelt `field` must not leave a field unprotected. */
export function noOthers(options: object): void {
  for (const name of Object.keys(options)) refuse(name, "is not an option. Check its spelling.");
}
