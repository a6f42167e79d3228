"""A writer's case, apostrophes, hyphens, spelling and emoji, but not their slips."""

import pytest

import edge_compose as ec
from support import OPEN

pytestmark = pytest.mark.real

BRITISH = ["The colour is fine, and I apologise for the wait.", "We organised it ourselves."]
AMERICAN = ["The color is fine, and I apologize for the wait.", "We organized it ourselves."]


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with ec.Composer(profile=tmp_path_factory.mktemp("profile"), power="saver") as opened:
        yield opened


@pytest.fixture
def taught(shared):
    def teach(*mails, **context):
        shared.forget()
        for number, mail in enumerate(mails):
            shared.learn(mail, subject=f"No. {number}")
        return shared.draft(**context)

    return teach


def twice(word):
    return f"Please ask {word} about it.", f"I told {word} today."


def ghost(draft, typed, max_words=1):
    found = draft.suggest(typed, max_words=max_words, **OPEN)
    return found.text.rstrip(".,?") if found else ""


def bar(draft, typed, correct=True):
    """The words that the field would end in."""
    found = draft.candidates(typed, 3, correct=correct)
    return [(typed[: len(typed) - one.replaces] + one.text).split()[-1] for one in found]


@pytest.mark.parametrize(
    ("learned", "typed", "rest"),
    [
        ("quillomat", "Hello,\n\nQuillo", "mat"),
        ("Vortexa", "i called vortex", "a"),
        ("DataForgr", "it is in datafo", "rgr"),
        ("Vandermolen", "PLEASE CALL VANDERM", "OLEN"),
        ("D’Arcangelo", "Talk to D'Arc", "angelo"),
        ("O'Flannigan", "Talk to O’F", "lannigan"),
        ("Adeyemi-Clarke", "Talk to Adey", "emi-Clarke"),
        ("Adeyemi-Clarke", "talk to adey", "emi-clarke"),
    ],
)
def test_a_learned_word_goes_on_from_the_typed_letters(taught, learned, typed, rest):
    assert ghost(taught(*twice(learned)), typed) == rest


def test_two_mails_may_have_a_word_in_different_cases(taught):
    draft = taught("Quillomat is down.", "I restarted quillomat.")
    assert ghost(draft, "We use quillo") == "mat"


def test_only_a_bar_with_corrections_restores_a_capital(taught):
    draft = taught(*twice("Oluwaseun"))
    assert bar(draft, "lunch with oluw")[0] == "Oluwaseun"
    assert bar(draft, "lunch with oluw", correct=False)[0] == "oluwaseun"


def test_the_capital_of_a_sentence_is_not_learned(taught):
    draft = taught("Quillomat is down.", "Yes. Quillomat is back.")
    assert bar(draft, "we use quillo")[0] == "quillomat"


@pytest.mark.parametrize(
    ("typed", "rest"),
    [
        ("THANK YOU FOR YOUR PAT", "IENCE"),
        ("PLEASE LET ME KNOW IF ", "YOU"),
        ("SEE YOU ON WEDN", "ESDAY"),
        ("This is very IMPORT", "ANT"),
        ("see you on thur", "sday"),
        ("It is due in sept", "ember"),
    ],
)
def test_a_suggestion_fits_in_the_writers_case(taught, typed, rest):
    assert ghost(taught(), typed) == rest


@pytest.mark.parametrize(
    "typed", ["Please send the NDA ", "NOTE: we ", "See below.\nNEXT STEPS\nWe "]
)
def test_an_acronym_or_a_heading_starts_no_capitals(taught, typed):
    assert ghost(taught(), typed).islower()


@pytest.mark.parametrize("typed", ["WE LOOK FORWARD TO HEARING", "I apologise, so on mon"])
def test_a_recased_answer_is_the_same_warm_and_cold(taught, tmp_path, typed):
    draft = taught(*BRITISH)
    warm = [draft.suggest(typed[:size], **OPEN) for size in range(len(typed) + 1)][-1]
    with ec.Composer(profile=tmp_path, power="saver") as other:
        for mail in BRITISH:
            other.learn(mail)
        cold = other.draft().suggest(typed, **OPEN)
    assert (warm.text, warm.confidence) == (cold.text, cold.confidence)


