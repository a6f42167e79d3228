"""The rules and From/Sent/To/Subject blocks that Outlook and others put above an old mail."""

import re
from collections.abc import Sequence

from .attributions import ADDRESS, DATE, MAX_MARKER, TIME

_LABELS = {
    "sender": "from|von|de|da|van|från|fra|od|от|от кого|від|lähettäjä|feladó|kimden|από|מאת|من"
    "|发件人|寄件者|寄件人|差出人|送信者|보낸 ?사람",
    "date": "sent|date|gesendet|datum|envoyé|envoyé le|enviado|enviado el|enviada|enviada em|fecha"
    "|data|inviato|verzonden|skickat|sendt|dato|wysłano|odesláno|отправлено|дата|lähetetty"
    "|elküldve|gönderildi|tarih|נשלח|发送时间|发送日期|日期|时间"
    "|寄件日期|送信日時|日時|보낸 ?날짜|날짜",
    "to": "to|an|à|a|para|aan|till|til|do|komu|pour|кому|vastaanottaja|címzett|kime|προς|אל|إلى"
    "|收件人|收件者|宛先|받는 ?사람",
    "subject": "subject|betreff|objet|sujet|asunto|assunto|oggetto|onderwerp|ämne|emne|temat"
    "|předmět|тема|aihe|tárgy|konu|θέμα|נושא|الموضوع|主题|主旨|主題|件名|제목",
    "other": "cc|bcc|reply-to|sent by|importance|attachments|organization|kopie|kopia|copia|копия"
    "|wichtigkeit|抄送|副本|참조",
}
_FIELD = re.compile(
    r"[\s*]*(?:{})\s?\*?[:：]".format("|".join(f"(?P<{k}>{v})" for k, v in _LABELS.items())),
    re.IGNORECASE,
)
_TITLES = (
    r"original (?:message|e-?mail|appointment)|reply message|forwarded (?:message|by .*|e-?mail)"
    r"|forwarded message from .*|(?:ursprüngliche|weitergeleitete|original-?) ?nachricht"
    r"|(?:message|e-mail) (?:d['’]origine|original|transféré)|mail (?:original|transféré)"
    r"|mensaje (?:original|reenviado)|mensagem (?:original|encaminhada)"
    r"|messaggio (?:originale|inoltrato)|(?:oorspronkelijk|origineel|doorgestuurd) bericht"
    r"|(?:ursprungligt|vidarebefordrat) meddelande|oprindelig meddelelse|opprinnelig melding"
    r"|alkuperäinen viesti|wiadomość oryginalna|oryginalna wiadomość|původní (?:zpráva|e-mail)"
    r"|(?:исходное|пересылаемое|пересланное) сообщение|原始邮件|原始郵件|转发的?邮件|回复的原邮件"
    r"|元のメッセージ|転送メッセージ|원본 ?(?:메시지|메일)"
)
_SEPARATOR = re.compile(
    rf"[-_=*]{{2,}}+ ?(?:{_TITLES}) ?[-_=*]{{2,}}|-{{5,}}+ ?forwarded by .*"
    r"|(?:begin forwarded message|anfang der weitergeleiteten nachricht|début du message \w+"
    r"|inicio del mensaje reenviado|inizio messaggio inoltrato|begin doorgestuurd bericht) ?:",
    re.IGNORECASE,
)
RULE = re.compile(r"\s*(?:[-_=*~]\s?){5,}+\s*$")
_STAMP = re.compile(r"\d\d?/\d\d?/\d{2,4} \d\d?:\d\d(?::\d\d)?(?: ?[AP]M)?$")
_MAX_BLOCK = 40


def header_block_at(lines: Sequence[str], start: int) -> int:
    """How many lines introduce an old mail at `start`; 0 if none begins there."""
    line = lines[start].strip()
    if not line or len(line) > MAX_MARKER:
        return 0
    separator = bool(_SEPARATOR.fullmatch(line))
    ruled = bool(RULE.match(line))
    # Lotus Notes gives the sender and the time without labels, on one line or on two.
    below = start + 1
    stamped = len(line) < 120 and bool(_STAMP.search(line))
    if len(line) < 120 and below < len(lines) and _STAMP.match(lines[below].strip()):
        stamped, below = True, below + 1
    if not (separator or ruled or stamped) or _FIELD.match(line):
        return _fields(lines, start, introduced=False)
    while below < min(start + 4, len(lines)) and not lines[below].strip():
        below += 1
    count = _fields(lines, below, introduced=separator or stamped, need_subject=stamped)
    return below + count - start if count else int(separator)


def _fields(lines: Sequence[str], start: int, introduced: bool, need_subject: bool = False) -> int:
    values: dict[str, str] = {}
    end = start
    for index in range(start, min(start + _MAX_BLOCK, len(lines))):
        line = lines[index][:MAX_MARKER]
        if field := _FIELD.match(line):
            label = field.lastgroup or ""
            if label in values and label != "other":
                break
            values[label] = line
            end = index + 1
            continue
        complete = not line.strip() and "subject" in values and len(values) > 2
        # A wrapped list of recipients or a blank line may lie between fields, but not much else.
        if not values or complete or index - end >= (8 if re.search("[;@]", line) else 2):
            break
    if introduced:
        certain = "subject" in values if need_subject else len(values) > 1
    else:
        # "From: Oslo, To: Rome, Date: 3 May" is a journey and "To, From, Subject" a memo.
        date = values.get("date", "")
        address = bool(ADDRESS.search(values.get("sender", "")))
        timed = bool(TIME.search(date) or DATE.search(date))
        sent = date.lower().lstrip("* ").startswith("sent")
        certain = "sender" in values and (
            (address and (timed or len(values) > 2))
            or ("subject" in values and (timed or sent))
            or (sent and timed)
        )
    return end - start if certain else 0
