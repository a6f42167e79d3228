// The page's elements, and its line of status.
import { setText } from "../fields/field.js";

export function byId<T extends HTMLElement = HTMLInputElement>(id: string): T {
  return document.getElementById(id) as T;
}

export const body = byId<HTMLTextAreaElement>("body");

/** A screen reader speaks `text`. It does not speak `detail`, which may change often. */
export function say(text: string, detail = ""): void {
  setText(byId("status"), text);
  setText(byId("detail"), detail);
}

/** A double click counts once, and the writer can type on afterwards. */
export function onPress(id: string, act: () => unknown): void {
  const button = byId<HTMLButtonElement>(id);
  button.onmousedown = (event) => event.preventDefault(); // the focus stays where it is
  button.onclick = (event) => {
    if (event.detail > 1) return;
    if (document.activeElement === button) body.focus();
    act();
  };
}
