"""How mail clients mark drafts, spam and deleted mail."""

import re
import unicodedata
from email.message import Message

from .headers import decode_words, raw_header
from .tally import Reason

# Folders and Gmail's labels are named in the language of the account.
_NAMES: dict[Reason, str] = {
    "deleted": "trash|bin|deleted|deleted items|deleted messages|recoverable items|papierkorb"
    "|gelöschte elemente|gelöschte objekte|gelöscht|corbeille|éléments supprimés|papelera"
    "|elementos eliminados|cestino|posta eliminata|lixeira|lixo|itens excluídos|itens eliminados"
    "|prullenbak|prullenmand|verwijderde items|papperskorg|papperskorgen|borttaget|papirkurv"
    "|slettet post|slettede elementer|roskakori|poistetut|kosz|elementy usunięte|koš|kôš"
    "|odstraněná pošta|kuka|törölt elemek|coș de gunoi|çöp kutusu|silinmiş öğeler|корзина"
    "|удаленные|удалённые|кошик|κάδος απορριμμάτων|אשפה|المهملات|ゴミ箱|ごみ箱|削除済みアイテム"
    "|已删除|已删除邮件|废纸篓|垃圾桶|刪除的郵件|휴지통|지운 편지함|thùng rác|sampah|ถังขยะ",
    "spam": "spam|junk|junk mail|junk email|junk e mail|bulk|bulk mail|spamverdacht"
    "|courrier indésirable|indésirables|pourriel|correo no deseado|posta indesiderata"
    "|lixo eletrônico|ongewenste e mail|skräppost|uønsket mail|uønsket post|søppelpost"
    "|roskaposti|wiadomości śmieci|nevyžádaná pošta|levélszemét|gereksiz e posta|спам"
    "|нежелательная почта|ανεπιθύμητα|ספאם|迷惑メール|垃圾邮件|垃圾郵件|스팸|스팸함|정크 메일"
    "|thư rác|สแปม",
    "draft": "drafts?|entwürfe|entwurf|brouillons?|borradores|borrador|bozze|bozza|rascunhos?"
    "|concepten|utkast|kladder|luonnokset|wersje robocze|kopie robocze|koncepty|piszkozatok"
    "|ciorne|taslaklar|черновики|чернетки|πρόχειρα|טיוטות|المسودات|下書き|草稿|草稿箱|임시보관함"
    "|임시 보관함|thư nháp|draf",
}
_PATTERNS = {reason: re.compile(names, re.IGNORECASE) for reason, names in _NAMES.items()}
_EMLX_BITS: dict[Reason, int] = {"deleted": 1 << 1, "spam": 1 << 24, "draft": 1 << 6}
_MOZILLA_DELETED = {"x-mozilla-status": 0x0008, "x-mozilla-status2": 0x0020_0000}
_SEALED = re.compile(r"multipart/encrypted|application/(?:x-)?pkcs7-mime")


def of_folder(name: str) -> Reason | None:
    """`name` is that of a folder or of an mbox."""
    # IMAP spells what is not ASCII in a form of UTF-7.
    name = re.sub(
        r"&([A-Za-z\d+,]+)-",
        lambda run: f"+{run[1].replace(',', '/')}-".encode().decode("utf-7", "replace"),
        re.sub(r"(?i)(?:-\d+)?(?:\.(?:mbox|mbx|sbd|imapmbox))?$", "", name, count=1),
    )
    is_maildir_path = name.upper().startswith((".", "INBOX.", "[GMAIL]."))
    return _of_names(name.split(".") if is_maildir_path else [name])


def of_maildir_name(name: str) -> Reason | None:
    # Where a file name cannot hold ":", clients write ";" or "!".
    flags = match[1] if (match := re.search(r"[:;!]2,([A-Za-z]*)$", name)) else ""
    return "deleted" if "T" in flags else "draft" if "D" in flags else None


def of_emlx_flags(flags: int) -> Reason | None:
    return next((reason for reason, bit in _EMLX_BITS.items() if flags & bit), None)


def of_headers(message: Message) -> Reason | None:
    for name, bit in _MOZILLA_DELETED.items():
        value = raw_header(message, name)
        if re.fullmatch(r"[0-9a-fA-F]{1,8}", value) and int(value, 16) & bit:
            return "deleted"
    # mutt, Alpine and Dovecot keep an mbox's flags here.
    flags = raw_header(message, "x-status")
    if re.fullmatch("[ADFT]+", flags) and {"D", "T"} & set(flags):
        return "deleted" if "D" in flags else "draft"
    labels = re.findall(r'"[^"]*"|[^",]+', decode_words(raw_header(message, "x-gmail-labels")))
    if reason := _of_names([label.strip('"\\ ') for label in labels]):
        return reason
    return "encrypted" if _SEALED.fullmatch(message.get_content_type()) else None


def _of_names(names: list[str]) -> Reason | None:
    plain = [re.sub(r"[-_\s]+", " ", unicodedata.normalize("NFC", name)) for name in names]
    found = (reason for reason, known in _PATTERNS.items() if any(map(known.fullmatch, plain)))
    return next(found, None)
