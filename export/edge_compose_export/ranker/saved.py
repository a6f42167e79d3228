"""A fit that is kept beside an adapter, so that exporting it again needs no mail."""

import json
from pathlib import Path
from typing import Any

from edge_compose.shared import native
from edge_compose.shared.errors import BundleError

NAME = "ranker.json"
# Adapters that were fitted with version 1 of the features have this file and entry.
_EARLIER_NAME, _EARLIER_ENTRY = "trigger.json", "trigger"


def find_fit(folder: Path | None) -> Path | None:
    files = (folder / name for name in (NAME, _EARLIER_NAME)) if folder else ()
    return next((file for file in files if file.exists()), None)


def read_fit(file: Path) -> dict[str, Any]:
    """The manifest's entries."""
    entry = _EARLIER_ENTRY if file.name == _EARLIER_NAME else "ranker"
    try:
        saved = json.loads(file.read_text(encoding="utf-8-sig"))
        entries = {name: saved[name] for name in (entry, f"{entry}_fit")}
        return entries | {"fitted": native.default_fitted() | saved.get("fitted", {})}
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise BundleError(f"{file} cannot be read. Copy its folder again.") from error
