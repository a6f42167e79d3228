"""tokenizer.json as the runtime's tables.

Tokens are renumbered in byte order, so that all tokens with a given prefix are adjacent rows.
"""

import itertools
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edge_compose.shared import native
from edge_compose.shared.errors import BundleError

from ..arrays import Tokens
from .tokenizer_rules import Rules, read_added_tokens, read_rules, unsupported


@dataclass(frozen=True)
class Vocabulary:
    pieces: list[bytes]  # ascending; empty for control tokens, which no text can produce
    source_ids: Tokens  # each token's number in the source model
    merges: NDArray[np.uint32]  # rows of (left, right, merged), strongest first
    added: NDArray[np.uint32]  # ascending: those that are found in a text before it is split
    rules: Rules

    @property
    def kind(self) -> str:
        """As native/base/text/tokenizer_kind.cpp reads it."""
        options = {"ignore_merges": self.rules.ignores_merges, "added_tokens": self.added.size}
        return "+".join([self.rules.splitting, *filter(options.get, options)])

    def description(self) -> dict[str, Any]:
        """What the manifest says of the tokenizer."""
        return {"tokenizer": self.kind, "split_digits": self.rules.split_digits}

    def first_id(self, by_config: int) -> int:
        """The source's id of the token that opens every text. The tokenizer's word comes first."""
        return by_config if self.rules.opening is None else self.rules.opening

    def token_of(self, source_id: int) -> int:
        return int(np.flatnonzero(self.source_ids == source_id)[0])

    def tables(self) -> dict[str, NDArray[Any]]:
        offsets = [0, *itertools.accumulate(map(len, self.pieces))]
        tables: dict[str, NDArray[Any]] = {
            "token_bytes": np.frombuffer(b"".join(self.pieces), np.uint8),
            "token_offsets": np.array(offsets, np.uint32),
            "merges": self.merges,
        }
        return tables | ({"added_tokens": self.added} if self.added.size else {})

    def parts(self) -> dict[int, tuple[int, ...]]:
        """The shorter tokens that spell each one that a text can have, single bytes aside.

        They are the two that BPE joins last, or all that it leaves of a token that it never makes.
        """
        merges = self.merges.tolist()
        parts: dict[int, tuple[int, ...]] = {made: (left, right) for left, right, made in merges}
        # Llama 3 lists every way to cut a token in two, and has tokens with none.
        ways = Counter(made for *_, made in merges)
        whole = range(len(self.pieces)) if self.rules.ignores_merges else self.added.tolist()
        unclear = {token for token, count in ways.items() if count > 1}.union(whole)
        joins = {(left, right): (rank, made) for rank, (left, right, made) in enumerate(merges)}
        bytes_ = {piece[0]: token for token, piece in enumerate(self.pieces) if len(piece) == 1}
        for token in unclear:
            if len(piece := self.pieces[token]) > 1:
                parts[token] = _last_parts([bytes_[b] for b in piece if b in bytes_], joins)
        return parts

    def only(self, kept: Tokens) -> "Vocabulary":
        """`kept` ascends, and holds the parts of each of its tokens."""
        merges = self.merges[np.isin(self.merges, kept).all(axis=1)]
        return Vocabulary(
            [self.pieces[token] for token in kept],
            self.source_ids[kept],
            np.searchsorted(kept, merges).astype(np.uint32),
            np.flatnonzero(np.isin(kept, self.added)).astype(np.uint32),
            self.rules,
        )

    def tokenizer(self) -> native.Tokenizer:
        merges, added = self.merges.ravel().tolist(), self.added.tolist()
        return native.Tokenizer(self.pieces, merges, self.kind, self.rules.split_digits, added)


def _last_parts(
    tokens: list[int], joins: dict[tuple[int, int], tuple[int, int]]
) -> tuple[int, ...]:
    """Merge until two are left, or none can be. `joins` has each pair's rank and result."""
    while len(tokens) > 2:
        pairs = enumerate(itertools.pairwise(tokens))
        found = [(joins[pair], at) for at, pair in pairs if pair in joins]
        if not found:
            break
        (_, made), at = min(found)
        tokens[at : at + 2] = [made]
    return tuple(tokens)


def byte_of_character() -> dict[str, int]:
    """Byte-level BPE writes printable bytes as themselves and the rest from U+0100 upwards."""
    printable = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
    others = [byte for byte in range(256) if byte not in printable]
    return {chr(byte): byte for byte in printable} | {
        chr(256 + place): byte for place, byte in enumerate(others)
    }


def read_vocabulary(spec: dict[str, Any], rows: int) -> Vocabulary:
    """`rows` is the size of the model's embedding, which may be padded past the last token."""
    try:
        return _read(spec, rows)
    except (KeyError, IndexError, TypeError, ValueError, AttributeError) as error:
        raise BundleError(
            "tokenizer.json is incomplete or does not match the model's embedding. "
            "Copy the model again."
        ) from error


def _read(spec: dict[str, Any], rows: int) -> Vocabulary:
    rules = read_rules(spec)
    ids: dict[str, int] = spec["model"]["vocab"]
    added = read_added_tokens(spec)
    in_text = {piece: source_id for source_id, piece in added.items() if piece}
    byte_of = byte_of_character()
    if spec["model"].get("unk_token") and not ids.keys() >= byte_of.keys():
        raise unsupported("unk_token in place of some bytes")
    opening = [] if rules.opening is None else [rules.opening]
    numbers = [*ids.values(), *in_text.values(), *opening]
    if min(numbers) < 0 or max(numbers) >= rows or len(set(ids.values())) < len(ids):
        raise ValueError

    pieces = [b""] * rows
    for spelling, source_id in ids.items():
        if source_id not in added:
            piece = bytes(byte_of[character] for character in spelling)
            # An added token is found first, so BPE never makes its twin.
            pieces[source_id] = b"" if piece in in_text else piece
    is_merged = np.array([bool(piece) for piece in pieces])
    for piece, source_id in in_text.items():
        pieces[source_id] = piece

    source_ids = np.array(sorted(range(rows), key=pieces.__getitem__), np.int64)
    own_ids = np.argsort(source_ids).astype(np.uint32)
    pairs = (m.split(" ") if isinstance(m, str) else m for m in spec["model"]["merges"])
    triples = [(ids[left], ids[right], ids[left + right]) for left, right in pairs]
    merges = np.array(triples, np.int64).reshape(-1, 3)
    return Vocabulary(
        [pieces[i] for i in source_ids],
        source_ids,
        own_ids[merges[is_merged[merges].all(axis=1)]],
        np.sort(own_ids[list(in_text.values())]),
        rules,
    )
