"""One row of JSON Lines as a `Mail`."""

import json

from ..shared import recipients
from .charsets import ASK_FOR_ENCODING, has_undecoded
from .records import Fault, Mail

_FIELDS = (
    "subject",
    "previous",
    "to",
    "cc",
    "bcc",
    "body",
    "writer",
    "date",
    "signature",
    "sender",
)
_REMEDY = 'Write each mail as one object on one line, such as {"body": "..."}'


def row_to_mail(line: str) -> Mail | Fault | None:
    """None for a blank line."""
    if has_undecoded(line):
        return Fault(f"it is not in the encoding that was assumed. {ASK_FOR_ENCODING}")
    text = line.strip()
    if not text:
        return None
    try:
        row = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        return Fault(f"it is not valid JSON at column {error.colno}. {_REMEDY}")
    except (ValueError, RecursionError):
        return Fault(f"its JSON is nested too deeply or has too long a number. {_REMEDY}")
    if not isinstance(row, dict):
        return Fault(f"it is not a JSON object. {_REMEDY}")
    # Otherwise a "Subject" column would pass for an extra one and be lost without a word.
    row = {key.strip().lower(): value for key, value in row.items()} | row
    if not isinstance(row.get("body"), str):
        return Fault(f'it has no "body" that is a string. {_REMEDY}')
    fields = {}
    for name in _FIELDS:
        value = _as_text(name, row.get(name))
        if value is None:
            return Fault(f'its "{name}" is not a string. Make it one, or leave it out')
        fields[name] = value.replace("\r\n", "\n").replace("\r", "\n")
    if copied := ", ".join(filter(None, (fields.pop("cc"), fields.pop("bcc")))):
        fields["to"] = recipients.Names(fields["to"], recipients.header(fields["to"], copied))
    return Mail(**fields, automatic=row.get("automatic") is True)


def _as_text(name: str, value: object) -> str | None:
    # pandas writes a missing value as NaN.
    if value is None or value != value:
        return ""
    if name in ("to", "cc", "bcc") and isinstance(value, list):
        return ", ".join(value) if all(isinstance(item, str) for item in value) else None
    if name in ("writer", "date") and type(value) in (int, float):
        return str(value)
    return value if isinstance(value, str) else None
