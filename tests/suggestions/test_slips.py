"""The lexicon, and the slips that the bar and `correction` mend."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import edge_compose as ec
from edge_compose.shared.progress import Progress
from edge_compose_export.export import Recipe, export
from edge_compose_export.writing.manifest import read_manifest, write_manifest
from support import OPEN, PROSE


def applied(text, suggestion):
    return text[: len(text) - suggestion.replaces] + suggestion.text


def corrected(composer, text, **context):
    with composer.draft(**context) as draft:
        found = draft.correction(text)
    return applied(text, found) if found else text


def bar(composer, text, correct=True, **context):
    with composer.draft(**context) as draft:
        return [applied(text, one) for one in draft.candidates(text, 3, correct=correct)]


@pytest.mark.real
@pytest.mark.parametrize(
    ("before", "typed", "meant"),
    [
        ("Thanks for the ", "updste", "update"),
        ("I will send the ", "reprt", "report"),
        ("We can talk ", "tomorrrow", "tomorrow"),
        ("Let me ", "knwo", "know"),
        ("That is ", "definately", "definitely"),
        ("It was a big ", "sucess", "success"),
        ("Sorry, I ", "didnt", "didn't"),
        ("It’s late and I ", "didnt", "didn’t"),
        ("The call is on ", "thursday", "Thursday"),
        ("Tell me when ", "ive", "I've"),
        ("Thanks ", "forthe", "for the"),
        ("It took ", "alot", "a lot"),
        ("Things are crazy ", "righ", "right"),
        ("It is late — and ", "probablly", "probably"),
        ("It is late—", "probablly", "probably"),
        ("It is a short-", "temr", "term"),
        ("Thanks for the plan, and the ", "deta8ls", "details"),
        ("Please ", "letnme", "let me"),
        ("It is not ", "neccesary", "necessary"),
        ("They sent ", "thier", "their"),
        ("WE CAN TALK ABOUT IT ", "LATET", "LATER"),
        ("", "Plaese", "Please"),
        ("PLEASE CALL ME ", "TOMOROW", "TOMORROW"),
        ("Ask Plorvantis first. I think ", "Plorvnatis", "Plorvantis"),
    ],
)
def test_a_slip_is_mended(real_composer, before, typed, meant):
    assert corrected(real_composer, before + typed) == before + meant
    assert bar(real_composer, before + typed)[0] == before + meant


@pytest.mark.real
def test_the_bar_adds_an_accent(real_composer):
    # The lexicon has the plural as often, so either may lead the bar.
    assert "Send it to my fiancée" in bar(real_composer, "Send it to my fiancee")[:2]


@pytest.mark.real
def test_the_context_decides_between_two_words(real_composer):
    assert corrected(real_composer, "I got a letter frm").endswith(" from")
    assert corrected(real_composer, "Please fill in this frm").endswith(" form")
    assert corrected(real_composer, "Tell me whos").endswith(" who's")
    assert corrected(real_composer, "The new policy lets").endswith(" lets")


@pytest.mark.real
@pytest.mark.parametrize(
    ("text", "context"),
    [
        ("Please fill in this form", {}),
        ("I spoke to Thandeka", {}),
        ("The dean is Margaret Dutton", {}),
        ("We use the teh", {"previous": "Which format, the teh one?"}),
        ("Open the file notes.teh", {}),
        ("Call getUserNmae", {}),
        ("It is in room B12", {}),
        ("Ask the TEH", {}),
        ("That is Dana's", {}),
        ("See you tomor", {}),
        ("Good morning.\n\nWere", {}),
        ("Dear Tolani", {}),
        ("I had coffee with Weiting", {}),
        ("That took sooooo", {}),
        ("Run it with --verbos", {}),
        ("We moved it to ec2", {}),
        ("The loan is nonrecourse", {}),
        ("We lived in a small pa", {}),
        ("Thanks for the updste", {"language": "nl-BE"}),
        ("Je ne sais pas si elle vient avec moi ce soir, mais", {}),
    ],
)
def test_words_names_codes_and_other_languages_are_left_alone(real_composer, text, context):
    assert corrected(real_composer, text, **context) == text


@pytest.mark.real
def test_a_phrase_sets_word_is_left_alone(real_composer, tmp_path):
    phrases = ec.PhraseSet.build(["Reprt Builder"], tmp_path / "a.set")
    assert corrected(real_composer, "Open the reprt", phrases=phrases) == "Open the reprt"
    assert corrected(real_composer, "Open the reprt") == "Open the report"


@pytest.mark.real
def test_a_slip_in_a_begun_word_is_mended_only_on_request(real_composer):
    assert bar(real_composer, "Thanks for the infirm")[0] == "Thanks for the information"
    plain = bar(real_composer, "Thanks for the infirm", correct=False)
    assert plain and all(text.startswith("Thanks for the infirm") for text in plain)


@pytest.mark.real
def test_a_withheld_word_is_neither_mended_to_nor_stepped_round(real_composer):
    assert corrected(real_composer, "John did it by himslef") == "John did it by himself"
    for text in ("This is such bullshti", "You are an idio"):
        assert corrected(real_composer, text) == text
        assert bar(real_composer, text) == []


@pytest.mark.real
@pytest.mark.parametrize(
    ("slip", "begun", "rest"),
    [
        ("see you tonihht", "see you tonig", "ht"),
        ("are you comung", "are you comi", "ng"),
        ("We had a seper", "We had a separ", "ate"),
    ],
)
def test_no_made_up_word_is_offered(real_composer, slip, begun, rest):
    def endings(text):
        with real_composer.draft() as draft:
            found = [draft.suggest(text, **OPEN), *draft.candidates(text, 12, max_words=2)]
        return [one.words[0] for one in found if one and one.text[0].isalpha()]

    assert rest in endings(begun)
    assert endings(slip) == []


@pytest.mark.real
@pytest.mark.parametrize(
    ("text", "rest"),
    [("Je vous remercie pour vot", "re"), ("Hola, muchas gracias por tu ayu", "da")],
)
def test_french_and_spanish_are_still_completed(real_composer, text, rest):
    with real_composer.draft() as draft:
        assert draft.suggest(text, **OPEN).text.startswith(rest)
        assert draft.candidates(text, correct=True)[0].text == rest


@pytest.mark.real
def test_a_bar_in_capitals_has_the_words_of_ordinary_text(real_composer):
    text = "Can you send me the "
    assert bar(real_composer, text.upper()) == [one.upper() for one in bar(real_composer, text)]


@pytest.mark.real
def test_a_key_inside_a_word_needs_no_pass(real_composer):
    with real_composer.draft() as draft:
        draft.candidates("Could you send me the ", correct=True)
        passes = draft.stats.passes
        for size in range(1, 9):
            assert draft.candidates("Could you send me the " + "spraedsheet"[:size], correct=True)
        assert draft.stats.passes == passes


@pytest.mark.real
def test_a_candidate_that_was_typed_past_makes_room(real_composer):
    first, second = (bar(real_composer, "I will send you the " + start) for start in ("c", "co"))
    passed = [text for text in first if text.startswith("I will send you the co")]
    assert passed and len(second) == 3 and not set(passed) & set(second)


@pytest.fixture(scope="module")
def lexical_bundle(tiny_source, tmp_path_factory):
    bundle = tmp_path_factory.mktemp("lexical") / "bundle"
    export(Recipe(str(tiny_source), lexicon=True), bundle, Progress(False))
    return bundle


@pytest.fixture(scope="module")
def pair(lexical_bundle):
    with ec.Composer(lexical_bundle) as warm, ec.Composer(lexical_bundle, power="saver") as cold:
        yield warm, cold


def test_a_bundle_with_no_lexicon_corrects_nothing(composer, pair):
    text = "Please send the informatoin"
    assert corrected(pair[1], text) == "Please send the information"
    assert corrected(composer, text) == text
    assert bar(composer, text) == bar(composer, text, correct=False)


def test_the_keyboard_says_which_keys_are_neighbours(lexical_bundle):
    def confidence(**options):
        with ec.Composer(lexical_bundle, **options) as composer:
            return composer.draft().correction("It is the informztion", threshold=0).confidence

    assert confidence() > confidence(keyboard="pyfgcrl/aoeuidhtns/ qjkxbmwvz")
    for rows in "йцукенгшщзх/фывапролджэ/ячсмитьбю", "ςερτυθιοπ/ασδφγηξκλ/ζχψωβνμ":
        assert confidence(keyboard=rows) == confidence()
    with pytest.raises(ec.InputError, match="keyboard"):
        confidence(keyboard="123")


def test_a_damaged_lexicon_is_refused(lexical_bundle, bundle_copy):
    manifest = read_manifest(bundle_copy)
    manifest["tables"]["lexicon"] = manifest["tables"]["first_token"]
    write_manifest(bundle_copy, manifest)
    with pytest.raises(ec.BundleError, match="lexicon"):
        ec.Composer(bundle_copy)


WORDS = [
    "teh",
    "hsi",
    "hre",
    "dman",
    "shti",
    "Recieve",
    "somuch",
    "x1",
    "caf\u0065\u0301",
    "好",
    "'",
]


@settings(max_examples=30)
@given(st.integers(0, 1200), st.integers(0, 80), st.sampled_from(WORDS))
def test_warm_equals_cold_and_the_guard_holds(pair, start, size, word):
    warm, cold = pair
    before = PROSE[start : start + size].rpartition(" ")[0] + " "
    with warm.draft() as draft:
        for length in range(len(word) + 1):
            text = before + word[:length]
            found = [draft.correction(text, threshold=0), *draft.candidates(text, 12, correct=True)]
            cold.trim()
            with cold.draft() as fresh:
                again = fresh.candidates(text, 12, correct=True)
                assert found == [fresh.correction(text, threshold=0), *again]
            for one in filter(None, found):
                assert one.replaces in (0, length) and not any(map(str.isdigit, one.text))
                assert applied(text, one).split()[-1].lower() not in ("damn", "shit")
