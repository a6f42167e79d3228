// Ghost text is the content of a pseudo-element, set in a style sheet that no element holds. It is
// not in the document, so it cannot be sent, saved, copied or undone, and it is never parsed as HTML.
"use strict";

class Ghost {
  #style;
  #ruler = document.createElement("canvas").getContext("2d");

  constructor() {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(`@media screen { html::after {
      position: absolute; white-space: pre; opacity: 0.55; pointer-events: none;
    } }`);
    document.adoptedStyleSheets.push(sheet);
    const screen = /** @type {CSSMediaRule} */ (sheet.cssRules[0]);
    this.#style = /** @type {CSSStyleRule} */ (screen.cssRules[0]).style;
  }

  // Draws as many of `words` as fit on the caret's line, and returns how many that is. Those after
  // the first `sure` are fainter.
  show(words, sure) {
    if (words.length === 0) return this.#hide();
    const { focusNode } = getSelection();
    const inside = focusNode.nodeType === Node.ELEMENT_NODE ? focusNode : focusNode.parentElement;
    const element = /** @type {Element} */ (inside);
    const look = getComputedStyle(element);
    const place = caretBox(element);
    const font = `${look.fontStyle} ${look.fontWeight} ${look.fontSize} ${look.fontFamily}`;
    this.#ruler.font = font;
    const room = place && look.direction === "ltr" ? document.documentElement.clientWidth - place.right : 0;
    // A second line would lie over the quoted mail.
    const shown = words.map((word) => word.replace(/\n+/, " \u21B5 "));
    while (shown.length > 0 && this.#ruler.measureText(shown.join("")).width > room) shown.pop();
    if (shown.length === 0) return this.#hide();
    const sureWidth = this.#ruler.measureText(shown.slice(0, Math.max(sure, 0)).join("")).width;
    // Every character is escaped, so that none can end the string.
    const escaped = [...shown.join("")].map((letter) => `\\${letter.codePointAt(0).toString(16)} `);
    Object.assign(this.#style, {
      content: `"${escaped.join("")}"`,
      left: `${place.right + scrollX}px`,
      top: `${place.top + scrollY}px`,
      font,
      lineHeight: `${place.height}px`,
      color: look.color,
      maskImage: `linear-gradient(to right, black ${sureWidth}px, rgb(0 0 0 / 55%) 0)`,
    });
    return shown.length;
  }

  #hide() {
    this.#style.content = "none";
    return 0;
  }
}

// A caret between two elements has no box of its own, but on an empty line the line break has one.
function caretBox(element) {
  const range = getSelection().getRangeAt(0);
  const own = [...range.getClientRects()].at(-1);
  if (own) return own;
  const next = element.childNodes[range.startOffset];
  return next?.localName === "br" ? next.getBoundingClientRect() : null;
}
