"""The detector that the guard uses, for hosts."""

from dataclasses import dataclass

from . import _checks, _native


@dataclass(frozen=True, slots=True)
class PiiSpan:
    """`text[start:end]` looks like private data of this `kind`."""

    start: int
    end: int
    kind: str


def find_pii(text: str) -> list[PiiSpan]:
    """Find personal data and secrets, in order and without overlaps. Needs no model.

    The kinds are email, phone, card, account, government_id, ip_address, url, street_address,
    password, code and key. Detection is heuristic, and names are not detected.
    """
    return [PiiSpan(*span) for span in _native.find_pii(_checks.utf8(_checks.text("text", text)))]
