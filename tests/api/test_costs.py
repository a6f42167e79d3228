"""What a key costs, in counters. Times are for benchmarks/."""

import time

import pytest

import edge_compose as ec
from edge_compose.evaluation.typist import type_mail
from support import MAILS, OPEN, PROSE, wait_for

MOST_PASSES = 48  # the context and a window in chunks, the fragment's cuts, and a pass a token


def cost(draft, work, counter="tokens_computed"):
    before = getattr(draft.stats, counter)
    work()
    return getattr(draft.stats, counter) - before


def test_backspace_and_an_unchanged_context_are_free(draft):
    def retype(ends):
        return lambda: [draft.suggest(PROSE[:end], **OPEN) for end in ends]

    assert cost(draft, retype(range(50))) > 0
    draft.update(subject="Lunch")
    assert cost(draft, retype(reversed(range(50)))) == 0


def test_drafts_with_one_context_share_their_nodes(composer):
    first, second = (composer.draft(subject="Lunch") for _ in range(2))
    first.suggest(PROSE[:100])
    second.suggest(PROSE[:100])
    first.close()
    assert cost(second, lambda: second.suggest(PROSE[:100])) == 0


@pytest.mark.parametrize("end", [lambda d: d.close(), lambda d: d.update(field="secret")])
def test_what_a_closed_or_secret_draft_read_is_gone(composer, end):
    first = composer.draft()
    first.suggest(PROSE[:100])
    end(first)
    second = composer.draft()
    second.suggest(PROSE[:100])
    assert second.stats.tokens_computed == first.stats.tokens_computed


def test_the_context_is_read_before_the_first_key(composer):
    draft = composer.draft(previous=PROSE)
    wait_for(lambda: draft.stats.tokens_computed > 90)
    assert draft.stats.calls == 0


def test_long_text_and_context_cost_only_their_budgets(composer):
    huge = PROSE * 5000
    with composer.draft(subject=huge, previous=huge, to=huge) as draft:
        draft.suggest(huge)
        assert draft.stats.tokens_computed < 600


def test_a_sliding_excerpt_keeps_the_cache(draft):
    text = PROSE * 3
    draft.suggest(text[:1000])
    slide = cost(
        draft, lambda: [draft.suggest(text[end - 1000 : end]) for end in range(1000, 2000)]
    )
    assert slide < 3 * 1000  # reading each window anew would be over 100,000


@pytest.mark.parametrize(
    "text",
    [
        "你好，我想找一家评分高的餐馆。" * 40,
        "Great 👍🏽👨‍👩‍👧" * 40,
        "שלום, מה שלומך היום? مرحبا بك " * 30,
        "It is " + "z" * 200,
        PROSE * 6,
        "\0\x1b\n\t" * 300,
        "a" + "\u0301" * 2000,
        "\u200b" * 50_000,
    ],
    ids=["Chinese", "emoji", "right to left", "long word", "paste", "controls", "marks", "nothing"],
)
def test_odd_text_gives_valid_output_within_the_cap(draft, text):
    for end in range(len(text) - 6, len(text) + 1):
        before = draft.stats.passes
        suggestion = draft.suggest(text[:end], **OPEN)
        assert draft.stats.passes - before <= MOST_PASSES
        assert suggestion is None or (
            suggestion.text.isprintable() and "\ufffd" not in suggestion.text
        )


def test_a_private_span_is_not_even_read(draft):
    draft.suggest("Write to ")
    assert cost(draft, lambda: draft.candidates("Write to marigold@example.com")) == 0


def test_look_ahead_is_bounded_and_follows_the_power_setting(composer, draft):
    draft.suggest("Thanks for", **OPEN)
    time.sleep(0.1)
    assert draft.stats.look_ahead_passes == 0
    composer.power = "balanced"
    draft.suggest("Thanks for the", **OPEN)
    wait_for(lambda: draft.stats.look_ahead_passes > 0)
    time.sleep(0.2)
    assert draft.stats.look_ahead_passes <= 6


@pytest.mark.real
def test_most_keys_need_no_pass_and_the_head_reads_little(real_composer):
    def typed(composer):
        with composer.draft(subject=MAILS[0]["subject"]) as draft:
            return len(type_mail(draft, MAILS[0]["body"]).keys), draft.stats

    keys, bounded = typed(real_composer)
    assert bounded.passes < 0.6 * keys
    head_bytes = {}
    for mode in ("certified", "full"):
        with ec.Composer(power="saver", tuning={"vocabulary": mode}) as composer:
            head_bytes[mode] = typed(composer)[1].head_bytes
    assert bounded.head_bytes < head_bytes["full"] / 4
    assert head_bytes["certified"] < head_bytes["full"] * 0.75
