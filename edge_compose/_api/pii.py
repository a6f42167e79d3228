"""The detector that the guard uses, for hosts."""

from dataclasses import dataclass

from ..shared import checks, native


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
    return [PiiSpan(*span) for span in native.find_pii(checks.utf8(checks.text("text", text)))]
