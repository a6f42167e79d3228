"""tokenizer.json as the runtime's tables.

Tokens are renumbered in byte order, so that all tokens with a given prefix are adjacent rows.
"""

import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edge_compose import _native
from edge_compose._errors import BundleError

from ..arrays import Tokens


@dataclass(frozen=True)
class Vocabulary:
    pieces: list[bytes]  # ascending; empty for control tokens, which no text can produce
    source_ids: Tokens  # each token's number in the source model
    merges: NDArray[np.uint32]  # rows of (left, right, merged), strongest first
    split_digits: bool

    def token_of(self, source_id: int) -> int:
        return int(np.flatnonzero(self.source_ids == source_id)[0])

    def tables(self) -> dict[str, NDArray[Any]]:
        offsets = [0, *itertools.accumulate(map(len, self.pieces))]
        return {
            "token_bytes": np.frombuffer(b"".join(self.pieces), np.uint8),
            "token_offsets": np.array(offsets, np.uint32),
            "merges": self.merges,
        }

    def parts(self) -> dict[int, tuple[int, int]]:
        """The two tokens that make each merged one, by its strongest merge."""
        return {merged: (left, right) for left, right, merged in self.merges[::-1].tolist()}

    def only(self, kept: Tokens) -> "Vocabulary":
        """`kept` ascends, and holds the parts of each of its tokens."""
        merges = self.merges[np.isin(self.merges, kept).all(axis=1)]
        return Vocabulary(
            [self.pieces[token] for token in kept],
            self.source_ids[kept],
            np.searchsorted(kept, merges).astype(np.uint32),
            self.split_digits,
        )

    def tokenizer(self) -> _native.Tokenizer:
        return _native.Tokenizer(self.pieces, self.merges.ravel().tolist(), self.split_digits)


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
    split_digits = _check_supported(spec)
    ids: dict[str, int] = spec["model"]["vocab"]
    added = {token["id"] for token in spec.get("added_tokens") or []}
    byte_of = byte_of_character()
    pieces = [b""] * rows
    for spelling, source_id in ids.items():
        if source_id not in added:
            pieces[source_id] = bytes(byte_of[character] for character in spelling)

    source_ids = np.array(sorted(range(rows), key=pieces.__getitem__), np.int64)
    pairs = (m.split(" ") if isinstance(m, str) else m for m in spec["model"]["merges"])
    triples = [(ids[left], ids[right], ids[left + right]) for left, right in pairs]
    merges = np.array([t for t in triples if added.isdisjoint(t)], np.int64).reshape(-1, 3)
    renumbered = np.argsort(source_ids)[merges].astype(np.uint32)
    return Vocabulary([pieces[i] for i in source_ids], source_ids, renumbered, split_digits)


def _check_supported(spec: dict[str, Any]) -> bool:
    """Return whether digits are split one by one."""
    model = spec["model"]
    if model.get("type", "BPE") != "BPE":
        raise _unsupported(f"the {model['type']} model")
    options = "byte_fallback", "ignore_merges", "continuing_subword_prefix", "end_of_word_suffix"
    for option in options:
        if model.get(option):
            raise _unsupported(f"BPE with {option}")
    # The runtime applies NFC to all text anyway.
    if (normalizer := spec.get("normalizer")) and normalizer["type"] != "NFC":
        raise _unsupported(f"the {normalizer['type']} normalizer")

    splitter = spec.get("pre_tokenizer") or {"type": "empty"}
    steps = splitter.get("pretokenizers", [splitter])
    names = [step["type"] for step in steps]
    if names not in (["ByteLevel"], ["Digits", "ByteLevel"]):
        raise _unsupported(f"the {' + '.join(names)} pre-tokenizer")
    if steps[-1].get("add_prefix_space") or not steps[-1].get("use_regex", True):
        raise _unsupported("ByteLevel with add_prefix_space or without use_regex")
    if len(steps) == 2 and not steps[0].get("individual_digits"):
        raise _unsupported("Digits without individual_digits")
    return len(steps) == 2


def _unsupported(feature: str) -> BundleError:
    return BundleError(
        f"The tokenizer uses {feature}, which is not supported. Choose a model with GPT-2's "
        "byte-level BPE, such as SmolLM2."
    )
