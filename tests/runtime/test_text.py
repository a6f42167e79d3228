"""The normaliser and the tokenizer, against other implementations."""

import itertools
import json

import pytest
import tokenizers
import unicodedata2
import xxhash
from hypothesis import given, settings
from hypothesis import strategies as st

from edge_compose.shared import native
from edge_compose.shared.paths import MODEL, REVISION
from edge_compose.shared.progress import Progress
from edge_compose_export.models.source import find_model
from edge_compose_export.models.vocabulary import read_vocabulary
from family_tokenizers import FAMILIES, spec_of
from tiny_model import tokenizer_spec

PIECES = [
    *(" ", "  ", "\n", "\n\n", "\t", "\r\n", "\u3000", "\x85", "\x1c"),
    *("'s", "'ll", "'RE", "'", "’t", " the", "ing", "Thanks", "é", "e\u0301"),
    *("12", "٣", "½", "Ⅷ", "...", "--", "好", "👍🏽", "<|endoftext|>"),
    *(
        "\r",
        " \n",
        ".",
        ",\n",
        "(",
        "see",
        "-mail",
        "'LL",
        "'ſ",
        "'r",
        "2024",
        "120",
        "非常感谢",
        "，",
    ),
    *("<think>", "</think>", "<", "think>", "<tool_call>", " zugzwang", " quixotic", "<|eot_id|>"),
]
ASSIGNED = st.characters(exclude_categories=["Cs", "Cn"])
TEXT = st.lists(st.sampled_from(PIECES) | st.text(ASSIGNED, max_size=4), max_size=14).map("".join)


def without_control_tokens(spec):
    """Typed text is never one, so the reference gets them in a spelling that no text here has."""
    ids = spec["model"]["vocab"]
    added = [
        token | {"content": f"\U0010fffe{token['id']}"} if token["special"] else token
        for token in spec["added_tokens"]
        if not (token["special"] and token["content"] in ids)
    ]
    return spec | {"added_tokens": added, "post_processor": None}


def with_added_tokens(spec):
    """They overlap each other, and tokens that BPE would make."""
    ids = spec["model"]["vocab"]
    numbers = itertools.count(len(ids))
    for content in ["  ", "   ", "\n\n", "ing", "\t", "好", "s th", "1", "<think>", "<th"]:
        number = ids[content] if content in ids else next(numbers)
        plain = {"id": number, "content": content, "special": False, "normalized": True}
        spec["added_tokens"].append(spec["added_tokens"][0] | plain)
    return spec


def reference_encoder(spec):
    tokenizer = tokenizers.Tokenizer.from_str(json.dumps(without_control_tokens(spec)))
    if hasattr(tokenizer, "compile"):  # from version 1.0
        tokenizer = tokenizer.compile()
    return lambda text: list(tokenizer.encode(text).ids)


@pytest.fixture(
    scope="module",
    params=[
        *("tiny", "digits together", "added tokens", *FAMILIES),
        pytest.param("real", marks=pytest.mark.real),
    ],
)
def encoders(request):
    if request.param == "real":
        spec = find_model(MODEL, REVISION, Progress(False)).read_json("tokenizer.json")
    elif request.param in FAMILIES:
        spec = spec_of(request.param)
    else:
        spec = tokenizer_spec()
    if request.param == "added tokens":
        spec = with_added_tokens(spec)
    if request.param == "digits together":
        spec["pre_tokenizer"] = spec["pre_tokenizer"]["pretokenizers"][1]
    vocabulary = read_vocabulary(spec, len(spec["model"]["vocab"]) + 40)
    own = vocabulary.tokenizer()

    def encode(text):
        # The runtime normalises every text before its tokenizer sees it.
        text = tokenizers.normalizers.NFC().normalize_str(text) if spec["normalizer"] else text
        return vocabulary.source_ids[own.encode(text)].tolist()

    return encode, reference_encoder(spec)


@settings(max_examples=500)
@given(TEXT)
def test_ids_are_those_of_the_tokenizers_library(encoders, text):
    own, reference = encoders
    assert own(text) == reference(text)


def test_every_character_is_cut_as_the_tokenizers_library_cuts_it(encoders):
    own, reference = encoders
    characters = [
        c for c in map(chr, range(0x20000)) if unicodedata2.category(c) not in ("Cs", "Cn", "Co")
    ]
    for start in range(0, len(characters), 200):
        text = "".join(f"a{c}'s {c} " for c in characters[start : start + 200])
        assert own(text) == reference(text), hex(ord(characters[start]))


@settings(max_examples=500)
@given(
    st.text(
        st.characters(categories=["L", "Mc"])
        | st.sampled_from("aeo\u0301\u0323\u0308\u1112\u1161\u11ab")
    )
)
def test_composition_is_nfc(text):
    visible = "".join(c for c in text if native.normalise(c))
    assert native.normalise(text) == unicodedata2.normalize("NFC", visible)


@pytest.mark.parametrize(
    ("spelled", "plain"),
    [
        (b"a\r\nb\rc\n\r", "a\nb\nc\n\n"),
        ("a\u00a0b\u202fc".encode(), "a b c"),
        ("\ufeffa\u200bb\ufeff".encode(), "ab"),
        ("e\u200b\u0301".encode(), "é"),
        ("a\ud83d".encode("utf-8", "surrogatepass"), "a\ufffd"),
        (b"a\xffb", "a\ufffdb"),
    ],
)
def test_spellings_become_one(spelled, plain):
    assert native.normalise(spelled) == plain


@given(st.binary(max_size=200))
def test_the_checksum_is_xxh64(data):
    assert native.hash_bytes(data) == xxhash.xxh64_intdigest(data)


@pytest.mark.parametrize("piece", ["a", "é", "aé好", "👍é"])
def test_utf8_size(piece):
    assert native.utf8_size(piece * 9001) == len(piece.encode()) * 9001
