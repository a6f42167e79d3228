import { checked } from "../errors.js";
import type { MirrorCore } from "../mirror.js";
import type { Reply } from "../types.js";
import type { Around } from "./field.js";

/** Of the lines above and below the cursor's. More would hold up a key. */
const FARTHEST = 4000;

const wordsOf = (text: string) => text.normalize().replace(/\s+/g, "");

/** The lines above the cursor's, its start, its rest, and the lines below. */
function byLines([before, after]: Around): [string, string, string, string] {
  const start = before.lastIndexOf("\n") + 1;
  const end = after.includes("\n") ? after.indexOf("\n") : after.length;
  return [before.slice(0, start), before.slice(start), after.slice(0, end), after.slice(end)];
}

/** Tells the writer's own text in a field from quotes and signatures, as the core cuts a mail. */
export class Draft {
  readonly #core: MirrorCore;
  /** What happens inside a line changes no part's bounds, but for a quote's mark at its start. */
  #cutFor: string[] = [];
  /** The writer's own lines, above and below the cursor's. */
  #own: Around | null = null;
  sender = "";
  /** Of what is not the writer's, as last seen. It changes when a quote comes or goes. */
  foreignSize = 0;

  constructor(core: MirrorCore) {
    this.#core = core;
  }

  /** Null if the cursor is in a quote, in the line that introduces it, or in a signature. */
  ownOf(around: Around): Around | null {
    const [above, start, rest, below] = byLines(around);
    const cutFor = [above, start[0] ?? `\n${rest[0] ?? ""}`, below];
    if (cutFor.some((text, index) => text !== this.#cutFor[index])) {
      this.#cutFor = cutFor;
      this.#own = this.#cut(above, start, rest, below);
      if (this.#own) this.foreignSize = above.length + below.length - this.#own.join("").length;
    }
    return this.#own && [this.#own[0] + start, rest + this.#own[1]];
  }

  replyOf(whole: string): Reply {
    return checked(this.#core.readReply(whole.toWellFormed(), this.sender));
  }

  #cut(allAbove: string, start: string, rest: string, allBelow: string): Around | null {
    // Half a line of a quote would pass for the writer's.
    const first = allAbove.slice(0, -FARTHEST).lastIndexOf("\n") + 1;
    const [above, below] = [
      allAbove.slice(first).slice(-2 * FARTHEST),
      allBelow.slice(0, FARTHEST),
    ];
    const before = (above + start.slice(0, FARTHEST)).toWellFormed();
    const after = (rest.slice(0, FARTHEST) + below).toWellFormed();
    const own = checked(this.#core.ownText(before, after, this.sender));
    if (!own) return null;
    const [ownAbove, , , ownBelow] = byLines(own);
    // The core's is normalised, and an edit must name the text as the field spells it.
    return [
      wordsOf(ownAbove) === wordsOf(above) ? allAbove : ownAbove,
      wordsOf(ownBelow) === wordsOf(below) ? allBelow : ownBelow,
    ];
  }
}
