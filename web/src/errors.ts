export type ErrorKind = "state" | "input" | "bundle" | "device" | "profile" | "memory" | "internal";

/** The message names the cause and the remedy, and never holds the user's text. */
export class ComposeError extends Error {
  override readonly name = "ComposeError";

  constructor(
    readonly kind: ErrorKind,
    message: string,
  ) {
    super(message);
  }
}

/** An error as it crosses from the core, or between threads. */
export interface Fault {
  fault: ErrorKind;
  message: string;
  /** Another writer has the profile, and the call has changed nothing. */
  isBusy?: true;
}

export function isFault(value: unknown): value is Fault {
  return typeof value === "object" && value !== null && "fault" in value;
}

export function checked<T>(result: T | Fault): T {
  if (isFault(result)) throw new ComposeError(result.fault, result.message);
  return result;
}

export function faultOf(error: unknown): Fault {
  if (error instanceof ComposeError) return { fault: error.kind, message: error.message };
  return { fault: "internal", message: "The library met an unexpected fault. Please report it." };
}

/** For a call of the platform's that sees none of the user's text, so that its message is safe. */
export async function explained<T>(kind: ErrorKind, what: string, call: Promise<T>): Promise<T> {
  try {
    return await call;
  } catch (error) {
    if (error instanceof ComposeError) throw error;
    throw new ComposeError(kind, `${what}: ${(error as Error | null)?.message ?? "it failed"}`);
  }
}
