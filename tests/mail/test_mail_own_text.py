"""Where a sender's own words start and end: banners, wrapped attributions, footers, quotes."""

import re
import textwrap

import pytest
from mail_clients import FULL_ATTRIBUTIONS

from edge_compose.mail.parts import split_mail
from edge_compose.shared import native

TEXT = "Hi Ida,\n\nPlease open the attachment and check the totals."
BANNERS = [
    "[EXTERNAL]",
    "*** External Sender ***",
    "⚠ Caution: External email",
    "External Email - Use Caution",
    "[EXTERNAL SENDER: Do not open links or attachments unless you trust the sender.]",
    "EXTERNAL EMAIL: Be careful with links and attachments.",
    "External email: Use caution opening links or attachments",
    "WARNING: This message was sent from outside Larkfield Ltd. Never enter your password unless "
    "you have verified the sender. If in doubt, report it as phishing.",
    "Do not click links unless you trust the sender. This email came from an external source.",
    "________________\nNOTICE: This is an external email.\nUse caution.\n________________",
    "This Message Is From an External Sender\nThis message came from outside your organization.",
    "You don't often get email from c@example.com. Learn why this is important",
    "[Du får ikke ofte mails fra c@example.com. Få mere at vide på "
    "https://aka.ms/LearnAboutSenderIdentification ]\n\n[EXT]",
    "Hi Ida, Please open the\nZjQcmQRYFpfptBannerStart\nAny words.\n\nZjQcmQRYFpfptBannerEnd",
    "ACHTUNG: Diese E-Mail stammt von einem externen Absender. Öffnen Sie keine Anhänge.",
    "ATTENTION\xa0: ce courriel provient de l’extérieur. Ne cliquez sur aucun lien inconnu.",
    "PRECAUCIÓN: Este correo viene de fuera de la organización. No abra adjuntos ni enlaces.",
    "Let op: deze e-mail komt van buiten de organisatie. Klik niet zomaar op links.",
    "【外部邮件】",
    "注意：此邮件来自外部。请勿点击链接或打开附件。",
]
LIKE_BANNERS = [
    "Warning: the external drive is nearly full.",
    "External auditors come on Monday.",
    "External: Carl and Wen\nInternal: Ida",
    "This email is for our external partners.",
    "This message came from outside the team, and I cannot place it.",
    "Do not click the links in the attachment until the sender confirms.",
    "Important!\n\nThe lift is out.",
    "Can an external sender reach this list?",
    "From: Oslo\nTo: Rome\nDate: 3 May",
]


def read_directly(text: str) -> str:
    return native.without_banner(text.encode()).decode()


@pytest.mark.parametrize("banner", BANNERS)
@pytest.mark.parametrize("gap", ["\n\n", "\n"], ids=["apart", "close"])
def test_a_banner_is_no_part_of_the_mail(banner: str, gap: str) -> None:
    wrapped = "\n".join(textwrap.fill(line, 72) for line in banner.split("\n"))
    for form in banner, wrapped:
        assert split_mail(form + gap + TEXT).body == TEXT
        assert read_directly(f"\n{form}{gap}".replace("\n", "\r\n") + TEXT) == TEXT


def test_a_tag_leaves_the_rest_of_its_line() -> None:
    assert read_directly("[External] Please open the link.") == "Please open the link."


def test_a_quoted_banner_stays_with_its_quote() -> None:
    assert split_mail("> [EXTERNAL] When?\n\nFriday.").body == "Friday."


def test_a_banner_may_end_a_mail() -> None:
    assert split_mail(f"{TEXT}\n\n{BANNERS[7]}").body == TEXT


@pytest.mark.parametrize("text", LIKE_BANNERS)
def test_what_resembles_a_banner_stays(text: str) -> None:
    text += "\n\nSee you there."
    assert split_mail(text).body == read_directly(text) == text


@pytest.mark.parametrize(
    "header",
    [
        "From: Carl Ames <c@example.com>\nSubject: Totals",
        "From: Carl Ames\r\nSent: 4 May 2026 10:15\r\nTo: Ida Moss\r\nSubject: Totals",
        "Betreff: Summen\nVon: Carl Ames <c@example.com>\nDatum: 4.5.2026 10:15\n\n[EXTERN]",
    ],
)
def test_a_pasted_header_is_no_part_of_the_mail(header: str) -> None:
    assert read_directly(f"{header}\n\n{TEXT}") == TEXT


