"""Corrections key by key: right words stay, and taps are decoded. All text is model-written."""

import random
from functools import reduce

import pytest

import edge_compose as ec
from edge_compose.evaluation.slips import KEY_PLACES
from edge_compose_export.language import ENGLISH

pytestmark = pytest.mark.real

WIDTH, HEIGHT = 36, 54
KEYS = {
    key: ((left + 0.5) * WIDTH, (row + 0.5) * HEIGHT, WIDTH, HEIGHT)
    for key, (row, left) in KEY_PLACES.items()
} | {" ": (5 * WIDTH, 3.5 * HEIGHT, 5 * WIDTH, HEIGHT)}
NEGATING = "a", "anti", "de", "dis", "il", "im", "in", "ir", "mis", "non", "un"


@pytest.fixture(scope="module")
def phone():
    with ec.Composer(power="saver", keyboard=KEYS) as composer:
        yield composer


def applied(text, edit):
    return text[: len(text) - edit.replaces] + edit.text


def typed(composer, keys, touches=None, **context):
    def press(text, stroke):
        session.wait()
        text = applied(text, session.press(*stroke))
        session.edit(text)
        return text

    with composer.session(correct=True, **context) as session:
        return reduce(press, zip(keys, touches or [None] * len(keys), strict=True), "")


def tapped(composer, hit, meant, scale=1):
    """Each tap lands just inside the key that was hit, on the side of the one that was meant."""

    def touch(one, other):
        (x, y, *_), (across, down, *_) = KEYS[one.lower()], KEYS[other.lower()]
        across = x if other == " " else across
        return scale * (x + 0.45 * (across - x)), scale * (y + 0.45 * (down - y))

    return typed(composer, hit, [touch(*pair) for pair in zip(hit, meant, strict=True)])


def test_no_negating_prefix_is_stripped_or_added(real_composer):
    rows = (line.split("\t") for line in ENGLISH.lexicon().splitlines())
    stems = [
        word for word, steps, *_ in rows if word.isalpha() and word.islower() and int(steps) > 50
    ]
    chance, offered = random.Random(0), 0
    with real_composer.draft() as draft:
        for stem in chance.sample([word for word in stems if len(word) > 3], 150):
            negated = chance.choice(NEGATING) + stem
            # The word stands in the draft too, so the model is keen on it.
            for word, opposite in (negated, stem), (stem, negated):
                text = f"It is {opposite}, or {opposite}. I said that it is {word}"
                found = [
                    draft.correction(text, threshold=0),
                    *draft.candidates(text, 6, correct=True),
                ]
                written = {
                    applied(text, one).split(" is ")[-1] for one in found if one and one.replaces
                }
                assert opposite not in written, text
                assert (
                    word == stem
                    or stem[0] == word[0]
                    or not any(one.startswith(stem) for one in written)
                ), text
                offered += len(written)
    assert offered > 100


@pytest.mark.parametrize(
    "text",
    [
        "We can unassign the ticket and decommit the memory. ",
        "I have got it, so he can go. ",
        "Hello Ngozi, I spoke with Tunde about the kubectl rollout. ",
        "lol idk, gonna grab smth, brb ",
        "That was soooo good, yesss ",
        "See www.bbc.co.uk and notes.txt, e.g. on Monday. ",
        "Kannst du mir bitte die Datei schicken? ",
        "Grazie mille, ci vediamo domani. ",
        "Were you there? Well, we were. ",
    ],
)
def test_right_text_stays_as_it_is_typed(real_composer, text):
    assert typed(real_composer, text) == text


def test_the_next_word_mends_the_one_before(real_composer):
    assert typed(real_composer, "I think were ") == "I think were "
    assert typed(real_composer, "I think were going ") == "I think we're going "
    assert typed(real_composer, "We can do it toget her ") == "We can do it together "


@pytest.mark.parametrize(
    ("hit", "meant"),
    [
        ("I will swnd ypu the drsft tomoeriw ", "I will send you the draft tomorrow "),
        ("Let me know of you cannmake it ", "Let me know if you can make it "),
        ("We can meet onvMonday ", "We can meet on Monday "),
        ("It isnfinebwith me ", "It is fine with me "),
    ],
)
def test_taps_are_decoded(phone, hit, meant):
    assert tapped(phone, hit, meant) == meant


def test_the_touch_tells_two_words_apart(phone):
    for meant in "We will meet in the fall ", "We will meet in the hall ":
        assert tapped(phone, "We will meet in the gall ", meant) == meant
    # In the middle of its keys, a right word stays.
    assert tapped(phone, "He had the gall ", "He had the gall ") == "He had the gall "


def test_the_spread_follows_the_size_of_the_keys():
    hit, meant = "Let me know of you cannmake it ", "Let me know if you can make it "
    tiny = {key: tuple(value / 1000 for value in place) for key, place in KEYS.items()}
    with ec.Composer(power="saver", keyboard=tiny) as composer:
        assert tapped(composer, hit, meant, scale=1 / 1000) == meant


def test_a_learned_word_is_mended_to(tmp_path):
    with ec.Composer(power="saver", profile=tmp_path) as composer:
        assert typed(composer, "I restarted zorblatt ") == "I restarted zorblatt "
        for end in "today.", "twice.", "again.":
            composer.learn(f"I restarted zorblatt {end}")
        assert typed(composer, "I restarted zorblstt ") == "I restarted zorblatt "


def test_the_bar_has_one_case_of_a_word_and_no_made_up_compound(real_composer):
    def words(text):
        found = draft.candidates(text, 12, correct=True)
        return [applied(text, one).split()[-1] for one in found]

    with real_composer.draft(previous="URGENT: Budget Review. The BUDGET is late.") as draft:
        for text in "I saw the bud", "We met in ma", "Send it to u":
            assert len({word.lower() for word in words(text)}) == len(words(text)) > 3
        assert "kindly" in words("Kindly sign it, and kindyl")
        assert "or" not in words("We can talk tomor")
        assert "long-term" in words("We need a long-t")
        assert not [word for word in words("It is a trade-off") if word.startswith("trade-offi")]
