import type { Answer, Move } from "../protocol.js";

/** All but the later words of the ghost text. */
function gistOf({ view, late }: Answer): string {
  return JSON.stringify([
    view.pending,
    view.ghost?.words[0],
    view.candidates,
    view.correction,
    late,
  ]);
}

/** Decides which of a session's answers its page must get. Each costs the page's own thread time. */
export class News {
  #gist = "";
  #ghost?: string;
  #isHeldBack = false;

  /** The page's mirror has made the same move, and so shows the same until an answer comes. */
  followsMove(move: Move, answer: Answer): boolean {
    const isKnown =
      !this.#isHeldBack &&
      answer.late.length === 0 &&
      (answer.view.pending || (move.move === "press" && move.isSettled));
    this.#note(answer);
    return !isKnown;
  }

  /** A phrase's later words come together, or with the next key, since each would cost a frame. */
  followsStep(answer: Answer): boolean {
    const isNews = !answer.view.pending || gistOf(answer) !== this.#gist;
    if (isNews) this.#note(answer);
    else this.#isHeldBack = answer.view.ghost?.text !== this.#ghost;
    return isNews;
  }

  #note(answer: Answer): void {
    this.#gist = gistOf(answer);
    this.#ghost = answer.view.ghost?.text;
    this.#isHeldBack = false;
  }
}
