"""The word segmenter."""

import pytest

from edge_compose.shared import native
from support import made_up


@pytest.mark.parametrize(
    ("pieces", "words"),
    [
        (["ow", " if", " it's", " e-mail", ",", " too", "."], 5),
        ([",", "\nSam"], 2),
        (["下", "午", "在", "，", "北", "京", "。"], 5),
        (["開", "く", "Excel", "で"], 4),
        (["ส", "วั", "ส", "ดี", " เข้า", "ใจ"], 6),
        (["नमस्ते", " क्\u200dषमा", "।"], 2),
        (["می\u200cخواهم", " بروم"], 2),
    ],
)
def test_pieces_and_word_counts_follow_each_script(pieces, words):
    text = "".join(pieces)
    assert list(made_up(["_", *text]).remainder("_").words) == pieces
    assert native.count_words(text) == words


@pytest.mark.parametrize(
    ("before", "after", "is_split"),
    [
        ("kn", "ow", True),
        ("it", "'s", True),
        ("it'", "s", True),
        ("dogs", "' ", False),
        ("e", "-mail", False),
        ("my", "_name", False),
        ("好", "的", False),
        ("नमस्त", "े", True),
        ("می", "\u200cخ", True),
        ("เ", "ข", True),
        ("ข้", "า", True),
        ("ดี", "ค", False),
    ],
)
def test_where_a_cut_splits_a_word(before, after, is_split):
    assert native.splits_word(before, after) == is_split


@pytest.mark.parametrize(
    ("text", "typed", "fragment"),
    [("好世界", "好", ""), ("नमस्ते", "नमस्", "नमस्"), ("my_name", "my_n", "n"), ("ดีเข้า", "ดีเข", "เข")],
)
def test_the_fragment_of_a_remainder(text, typed, fragment):
    assert made_up([text]).remainder(typed).fragment == fragment
