"""Separates a sender's words from what a client, an employer or a list adds to every mail."""

import re
from collections.abc import Sequence

from .header_blocks import RULE

_DEVICES = (
    r"iphone|ipad|ipod|android|blackberry|galaxy|samsung|huawei|xperia|pixel|smartphone|phone"
    r"|mobile|tablet|device|handheld|outlook|gmail|yahoo|aol|proton ?mail|windows|k-9|superhuman"
)
_CLIENT = re.compile(
    rf"[-\s*_]*(?:sent (?:from|via|with|using) (?:[\w&,-]+ ){{0,5}}?(?:{_DEVICES})\b"
    r"(?: (?:(?-i:[A-Z\d][\w®™+-]*)|for|on|by|with|mail|app|secure|email|device|smartphone|phone))"
    r"{0,6}(?:[.,-] ?(?:please )?(?:excuse|pardon|forgive|sorry).*|, an? .*smartphone)?"
    r"|(?:get|download) outlook for \w+|outlook für \w+ (?:beziehen|herunterladen)"
    r"|(?:télécharge[rz]|obtenir) outlook pour \w+|obtener outlook para \w+"
    r"|(?:von meinem|envoyé (?:de|depuis) mon|enviado d(?:esde|e|o) (?:mi|meu)|inviato da(?:l mio)?"
    r"|verstuurd vanaf mijn|verzonden (?:vanaf|met) mijn|skickat från min|sendt fra min"
    rf"|wysłane z(?: mojego)?|отправлено (?:с|из)(?: моего)?) (?:{_DEVICES})\S*(?: [\w-]+){{0,3}}"
    r"|(?:发自我的|從我的|从我的) ?\w{2,12}(?: ?(?:发送|傳送))?|\w{2,10}から送信|나의 \w+에서 보냄)"
    r"[.\s*_]*(?:<?https?://\S+)?",
    re.IGNORECASE,
)
_FOOTER = re.compile(
    r"\W*(?:(?:confidentiality|legal|privacy|privileged) (?:notice|note|statement|disclaimer)\W*$"
    r"|confidentiality (?:notice|note|statement)\s?:"
    r"|to unsubscribe(?:,| from this| send)|you received this (?:message|e-?mail) because"
    r"|[\w.-]+ mailing list(?: --)? \S+@|please consider the environment before printing"
    r"|this (?:e-?mail|message) (?:has been|was) (?:checked|scanned) for viruses)",
    re.IGNORECASE,
)
_LEGAL_START = re.compile(
    r"\W*(?:[\w ]{0,30}:\s)?(?:this (?:e-?mail|message|communication|transmission|electronic)"
    r"|the (?:information|contents?) (?:contained|in|of|transmitted)|if you are not the"
    r"|diese (?:e-?mail|nachricht)|ce (?:message|courriel|e-?mail)|este (?:mensaje|correo|e-?mail)"
    r"|esta mensagem|quest[oa] (?:messaggio|e-?mail)|dit (?:bericht|e-?mail))",
    re.IGNORECASE,
)
# One of these is ordinary speech: "This message is confidential, so tell nobody".
_LEGAL_TERM = re.compile(
    r"confiden|privileged|intended (?:only|solely|recipient|for the|exclusively)|in error"
    r"|addressee|prohibited|unauthori[sz]ed|notify the sender|vertraulich|irrtümlich|adressat"
    r"|geschützt|destinat[aá]|par erreur|por error|riservat|vertrouwelijk|geadresseerde",
    re.IGNORECASE,
)
_SIGN_OFF = re.compile(
    r"(?:(?:many |with )?thanks(?: again)?|thank you|(?:best|kind|warm|with best)? ?regards|best"
    r"|best wishes|all the best|cheers|(?:yours )?sincerely|yours(?: truly)?|br|cordialement"
    r"|(?:mit freundlichen|viele|beste|liebe) grü(?:ß|ss)en?|saludos|met vriendelijke groet)[,.!]?",
    re.IGNORECASE,
)
_CONTACT = re.compile(r"\d(?:[ ().-]{0,2}\d){8}|\w@[\w-]+\.\w|\bwww\.|https?://")
_AFTERTHOUGHT = re.compile(r"p\.?s\b|\[\d+\]", re.IGNORECASE)
_MAX_LINE = 200
_MAX_CARD = 12


