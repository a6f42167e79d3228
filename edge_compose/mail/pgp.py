"""Inline PGP (RFC 4880, sections 6 and 7): armour is no text."""

import re

_MARK = re.compile(r"[> \t]*+-----(BEGIN|END) PGP ([A-Z ,/\d]{1,40})-----\s*+")
_DASH_ESCAPE = re.compile(r"^([> ]*+)- ")


def without_armour(text: str) -> str:
    """Of a clear-signed passage, the text stays. Quoted armour goes too."""
    if "-----BEGIN PGP " not in text:
        return text
    kept: list[str] = []
    within = ""
    for line in text.split("\n"):
        if mark := _MARK.fullmatch(line):
            opened = "hashes" if mark[2] == "SIGNED MESSAGE" else "armour"
            within = opened if mark[1] == "BEGIN" else ""
        elif within == "hashes" and re.match(r"[> \t]*+(?:Hash|Charset|NotDashEscaped):", line):
            continue
        elif within in ("hashes", "signed"):
            within = "signed"
            kept.append(_DASH_ESCAPE.sub(r"\1", line))
        elif not within:
            kept.append(line)
    return "\n".join(kept)
