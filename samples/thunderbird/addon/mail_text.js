// Reads a mail's document as the model wants it. Range.toString() would drop the line breaks.
"use strict";

const QUOTE = 'blockquote[type="cite"], [_moz_quote]';
const NOT_OWN = `${QUOTE}, .moz-cite-prefix, .moz-signature, .moz-forward-container, style, script`;
const BLOCK = "div, p, li, tr, td, th, pre, blockquote, h1, h2, h3, h4, h5, h6, table, ul, ol";
const CARET = "\0";

// With CARET at `caret`, if one is given.
function textOf(root, caret = null) {
  let text = "";
  const startLine = () => {
    if (text && !text.endsWith("\n")) text += "\n";
  };
  const visit = (node, keepsSpace) => {
    const offset = node === caret?.node ? caret.offset : -1;
    if (node.nodeType === Node.TEXT_NODE) {
      const data = node.data;
      const marked = offset < 0 ? data : data.slice(0, offset) + CARET + data.slice(offset);
      const isLineStart = !text || text.endsWith("\n");
      text += keepsSpace ? marked : marked.replace(/[ \t\n]+/g, " ").replace(/^ /, isLineStart ? "" : " ");
      return;
    }
    if (node.nodeType !== Node.ELEMENT_NODE) return;
    if (node !== root && node.matches(NOT_OWN)) return startLine();
    if (node.localName === "br") text += "\n";
    if (node.localName === "img") text += "\uFFFC";
    const isBlock = node.matches(BLOCK);
    if (isBlock) startLine();
    keepsSpace ||= node.localName === "pre" || node.style?.whiteSpace.startsWith("pre");
    node.childNodes.forEach((child, index) => {
      if (index === offset) text += CARET;
      visit(child, keepsSpace);
    });
    if (offset === node.childNodes.length) text += CARET;
    if (isBlock) startLine();
    if (node.localName === "p" && !text.endsWith("\n\n")) text += "\n";
  };
  visit(root, false);
  return text.replaceAll("\u00A0", " ");
}

// The writer's own text on both sides of the caret. Null in a quote, a signature or a selection.
function aroundCaret(document) {
  const selection = document.getSelection();
  if (selection.rangeCount !== 1 || !selection.isCollapsed) return null;
  const caret = { node: selection.focusNode, offset: selection.focusOffset };
  const [before, after] = textOf(document.body, caret).split(CARET);
  return after === undefined ? null : { before: before.trimStart(), after };
}

// The mail being answered, without the quotes inside it.
function quotedText(document) {
  return [...document.body.querySelectorAll(QUOTE)]
    .filter((quote) => !quote.parentElement.closest(QUOTE))
    .flatMap((quote) => textOf(quote).split("\n"))
    .filter((line) => !/^> ?>/.test(line))
    .map((line) => line.replace(/^> ?/, ""))
    .join("\n")
    .trim();
}
