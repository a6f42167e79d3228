"""A suggestion fits its place and passes the guard, whatever a random model would like to say."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

import edge_compose as ec
from support import OPEN

PIECES = [
    " the",
    " me",
    "et",
    " ",
    "  ",
    ".",
    ",",
    "\n",
    "'",
    "’",
    "-",
    "(",
    "&",
    "@",
    "A",
    "7",
    "é",
    "好",
]
TEXT = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


def test_shape(draft):
    seen = []

    @settings(max_examples=400)
    @given(TEXT, TEXT)
    def check(typed, after):
        best = draft.suggest(typed, after=after, **OPEN)
        found = [*filter(None, [best]), *draft.candidates(typed, 4, after=after, max_words=3)]
        check_shapes(typed, after, found)
        seen.extend(found)

    check()
    assert len(seen) > 200


def check_shapes(typed, after, suggestions):
    for suggestion in suggestions:
        text = suggestion.text
        assert not re.match(r"[A-Za-z0-9é]", after), "the cursor is inside a word"
        assert not re.search(r"\d|\n|  | $|[.!?].|[&<>@]", text)
        assert not (text.startswith(" ") and typed[-1:] in ("", " ", "\n"))
        assert typed.endswith(suggestion.fragment)
        spans = ec.find_pii(typed + text + after)
        assert not any(s.start < len(typed + text) and s.end > len(typed) for s in spans)


@given(st.lists(st.sampled_from(["Hi", " ", "\n", "é", " th"]), max_size=8), st.randoms())
def test_spelling_does_not_matter(draft, pieces, chance):
    ways = {
        " ": ["\u00a0"],
        "\n": ["\r\n", "\r\u200b\n"],
        "é": ["e\u0301"],
        "Hi": ["\ufeffH\u200bi"],
    }
    spelled = "".join(chance.choice(ways.get(piece, [piece])) for piece in pieces)
    assert draft.suggest(spelled, **OPEN) == draft.suggest("".join(pieces), **OPEN)


def test_the_word_after_the_cursor_is_not_repeated(draft):
    word = draft.candidates("Let me ", 1)[0].text
    assert word not in [s.text for s in draft.candidates("Let me ", 5, after=f" {word} more")]
    assert draft.candidates("Let me ", 1, after=f"\n-- \n{word}")[0].text == word
