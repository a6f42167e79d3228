// What the extension's own pages share.
import { readTrouble } from "../settings.js";

export const hasSites = Boolean(chrome.runtime.getManifest().action);

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** Children that are strings stay text. */
export function make<Name extends keyof HTMLElementTagNameMap>(
  name: Name,
  properties: Partial<HTMLElementTagNameMap[Name]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Name] {
  const element = Object.assign(document.createElement(name), properties);
  element.append(...children);
  return element;
}

/** Leaves the parts that are for this host, and keeps the last trouble in view. */
export function preparePage(): void {
  for (const part of document.querySelectorAll(hasSites ? ".in-thunderbird" : ".in-browser")) {
    part.remove();
  }
  const show = async () => (byId("trouble").textContent = await readTrouble());
  chrome.storage.session.onChanged.addListener(show);
  void show();
}
