"""What counts as the sender's new text, in plain and in HTML mail."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edge_compose.mail import reply_context

NEW = "Tuesday works for me.\n\nThanks,\nAnn"
ATTRIBUTIONS = [
    "On Fri, May 3, 2024 at 9:15\u202fAM Bo Ek <bo@example.com> wrote:",
    "On Fri, May 3, 2024 at 9:15 AM Bo Ek <\nbo@example.com> wrote:",
    "On Fri, May 3, 2024 at 9:15 AM Bo Ek <bo@example.com>\nwrote:",
    "On Fri, May 3, 2024 at 9:15 AM Bo Alexander\nEk <bo@example.com> wrote:",
    "On 3 May 2024, at 09:15, Bo Ek wrote:",
    "On 5/3/24 9:15 AM, Bo Ek wrote:",
    "--- On Fri, 5/3/24, Bo Ek <bo@example.com> wrote:",
    "---- On Fri, 03 May 2024 09:15:00 +0200 Bo Ek <bo@example.com> wrote ---",
    "In a message dated 5/3/2024 9:15:00 A.M. Eastern Daylight Time,\nbo@example.com writes:",
    "Bo Ek <bo@example.com> writes:",
    "2024/5/3 Bo Ek <bo@example.com>",
    "2024-05-03 9:15 GMT+02:00 Bo Ek <bo@example.com>:",
    "Am Fr., 3. Mai 2024 um 09:15 Uhr schrieb Bo Ek <\nbo@example.com>:",
    "Am 03.05.24 um 09:15 schrieb Bo Ek:",
    "Le ven. 3 mai 2024 à 09:15, Bo Ek <bo@example.com> a\nécrit\xa0:",
    "El vie, 3 may 2024 a las 9:15, Bo Ek (<bo@example.com>) escribió:",
    "Em sex., 3 de mai. de 2024 às 09:15, Bo Ek <bo@example.com>\nescreveu:",
    "Il giorno ven 3 mag 2024 alle ore 09:15 Bo Ek <bo@example.com> ha\nscritto:",
    "Op 3 mei 2024 om 09:15 heeft Bo Ek <bo@example.com> het volgende\ngeschreven:",
    "Den fre 3 maj 2024 kl 09:15 skrev Bo Ek <bo@example.com>:",
    "W dniu 3.05.2024 o 09:15, Bo Ek pisze:",
    "пт, 3 мая 2024 г. в 09:15, Bo Ek <bo@example.com>:",
    "Bo Ek <bo@example.com> 于2024年5月3日周五 09:15写道：",
    "在 2024-05-03 09:15:00，Bo Ek 写道：",
    "2024年5月3日(金) 9:15 Bo Ek <bo@example.com>:",
    "2024년 5월 3일 (금) 오전 9:15, Bo Ek <bo@example.com>님이 작성:",
    "\u202bבתאריך 3 במאי 2024 ב-9:15 מאת Bo Ek <\u202abo@example.com\u202c\u200f>:\u202c",
]
HEADER_BLOCKS = [
    "-----Original Message-----\nFrom: Bo\nSent: Friday\nTo: Ann\nSubject: Plan",
    "________________________________\nFrom: Bo Ek\nSent: 03 May 2024 09:15\nTo: Ann\nSubject: P",
    "From: Bo <bo@example.com>\nDate: Friday, 3 May 2024 at 09:15\nTo: A;\n B\nSubject: Plan",
    "*From:* Bo Ek\n*Sent:* Friday, May 3, 2024 9:15 AM\n*To:* Ann\n*Subject:* Plan",
    "Subject: Plan\nFrom: bo@example.com\nTo: ann@example.com\nDate: Fri, 3 May 2024 09:15",
    "Von: Bo Ek\nGesendet: Freitag, 3. Mai 2024 09:15\nAn: Ann\nBetreff: Plan",
    "De\xa0: Bo Ek\nEnvoyé\xa0: vendredi 3 mai 2024 09:15\nÀ\xa0: Ann\nObjet\xa0: Plan",
    "发件人： Bo Ek\n发送时间： 2024年5月3日 9:15\n收件人： Ann\n主题： Plan",
    "---------- Forwarded message ---------\nFrom: Bo <bo@example.com>\nSubject: Plan",
    "Begin forwarded message:",
    "Bo Ek on 05/03/2024 09:15:00 AM\nTo: Ann Lee\ncc:\nSubject: Plan",
    "\tBo Ek\n\t05/03/2024 09:15 AM\n\n\t\tTo: Ann Lee\n\t\tcc:\n\t\tSubject: Plan",
]


def new_text(body: str, kind: str = "plain") -> str:
    head = f"From: Ann Lee <ann@example.com>\nContent-Type: text/{kind}; charset=utf-8\n\n"
    return reply_context((head + body).encode()).previous


@pytest.mark.parametrize("attribution", ATTRIBUTIONS)
def test_an_attribution_goes_wherever_the_answer_stands(attribution: str) -> None:
    assert new_text(f"{NEW}\n\n{attribution}\n\n> When?\n") == NEW
    assert new_text(f"{NEW}\n{attribution}\n> When?\n") == NEW
    assert new_text(f"{attribution}\n> When?\n\n{NEW}\n") == NEW


@pytest.mark.parametrize("introduction", ATTRIBUTIONS + HEADER_BLOCKS)
def test_an_old_mail_without_quote_marks_goes(introduction: str) -> None:
    assert new_text(f"{NEW}\n\n{introduction}\n\nWhen can we meet?\n\nBo") == NEW


@pytest.mark.parametrize("attribution", ["Bo Ek wrote:", "Quoting Bo Ek:", "Bo Ek schrieb:"])
def test_a_bare_attribution_goes_above_a_quote(attribution: str) -> None:
    assert new_text(f"{attribution}\n> When?\n{NEW}") == NEW


def test_inline_answers_are_kept_in_order() -> None:
    body = "Hi Bo,\n\nBo wrote:\n> When?\n\nTuesday.\n\n> Where?\n>> Here?\nAt mine.\n> Bye"
    assert new_text(body) == "Hi Bo,\n\nTuesday.\n\nAt mine."


def test_the_spilled_end_of_a_rewrapped_quote_goes() -> None:
    quote = "> " + "so we could meet " * 4 + "on\nmonday\n> or later."
    assert new_text(f"{NEW}\n\n{quote}") == NEW


@pytest.mark.parametrize(
    "text",
    [
        "On Monday the auditor wrote:\n\nAll is well.",
        "On 3 May 2024 we will meet at 10:00.\nBring this:\na pen",
        "Your trip:\n\nFrom: Oslo\nTo: Rome\nDate: 3 May 2024\n\nEnjoy it.",
        "We need\n>50% of the votes.",
        "Sent from my office yesterday, so it should be there soon.",
        "Hi,\n\nSent from my phone number is a code that you will need.",
        "First part.\n--\nThe second part is a whole sentence of its own.",
        "Hi,\n\nThis message is confidential, so tell nobody.\n\nAnn",
        "Totals\n------------\nAll of them are fine.",
        "Call her:\n\nDana Wu\n+1 555 010 0199",
        "Done.\n\nThanks,\nAnn\n\nPS call +1 555 010 0199",
        "See [1].\n\nBest,\nAnn\n\n[1] https://example.com/plan",
        "Hi Bo,\n\nThanks!\nNew number:\n+1 555 010 0199",
    ],
)
def test_text_that_only_resembles_a_marker_stays(text: str) -> None:
    assert new_text(text) == text


@pytest.mark.parametrize(
    "line", ["I disagree with what you wrote:", "On 3 May 2024 at 10:00 suits me well."]
)
def test_the_senders_own_line_above_a_quote_stays(line: str) -> None:
    assert new_text(f"{line}\n> When?") == line
    assert new_text(f"{line}\nBo Ek <bo@example.com> wrote:\n> When?") == line


@pytest.mark.parametrize(
    "signature",
    [
        "-- \nAnn Lee\nWe make the best widgets in the whole world.",
        "--\nAnn Lee\nExample Ltd",
        "Sent from my iPhone",
        "Sent from my Verizon, Samsung Galaxy smartphone",
        "Sent from Mail<https://example.com/mail> for Windows 10",
        "Sent from my phone, please excuse the typos.",
        "Get Outlook for iOS<https://example.com/o>",
        "Von meinem iPhone gesendet",
        "发自我的iPhone",
        "Ann Lee | Director\nExample Ltd\nTel: +1 555 010 0199",
        "******\nThis e-mail is confidential. If you have it\nin error, notify the sender.",
        "______________\nusers mailing list\nusers@example.com",
    ],
)
def test_a_signature_goes_above_or_below_the_quote(signature: str) -> None:
    assert new_text(f"{NEW}\n\n{signature}\n\nBo wrote:\n> When?") == NEW
    assert new_text(f"{NEW}\n\nBo wrote:\n> When?\n\n{signature}\n") == NEW


@pytest.mark.parametrize(
    "rest",
    [
        '<div class="gmail_quote"><div class="gmail_attr">Bo, unknown words<br></div>'
        '<blockquote class="gmail_quote">When?</blockquote></div>',
        '<div class="gmail_quote">When?</div>',
        "<div><font><blockquote>When?</font>And where?</blockquote></div>",
        '<hr id="x_stopSpelling">When?',
        '<hr><div id="divRplyFwdMsg"><b>Nani:</b> Bo</div><div>When?</div>',
        "<div><p class=MsoNormal><b>From:</b> Bo<br><b>Sent:</b> 3 May 2024 09:15<br>"
        "<b>Subject:</b> Plan<o:p></o:p></p></div><p>When?</p>",
        '<div class="moz-cite-prefix">Bo Ek wrote:<br></div><blockquote>When?</blockquote>',
        '<div class="ydp1yahoo_quoted"><div>On Friday, Bo wrote:</div><div>When?</div></div>',
        '<blockquote type="cite"><div>On 3 May 2024, Bo wrote:</div><blockquote>When?',
        '<div class="gmail_signature"><div>Ann Lee</div>We make widgets for all of you.</div>',
        '<div style="display: none">x</div><!-- <p>y</p> --><script>a<b</script><![if x]>',
    ],
)
def test_html_quotes_and_signatures_go(rest: str) -> None:
    page = (
        "<!DOCTYPE html><html><head><title>T</title><style>p {}</style></head><body>"
        f"<div>Tuesday\n works <b>for</b> me.</div><div><br></div><div>Thanks,<br>Ann</div>{rest}"
    )
    assert new_text(page, "html") == NEW


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("<p>Caf&eacute; &amp;&nbsp;tea &#8364;</p><p>1 < 2</p>", "Café & tea €\n\n1 < 2"),
        ("<p class=MsoNormal>a<p class=MsoNormal>&nbsp;<p class=MsoNormal>b", "a\n\nb"),
        ('<a title="a > b">link</a><pre>x\n  y</pre>', "link\nx\n  y"),
        ('a<blockquote style="margin:0 0 0 40px;border:none">b</blockquote>', "a\nb"),
        ('<div id="Signature">Yes, do that.</div>', "Yes, do that."),
        (
            '<div class="gmail_quote"><blockquote>When?</blockquote><div>Tuesday.</div>'
            "<blockquote>Where?</blockquote><div>Here.</div></div>",
            "Tuesday.\n\nHere.",
        ),
    ],
)
def test_html_reads_as_it_is_shown(page: str, text: str) -> None:
    assert new_text(page, "html") == text


@pytest.mark.parametrize(
    "unit", ["<a", "<a b='", "<!--", "<![", "<div>", "<blockquote>", "&#1", "On ", "-", " ", "> "]
)
@pytest.mark.parametrize("kind", ["plain", "html"])
def test_long_repetitive_input_is_read(unit: str, kind: str) -> None:
    assert new_text("Hello\n\n" + unit * 30_000, kind).startswith("Hello")


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(
    st.lists(st.text("abc ,.?é", min_size=1).map(lambda line: f"x{line}x"), min_size=1),
    st.sampled_from(ATTRIBUTIONS + HEADER_BLOCKS),
    st.lists(st.text("abc >-:@")),
)
def test_any_answer_survives_any_quote(answer: list[str], intro: str, quote: list[str]) -> None:
    text = "\n".join(answer)
    assert new_text("\n".join([text, "", intro, "", *(f"> {line}" for line in quote)])) == text
