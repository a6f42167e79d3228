"""What tokenizer.json says besides its tokens and merges. What is not understood is refused."""

import unicodedata
from dataclasses import dataclass
from typing import Any

from edge_compose.shared.errors import BundleError

Json = dict[str, Any]

GPT2 = "byte_level_bpe"
_PATTERN = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|DIGITS| ?[^\s\p{L}\p{N}]+[\r\n]*"
    r"|\s*[\r\n]+|\s+(?!\S)|\s+"
)
# native/base/text/pretokenise.cpp has each of these as code.
_SPLITTINGS = {
    _PATTERN.replace("DIGITS", r"\p{N}"): "qwen2",
    _PATTERN.replace("DIGITS", r"\p{N}{1,3}"): "llama3",
}
# The keys that may have any value. Every other one must be unset, unless it is checked apart.
# Truncation and padding shape a batch, and the offsets say where a token came from.
_FILE_KEYS = {"version", "truncation", "padding", "added_tokens", "model"}
_STAGES = {"normalizer", "pre_tokenizer", "post_processor", "decoder"}
_BPE_KEYS = {"type", "vocab", "merges", "ignore_merges", "unk_token", "fuse_unk"}
_ADDED_KEYS = {"id", "content", "special", "normalized"}
_BYTE_LEVEL_KEYS = {"type", "trim_offsets", "use_regex"}


@dataclass(frozen=True)
class Rules:
    splitting: str
    split_digits: bool  # with GPT-2's splitting: whether each digit is a piece alone
    ignores_merges: bool  # for a pre-token that is a token as a whole
    opening: int | None  # the source's id of the token that is put before every text


def read_rules(spec: Json) -> Rules:
    model = spec["model"]
    if model.get("type", "BPE") != "BPE":
        raise unsupported(f"the {model['type']} model")
    _check_keys("a file", spec, _FILE_KEYS | _STAGES)
    _check_keys("BPE", model, _BPE_KEYS)
    splitting, split_digits = _splitting(_steps(spec.get("pre_tokenizer"), "pretokenizers"))
    # The runtime applies NFC to all text anyway.
    for step in _steps(spec.get("normalizer"), "normalizers"):
        if step != {"type": "NFC"}:
            raise unsupported(f"the {step['type']} normalizer")
    for step in _steps(spec.get("decoder"), "decoders"):
        if step["type"] != "ByteLevel":
            raise unsupported(f"the {step['type']} decoder")
    processors = _steps(spec.get("post_processor"), "processors")
    opening = [token for step in processors for token in _opening_of(step)]
    if len(opening) > 1:
        raise unsupported("a post-processor that puts several tokens before the text")
    return Rules(
        splitting, split_digits, bool(model.get("ignore_merges")), next(iter(opening), None)
    )


def read_added_tokens(spec: Json) -> dict[int, bytes]:
    """By the source's id. A special one has no bytes, so that no text can produce it."""
    ids, added, passes = spec["model"]["vocab"], {}, set()
    next_id = len(ids)
    for token in spec.get("added_tokens") or []:
        content, name = token["content"], f"the added token {token['content']!r}"
        # `tokenizers` numbers them itself, whatever the file says.
        given_id = ids.get(content, next_id)
        next_id += content not in ids
        if token["special"]:
            added[token["id"]] = b""
            continue
        _check_keys(name, token, _ADDED_KEYS)
        if token["id"] != given_id:
            raise unsupported(f"{name} with an id that is out of order")
        if content in ids and not content.isascii():
            raise unsupported(f"{name} with the id of a token of other bytes")
        if not unicodedata.is_normalized("NFC", content):
            raise unsupported(f"{name}, whose spelling is not NFC")
        added[token["id"]] = content.encode()
        passes.add(token["normalized"])
    if len(passes) > 1:  # it would look for one kind first, and the runtime looks for all at once
        raise unsupported("added tokens of which only some are `normalized`")
    return added


def unsupported(feature: str) -> BundleError:
    return BundleError(
        f"The tokenizer uses {feature}, which is not supported. Choose a model with the byte-level "
        "BPE of GPT-2, SmolLM2, Qwen2, Qwen3 or Llama 3."
    )


def _check_keys(name: str, part: Json, known: set[str]) -> None:
    for key, value in part.items():
        if value and key not in known:
            raise unsupported(f"{name} with {key}")


def _steps(stage: Json | None, key: str) -> list[Json]:
    if not stage:
        return []
    if stage["type"] != "Sequence":
        return [stage]
    _check_keys("a Sequence", stage, {"type", key})
    return [step for part in stage[key] for step in _steps(part, key)]


def _splitting(steps: list[Json]) -> tuple[str, bool]:
    names = [step["type"] for step in steps]
    if names not in (["ByteLevel"], ["Digits", "ByteLevel"], ["Split", "ByteLevel"]):
        raise unsupported(f"the {' + '.join(names) or 'empty'} pre-tokenizer")
    first, byte_level = steps[0], steps[-1]
    _check_keys("ByteLevel", byte_level, _BYTE_LEVEL_KEYS)
    if byte_level.get("use_regex", True) == (names[0] == "Split"):
        raise unsupported(f"{' + '.join(names)} with that value of use_regex")
    if names[0] == "Split":
        _check_keys("Split", first, {"type", "pattern", "behavior"})
        if first["behavior"] != "Isolated":
            raise unsupported(f"Split with the behavior {first['behavior']}")
        if first["pattern"].get("Regex") not in _SPLITTINGS:
            raise unsupported("Split with another pattern than Qwen2's or Llama 3's")
        return _SPLITTINGS[first["pattern"]["Regex"]], False
    if names[0] == "Digits":
        _check_keys("Digits", first, {"type", "individual_digits"})
        if not first.get("individual_digits"):
            raise unsupported("Digits without individual_digits")
    return GPT2, names[0] == "Digits"


def _opening_of(processor: Json) -> list[int]:
    """What is put after a text does not matter: a draft has not ended."""
    if processor["type"] == "ByteLevel":  # it only trims offsets
        return []
    if processor["type"] != "TemplateProcessing":
        raise unsupported(f"the {processor['type']} post-processor")
    _check_keys("TemplateProcessing", processor, {"type", "single", "pair", "special_tokens"})
    parts = processor["single"]
    before = parts[: ["Sequence" in part for part in parts].index(True)]
    names = [part["SpecialToken"]["id"] for part in before]
    return [int(token) for name in names for token in processor["special_tokens"][name]["ids"]]
