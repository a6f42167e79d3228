"""HTML mail as the plain text that its client would have sent, with ">" before quoted lines."""

import re
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

_MAX_TAGS = 50_000
_MAX_ATTRIBUTES = 2000  # characters
# Deeper quotes are never read, and each level lengthens every line.
_MAX_QUOTE_DEPTH = 4

_TAG = re.compile(r"""(</?)([a-zA-Z][^\s/>]*+)((?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^>])*+)""")
# The parser copies these into every later paragraph if they are left open, or merges them.
_COPIED = re.compile(r"a|b|big|body|code|em|font|html|i|marquee|nobr|s|small|strike|strong|tt|u")
# No end tag reaches out of a marquee, so a stray one in the old mail cannot end its quote.
_BLOCKQUOTE = "marquee"
_UNSEEN = re.compile(r"script|style|template|title|xml")
_BLOCK = re.compile(
    r"address|article|center|d[dlt]|div|footer|h[1-6r]|header|li|marquee|[ou]l|p|pre|section"
    r"|table|tr"
)
_QUOTE = re.compile(r"yahoo_quoted|gmail_attr|moz-forward-container|zmail_extra|type=cite")
# These hold the attribution, the blockquotes, and also the answers written between them.
_QUOTE_WRAPPER = re.compile(r"gmail_quote|protonmail_quote")
# Outlook and Zimbra mark only where the old mail begins.
_QUOTE_START = re.compile(
    r"divrplyfwdmsg|olk_src_body_section|mail-editor-reference-message-container|zwchr"
    r"|stopspelling"
)
_SIGNATURE = re.compile(
    r"gmail_signature|moz-signature|protonmail_signature_block(?!-)|ms-outlook-mobile-signature"
    r"|id=(?:x_)?signature\b"
)
_HIDDEN = re.compile(r"display:\s?none")
_INDENT_ONLY = re.compile(r"border:\s?(?:medium )?none(?!.*border-left)")
_TIGHT = re.compile(r"mso(?:normal|plaintext|listparagraph)|margin(?:-bottom)?:\s?0(?!\.)")
_PREFORMATTED = re.compile(r"white-space:\s?pre")


class _Style(NamedTuple):
    quote_depth: int = 0
    preformatted: bool = False
    block: bool = False
    spaced: bool = False


def html_to_text(source: str) -> str:
    return _Page(LexborHTMLParser(_bounded(source))).text()


def _bounded(source: str) -> str:
    """Building the tree takes quadratic time in the depth, and in the attributes of one tag."""

    def tamed(tag: re.Match[str]) -> str:
        name = tag[2].lower()
        name = f"x-{name}" if _COPIED.fullmatch(name) else name
        attributes = tag[3] if len(tag[3]) <= _MAX_ATTRIBUTES else ""
        return tag[1] + (_BLOCKQUOTE if name == "blockquote" else name) + attributes

    beyond = next(islice(_TAG.finditer(source), _MAX_TAGS, None), None)
    return _TAG.sub(tamed, source[: beyond.start()] if beyond else source)


class _Page:
    def __init__(self, tree: LexborHTMLParser) -> None:
        self._tree = tree
        self._blockquotes_left = len(tree.tags(_BLOCKQUOTE))
        self._lines: list[str] = []
        self._line: list[str] = []
        self._style = _Style()
        self._rest_is_quoted = False
        self._has_text = False

    def text(self) -> str:
        # A style on the stack is the one to go back to where an element ends.
        stack: list[LexborNode | _Style | None] = [self._tree.body]
        while stack:
            item = stack.pop()
            if isinstance(item, _Style):
                if self._style.block:
                    self._end_block(self._style.spaced)
                self._style = item
            elif item is not None:
                stack.append(item.next)
                if item.is_text_node:
                    self._write(item.text_content or "")
                elif item.is_element_node and (style := self._open(item)):
                    stack += [self._style, item.first_child]
                    self._style = style
        self._end_block(spaced=False)
        return "\n".join(self._lines)

    def _open(self, element: LexborNode) -> _Style | None:
        """None if it is not shown."""
        tag, parent = element.tag or "", self._style
        attributes = " ".join(f"{key}={value}" for key, value in element.attributes.items()).lower()
        self._blockquotes_left -= tag == _BLOCKQUOTE
        if _UNSEEN.fullmatch(tag) or _HIDDEN.search(attributes):
            return None
        block = bool(_BLOCK.fullmatch(tag))
        spaced = tag in ("p", "h1", "h2", "h3") and not _TIGHT.search(attributes)
        if tag == "br":
            self._end_line()
        elif block:
            self._end_block(spaced)
        elif tag in ("td", "th"):
            self._write(" ")
        if not parent.quote_depth and tag != "x-a":
            self._note_landmark(attributes)
        if tag == _BLOCKQUOTE:
            quote = "cite" in attributes or not _INDENT_ONLY.search(attributes)
        else:
            wrapper = _QUOTE_WRAPPER.search(attributes) and not self._blockquotes_left
            quote = tag == "div" and bool(wrapper or _QUOTE.search(attributes))
        preformatted = parent.preformatted or tag == "pre" or bool(_PREFORMATTED.search(attributes))
        depth = min(parent.quote_depth + quote, _MAX_QUOTE_DEPTH)
        return _Style(depth, preformatted, block, spaced)

    def _write(self, text: str) -> None:
        if self._style.preformatted:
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
        depth = self._style.quote_depth + self._rest_is_quoted
        text = "".join(self._line)
        self._has_text |= bool(text.strip()) and not depth
        self._lines.append("> " * depth + text)
        self._line.clear()

    def _end_block(self, spaced: bool) -> None:
        if self._line:
            self._end_line()
        if spaced and self._lines and self._lines[-1].strip("> \xa0"):
            self._end_line()
