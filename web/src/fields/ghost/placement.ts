// Where ghost text goes: in the cursor's line or, where it would cover text, replace it, break a
// word or run against the line's direction, in a chip beside that line.
import type { Suggestion } from "../../types.js";
import type { Box, Line, Look } from "../field.js";

/** With the border. */
export const CHIP_PADDING = { x: 9, y: 3 };
const CHIP_GAP = 4;
const FIRST_LETTER = /\p{L}/u;
const RIGHT_TO_LEFT = /[\p{sc=Arab}\p{sc=Hebr}\p{sc=Syrc}\p{sc=Thaa}\p{sc=Nkoo}]/u;

export interface Row {
  text: string;
  /** Of its letters, in the viewport. */
  box: Box;
}

export interface Placement {
  isChip: boolean;
  isRightToLeft: boolean;
  /** The rows wrap between its sides. */
  box: Box;
  /** Of the first row. */
  indent: number;
  rowHeight: number;
  rows: Row[];
  /** The rows join to these three. The first is the typed start of a word, which a chip repeats. */
  parts: [typed: string, sure: string, unsure: string];
  look: Look;
}

/** What is in sight at a point: the field, something that one can use, or anything else. */
export type Ground = "field" | "control" | "page";

export interface Surroundings {
  widthOf(text: string): number;
  groundAt(x: number, y: number): Ground;
}

function wrap(text: string, indent: number, room: number, { widthOf }: Surroundings): string[] {
  if (!text.includes("\n") && indent + widthOf(text) <= room) return [text];
  const rows = [""];
  for (const word of text.match(/\n| +|[^ \n]+/g) ?? []) {
    const taken = rows.length === 1 ? indent : 0;
    const row = rows.at(-1)!;
    if (word.trim() && (row || taken) && taken + widthOf(row + word) > room) rows.push("");
    rows[rows.length - 1] += word;
    if (word === "\n") rows.push("");
  }
  return rows;
}

type Frame = Omit<Placement, "rows" | "box">;

function stacked(
  frame: Frame,
  texts: string[],
  { left, right, top, bottom }: Box, // of the first row
  { widthOf }: Surroundings,
): Placement {
  const rows = texts.map((text, index) => {
    const [indent, width, down] = [
      index ? 0 : frame.indent,
      widthOf(text),
      index * frame.rowHeight,
    ];
    const start = frame.isRightToLeft ? right - indent - width : left + indent;
    return {
      text,
      box: { left: start, right: start + width, top: top + down, bottom: bottom + down },
    };
  });
  return { ...frame, rows, box: { left, right, top, bottom: rows.at(-1)!.box.bottom } };
}

function inLine(frame: Frame, ghost: Suggestion, line: Line, around: Surroundings) {
  const room = line.right - line.left;
  const used = frame.isRightToLeft ? line.right - line.end : line.end - line.left;
  const indent = Math.min(used, room);
  const texts = wrap(ghost.text, indent, room, around);
  if (!texts[0] && (ghost.fragment || /^\p{P}/u.test(ghost.text))) return null;
  // A browser would not leave the first row empty, but break the word.
  const below = { ...line, top: line.top + frame.rowHeight, bottom: line.bottom + frame.rowHeight };
  const placed = texts[0]
    ? stacked({ ...frame, indent }, texts, line, around)
    : stacked(frame, texts.slice(1), below, around);
  const { left, right, top, bottom } = placed.rows.at(-1)!.box;
  const isFree =
    bottom <= line.freeUntil + 1 &&
    placed.rows.every(({ box }) => box.right - box.left <= room + 1 || texts.length === 1) &&
    (texts.length === 1 || around.groundAt((left + right) / 2, (top + bottom) / 2) === "field");
  return isFree ? placed : null;
}

function inChip(given: Frame, ghost: Suggestion, line: Line, around: Surroundings) {
  const typed = ghost.replaces > 0 || /^\s/.test(ghost.text) ? "" : ghost.fragment;
  const frame: Frame = { ...given, isChip: true, parts: [typed, given.parts[1], given.parts[2]] };
  const room = line.right - line.left - 2 * CHIP_PADDING.x;
  const texts = wrap(typed + ghost.text, 0, room, around);
  // With a little to spare, so that the browser wraps no sooner.
  const width = Math.min(Math.max(...texts.map(around.widthOf)) + 2, room);
  const start = Math.min(line.end - around.widthOf(typed), line.right - CHIP_PADDING.x - width);
  const left = Math.max(start, line.left + CHIP_PADDING.x);
  const height = line.bottom - line.top;
  const apart = CHIP_GAP + CHIP_PADDING.y + (frame.rowHeight - height) / 2;
  const above = line.top - apart - height - (texts.length - 1) * frame.rowHeight;
  const chips = [line.bottom + apart, above].map((top) => {
    const chip = stacked(
      frame,
      texts,
      { left, right: left + width, top, bottom: top + height },
      around,
    );
    return { chip, grounds: pointsOf(outline(chip)).map(([x, y]) => around.groundAt(x, y)) };
  });
  const found =
    chips.find(({ grounds }) => grounds.every((ground) => ground === "field")) ??
    chips.find(({ grounds }) => !grounds.includes("control"));
  return found?.chip ?? null;
}

/** So close together that no button lies between them. */
function pointsOf({ left, right, top, bottom }: Box): [number, number][] {
  const steps = Math.ceil((right - left) / 48);
  const along = Array.from(
    { length: steps + 1 },
    (_, at) => left + 1 + (at * (right - left - 2)) / steps,
  );
  return [top + 1, bottom - 1].flatMap((y) => along.map((x): [number, number] => [x, y]));
}

/** All that it may paint. */
export function outline({ box, rows, rowHeight, isChip }: Placement): Box {
  const first = rows[0]!.box;
  const leading = Math.max(rowHeight - (first.bottom - first.top), 0) / 2;
  const [x, y] = isChip ? [CHIP_PADDING.x, CHIP_PADDING.y + leading] : [0, leading];
  return { left: box.left - x, right: box.right + x, top: box.top - y, bottom: box.bottom + y };
}

/** Null if it has no room. */
export function place(ghost: Suggestion, line: Line, around: Surroundings): Placement | null {
  const { look } = line;
  const sure = ghost.words.slice(0, ghost.sure).join("");
  const letter = FIRST_LETTER.exec(ghost.text)?.[0];
  const frame: Frame = {
    isChip: false,
    isRightToLeft: letter ? RIGHT_TO_LEFT.test(letter) : line.isRightToLeft,
    indent: 0,
    rowHeight: look.lineHeight || line.bottom - line.top,
    parts: ["", sure, ghost.text.slice(sure.length)],
    look,
  };
  const mayStandInLine =
    ghost.replaces === 0 &&
    line.freeUntil >= line.bottom &&
    frame.isRightToLeft === line.isRightToLeft;
  return (
    (mayStandInLine && inLine(frame, ghost, line, around)) || inChip(frame, ghost, line, around)
  );
}
