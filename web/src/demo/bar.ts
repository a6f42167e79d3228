// The bar of candidates.
import type { View } from "../browser.js";
import { setText } from "../fields/field.js";
import { body, byId } from "./page.js";

const bar = byId("bar");
const buttons = [...bar.querySelectorAll("button")];

export const BAR_SIZE = buttons.length;

export function showBar(view: View): void {
  buttons.forEach((button, index) => {
    const word = view.candidates[index];
    // The old word stays, faint, until its place has a new one. Else the bar would blink.
    if (word || !view.pending) {
      const start = word?.replaces === 0 ? word.fragment : "";
      setText(button.querySelector("span")!, word ? (start + word.text).trim() : "");
    }
    button.disabled = !word;
    button.ariaHidden = String(!word);
    button.classList.toggle("mends", Boolean(word?.replaces));
  });
}

export function pickFromBar(pick: (index: number) => void): void {
  // On Apple's keyboards, Alt and a digit write a character, and Ctrl and an arrow change the desk.
  const isApple = /^(Mac|iP)/.test(navigator.platform);
  if (isApple) setText(byId("word-key"), "⌥ →");
  bar.onmousedown = (event) => event.preventDefault(); // the draft keeps the focus
  buttons.forEach((button, index) => {
    button.onclick = () => pick(index);
    button.ariaKeyShortcuts = `${isApple ? "Control" : "Alt"}+${index + 1}`;
    setText(button.querySelector("kbd")!, `${isApple ? "Ctrl" : "Alt"} ${index + 1}`);
  });
  body.addEventListener("keydown", (event) => {
    const index = buttons.findIndex((_, index) => event.code === `Digit${index + 1}`);
    if (index < 0 || event.ctrlKey !== isApple || event.altKey === isApple) return;
    event.preventDefault();
    pick(index);
  });
}

/** A phone's keyboard may cover the page without making it smaller. */
export function keepBarInSight(): void {
  const screen = visualViewport!;
  const reveal = () => {
    if (document.activeElement === body && screen.scale < 1.01) {
      bar.scrollIntoView({ block: "nearest" });
    }
  };
  screen.addEventListener("resize", () => {
    const height = `${screen.height * screen.scale}px`;
    document.documentElement.style.setProperty("--visible-height", height);
    reveal();
  });
  for (const name of ["click", "input"]) {
    body.addEventListener(name, () => requestAnimationFrame(reveal));
  }
}
