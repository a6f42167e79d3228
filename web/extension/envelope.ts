import type { Envelope } from "./messages.js";

/** Each string is one `Name <address>`, or a list of them. */
export interface Headers {
  subject: string;
  from: string;
  to: string[];
  /** With Bcc. */
  cc: string[];
}

function peopleIn(lists: string[]): string[] {
  const people = lists.flatMap((list) => list.match(/(?:"(?:\\.|[^"\\])*"|[^,;])+/g) ?? []);
  return people.map((one) => one.replace(/\s+/g, " ").trim()).filter(Boolean);
}

function addressOf(person: string): string {
  return (/<([^<>]*)>\s*$/.exec(person)?.[1] ?? person).toLowerCase();
}

/** `name` is the writer's, for a `from` that is only an address. */
export function envelopeOf({ subject, from, to, cc }: Headers, name: string): Envelope {
  const isNamed = from.replace(/\S*@\S*/, "").trim() !== "";
  // A copy to oneself would put the same person on every mail.
  const copied = peopleIn(cc).filter((one) => addressOf(one) !== addressOf(from));
  return {
    subject,
    to: peopleIn(to).join(", ") + (copied.length > 0 ? `\nCc: ${copied.join(", ")}` : ""),
    sender: isNamed ? from : name || from,
  };
}