@pytest.mark.parametrize("attribution", FULL_ATTRIBUTIONS)
def test_an_attribution_may_be_wrapped_anywhere(attribution: str) -> None:
    line = attribution.replace("<\n", "<").replace("\n", " ")
    places = [found.span() for found in re.finditer(r" |(?<=<)|(?=>)", line)]
    # No mailer wraps so early, and a shorter line may be the sender's name.
    forms = [f"{line[:start]}\n{line[end:]}" for start, end in places if start >= 20]
    forms.append(textwrap.fill(line, 30, break_long_words=False, break_on_hyphens=False))
    whole = ("Friday works.", "", "When?")
    assert [form for form in forms if split_mail(f"{whole[0]}\n\n{form}\n> When?") != whole] == []


@pytest.mark.parametrize("line", ["On my way", "On Monday", "Ida", "Le Gall", "Room 12"])
@pytest.mark.parametrize("attribution", FULL_ATTRIBUTIONS)
def test_a_short_line_above_an_attribution_stays(line: str, attribution: str) -> None:
    assert split_mail(f"Yes.\n\n{line}\n{attribution}\n> When?").body == f"Yes.\n\n{line}"


@pytest.mark.parametrize(
    "header",
    [
        "  ----- Mesaj redirecționat ----- De la: Carl <c@example.com>Către: Ida <i@example.com>"
        "Trimis: luni, 4 mai 2026, 10:15:02 EESTSubiect: Plan",
        "________ From: Carl Ames Sent: Monday, May 4, 2026 10:15 AM To: Ida Moss Subject: Plan",
        "From: Carl AmesSent: Monday, May 4, 2026 10:15 AMTo: Ida MossSubject: Plan",
        "发件人：Carl <c@example.com> 发送时间：2026年5月4日 10:15 收件人：Ida 主题：Plan",
    ],
)
def test_a_header_may_stand_on_one_line(header: str) -> None:
    assert split_mail(f"Friday works.\n\n{header}\nWhen?") == ("Friday works.", "", "When?")


def test_a_header_may_share_the_senders_last_line() -> None:
    header = "-------- Original message --------From: Carl Date: 5/4/26 10:15 To: Ida Subject: Plan"
    assert split_mail(f"Friday works.{header}\nWhen?") == ("Friday works.", "", "When?")


@pytest.mark.parametrize(
    "text",
    [
        "This message is confidential and intended only for the board.",
        "Hi Ida,\n\nThis e-mail is privileged and confidential.\n\nWe will settle on Friday.",
        "We met today.\n\nThis message is confidential and privileged.\n\nThanks,\nCarl",
        "We met today.\n\nThis email was sent in error and is confidential, so please drop it.",
        "Here is the wording.\n\nTo unsubscribe, reply with STOP.\n\nDoes that read well to you?",
    ],
)
def test_a_writers_own_warning_is_no_footer(text: str) -> None:
    assert split_mail(text) == (text, "", "")


@pytest.mark.parametrize("text", ["We met today.", "We met today.\n\nCarl"])
def test_a_footer_may_have_several_paragraphs(text: str) -> None:
    footer = (
        "This e-mail is confidential and intended only for its addressee.\n\n"
        "Larkfield Ltd is registered in England and accepts no liability."
    )
    assert split_mail(f"{text}\n\n{footer}") == (text, footer, "")


@pytest.mark.parametrize(
    "signature",
    ["-- \nCarl Ames\nLarkfield", "This e-mail is confidential. If you have it in error, say so."],
)
def test_answers_below_a_signature_stay(signature: str) -> None:
    text = f"See below.\n\n{signature}\n\nIda wrote:\n> When?\n\nFriday.\n\n> Where?\n\nHere."
    assert split_mail(text).body == "See below.\n\nFriday.\n\nHere."
    assert split_mail(f"{text}\n> Bye\n________\nPosted to the list.").body.endswith("Here.")


@pytest.mark.parametrize("own", ["", "Hi ", "Hi Ida,\n\nFriday wo"])
@pytest.mark.parametrize(
    "quote",
    [
        "> When?\n",
        "\nIda wrote:\n> When?\n>\n> > Soon.\n\n\n",
        "On 4 May 2026 10:15, Ida <i@example.com\n> wrote:\n\n> When?\n\n",
        "On 4 May 2026 10:15, Ida <i@example.com> wrote:\n\n",
        "of a cut line\n" + "> Und wann wäre es dir recht?\n" * 32 + "\n",
    ],
    ids=["bare", "nested", "wrapped", "attribution", "cut"],
)
def test_own_text_starts_below_the_quote(quote: str, own: str) -> None:
    assert native.own_text_start((quote + own).encode()) == len(quote.encode())


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "Hi Ida,\n\nFriday",
        "Dear Ida:\n\nFriday",
        "Hi Ida,\n> When?\n\nFriday",
        "> When?\n\nFriday.\n\n> Where?\n\n",
        "Ida wrote:\n> Whe",
        ">50% agreed\nso we",
    ],
)
def test_other_text_is_the_writers_from_its_start(typed: str) -> None:
    assert native.own_text_start(typed.encode()) == 0
