"""The hub's tokenizer, with the tables that healing a word needs."""

import bisect
import re
import unicodedata
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

FIRST_TOKEN = 0  # <|endoftext|>

_CONTINUES_WORD = re.compile(r"['’]?[^\W_]|’$")


def _byte_of_character() -> dict[str, int]:
    """Byte-level BPE spells printable bytes as themselves and the others from U+0100 on."""
    printable = {*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)}
    others = (byte for byte in range(256) if byte not in printable)
    return {chr(b): b for b in printable} | {chr(256 + n): b for n, b in enumerate(others)}


def _normalise(text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\u00a0", " ")
    return unicodedata.normalize("NFC", text)


class Vocabulary:
    def __init__(self, tokenizer_json: Path) -> None:
        # Typed as Any because the peers' release of tokenizers is not the project's.
        self._tokenizer = cast(Any, Tokenizer).from_file(str(tokenizer_json))
        self._tokenizer.encode_special_tokens = True
        byte_of, ids = _byte_of_character(), self._tokenizer.get_vocab()
        # Control tokens have no spelling.
        self.spellings = [b""] * len(ids)
        controls = set(self._tokenizer.get_added_tokens_decoder())
        for name, token in ids.items():
            if token not in controls:
                self.spellings[token] = bytes(byte_of[character] for character in name)
        order = sorted(range(len(ids)), key=self.spellings.__getitem__)
        self._order = np.array(order, np.intp)
        self._sorted = [self.spellings[token] for token in order]
        texts = (spelling.decode(errors="replace") for spelling in self.spellings)
        self.ends_word = np.array([not _CONTINUES_WORD.match(text) for text in texts], np.float32)

    def starting_with(self, start: bytes) -> NDArray[np.intp]:
        low = bisect.bisect_left(self._sorted, start)
        high = bisect.bisect_left(self._sorted, start + b"\xff\xff", low)
        return self._order[low:high]

    def spell(self, tokens: list[int]) -> bytes:
        return b"".join(self.spellings[token] for token in tokens)

    def split(self, text: str) -> tuple[list[int], list[int]]:
        """The settled tokens, and those of the fragment, which may still change."""
        text = _normalise(text)
        if not text or text[-1].isspace():
            # Whitespace splits differently once a word follows, and a suggestion is a word.
            head = text.removesuffix(" ")
            space = self._encode(text[len(head) :])
            return self._split_last_word(text + "x")[0], space
        return self._split_last_word(text)

    def encode_context(self, template: dict[str, Any], fields: dict[str, str]) -> list[int]:
        text = ""
        for part in template["parts"]:
            value = self._cut(_normalise(fields.get(part["field"], "")).strip(), part["tokens"])
            if value or part["always"]:
                text += part["before"] + value + part["after"]
        settled, fragment = self.split(text + template["end"])
        return [FIRST_TOKEN, *settled, *fragment]

    def _cut(self, text: str, budget: int) -> str:
        """At most `budget` tokens, cut between words where there are any, as edge_compose does."""
        tokens = self._encode(text)
        if len(tokens) <= budget:
            return text
        spelled, size = self.spell(tokens), len(self.spell(tokens[:budget]))
        space = max(spelled.rfind(blank, 0, size + 1) for blank in b" \n")
        return spelled[: space if space > size // 2 else size].decode(errors="ignore").rstrip()

    def _encode(self, text: str) -> list[int]:
        tokens: list[int] = self._tokenizer.encode(text, add_special_tokens=False).ids
        return tokens

    def _split_last_word(self, text: str) -> tuple[list[int], list[int]]:
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        tokens, pretokens = encoding.ids, encoding.word_ids
        if not tokens:
            return [], []
        start = pretokens.index(pretokens[-1])
        if start and self.spell(tokens[start - 1 :]) in (b"'l", b"'r", b"'v"):
            start -= 1  # one more letter makes these a single token
        return tokens[:start], tokens[start:]
