"""The bundle's table of the tokens that usually follow one or two others."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from edge_compose.shared import native

from .language import Language

ANY_TOKEN = 0xFFFF_FFFF


def follower_tables(
    tokenizer: native.Tokenizer, language: Language
) -> dict[str, NDArray[np.uint32]]:
    """docs/internals/formats.md describes the rows."""
    percents: dict[tuple[int, int], Counter[int]] = {}
    for units, followers in language.followers():
        tokens = [token for unit in units for token in tokenizer.encode(unit)]
        firsts: Counter[int] = Counter()
        for unit, percent in followers.items():
            firsts[tokenizer.encode(unit)[0]] += percent
        *_, before, last = ANY_TOKEN, *tokens
        percents.setdefault((last, before), firsts)
    rows = [(*key, *follower) for key in sorted(percents) for follower in percents[key].items()]
    return {"followers": np.array(rows, np.uint32)} if rows else {}