@pytest.mark.parametrize(
    ("typed", "british", "american"),
    [
        ("We need to minim", "minimise", "minimize"),
        ("I did not recog", "recognise", "recognize"),
        ("What is your fav", "favourite", "favorite"),
        ("We should priorit", "prioritise", "prioritize"),
    ],
)
def test_a_profile_teaches_its_spelling(taught, typed, british, american):
    for mails, right, wrong in [(BRITISH, british, american), (AMERICAN, american, british)]:
        draft = taught(*mails, previous=f"They wrote {wrong}.")
        assert (typed + ghost(draft, typed)).endswith(right)
        assert right in bar(draft, typed)
        assert wrong not in bar(draft, typed)


def test_a_correction_has_the_writers_spelling_and_leaves_the_other_alone(taught):
    draft = taught(*BRITISH)
    assert draft.correction("We need to minimze").text == "minimise"
    assert draft.correction("We need to minimize") is None


@pytest.mark.parametrize(
    ("mails", "earlier", "rest"),
    [
        ([], "", "ize"),
        ([], "The colour is odd.", "ise"),
        ([], "They cancelled it.", "ize"),
        (BRITISH, "Ask the Labor Center and the Defense Council.", "ise"),
        (AMERICAN, "The colour is odd.", "ize"),
        (AMERICAN, "The colour and the flavour are odd.", "ise"),
    ],
)
def test_the_draft_teaches_spelling_too(taught, mails, earlier, rest):
    assert ghost(taught(*mails), earlier + " We need to minim") == rest


def test_only_the_newest_mail_tells_the_spelling(taught):
    draft = taught(*BRITISH, *["Fine."] * 200)
    assert ghost(draft, "We need to minim") == "ize"


@pytest.mark.parametrize("emoji", ["🎉", "👍🏽", "❤️", "🇳🇿", "👩‍👩‍👧"])
def test_a_bar_offers_a_learned_emoji_whole(taught, emoji):
    draft = taught(f"well done {emoji}", f"oh well done {emoji} see you", f"so well done {emoji}")
    assert emoji in bar(draft, "very well done ")
    assert ghost(draft, "very well done ").isascii()
    assert all(word.isascii() for word in bar(taught(f"well done {emoji}"), "very well done "))


@pytest.mark.parametrize(
    ("slip", "word"), [("definately", "definitely"), ("probaly", "probably"), ("jsut", "just")]
)
def test_a_learned_slip_is_corrected_and_not_offered(taught, slip, word):
    draft = taught(*[f"Then I will {slip} go {when}." for when in ("today", "soon", "later")])
    begun = "Then I will " + slip[:-2]
    assert not (begun + ghost(draft, begun)).endswith(slip)
    assert slip not in bar(draft, begun)
    assert slip not in getattr(draft.suggest("Then I will ", style="phrase"), "text", "")
    assert draft.correction("Then I will " + slip).text == word


@pytest.mark.parametrize(
    ("mails", "word"),
    [
        (twice("Jsut"), "jsut"),
        (twice("mutex"), "mutex"),
        ((*twice("systemd"), "Is systemd up?", "Yes, systemd is."), "systemd"),
        (twice("Marjory"), "Marjory"),
    ],
)
def test_names_jargon_and_habits_are_left_alone(taught, mails, word):
    draft = taught(*mails)
    assert draft.correction("Please ask " + word) is None
    assert ghost(draft, "Please ask " + word[:-1]) == word[-1]


def test_a_frequent_slip_is_still_one_beside_the_right_word(taught):
    draft = taught(
        *twice("probsbly"), "Yes, probsbly.", "No, probsbly not.", "It is probably fine."
    )
    assert draft.correction("It is probsbly").text == "probably"


@pytest.mark.parametrize("slip", ["retreived", "occassional", "permanant", "tommorow", "thier"])
def test_a_misspelling_is_not_taught_by_any_number_of_mails(taught, slip):
    draft = taught(*[f"We say {slip} here, {'so ' * count}yes." for count in range(12)])
    assert slip not in bar(draft, "We say " + slip[:-3])
    assert slip[:-3] + ghost(draft, "We say " + slip[:-3]) != slip
