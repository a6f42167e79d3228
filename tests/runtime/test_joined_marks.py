"""Suggestions where tokens are Qwen's or Llama 3's, in which a mark joins what follows it."""

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

import edge_compose as ec
from edge_compose.shared import native
from edge_compose.shared.progress import Progress
from edge_compose.shared.runtime import open_model
from edge_compose_export.export import Recipe, export
from edge_compose_export.models.vocabulary import read_vocabulary
from edge_compose_export.writing.manifest import read_manifest, read_table, write_manifest
from family_tokenizers import FIRST_TOKENS, spec_of, tokenizer_of
from support import OPEN, learn_all
from tiny_model import write_tiny_model

# The chance of each token after the last one. What is left over goes to all the others.
CHANCES = {
    " we": {" will": 0.99},
    " will": {".\n\n": 0.8, ".": 0.1, " be": 0.08},
    " you": {" can": 0.99},
    " can": {",\n": 0.85, ",": 0.14},
    ",": {" and": 0.99},
    " and": {" we": 0.99},
    ".\n": {"(see": 0.5},
    "(see": {" we": 0.99},
}


def write_model(folder, family):
    """Its layers add nothing, so it knows only the last token, and follows CHANCES."""
    tokenizer = tokenizer_of(family)
    rows, hidden = tokenizer.get_vocab_size() + 21, 64
    first = tokenizer.token_to_id(FIRST_TOKENS[family])
    # Llama 3's tokenizer knows its first token, whatever config.json says.
    bos = 0 if family == "llama3" else first
    write_tiny_model(folder, tied=False, merges=0, vocab_size=rows, bos_token_id=bos)
    tokenizer.save(str(folder / "tokenizer.json"))

    def id_of(text):
        (token,) = tokenizer.encode(text, add_special_tokens=False).ids
        return token

    embedding = np.zeros((rows, hidden), "f4")
    embedding[:, -1] = 1
    head = np.random.default_rng(0).normal(0, 0.01, (rows, hidden)).astype("f4")
    for axis, (last, chances) in enumerate(CHANCES.items()):
        embedding[id_of(last)] = np.eye(hidden)[axis]
        others = (1 - sum(chances.values())) / rows
        for text, chance in chances.items():
            head[id_of(text), axis] = np.log(chance / others) / hidden**0.5
    tensors = load_file(folder / "model.safetensors")
    for name, tensor in tensors.items():
        tensor *= 1e-3 if "o_proj" in name or "down_proj" in name else 1
    tensors["model.norm.weight"][:] = 1
    tensors |= {"model.embed_tokens.weight": embedding, "lm_head.weight": head}
    save_file(tensors, folder / "model.safetensors")
    return folder


@pytest.fixture(scope="module", params=["qwen3", "llama3"])
def family(request):
    return request.param


@pytest.fixture(scope="module")
def bundle(family, tmp_path_factory):
    source = write_model(tmp_path_factory.mktemp(family) / "model", family)
    export(Recipe(str(source), lexicon=False), source.with_name("bundle"), Progress(False))
    return source.with_name("bundle")


@pytest.fixture
def composer(bundle):
    with ec.Composer(bundle, power="saver") as opened:
        yield opened


def test_a_bundle_has_its_sources_tokens(family, bundle):
    reference = tokenizer_of(family)
    ids = read_vocabulary(spec_of(family), reference.get_vocab_size() + 21).source_ids
    text = "WE'LL see (see 2024) <think> zugzwang.\n\n"
    tokens = open_model(bundle).encode(text)
    assert ids[tokens].tolist() == reference.encode(text, add_special_tokens=False).ids
    assert ids[read_table(bundle, "first_token")] == reference.token_to_id(FIRST_TOKENS[family])


def test_a_mark_has_the_chance_of_the_line_breaks_after_it_too(draft):
    phrase = draft.suggest("So we", style="phrase", **OPEN)
    assert phrase.text == " will."
    assert phrase.confidence == pytest.approx(0.99 * 0.9, abs=0.05)


def test_no_word_follows_a_comma_that_likely_ends_its_line(draft):
    assert draft.suggest("So you", style="phrase", **OPEN).text == " can,"


def test_a_word_is_completed_with_the_mark_before_it(draft):
    assert draft.suggest("So.\n(s", threshold=0.8, min_chars=1, max_words=1).text == "ee"


@pytest.mark.parametrize("lead", [" ", "\n(", "\n“", "-", "\t"])
def test_a_learned_word_is_recalled_after_a_mark(bundle, tmp_path, lead):
    """The bracket shares a token with the word's start, and the quotation mark takes three."""
    with ec.Composer(bundle, profile=tmp_path, power="saver") as composer:
        learn_all(
            composer, [f"I met{lead}seezbigniew {when}." for when in ("today", "then", "here")]
        )
        found = composer.draft().suggest(f"I met{lead}seez", **OPEN)
        assert found.text.startswith("bigniew")


def test_warm_equals_cold(bundle, draft):
    text = "You can,\n \n(see 20245) WE'LL e-mail <think>  zugzwang.\n非常感谢，我们\u3000we will"
    spoke = 0
    with ec.Composer(bundle, power="saver") as cold:
        for end in [*range(len(text)), *range(len(text), 0, -3)]:
            cold.trim()
            with cold.draft(subject="Lunch", previous="Shall we meet?", to="Ada") as fresh:
                expected = fresh.suggest(text[:end], style="phrase", **OPEN)
            assert draft.suggest(text[:end], style="phrase", **OPEN) == expected
            spoke += expected is not None
    assert spoke > 20


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"tokenizer": "qwen2+other"}, "Upgrade"),
        ({"tokenizer": "qwen25"}, "Upgrade"),
        ({"tokenizer": "qwen2+added_tokens"}, "added_tokens .* is missing"),
    ],
)
def test_an_unknown_or_incomplete_tokenizer_is_refused(bundle_copy, change, named):
    write_manifest(bundle_copy, read_manifest(bundle_copy) | change)
    with pytest.raises(ec.BundleError, match=named):
        ec.Composer(bundle_copy)


@pytest.mark.parametrize("added", [[2], [0], [1, 1]])
def test_added_tokens_must_exist_have_bytes_and_ascend(added):
    with pytest.raises(ec.BundleError, match="contradict"):
        native.Tokenizer([b"", b"a"], [], "qwen2+added_tokens", False, added)
