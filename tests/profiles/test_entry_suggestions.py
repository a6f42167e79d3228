"""How the writer's own entries are offered."""

import pytest

import edge_compose as ec

pytestmark = pytest.mark.real

APOLOGY = "Sorry for the wait, {to}.\n\nIt ships in 2-3 days."
ENTRIES = {
    "quorvex": None,
    "DataForgr": None,
    "pls": None,
    "the-long-name": None,
    "Halvorsen Marine North": None,
    "Halvorsen Marine South": None,
    "Thanks for your booking. Check-in opens at 15:00.": None,
    "https://meet.example.net/riley": None,
    "riley.park@example.net": None,
    APOLOGY: ";late",
    "on my way": "omw",
    "Riley Park, Front Desk": "sign",
    "→": "->",
}


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with ec.Composer(profile=tmp_path_factory.mktemp("profile"), power="saver") as opened:
        for text, shortcut in ENTRIES.items():
            opened.profile.add(text, shortcut)
        yield opened


def applied(typed, edit):
    return typed[: len(typed) - edit.replaces] + edit.text if edit else typed


def view_of(session, typed):
    session.edit(typed)
    return session.wait()


def after_tab(composer, typed, **options):
    with composer.session(**options) as session:
        view_of(session, typed)
        return applied(typed, session.take())


@pytest.mark.parametrize(
    ("typed", "rest"),
    [
        ("Then start quor", "vex"),
        ("Quor", "vex"),
        ("it is in datafo", "rgr"),
        ("Pick a time at ht", "tps://meet.example.net/riley"),
        ("Pick a time at https://meet.ex", "ample.net/riley"),
        ("Write to riley.park@", "example.net"),
        ("Thanks for your booking", ". Check-in opens at 15:00."),
        ("We met Halvo", "rsen Marine"),
        ("We met Halvorsen Marine S", "outh"),
    ],
)
def test_an_entry_is_offered_at_once_to_anybody(shared, typed, rest):
    found = shared.draft(to="Ines Vogel").suggest(typed)
    assert (found.text, found.source, found.replaces) == (rest, "entry", 0)
    assert after_tab(shared, typed).startswith(typed + rest)


@pytest.mark.parametrize("typed", ["Th", "Thanks f", "It is in th", "We met Halvorsen Marine "])
def test_an_entry_waits_until_it_is_the_likely_one(shared, typed):
    found = shared.draft().suggest(typed, style="phrase")
    assert found is None or found.source != "entry"


@pytest.mark.parametrize("field", ["private", "secret"])
def test_no_entry_is_offered_in_a_private_field(shared, field):
    assert "vex" not in after_tab(shared, "Then start quor", field=field)
    assert "way" not in after_tab(shared, "I am omw", field=field)


def test_a_bar_lists_entries_and_gives_them_their_capitals(shared):
    def bar(typed):
        return [applied(typed, one) for one in shared.draft().candidates(typed, 3, correct=True)]

    assert "it is in DataForgr" in bar("it is in dataf")
    assert {"Halvorsen Marine North", "Halvorsen Marine South"} <= set(bar("Halvorsen Marine "))
    assert bar("I am omw")[0] == "I am on my way"


def test_an_entry_is_a_target_of_corrections_and_never_corrected(shared):
    draft = shared.draft()
    assert draft.correction("Then start quovrex").text == "quorvex"
    for typed in "call me pls", "I am omw", "Omw":
        assert draft.correction(typed, threshold=0) is None


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("Hi,\n\n;late", "Hi,\n\nSorry for the wait, Ines.\n\nIt ships in 2-3 days."),
        ("Omw", "On my way"),
        ("I am o\u200bmw", "I am on my way"),
        ("Oslo ->", "Oslo →"),
    ],
)
def test_a_shortcut_is_replaced_in_a_session_alone(shared, typed, text):
    assert after_tab(shared, typed, to="Ines Vogel") == text
    found = shared.draft().suggest(typed, style="phrase")
    assert found is None or found.replaces == 0


@pytest.mark.parametrize("typed", ["I like the design", "See example.net/omw", "I am omw "])
def test_a_shortcut_counts_only_as_a_whole_word_at_the_cursor(shared, typed):
    assert after_tab(shared, typed).startswith(typed)


def test_a_cautious_session_gets_one_line(shared):
    assert after_tab(shared, ";late", style="cautious") == (
        "Sorry for the wait. It ships in 2-3 days."
    )


def test_an_expansion_is_taken_word_by_word_and_typed_along(shared):
    with shared.session(to="Ines Vogel") as session:
        view_of(session, "Hi,\n\n;late")
        typed = applied("Hi,\n\n;late", session.take(1))
        assert typed == "Hi,\n\nSorry"
        session.edit(typed)
        assert session.view.ghost.text.startswith(" for the wait, Ines.")
        view_of(session, typed := typed + " for t")
        assert applied(typed, session.take()) == "Hi,\n\n" + APOLOGY.format(to="Ines")


def test_a_shortcut_that_starts_a_word_is_typed_past(shared):
    text = "Thank you for your signature"
    with shared.session(correct=True) as session:
        views = {text[:end]: view_of(session, text[:end]) for end in range(15, len(text) + 1)}
    replacing = [typed for typed, view in views.items() if view.ghost and view.ghost.replaces]
    assert replacing == ["Thank you for your sign"]
    assert views[replacing[0]].correction is None


def test_a_dismissed_shortcut_works_again_but_a_dismissed_entry_stays_away(shared):
    with shared.session() as session:
        for typed, later, comes_back in ("So omw", "So omw", True), ("So quo", "So quor", False):
            assert view_of(session, typed).ghost.source == "entry"
            session.dismiss()
            view_of(session, "So ")
            ghost = view_of(session, later).ghost
            assert bool(ghost and ghost.source == "entry") == comes_back


@pytest.mark.parametrize(
    ("entry", "named", "nameless"),
    [
        ("Hi {to},\nDone.", "Hi Ines,\nDone.", "Hi,\nDone."),
        ("Dear {to}, it is done.", "Dear Ines, it is done.", "Hello, it is done."),
        ("{to}, it is done.", "Ines, it is done.", "It is done."),
        ("Thanks {to} for that!", "Thanks Ines for that!", "Thanks for that!"),
        ("I have {to}'s key for {to}.", "I have Ines's key for Ines.", "I have your key for you."),
        ("Best,\n{sender}", "Best,\nRiley", "Best,"),
        ("Best,\n{sender}\nFront Desk", "Best,\nRiley\nFront Desk", "Best,\nFront Desk"),
        ("This is {sender} at the desk. Hi!", "This is Riley at the desk. Hi!", "Hi!"),
        ("Use {braces}, {to}.", "Use {braces}, Ines.", "Use {braces}."),
    ],
)
def test_names_are_filled_in_or_done_without(shared, entry, named, nameless):
    shared.profile.add(entry, ";n")
    assert after_tab(shared, ";n", to="Ines Vogel", sender="Riley Park") == named
    for context in {}, {"to": "Ana Ruiz, Bo Lind"}, {"to": "billing@example.net"}:
        assert after_tab(shared, ";n", **context) == nameless
    shared.profile.remove(entry)


def test_an_entry_goes_when_it_is_removed_even_after_a_pick(shared):
    shared.profile.add("zorblatt")
    with shared.session(candidates=3) as session:
        texts = [one.text for one in view_of(session, "Ask zorb").candidates]
        session.pick(texts.index("latt"))
    shared.profile.remove("zorblatt")
    assert "latt" not in [one.text for one in shared.draft().candidates("Ask zorb", 3)]
