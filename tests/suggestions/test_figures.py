"""Which figures of the mail being answered may be repeated. All are made up."""

import re

import pytest

from edge_compose.shared import native

ORDINARY = [
    "Order «#73104» came without its lid.",
    "The order number is «305-7712345-9912345».",
    "Ticket ID: «90417»",
    "Orders «731049» and «731050» were one parcel.",
    "The invoice number is «RE-2031-0077».",
    "PO «4500987654» was approved.",
    "The tracking number is «1Z204E380338943508».",
    "Please rebook deal «640912».",
    "My card was charged «$2,480.50» twice on «3 March 2031».",
    "My account was debited «2480.50» on Monday.",
    "It comes to «3 400 000» kronor, or «295400» EUR.",
    "Call me at «9:45am» on «03/03/2031», or on «2031-03-04» at «16:15».",
    "I am away «10/18-10/19».",
    "I cannot log in since «7.2.4», so I cannot see order «73104».",
    "My address is wrong on invoice «RE-2031-0077».",
    "We shipped «v3.1.0-beta4» for «python3.12» and «Windows11».",
    "Commit «7c1e9b4» of «PR 5310» renames «loadAccountPage» and «min_batch_size».",
    "Use «base64Decode» on «forecast2031.xlsx».",
    "It runs on «Node.js» and «ASP.NET», as «Amazon.com» does.",
    "The door of room «3104» sticks.",
    "We got an extension to «2031» for «12000» seats.",
]
PRIVATE = [
    "Ida is on «555 0173» after six.",
    "Ida is on «555.0173» or «6123 4578».",
    "Try «5550173» after six.",
    "I am at «x7731», and Carl is on extension «42».",
    "Dial «7731» from the lobby.",
    "The one ending in «2019» was charged.",
    "The last four digits are «1881».",
    "Visa ...«1881» was charged, and it expires «07/33».",
    "Checking #«31926819» is overdrawn.",
    "Pay into «60-16-13» «31926819» please.",
    "The IBAN is «GB29 NWBK 6016 1331 9268 19».",
    "Enter «604118» to verify it.",
    "Punch «7731» at the gate.",
    "The PIN for the order is «7731».",
    "The door code for the room: «7731»",
    "The password is «$2480».",
    "Use «q7Hd2Kp9Wz» or «K4T9-2WQ8-ZP61» for now.",
    "Use «Teapot58» for now.",
]


def hidden(marked: str) -> str:
    return native.hide(re.sub("[«»]", "", marked).encode(), b"")


@pytest.mark.parametrize("marked", ORDINARY)
def test_an_ordinary_figure_may_be_repeated(marked: str) -> None:
    assert [value for value in re.findall("«(.*?)»", marked) if value not in hidden(marked)] == []


@pytest.mark.parametrize("marked", PRIVATE)
def test_no_part_of_a_private_figure_is_left(marked: str) -> None:
    parts = re.findall(r"\w{2,}", " ".join(re.findall("«(.*?)»", marked)))
    assert [part for part in parts if part in hidden(marked)] == []


@pytest.mark.parametrize("line", ["$2480", "7.2.4", "Windows11"])
def test_any_figure_may_be_the_password_that_the_subject_names(line: str) -> None:
    assert native.hide(line.encode(), b"Wifi password").endswith("[...]")


def test_a_profile_withholds_what_a_reply_may_repeat() -> None:
    text = b"I cannot log in to see order 73104 on Windows11."
    assert "73104" in native.hide(text, b"")
    assert not re.search(r"\d", native.withhold(text, b"", b"")[0])
