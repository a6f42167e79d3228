"""The one cutter, as a reply and a profile each see it."""

from collections.abc import Callable
from pathlib import Path

import pytest
from mail_clients import FULL_ATTRIBUTIONS, LANGUAGES, LAYOUTS, SHORT_ATTRIBUTIONS

import edge_compose as ec
from edge_compose.mail.parts import split_mail
from edge_compose.shared import native

NEW = "Tuesday works for me.\n\nThanks,\nAna"
OLD = "We are buying Plorvantis.\n\nBo"
LOOK_ALIKES = [
    "From: Oslo\nTo: Rome\nDate: 3 May",
    "From: Oslo\nTo: Rome\nDate: 3 May 2026 10:15",
    "From: New York\nTo: Los Angeles\nDate: 3 May 2026 10:15\nCarrier: Delta",
    "From: Oslo\nDate: 3 May 2026 10:15\nTo: Rome\nSeat: 12A",
    "--------\nFrom: Oslo\nTo: Rome\nDate: 3 May 2026 10:15\nFare: 120 EUR",
    "Honnan: Oslo\nHová: Róma\nIndulás: 2026. május 4. 10:15\nOsztály: Turista",
    "From: 3 May 2026 10:15\nTo: 5 May 2026 16:00\nReason: Holiday",
    "Host: Bo Lund\nWhen: Monday, 4 May 2026 10:15\nWhere: Blue Room\nTopic: Plan",
    "Organiser: Bo Lund <bo@example.com>\nDate: 4 May 2026 10:15\nRoom: Fjord",
    "Leitung: Bo Lund\nTermin: 4. Mai 2026 10:15-11:00\nProtokoll: Ana Ruiz\nThema: Plan",
    "----- Agenda -----\nDate: 4 May 2026 10:15\nLead: Bo Lund\nNotes: Ana Ruiz",
    "Subject: Budget\nDate: 4 May 2026\nLocation: Oslo",
    "Kick-off 04/05/2026 10:15\nPresent: Bo Lund\nAbsent: Ana Ruiz\nNext: June",
    "From: Acme Ltd <billing@example.com>\nTo: Bo Lund\nDate: 3 May 2026\nSum: $1,200.00",
    "Lasku: 4711\nPäivä: 4.5.2026 10.15\nAsiakas: Bo Lund <bo@example.com>\nSumma: 40 €",
    "Sales: Bo Lund <bo@example.com>\nSupport: Cy Ek <cy@example.com>\nPress: di@example.com",
    "________\nName: Bo Lund\nEmail: bo@example.com\nJoined: 4 May 2026\nDesk: North",
    "Bo: Are we on for Monday?\nAna: Yes, 4 May 2026 10:15.\nBo: Good\nAna: See you",
    "User: bo@example.com\nLast login: 4 May 2026 10:15\nBrowser: Firefox",
    "Visitor: Bo Lund\nCalled: 4 May 2026 10:15\nFor: Ana Ruiz\nMessage: ring back",
    "Monday: Bo Lund\nTuesday: Ana Ruiz\nWednesday: Cy Ek\nThursday: off",
    "Bo Lund (bo@example.com) joins on 4 May 2026 at 10:15 and has these tasks:",
    "Interview: Bo Lund <bo@example.com>, 4 May 2026 at 10:15:",
    "** Reply by email **",
    "Envoyé le colis avec le smartphone de Bo",
    "Pros: Cheap\nCons: Slow\nVerdict: Wait",
    "--- First plan ---",
    "Timetable for 4 May 2026, 10:15:",
    "Please send this to Bo Lund <bo@example.com> by 4 May 2026 10:15:",
    "Lead: Bo Lund\nDate: 4 May 2026 10:15\nScribe: Ana Ruiz\nGoal: Plan",
    "Sent from my desk in Oslo, where it rains.",
    "Enviado el paquete ayer.",
]


@pytest.fixture
def learned(tiny_bundle: Path, tmp_path: Path) -> Callable[[str], str]:
    def learn(text: str) -> str:
        with ec.Composer(tiny_bundle, profile=tmp_path / "profile", power="saver") as composer:
            composer.learn(text)
        return "".join(body for _, _, body in native.Store(tmp_path / "profile").mails())

    return learn


