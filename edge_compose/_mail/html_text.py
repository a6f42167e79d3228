"""HTML mail as the plain text that its client would have sent, with ">" before quoted lines."""

import html
import re
from collections import defaultdict
from typing import NamedTuple

# `html.parser` takes quadratic time on unclosed tags and raises on some of Word's markup. Here
# whatever opens also matches, if need be up to the end, so nothing is scanned twice.
_MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)"
    r"|<(?P<raw>style|script|title|xml)(?=[\s>]).*?(?:</(?P=raw)\s*+>|\Z)"
    r"|<[!?][^>]*+>?"
    r"|<(?P<end>/?)(?P<tag>[a-z][^\s/>]*+)"
    r"""(?P<attributes>(?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^>])*+)>?""",
    re.IGNORECASE | re.DOTALL,
)
_VOID = re.compile(r"area|base|br|col|embed|hr|img|input|link|meta|source|wbr")
_BLOCK = re.compile(
    r"address|article|blockquote|center|d[dlt]|div|footer|h[1-6r]|header|li|[ou]l|p|pre|section"
    r"|table|tr"
)
_QUOTE = re.compile(r"yahoo_quoted|gmail_attr|moz-forward-container|zmail_extra|type=.?cite")
# These hold the attribution, the blockquotes, and also the answers written between them.
_QUOTE_WRAPPER = re.compile(r"gmail_quote|protonmail_quote")
# Outlook and Zimbra mark only where the old mail begins.
_QUOTE_START = re.compile(
    r"divrplyfwdmsg|olk_src_body_section|mail-editor-reference-message-container|zwchr"
    r"|stopspelling"
)
_SIGNATURE = re.compile(
    r"gmail_signature|moz-signature|protonmail_signature_block(?!-)|ms-outlook-mobile-signature"
    r"|id=.?(?:x_)?signature\b"
)
_HIDDEN = re.compile(r"display:\s?none")
_INDENT_ONLY = re.compile(r"border:\s?(?:medium )?none(?!.*border-left)")
_TIGHT = re.compile(r"mso(?:normal|plaintext|listparagraph)|margin(?:-bottom)?:\s?0(?!\.)")
_PREFORMATTED = re.compile(r"white-space:\s?pre")
_FENCES = ("blockquote", "table")
# Deeper quotes are never read, and each level lengthens every line.
_MAX_QUOTE_DEPTH = 4


class _Element(NamedTuple):
    tag: str
    quote_depth: int
    hidden: bool
    preformatted: bool
    spaced: bool


def html_to_text(source: str) -> str:
    page = _Page()
    last_blockquote = max((m.start() for m in re.finditer("(?i)<blockquote", source)), default=-1)
    end = 0
    for markup in _MARKUP.finditer(source):
        page.write(source[end : markup.start()])
        end = markup.end()
        if markup["end"]:
            page.close(markup["tag"].lower())
        elif markup["tag"]:
            attributes = markup["attributes"][:1000].lower()
            page.open(markup["tag"].lower(), attributes, blockquote_follows=end <= last_blockquote)
    page.write(source[end:])
    return page.finish()


class _Page:
    def __init__(self) -> None:
        self._lines: list[str] = []
        self._line: list[str] = []
        self._stack = [_Element("", 0, hidden=False, preformatted=False, spaced=False)]
        self._positions: defaultdict[str, list[int]] = defaultdict(list)
        self._rest_is_quoted = False
        self._has_text = False

    def open(self, tag: str, attributes: str, blockquote_follows: bool) -> None:
        parent = self._stack[-1]
        spaced = tag in ("p", "h1", "h2", "h3") and not _TIGHT.search(attributes)
        if tag == "br" and not parent.hidden:
            self._end_line()
        elif _BLOCK.fullmatch(tag):
            self._end_block(spaced)
        elif tag in ("td", "th"):
            self.write(" ")
        if not parent.quote_depth and tag != "a":
            self._note_landmark(attributes)
        if _VOID.fullmatch(tag):
            return
        if tag == "blockquote":
            quote = "cite" in attributes or not _INDENT_ONLY.search(attributes)
        else:
            wrapper = _QUOTE_WRAPPER.search(attributes) and not blockquote_follows
            quote = tag == "div" and bool(wrapper or _QUOTE.search(attributes))
        hidden = parent.hidden or bool(_HIDDEN.search(attributes))
        preformatted = parent.preformatted or tag == "pre" or bool(_PREFORMATTED.search(attributes))
        depth = min(parent.quote_depth + quote, _MAX_QUOTE_DEPTH)
        self._positions[tag].append(len(self._stack))
        self._stack.append(_Element(tag, depth, hidden, preformatted, spaced))

    def close(self, tag: str) -> None:
        position = self._innermost(tag)
        # A stray end tag in the old mail must not end the quote around it.
        if not position or (tag not in _FENCES and position < max(map(self._innermost, _FENCES))):
            return
        while len(self._stack) > position:
            element = self._stack[-1]
            if _BLOCK.fullmatch(element.tag):
                self._end_block(element.spaced)
            self._stack.pop()
            self._positions[element.tag].pop()

    def write(self, source: str) -> None:
        if not source or self._stack[-1].hidden:
            return
        # `unescape` raises on a number of thousands of digits.
        text = html.unescape(re.sub(r"&#\d{10,};?", "\ufffd", source))
        if self._stack[-1].preformatted:
            *whole, text = text.split("\n")
            for line in whole:
                self._line.append(line)
                self._end_line()
        else:
            text = re.sub(r"[ \t\n\f]+", " ", text)
            if not self._line or self._line[-1].endswith(" "):
                text = text.removeprefix(" ")
        if text:
            self._line.append(text)

    def finish(self) -> str:
        self._end_block(spaced=False)
        return "\n".join(self._lines)

    def _innermost(self, tag: str) -> int:
        return self._positions[tag][-1] if self._positions[tag] else 0

    def _note_landmark(self, attributes: str) -> None:
        if _QUOTE_START.search(attributes):
            self._end_block(spaced=False)
            self._rest_is_quoted = True
        # With no text before it, the writer has typed into the signature's box.
        elif _SIGNATURE.search(attributes) and self._has_text:
            self._end_block(spaced=False)
            self._line.append("-- ")
            self._end_line()

    def _end_line(self) -> None:
        depth = self._stack[-1].quote_depth + self._rest_is_quoted
        text = "".join(self._line)
        self._has_text |= bool(text.strip()) and not depth
        self._lines.append("> " * depth + text)
        self._line.clear()

    def _end_block(self, spaced: bool) -> None:
        if self._line:
            self._end_line()
        if spaced and self._lines and self._lines[-1].strip("> \xa0"):
            self._end_line()
