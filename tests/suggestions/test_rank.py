"""`draft.rank`: the model puts a host's own options in order."""

import itertools
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import edge_compose as ec
from support import NAME, NAMED, PROSE, learn_all

WORDS = PROSE.split()


def chances(ranked):
    return {one.text: one.confidence for one in ranked}


def order(ranked):
    return [one.text for one in ranked]


@settings(max_examples=60)
@given(text=st.text(max_size=30), options=st.lists(st.text(min_size=1, max_size=8), max_size=6))
def test_any_options_come_back_once_and_best_first(draft, text, options):
    options = [f"{option}x"[:: 1 if len(option) % 2 else -1] for option in options]
    ranked = draft.rank(text, options)
    assert sorted(order(ranked)) == sorted(set(options))
    confidences = [one.confidence for one in ranked]
    assert confidences == sorted(confidences, reverse=True)
    assert sum(confidences) == pytest.approx(1 if options else 0)
    assert all("".join(one.words) == one.text and one.replaces == 0 for one in ranked)


@pytest.mark.parametrize("option", ["", "\u200b"])
def test_an_option_with_nothing_to_write_is_refused(draft, option):
    with pytest.raises(ValueError, match="option"):
        draft.rank("See you", [" soon", option])
    assert order(draft.rank("See you", [" soon"])) == [" soon"]


def test_an_option_of_too_many_tokens_is_refused(draft):
    with pytest.raises(ValueError, match="longer than the model can read"):
        draft.rank("See ξξξξ", ["soon", "ξ" * 128])
    assert len(draft.rank("See ξξξξ", ["soon", "ξ" * 64])) == 2


def test_options_that_read_alike_tie_in_the_order_given(draft):
    alike = ["café", unicodedata.normalize("NFD", "café"), " café", "café ", "ca\u200bfé"]
    for options in alike, alike[::-1]:
        ranked = draft.rank("At the ", options + options)
        assert order(ranked) == options
        assert [one.confidence for one in ranked] == pytest.approx([0.2] * 5)


def test_it_does_not_matter_where_the_cursor_cuts_a_text(draft):
    endings = ["there", "then", "the", "theory of it"]
    whole = [one.confidence for one in draft.rank("We met", [f" {end}" for end in endings])]
    for cut in range(3):
        ranked = draft.rank("We met " + "the"[:cut], [end[cut:] for end in endings])
        assert [one.confidence for one in ranked] == pytest.approx(whole)


def test_replaced_text_is_not_read(draft):
    ranked = draft.rank("We met tge\u0301", ["the", "then"], replaces=4)
    assert chances(ranked) == chances(draft.rank("We met ", ["the", "then"]))
    assert {one.replaces for one in ranked} == {4}


@pytest.mark.parametrize(
    "text", ["", "\n", PROSE * 200, "-" * 5000, "饕" * 2000], ids=lambda text: str(len(text))
)
def test_the_model_speaks_after_any_text(draft, text):
    first, second = draft.rank(text, ["Thanks", "qzxvjk"])
    assert first.text == "Thanks" and first.confidence > second.confidence > 0


def test_other_options_and_warm_nodes_change_no_odds(tiny_bundle):
    few = [" and the", " a", " and", "."]
    many = [" " + " ".join(WORDS[at : at + 10]) for at in range(250)]
    with ec.Composer(tiny_bundle, power="saver") as composer, composer.draft() as draft:
        cold = chances(draft.rank("We met", few))
        among = chances(draft.rank("We met", many + few))
        assert draft.stats.tokens_computed > 2048  # more than the tree holds
        assert chances(draft.rank("We met", few + many[::-1])) == among
        assert chances(draft.rank("We met", few)) == cold
    share = sum(among[option] for option in few)
    assert {option: among[option] / share for option in few} == pytest.approx(cold)


def test_options_share_their_passes_and_show_nothing(draft):
    draft.rank("We met ", ["#"])
    before = draft.stats
    draft.rank("We met ", list("abcdefghijkl"))
    assert 0 < draft.stats.passes - before.passes <= 2 and draft.stats.shown == 0


@pytest.mark.real
@pytest.mark.parametrize(
    ("text", "best", "rivals"),
    [
        ("Thank you for your ", "help", ["hello", "kelp", "held"]),
        ("Thank you for your", " help", [" hello", " kelp", "help"]),
        ("Thank you for your ", " help ", ["hello", "kelp"]),
        ("Please let me kn", "ow", ["ee", "o", "own"]),
        ("I will see you ", "tomorrow", ["tom", "tomato"]),
        ("She works at the ", "university", ["univers", "un"]),
        ("Let me know if you ", "have any questions", ["have any quest", "gave any questions"]),
        ("We fly to ", "London", ["london", "LONDON"]),
        ("I WILL SEE YOU ON ", "MONDAY", ["MONKEY", "MONEY", "monday"]),
        ("It is done. ", "thanks", ["tanks", "thinks"]),
        ("Sorry, I ", "don’t", ["dont", "donut"]),
        ("", "Hi", ["Ho", "Gi"]),
        ("Is that right", "?", ["(", "s"]),
        ("Ask Maria whether ", "she", ["shed", "sue"]),  # ghost text guesses no pronoun
        ("What the ", "hell", ["hello", "jell"]),
    ],
)
def test_what_fits_comes_first(real_composer, text, best, rivals):
    with real_composer.draft() as draft:
        assert draft.rank(text, [*rivals, best])[0].text == best


@pytest.mark.real
def test_the_mail_being_answered_counts(real_composer):
    for meant, other in itertools.permutations(["boat", "coat"]):
        with real_composer.draft(previous=f"Did you find my {meant}?") as draft:
            assert draft.rank("Yes, I found your ", [other, meant])[0].text == meant


@pytest.mark.real
def test_the_profile_counts_unless_the_field_is_private(tmp_path):
    def best(**context):
        with composer.draft(**context) as draft:
            return draft.rank("Then please ask ", ["Sabine", NAME])[0].text

    with ec.Composer(profile=tmp_path, power="saver") as composer:
        learn_all(composer, NAMED)
        assert (best(), best(field="private")) == (NAME, "Sabine")