def header(language: str, layout: str) -> str:
    return LAYOUTS[layout].format(**dict(zip("FDTSW", LANGUAGES[language], strict=True)))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("gap", ["\n\n", "\n"], ids=["apart", "close"])
def test_a_header_block_is_told_in_any_language(layout: str, gap: str) -> None:
    found = {name: split_mail(f"{NEW}{gap}{header(name, layout)}\n\n{OLD}") for name in LANGUAGES}
    assert found == dict.fromkeys(LANGUAGES, (NEW, "", OLD))


@pytest.mark.parametrize("language", LANGUAGES)
def test_nothing_under_a_header_block_is_learned(
    learned: Callable[[str], str], language: str
) -> None:
    assert learned(f"{NEW}\n\n{header(language, 'Outlook, neither')}\n\n{OLD}") == NEW


@pytest.mark.parametrize("line", ["Bo: please see to this", "See below:", "PS: Thanks"])
@pytest.mark.parametrize("gap", ["\n\n", "\n"], ids=["apart", "close"])
@pytest.mark.parametrize("layout", ["Outlook, no rule", "Outlook, neither"])
def test_the_line_above_a_header_block_stays(line: str, gap: str, layout: str) -> None:
    for language in "English", "Estonian":
        assert split_mail(f"{line}{gap}{header(language, layout)}\n\n{OLD}").body == line


@pytest.mark.parametrize("block", LOOK_ALIKES)
@pytest.mark.parametrize("opening", ["Here it is:", "Here it is."])
def test_a_look_alike_stays(learned: Callable[[str], str], opening: str, block: str) -> None:
    text = f"{opening}\n\n{block}\n\nSee you at Plorvantis."
    assert split_mail(text) == (text, "", "")
    assert learned(text).endswith("Plorvantis.")


@pytest.mark.parametrize("attribution", FULL_ATTRIBUTIONS)
def test_a_full_attribution_needs_no_marks(attribution: str) -> None:
    assert split_mail(f"{NEW}\n\n{attribution}\n\n{OLD}") == (NEW, "", OLD)


@pytest.mark.parametrize("attribution", FULL_ATTRIBUTIONS + SHORT_ATTRIBUTIONS)
def test_an_attribution_goes_above_a_quote(attribution: str) -> None:
    assert split_mail(f"{NEW}\n{attribution}\n> When?") == (NEW, "", "When?")
    assert split_mail(f"{attribution}\n> When?\n\n{NEW}") == (NEW, "", "When?")


@pytest.mark.parametrize(
    "introduction",
    [
        "-------- Original message --------From: Bo Date: 5/3/24 9:15 AM To: Ana Subject: Plan",
        "------- Original Message -------\nOn Friday, May 3rd, 2024 at 9:15 AM, Bo wrote:",
        "------------------ 原始邮件 ------------------",
        "----- Forwarded by Bo Lund/Oslo/Acme on 05/03/2024 09:15 AM -----",
        ">>> Bo Lund <bo@example.com> 05/04/26 10:15 AM >>>",
        "Fra: Bo Lund <bo@example.com> Sendt: 3. maj 2026 10:15 Til: Ana Ruiz Emne: Plan",
        "Bo Lund ---05/04/2026 10:15:00 AM---We are\n\nFrom: Bo\nDate: 05/04/2026\nSubject: Plan",
        "________\nNo: bo lund\nNosūtīts: 2026. gada 4. maijs 10:15\nKam: visi\nTēma: Plāns",
        "________\nDari: Bo Lund <bo@example.com>\nKepada: Ana Ruiz\nSubjek: Plan",
        "________\nDari: Bo Lund\nDikirim: 4 Mei 2026\nKepada: Ana Ruiz\nSubjek: Plan",
        "Dari: Bo Lund <bo@example.com>\nDikirim: 4 Mei\nKepada: Ana Ruiz\nSubjek: Plan",
        "Saatja: Bo <bo@example.com>\nTeema: 4711\nKuupäev: 4. mai 2026 10:15\nAdressaat: Ana",
        "Nuo: Bo <bo@example.com>\nIšsiųsta: 2026-05-04 10:15",
        "Enviat: 4/5/2026 10:15\nRemitent: Bo <bo@example.com>\nPer a: Ana\nAssumpte: Plan",
        "From: Bo\nSent: Monday",
        "From: Bo\nSent: March-09-12 4:22 PM\nTo: Ana\nSubject: 12",
        "From: Bo Lund\nSent: Mon 10:15\nTo: Ana",
        "Von: Bo\nDatum: 3.5.2024\nBetreff: Plan",
    ],
)
def test_rarer_introductions_go_too(introduction: str) -> None:
    assert split_mail(f"{NEW}\n\n{introduction}\n\n{OLD}") == (NEW, "", OLD)


