"""Lines such as "On 3 May 2024, Ann wrote:", in any language and however they are wrapped."""

import re
from collections.abc import Sequence

# Every pattern runs on text of at most this length, which keeps the whole linear.
MAX_MARKER = 400
ADDRESS = re.compile(r"[\w.+-]@[\w-]+\.\w")
DATE = re.compile(
    r"\b\d{1,4}([-/.]) ?\d{1,2}\1 ?\d{2,4}\b|\d{4} ?[年년]"
    r"|\b\d{1,2}(?:st|nd|rd|th|\.)?[ -](?:de )?[^\W\d]{3,12}[.,]?[ -](?:de )?(?:19|20)\d\d\b"
    r"|\b[^\W\d]{3,12}\.? \d{1,2}(?:st|nd|rd|th)?,? (?:19|20)\d\d\b"
)
TIME = re.compile(r"(?<!\d)\d{1,2}[:h]\d\d(?!\d)")

_VERBS = (
    r"wrote|writes|schrieb|schreibt|a écrit|escribió|escreveu|ha scritto|scrisse|schreef|geschreven"
    r"|skrev|skriver|kirjoitti|napisał|napisała|pisze|napsal|napsala|írta|a scris|yazdı|έγραψε"
    r"|написал|написала|пишет|написав|пише|כתב|كتب|menulis|đã viết|va escriure|작성"
)
_VERB = re.compile(rf"\b(?:{_VERBS})\b|写道|寫道|書きました|のメール|のメッセージ|เขียนว่า", re.I)
_VERB_LAST = re.compile(
    rf"(?:\b(?:{_VERBS})(?:\(\w{{1,2}}\))?|写道|寫道|書きました|のメッセージ) ?[:：]$", re.I
)
_OPENER = re.compile(
    r"[-\s]*(?:(?:on|am|le|el|em|il|op|den|på|dne|dnia|w dniu|dňa|pe|în|στις|pada|vào|at|no dia"
    r"|in a message|in message|in article|quoting|בתאריך|في)\b|[在于]|\d"
    r"|[^\W\d]{2,4}[.,]{1,2} \d)",
    re.IGNORECASE,
)
_ONLY_AN_END = re.compile(
    rf"<|[^<]*>|(?:[AP]M,? )?(?:{_VERBS}|écrit|scritto|het volgende)\b", re.IGNORECASE
)
_QUOTING = re.compile(r"(?:quoting|zitat von|citando|citeren|selon) .*[:：]$", re.IGNORECASE)
_GMAIL_BARE = re.compile(r"\d{4}[-/年]\d.*<\s?[^<>\s]+@[^<>\s]+\s?> ?:?$")
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e]")
_ENDS = (":", "：", ">", "...", "---")


def attribution_at(lines: Sequence[str], start: int, quote_follows: Sequence[bool]) -> int:
    """How many lines the attribution that begins at `start` has; 0 if none does.

    `quote_follows[i]` tells whether the next text after line i is marked as a quote.
    """
    text = ""
    count = 0
    for end in range(start, min(start + 3, len(lines))):
        line = _DIRECTION_MARKS.sub("", lines[end]).strip()
        if not line or len(text) + len(line) > MAX_MARKER:
            break
        if text and not _continues(text, line):
            break
        text = f"{text} {line}".lstrip()
        if text.endswith(_ENDS) and _is_attribution(text, quote_follows[end]):
            count = end + 1 - start
            # After an address, the verb may still come on the next line.
            if not text.endswith(">"):
                break
    return count


def _continues(above: str, line: str) -> bool:
    """Whether `line` could be the wrapped rest of an attribution that begins with `above`."""
    if _OPENER.match(line) and DATE.search(line):
        return False
    if above.endswith("<") or re.fullmatch(rf"(?:{_VERBS}) ?:", line, re.IGNORECASE):
        return bool(_OPENER.match(above) or ADDRESS.search(above) or above.endswith("<"))
    if not (_OPENER.match(above) and (DATE.search(above) or TIME.search(above))):
        return False
    if _ONLY_AN_END.match(line):
        return True
    sentence_ends = above.endswith((".", "!", "?")) and not re.search(r"\b\w\.$", above)
    return not sentence_ends and bool(DATE.search(above)) and len(above) + len(line) > 50


def _is_attribution(text: str, quote_follows: bool) -> bool:
    if _GMAIL_BARE.match(text):
        return True
    text = text.strip("- ")
    address, date, time = (bool(pattern.search(text)) for pattern in (ADDRESS, DATE, TIME))
    colon = text.endswith((":", "："))
    verb = bool(_VERB.search(text))
    if not quote_follows:
        # All that follows will be cut, so the line must be one that only a mailer writes.
        named = "<" in text and address and bool(_VERB_LAST.search(text))
        dated = bool(_OPENER.match(text)) and date and (time or address)
        stamped = time and address and text.rstrip(":： ").endswith(">")
        return named or (dated and (verb or stamped) and not text.endswith("."))
    if address and (date or time or verb):
        return colon or verb
    if not colon:
        return verb and date and time
    # "Ann Lee wrote:", but not "I disagree with what you wrote:".
    words = text.split()
    short = len(words) <= 3 or sum(word[0].islower() for word in words) <= 2
    if date and (time or verb):
        return short or verb or bool(_OPENER.match(text))
    if _QUOTING.match(text):
        return address or short
    if _VERB_LAST.search(text):
        return short or bool(_OPENER.match(text))
    return (verb and time) or (address and text.rstrip(": ").endswith(">"))