def split_signature(lines: Sequence[str], sender: str = "") -> tuple[str, str]:
    """The text and the signature. A sign-off, with the name under it, counts as text."""
    body: list[str] = []
    clients: list[str] = []
    for line in lines:
        # Wherever it stands: a phone puts it above the quote even if the answer goes below.
        if len(line) <= _MAX_LINE and _CLIENT.fullmatch(line):
            clients.append(line)
        elif line.strip() or not clients or (body and body[-1].strip()):
            body.append(line)
    end = next((index for index in range(len(body)) if _begins_footer(body, index)), len(body))
    end = _card_start(body[:end], sender)
    signature = [line for line in body[end:] + clients if line.strip() != "--"]
    if signature or end < len(body):
        while end and (not body[end - 1].strip("- ") or RULE.match(body[end - 1])):
            end -= 1
    return _join(body[:end]), _join(signature)


def _join(lines: Sequence[str]) -> str:
    return "\n".join(line.rstrip() for line in lines).strip()


def _begins_footer(lines: Sequence[str], index: int) -> bool:
    line = lines[index]
    if line == "-- ":
        return True
    if line.strip() in ("--", "—", "__"):
        # Editors strip the delimiter's space, but people also put dashes between paragraphs.
        rest = [text for text in lines[index + 1 : index + 40] if text.strip()]
        return len(rest) <= _MAX_CARD and not any(map(_is_sentence, rest[:1]))
    above = lines[index - 1] if index else ""
    if not line.strip() or (above.strip() and not RULE.match(above)):
        return False
    paragraph = ""
    for text in lines[index : index + 12]:
        if not text.strip():
            break
        paragraph += text[:1000].strip() + " "
    if _LEGAL_START.match(paragraph[:_MAX_LINE]):
        terms = {term.lower() for term in _LEGAL_TERM.findall(paragraph)}
        if len(terms) > 1:
            return True
    return index > 0 and bool(_FOOTER.match(paragraph[:_MAX_LINE]))


def _is_sentence(line: str) -> bool:
    words = line.split()
    lower = sum(word.isalpha() and word.islower() for word in words)
    return lower >= 5 or (lower >= 2 and line.rstrip().endswith((".", "?", "!", ":")))


def _card_start(lines: Sequence[str], sender: str) -> int:
    """Where the title, firm and numbers under the sender's name begin, or the end."""
    filled = [index for index, line in enumerate(lines) if line.strip()][-_MAX_CARD:]
    own = set(sender.lower().split())
    start = len(lines)
    has_contact = False
    # Upwards through what could be a card, so that the name nearest to the text wins.
    for position in range(len(filled) - 1, 0, -1):
        index = filled[position]
        line = lines[index].strip()
        if len(line) > _MAX_LINE or _is_sentence(line) or _AFTERTHOUGHT.match(line):
            break
        words = line.lower().replace("|", " ").replace(",", " ").strip("*-_ ").split()
        signed = _SIGN_OFF.fullmatch(lines[filled[position - 1]].strip()[:_MAX_LINE])
        named = len(own) > 1 and own <= set(words)
        apart = not lines[index - 1].strip()
        name_like = len(words) <= 4 and ":" not in line and not _CONTACT.search(line)
        first_name = bool(words) and set(words) < own and (apart or start < len(lines))
        if has_contact and name_like and (signed or first_name):
            return filled[position + 1]
        if has_contact and named and apart:
            start = index
        has_contact |= bool(_CONTACT.search(line))
    return start
