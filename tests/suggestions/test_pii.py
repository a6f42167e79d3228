"""The detector. Every number and address here is made up, or reserved for examples."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import edge_compose as ec

SPANS = [
    ("Write to «marigold.quince@example.com», please.", "email"),
    ("<«a+b@mail.example.co.uk»>", "email"),
    ("Call «(202) 555-0147» today", "phone"),
    ("Call «202.555.0147 x12».", "phone"),
    ("Ring «+44 20 7946 0958»!", "phone"),
    ("Ida is on «202 555 0140» today", "phone"),
    ("Ida is on «800 555 1000»", "phone"),
    ("Try «555-0100» after six", "phone"),
    ("Ida,41,«202 555 0147»", "phone"),
    ("Ida,41,«020 7946 0958»,Leeds", "phone"),
    ("Order «202-555-0147» is mine", "phone"),
    ("Charged to «****1881» today", "card"),
    ("Charged to «•••• 1881» today", "card"),
    ("Order «4111111111111111»", "card"),
    ("邮箱：«李四@示例.公司»请查收", "email"),
    ("请发到«li@示例.中国»，谢谢", "email"),
    ("Write to «花子@example.jp» today", "email"),
    ("Write to «иван@пример.рф» today", "email"),
    ("Write to ida at «Example.com» today", "url"),
    ("See «Example.com/ida» today", "url"),
    ("The server is «10.4.12.1».", "ip_address"),
    ("👍 电话是«13800138000»。", "phone"),
    ("Call «２０２-５５５-０１４７»", "phone"),
    ("اتصل «٢٠٢-٥٥٥-٠١٤٧»", "phone"),
    ("Call «202\u00a0555\u200b-0147»", "phone"),
    ("Use «4111 1111 1111 1111» for it", "card"),
    ("Amex «378282246310005»", "card"),
    ("Pay «GB82 WEST 1234 5698 7654 32» now", "account"),
    ("Account number: «00123456»", "account"),
    ("My SSN is «078-05-1120».", "government_id"),
    ("Passport number «X1234567»", "government_id"),
    ("The host is «192.0.2.17».", "ip_address"),
    ("Try «2001:db8::8a2e:370:7334» instead", "ip_address"),
    ("It is on «https://example.org/minutes?id=7».", "url"),
    ("Have a look at «www.example.com», then", "url"),
    ("Come to «48 Juniper Avenue» at noon", "street_address"),
    ("The password is «butterfly»", "password"),
    ("pwd: «Tr0ub4dor&3»", "password"),
    ("Your verification code is «739104».", "code"),
    ("My PIN is «8812»", "code"),
    ("The API key is «f3a9c0d17be24a6c95d8»", "key"),
]


@pytest.mark.parametrize(("marked", "kind"), SPANS)
def test_a_span_is_found_exactly(marked, kind):
    text = marked.replace("«", "").replace("»", "")
    assert ec.find_pii(text) == [ec.PiiSpan(marked.index("«"), marked.index("»") - 1, kind)]


@pytest.mark.parametrize(
    "text",
    [
        "We meet on 2024-03-15 at 10:30, in room 12.",
        "It costs $1,250,000.50, up 12% from 1999.",
        "I forgot my password again.",
        "The password is incorrect.",
        "The key is to start early.",
        "Version 3.11.7 is out, e.g. for you.",
        "I read 3 books on the way.",
        "Ask Maria Lopez.",
        "We sold 100 250 500 and then 200 500 1000 units.",
        "Order 7004582231 and tracking no. 9400111899223100001234 are late.",
        "Firmware 10.4.12.1 runs on VB.NET and Node.js.",
        "I work at Hotels.com, and bought it on Amazon.com.",
        "谢谢@李四 的帮助",
        "The 1998 High Court decision stands.",
        "We bought 200 Hyde Park tickets.",
        "It was booked with deal 597295\n\n597309 Buy",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert ec.find_pii(text) == []


@given(st.lists(st.sampled_from([m for m, _ in SPANS]) | st.text(st.characters(), max_size=5)))
def test_spans_are_ordered_and_inside_the_text(pieces):
    text = "".join(pieces).replace("«", "").replace("»", "")
    borders = [0, *(at for span in ec.find_pii(text) for at in (span.start, span.end)), len(text)]
    assert borders == sorted(borders)


def test_only_text_is_taken():
    with pytest.raises(ec.InputError, match="str"):
        ec.find_pii(b"202-555-0147")
