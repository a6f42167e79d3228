"""The bundle's lexicon. tools/build_lexicon.py writes the word list."""

import numpy as np
from numpy.typing import NDArray

from edge_compose.shared import native

from .language import Language

COMMON_WORDS = 500


def lexicon_tables(
    tokenizer: native.Tokenizer, wanted: bool | None, language: Language
) -> dict[str, NDArray[np.uint32]]:
    """With `wanted` None, a chosen language gives its own, and otherwise only a model of English
    gets one.
    """
    lines = language.lexicon()
    if wanted is None:
        wanted = bool(lines) if language.is_chosen else _is_for_english(tokenizer, lines)
    if not wanted:
        return {}
    return {"lexicon": np.frombuffer(tokenizer.lexicon(lines), np.uint32)}


def _is_for_english(tokenizer: native.Tokenizer, lines: str) -> bool:
    """Such a tokenizer has a token for nearly every common word."""
    rows = sorted((line.split("\t") for line in lines.splitlines()), key=lambda row: -int(row[1]))
    whole = sum(len(tokenizer.encode(f" {word}")) == 1 for word, *_ in rows[:COMMON_WORDS])
    return whole >= 0.8 * COMMON_WORDS
