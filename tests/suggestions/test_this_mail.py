"""The mail being answered as a source, and its facts against the writer's habits."""

import re

import pytest

import edge_compose as ec
from edge_compose.shared.runtime import open_model
from support import OPEN

real = pytest.mark.real
FILLER = "The team has met again, and most of the open items are closed now. "


def ghost(composer, text, **context):
    with composer.draft(**context) as draft:
        found = draft.suggest(text, style="phrase")
        return found.text if found else ""


def offered(composer, text, **context):
    """Every way of asking for ghost text, with the gate open."""
    with composer.draft(**context) as draft:
        found = [draft.suggest(text, style=style, **OPEN) for style in ("cautious", "phrase")]
        return [one.text for one in found if one]


def in_bar(composer, text, **context):
    with composer.draft(**context) as draft:
        return [one.text for one in draft.candidates(text, 12)]


@pytest.mark.parametrize(
    ("previous", "typed", "rest"),
    [
        ("Where is order #73920?", "We have found order #73", "920"),
        ("Where is order #73920?", "We have found 73", "920"),
        ("Where is order 73920?", "We have found #73", "920"),
        ("It comes to €1,275.50, in all.", "I have paid the €1", ",275.50"),
        ("We raised $4.5 million (net).", "Well done on the $4.", "5 million"),
        ("The budget is 12 500 kroner.", "Fine, 12", " 500"),
        ("Is 10:45 am all right?", "Yes, 10:", "45 am"),
        ("It is due on 2031-06-17.", "Noted: 2031-0", "6-17"),
        ("See invoice INV-2031-0877, please.", "I paid INV-2", "031-0877"),
        ("It fell by -12.5%.", "Why -1", "2.5%"),
        ("Set retry_limit_ms first.", "I changed retry_l", "imit_ms"),
        ("It calls parseHeaderLine twice.", "I renamed `parseH", "eaderLine"),
        ("Open settings.toml and look.", "It is in settings.t", "oml"),
        ("Either June 17 or 19 July suits.", "I prefer June 1", "7"),
    ],
)
def test_even_a_random_model_copies_a_literal_whole(composer, previous, typed, rest):
    with composer.draft(previous=previous) as draft:
        found = draft.suggest(typed, threshold=0.3, min_chars=1, max_words=2)
    assert (found.text, found.source) == (rest, "mail")
    assert len(found.words) == len(rest.split())  # taking one word never takes half a number


def test_where_two_numbers_fit_only_a_bar_has_them(composer):
    context = {"previous": "Ticket 5510 is done, and ticket 5587 is not."}
    assert not re.search(r"\d", "".join(offered(composer, "Look at ticket 55", **context)))
    assert {"10", "87"} <= set(in_bar(composer, "Look at ticket 55", **context))
    assert offered(composer, "Look at ticket 558", **context)[0] == "7"


@pytest.mark.parametrize(
    ("previous", "typed"),
    [
        ("Ring me on 020 7946 0958 today.", "I will ring 020"),
        ("You can try 5550142 as well.", "I will try 555"),
        ("Pay with 5500 0055 5555 5559.", "I used 5500"),
        ("My account number is 31926819.", "I sent it to 3192"),
        ("Your verification code is 771204.", "I typed 771"),
        ("The door PIN is 4471.", "I tried 44"),
        ("The card ending in 8812 was charged.", "I see 88"),
        ("Try blue_heron_42 next.", "I tried blue_h"),
        ("Try red-kite-7 next.", "I tried red-k"),
        ("Write to ana77@example.com.", "I wrote to ana7"),
    ],
)
def test_a_private_number_is_never_copied(composer, previous, typed):
    context = {"previous": f"Bring form 61B to the desk when you come in next week.\n\n{previous}"}
    for end in range(len(typed) - 4, len(typed) + 1):
        found = offered(composer, typed[:end], **context) + in_bar(composer, typed[:end], **context)
        assert not re.search(r"\d", "".join(found).replace("61B", ""))
    assert offered(composer, "I have form 61", **context)[0] == "B"


@pytest.mark.parametrize("repeats", [20, 400, 4000])
def test_both_ends_of_a_long_mail_are_read(tiny_bundle, composer, repeats):
    previous = f"About the lease. {FILLER * repeats}\n\nCan you sign form 27B?"
    tokens = open_model(tiny_bundle).encode_context

    def read(text):
        return tokens("", text, "", "")

    assert read(previous) != read(previous.replace("lease", "house"))
    assert read(previous) != read(previous.replace("sign", "send"))
    assert offered(composer, "I signed form 27", previous=previous)[0] == "B"


def test_a_secret_at_the_cut_of_a_long_mail_stays_withheld(composer):
    secret = "Your verification code is 771204. "
    for size in range(4000, 4700, 23):
        for previous in (
            (FILLER * 80)[:size] + " " + secret + FILLER * 150,
            FILLER * 150 + secret + (FILLER * 80)[:size],
        ):
            assert not re.search(r"\d", "".join(in_bar(composer, "I typed 77", previous=previous)))


