"""Typing takes few passes, and sparing them changes no answer. The mail is model-written."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import edge_compose as ec
from edge_compose_export.writing.manifest import read_manifest, write_manifest
from edge_compose_export.writing.table_file import TableFile
from support import OPEN, PROSE, finish_looking_ahead, wait_for

CONTEXT = {
    "subject": "Re: Roof inspection",
    "to": "Ingrid Halvorsen",
    "previous": "Could your surveyor come to the Tollbrook depot before the end of the month?",
}
MAIL = (
    "Hi Ingrid,\n\nThanks for getting back to me. Our surveyor can be at the Tollbrook depot on "
    "the 24th, as long as somebody is there to open the gate. The visit should take about two "
    "hours, and you will have the report a few days later.\n\nPlease let me know if that date "
    "works for you, or if you would prefer the following week.\n\nBest regards,\nTom"
)


def waited(field):
    return field.stats.passes - field.stats.look_ahead_passes


@pytest.mark.real
def test_a_session_needs_a_pass_for_about_every_second_key():
    with ec.Composer() as composer, composer.session(**CONTEXT) as session:
        for size in range(len(MAIL)):
            session.edit(MAIL[:size])
            session.wait()
            finish_looking_ahead(composer)
        assert session.stats.passes < 0.55 * len(MAIL)


@pytest.mark.real
def test_few_keys_wait_for_a_pass():
    waits = 0
    with ec.Composer() as composer, composer.draft(**CONTEXT) as draft:
        for size in range(len(MAIL)):
            before = waited(draft)
            draft.suggest(MAIL[:size])
            waits += waited(draft) > before
            finish_looking_ahead(composer)
    assert waits < 0.1 * len(MAIL)


@pytest.mark.real
@pytest.mark.parametrize(
    ("start", "letters", "word", "passes"),
    [
        ("Sorry for any ", "inconv", "inconvenience", 0),
        ("We spoke about the ", "sched", "schedule", 0),
        ("I hope that ", "everyo", "everyone", 1),  # it may go on with "'s"
    ],
)
def test_a_word_that_hardly_ever_goes_on_needs_no_pass_of_its_own(start, letters, word, passes):
    """With these operators no row is spare, and a blocked word has no tail."""
    options = {"power": "saver", "tuning": {"operators": "standard"}, "block": [word]}
    with ec.Composer(**options) as composer, composer.draft() as draft:
        draft.candidates(start)
        before = draft.stats.passes
        assert draft.suggest(start + letters) is None
        assert draft.stats.passes - before == passes


@pytest.mark.real
def test_a_term_of_this_mail_is_not_cut_at_the_word_that_it_starts_with(real_composer):
    previous = "The taskrunner failed again. Can you restart the taskrunner on both machines?"
    with real_composer.draft(previous=previous) as draft:
        found = draft.suggest("Sure, I have restarted the tas", style="phrase", **OPEN)
    assert found.words[0] == "krunner"


@pytest.mark.real
def test_the_digits_of_a_number_are_read_together():
    with ec.Composer(power="saver") as composer, composer.draft() as draft:
        draft.suggest("The invoice is number ")
        before = draft.stats.passes
        for size in range(1, 8):
            draft.suggest("The invoice is number " + "4820917"[:size])
        assert draft.stats.passes == before


def test_thirty_other_fields_do_not_push_out_the_one_in_use(tiny_bundle):
    with ec.Composer(tiny_bundle, power="saver") as composer, composer.draft(**CONTEXT) as draft:
        draft.suggest(MAIL[:40])
        others = [composer.draft(previous=f"{n} {PROSE[:900]}") for n in range(30)]
        wait_for(lambda: all(other.stats.tokens_computed > 100 for other in others))
        before = draft.stats.passes
        draft.suggest(MAIL[:40])
        assert draft.stats.passes == before


@pytest.fixture(scope="module", params=["tiny", pytest.param("real", marks=pytest.mark.real)])
def composers(request, tiny_bundle):
    bundle = tiny_bundle if request.param == "tiny" else None
    with ec.Composer(bundle) as warm, ec.Composer(bundle, power="saver") as cold:
        yield warm, cold


@settings(max_examples=12)
@given(
    st.integers(0, 150),
    st.lists(
        st.tuples(st.sampled_from([1, 1, 1, 1, 4, -1]), st.booleans()), min_size=8, max_size=8
    ),
    st.sampled_from(["balanced", "saver"]),
    st.sampled_from([{}, {"style": "phrase"}, {"style": "phrase", "max_words": 3, **OPEN}]),
)
def test_warm_equals_cold_at_any_power_and_pace(composers, size, keys, power, options):
    warm, cold = composers
    warm.power = power
    with warm.draft(subject="Roof") as draft:
        for step, pauses in keys:
            size = max(size + step, 0)
            found = draft.suggest(MAIL[:size], **options)
            if pauses:
                finish_looking_ahead(warm)
            with cold.draft(subject="Roof") as fresh:
                assert found == fresh.suggest(MAIL[:size], **options)


@pytest.mark.parametrize("rows", [[(5, 1, 2**31, 50)], [(6, 1, 7, 50), (5, 1, 7, 50)]])
def test_damaged_followers_are_refused(bundle_copy, rows):
    content = read_manifest(bundle_copy)
    table = TableFile(bundle_copy / "tokenizer.bin").add("followers", np.array(rows, np.uint32))
    content["tables"]["followers"] = table
    write_manifest(bundle_copy, content)
    with pytest.raises(ec.BundleError, match="followers"):
        ec.Composer(bundle_copy)