@pytest.mark.parametrize(
    "introduction",
    [
        "On Monday the auditor wrote:",
        "Bo Lund wrote:",
        "On 3 May, Bo Lund\nwrote:",
        "Bo 写道：",
        "From: Bo Lund\nTo: Ana Ruiz",
        "From: Bo\nSubject: Plan",
        "From: Bo\nDate: Monday",
        "From: Bo\nDate: 3 May\nTo: Ana\nCc: Cy",
        "Sent: Monday\nTo: Ana",
        "From: bo@example.com\nTo: Ana",
        "To: Ana Ruiz\nSubject: the plan",
        "Dari: Bo Lund\nDikirim: 4 Mei 2026\nKepada: Ana Ruiz\nSubjek: Plan",
        "Dari: Bo Lund <bo@example.com>\nKepada: Ana Ruiz\nSubjek: Plan",
        "-----Pesan Asli-----\nDari: Bo Lund\nKepada: Ana Ruiz\nSubjek: Plan",
        "No: IT 24/7 Desk\nNosūtīts: 2026. gada 4. maijs 10:15\nKam: visi\nTēma: Plāns",
        "--- Original ---",
        "Begin forwarded message",
        "--",
    ],
)
def test_doubtful_text_is_read_for_a_reply_but_not_learned(
    learned: Callable[[str], str], introduction: str
) -> None:
    text = f"Yes.\n\n{introduction}\n\n{OLD}"
    assert split_mail(text).body == text
    assert learned(text) == "Yes."


def test_an_old_mail_that_opens_with_a_quote_is_not_learned(learned: Callable[[str], str]) -> None:
    assert learned(f"Yes.\n\n-----Original Message-----\n> When?\n\n{OLD}") == "Yes."


def test_a_bar_marks_a_quote_but_not_a_table(learned: Callable[[str], str]) -> None:
    text = "Bo wrote:\n| When?\n|\n| | Soon.\n\nTuesday."
    assert split_mail(text) == ("Tuesday.", "", "When?\n\n| Soon.")
    assert learned(text) == "Tuesday."
    table = "| Day | Town |\n| Monday | Oslo |"
    assert split_mail(table).body == table


@pytest.mark.parametrize(
    "signature",
    [
        "Sent from my Fairphone 5",
        "Lähetetty iPhonesta",
        "iPhone'umdan gönderildi",
        "Odesláno z iPhonu",
        "\u202bנשלח מה-iPhone שלי\u202c",
        "iPhoneから送信",
        "나의 iPhone에서 보냄",
        "Télécharger Outlook pour Android<https://example.com/o>",
        "CONFIDENTIALITY NOTICE: For the addressee only.",
        "Hinweis: Diese E-Mail ist vertraulich. Wer sie irrtümlich erhält, lösche sie.",
    ],
)
def test_a_signature_is_neither_read_nor_learned(
    learned: Callable[[str], str], signature: str
) -> None:
    assert split_mail(f"{NEW}\n\n{signature}") == (NEW, signature, "")
    assert learned(f"{NEW}\n\n{signature}") == NEW


def test_the_senders_name_finds_a_card() -> None:
    text, card = "Tuesday works.", "Ana Ruiz, Director\nAcme Ltd\nwww.example.com"
    assert split_mail(f"{text}\n\n{card}", "Ana Ruiz") == (text, card, "")
    assert split_mail(f"{text}\n\n{card}", "Bo Lund").signature == ""


def test_any_bytes_are_normalised() -> None:
    text = b"Cafe\xcc\x81\xc2\xa0\xff[cid:a]\0ana<mailto:a@b.co>\r\n> Old\rNew"
    assert native.split_mail(text, b"\xff") == ("Café \ufffd ana\n\nNew", "", "Old")


def test_only_the_start_of_a_huge_text_is_read() -> None:
    assert split_mail("a\n" * 30_000).body.count("a") == 20_000
    assert len(split_mail("a" * (5 << 20)).body) == 4 << 20