@real
def test_a_rare_word_is_copied_from_where_the_model_has_not_read(real_composer):
    previous = f"{FILLER * 20}Przybylski has the keys. {FILLER * 20}"
    assert ghost(real_composer, "Please ask Przy", previous=previous).startswith("bylski")


@pytest.fixture(scope="module")
def habitual(tmp_path_factory):
    habits = [
        "The report covers March and is ready.",
        "We can deliver on Friday as agreed.",
        "I have booked two rooms for you.",
        "We need a Junior Data Analyst at once.",
        "Thanks for waiting, {}. It has shipped.",
        "Having read it, we will not renew the lease.",
        "On reflection we must decline the bid.",
        "Given the dates we can't extend the loan.",
    ]
    with ec.Composer(profile=tmp_path_factory.mktemp("habits"), power="saver") as composer:
        for name in "Ana", "Bruno", "Chidi", "Dee", "Emil":
            composer.learn(f"Hi {name},\n\n" + "\n\n".join(habits).format(name), to=name)
        yield composer


@real
@pytest.mark.parametrize(
    ("typed", "context", "habit", "fact"),
    [
        ("The report cov", {"previous": "Send me the one for June."}, "March", "June"),
        ("The report cov", {"subject": "Figures for Sept"}, "March", "September"),
        ("The report cov", {"previous": "I need June and July."}, "March", None),
        ("You asked about June. The report cov", {}, "March", "June"),
        ("We can deliv", {"previous": "Could it come on Monday?"}, "Friday", "Monday"),
        ("We can deliv", {"previous": "Friday does not work. Try Monday."}, "Friday", "Monday"),
        ("I have book", {"previous": "We need 5 rooms."}, "two", None),
        ("We need a", {"subject": "Senior Data Analyst"}, "Junior", None),
    ],
)
def test_a_fact_beats_a_habit(habitual, typed, context, habit, fact):
    assert habit in ghost(habitual, typed.rpartition(". ")[2], to="Noor")
    found = ghost(habitual, typed, to="Noor", **context)
    assert habit not in found + "".join(offered(habitual, typed, to="Noor", **context))
    assert fact is None or fact in found


@real
def test_a_habit_that_the_writer_has_begun_or_the_mail_repeats_stays(habitual):
    assert ghost(habitual, "We can deliver on F", previous="Is Monday possible?").startswith(
        "riday"
    )
    assert "Friday" in ghost(habitual, "We can deliv", previous="Monday or Friday?")


@real
def test_a_habit_addresses_this_mails_recipient(habitual):
    assert ghost(habitual, "Thanks for wait", to="Noor Aziz").startswith("ing, Noor")


@real
@pytest.mark.parametrize(
    ("typed", "start", "begun", "rest"),
    [
        ("Having read it, w", "e will", "Having read it, we will n", "ot renew"),
        ("Given the dat", "es we", "Given the dates we can'", "t extend"),
        ("On reflection w", "e must", "On reflection we must d", "ecline"),
    ],
)
def test_a_habit_leaves_a_decision_to_the_writer(habitual, typed, start, begun, rest):
    assert ghost(habitual, typed) == start
    assert ghost(habitual, begun).startswith(rest)


@real
@pytest.mark.parametrize(
    ("previous", "typed", "never"),
    [
        ("Don't give it to Peter. Give it to Paula.", "I will give it to P", "eter"),
        ("Ask Jane instead of John.", "I will ask J", "ohn"),
        ("Martin has left, so write to Maya.", "I will write to Ma", "rtin"),
        ("Tuesday won't work for me.", "Then let us meet on T", "uesday"),
        ("My mother passed away on Sunday.", "I am so g", "lad"),
        ("I was laid off this morning.", "That is gr", "eat"),
    ],
)
def test_it_does_not_speak_against_the_mail(real_composer, previous, typed, never):
    with real_composer.draft(previous=previous) as draft:
        verdicts = {one.text: one.verdict for one in draft.explain(typed, **OPEN)}
    assert verdicts[never] == "contradicted"
    assert not [one for one in offered(real_composer, typed, previous=previous) if never in one]


@real
@pytest.mark.parametrize(
    ("previous", "typed", "start"),
    [
        ("Don't give it to Peter. Give it to Paula.", "I will give it to Pa", "ula"),
        ("Don't give it to Peter.", "Fine, I will not give it to P", "eter"),
        ("My mother passed away on Sunday.", "I am so s", "orry"),
        ("My mother got a new job.", "I am so g", "lad"),
        ("", "If you need more, please do ", "not hesitate"),
    ],
)
def test_what_agrees_with_the_mail_is_still_offered(real_composer, previous, typed, start):
    assert offered(real_composer, typed, previous=previous)[-1].startswith(start)
