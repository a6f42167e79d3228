"""What the language server makes of a document, before any model sees it."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lsprotocol.types import Position, Range

from edge_compose import InputError
from edge_compose._serve import mail
from edge_compose._serve.text import Text

HEAD = (
    "From: Sam Reed <sam@example.com>\n"
    "To: Zoë Lund <zoe@example.com>,\n\t=?utf-8?q?Jos=C3=A9?= Ruiz <jr@example.com>\n"
    "Cc: \nBcc: \nSubject: Re: Café budget\nReply-To: \nIn-Reply-To: <1@example.com>\n\n"
)
QUOTE = (
    "On Mon, Jan 05, 2026 at 09:00:00AM +0000, Zoë Lund wrote:\n"
    "> Could you send the figures?\n> \n> And is Friday fine?\n"
)
CONTEXT = {
    "subject": "Re: Café budget",
    "previous": "Could you send the figures?\n\nAnd is Friday fine?",
    "to": "Zoë Lund, José Ruiz",
    "sender": "Sam Reed",
}


def text_of(source):
    text = Text()
    text.apply([(None, source)])
    return text


@pytest.mark.parametrize(
    ("source", "position", "before"),
    [
        ("a😀b", (0, 3), "a😀"),
        ("a😀b", (0, 2), "a"),
        ("a\r\nb\rc\nd", (2, 1), "a\r\nb\rc"),
        ("a\r\nb", (0, 99), "a"),
        ("a\nb", (9, 0), "a\nb"),
        ("a\n", (1, 0), "a\n"),
        ("a\v\f\x1c\x85\u2028\u2029b\nc", (1, 0), "a\v\f\x1c\x85\u2028\u2029b\n"),
        ("\ud83dx", (0, 1), "\ufffd"),
        ("", (0, 5), ""),
    ],
)
def test_positions_are_lsp_s(source, position, before):
    assert text_of(source).around(Position(*position)) == (before, source[len(before) :])


def offset_of(source, position):
    starts = [0] + [found.end() for found in re.finditer(r"\r\n|\r|\n", source)]
    if position.line >= len(starts):
        return len(source)
    at, units = starts[position.line], 0
    while at < len(source) and source[at] not in "\r\n":
        if (units := units + 1 + (source[at] > "\uffff")) > position.character:
            break
        at += 1
    return at


pieces = st.text("a😀\r\n\u2028", max_size=6)
positions = st.builds(Position, st.integers(0, 4), st.integers(0, 5))


@given(pieces, st.lists(st.tuples(positions, positions, pieces), max_size=8))
def test_changes_give_what_slicing_a_string_gives(source, changes):
    text = text_of(source)
    for start, end, new in changes:
        text.apply([(Range(start, end), new)])
        low, high = sorted(offset_of(source, one) for one in (start, end))
        source = source[:low] + new + source[high:]
        at = offset_of(source, end)
        assert text.around(end) == (source[:at], source[at:])


@given(pieces, positions, positions)
def test_a_range_holds_what_a_slice_of_a_string_holds(source, start, end):
    expected = source[offset_of(source, start) : offset_of(source, end)]
    assert text_of(source).within(Range(start, end)) == expected


def test_endless_changes_of_a_huge_line_are_refused():
    start = Range(Position(0, 0), Position(0, 0))
    with pytest.raises(InputError, match="too many changes"):
        text_of("a" * 5_000_000).apply([(start, "b")] * 100_000)


def read(marked, is_mail=False):
    return mail.read(*marked.split("^"), is_mail)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("body", "around"),
    [
        ("^\n\n" + QUOTE, ("", "")),
        ("Hi Zoë,\n\nHere they ^\n\n" + QUOTE, ("Hi Zoë,\n\nHere they ", "")),
        (QUOTE + "\nHere th^ are.\n\n-- \nSam Reed\n", ("Here th", " are.")),
        ("Hi,\n\n" + QUOTE + "\nYes.\n\n^", ("Hi,\n\nYes.\n\n", "")),
        (
            QUOTE.replace("> \n", "> \n\nHere th^\n\n") + "\nIt is.\n",
            ("Here th", "\n\nIt is."),
        ),
    ],
    ids=["empty", "above", "below", "around", "between"],
)
def test_a_reply_gives_its_context_and_only_the_writer_s_words(body, around, line_end):
    assert read((HEAD + body).replace("\n", line_end)) == (CONTEXT, around)


def test_only_the_writer_s_lines_get_suggestions():
    draft = HEAD + QUOTE + "\nHere.\n\n-- \nSam Reed\nNorthwind"
    start = draft.index("\nHere.")
    speaks = [at for at in range(len(draft) + 1) if mail.read(draft[:at], draft[at:], False).around]
    assert speaks == list(range(start, start + len("\nHere.\n\n")))


def test_a_mail_without_headers_is_known_by_the_editor_s_word():
    draft = QUOTE + "\nHere th^"
    context, around = read(draft, is_mail=True)
    assert (context["previous"], around) == (CONTEXT["previous"], ("Here th", ""))
    assert read(draft) == ({}, (draft[:-1], ""))


@pytest.mark.parametrize("start", ["Note: milk\n\n", "Dear Zoë,\nTo: be fair\n\n", "From here\n\n"])
def test_prose_is_not_taken_for_headers(start):
    assert read(start + "> Let me^ know") == ({}, (start + "> Let me", " know"))
