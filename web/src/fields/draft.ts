import { checked } from "../errors.js";
import type { MirrorCore } from "../mirror.js";
import type { Reply } from "../types.js";
import type { Around } from "./field.js";

/** Of a field's text on each side of the cursor. More would hold up a key. */
const FARTHEST = 20_000;

const wordsOf = (text: string) => text.normalize().split(/\s+/).join("");

/** Tells the writer's own text in a field from quotes and signatures, as the core cuts a mail. */
export class Draft {
  readonly #core: MirrorCore;
  // Typing along a line changes no part's bounds. So they are found again only if these change.
  #above?: string;
  #after?: string;
  #own: Around | null = null;
  sender = "";
  /** Of what is not the writer's, as last seen. It changes when a quote comes or goes. */
  foreignSize = 0;

  constructor(core: MirrorCore) {
    this.#core = core;
  }

  /** Null if the cursor is in a quote, in the line that introduces it, or in a signature. */
  ownOf([before, after]: Around): Around | null {
    const start = before.lastIndexOf("\n") + 1;
    const above = before.slice(0, start + 1); // with the place of a quote's mark
    if (above !== this.#above || after !== this.#after) {
      [this.#above, this.#after] = [above, after];
      this.#own = this.#cut(before.slice(0, start), before.slice(start), after);
      if (this.#own) this.foreignSize = start + after.length - this.#own.join("").length;
    }
    return this.#own && [this.#own[0] + before.slice(start), this.#own[1]];
  }

  replyOf(whole: string): Reply {
    return checked(this.#core.readReply(whole.toWellFormed(), this.sender));
  }

  /** The own text above the cursor's line, and after the cursor. */
  #cut(lines: string, line: string, after: string): Around | null {
    const [above, below] = [lines.slice(-FARTHEST), after.slice(0, FARTHEST)];
    const [start, rest] = [(above + line).slice(-FARTHEST), below].map((text) =>
      text.toWellFormed(),
    );
    const own = checked(this.#core.ownText(start!, rest!, this.sender));
    if (!own) return null;
    const ownAbove = own[0].slice(0, own[0].lastIndexOf("\n") + 1);
    // The core's is normalised, and an edit must name the text as the field spells it.
    const spelled = (cut: string, text: string) => (wordsOf(cut) === wordsOf(text) ? text : cut);
    return [spelled(ownAbove, above), spelled(own[1], below)];
  }
}
