import { make } from "./page.js";

export interface Row {
  title: string;
  /** Beside the title. */
  note?: string;
  /** It unfolds under the title. */
  text?: string;
  remove(): unknown;
}

export interface Words {
  one: string;
  many: string;
  none: string;
  /** On each row's button. */
  remove: string;
}

const FIRST_ROWS = 10;
const MORE_ROWS = 100;

export function counted(count: number, { one, many }: Pick<Words, "one" | "many">): string {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

/** Rows that can be searched and removed. It draws only some, since there may be thousands. */
export class List {
  readonly #words: Words;
  readonly #count = make("p", { className: "hint", tabIndex: -1 });
  readonly #search = make("input", { type: "search" });
  readonly #list = make("ul", {});
  readonly #more = make("button", {}, "Show more");
  #rows: Row[] = [];
  #most = FIRST_ROWS;

  constructor(place: HTMLElement, words: Words) {
    this.#words = words;
    this.#search.placeholder = this.#search.ariaLabel = `Search the ${words.many}`;
    this.#search.oninput = () => this.#draw(FIRST_ROWS);
    this.#more.onclick = () => {
      const shown = this.#most;
      this.#draw(shown + MORE_ROWS);
      this.#focus(shown);
    };
    const head = make("div", { className: "list-head" }, this.#count, this.#search);
    place.append(head, this.#list, this.#more);
    this.#search.hidden = this.#more.hidden = true;
  }

  show(rows: Row[]): void {
    const focused = [...this.#list.children].findIndex((row) => row.matches(":focus-within"));
    this.#rows = rows;
    this.#draw(this.#most);
    if (focused >= 0) this.#focus(focused); // or the keyboard would start again from the top
  }

  #focus(index: number): void {
    const row = this.#list.children[index] ?? this.#list.lastElementChild;
    (row?.querySelector("button") ?? this.#count).focus();
  }

  #draw(most: number): void {
    this.#most = most;
    const sought = this.#search.value.trim().toLowerCase();
    const found = this.#rows.filter(({ title, note, text }) =>
      [title, note, text].some((part) => part?.toLowerCase().includes(sought)),
    );
    const all = this.#rows.length > 0 ? counted(this.#rows.length, this.#words) : this.#words.none;
    this.#count.textContent = sought && this.#rows.length > 0 ? `${found.length} of ${all}` : all;
    this.#search.hidden = !sought && this.#rows.length <= FIRST_ROWS;
    this.#more.hidden = found.length <= most;
    this.#list.replaceChildren(...found.slice(0, most).map((row) => this.#item(row)));
  }

  #item({ title, note = "", text, remove }: Row): HTMLElement {
    const head = [make("bdi", {}, title), " ", make("bdi", { className: "hint" }, note)];
    const content =
      text === undefined
        ? make("div", {}, ...head)
        : make("details", {}, make("summary", {}, ...head), make("p", { dir: "auto" }, text));
    const ariaLabel = `${this.#words.remove}: ${title}`;
    return make(
      "li",
      {},
      content,
      make("button", { ariaLabel, onclick: remove }, this.#words.remove),
    );
  }
}
