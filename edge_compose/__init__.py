"""Sentence completion as a person types, wholly on the device."""

import pkgutil

# In a checkout Python finds this folder first, but the compiled module is in the installed one.
__path__ = pkgutil.extend_path(__path__, __name__)

from ._composer import Composer, Device
from ._default import suggest
from ._draft import Draft
from ._errors import BundleError, DeviceError, EdgeComposeError, InputError, ProfileError
from ._field import Stats
from ._phrases import PhraseSet
from ._pii import PiiSpan, find_pii
from ._prepare import prepare
from ._session import Edit, Session, View
from ._suggestion import Suggestion

__version__ = "0.1.0"

__all__ = [
    "BundleError",
    "Composer",
    "Device",
    "DeviceError",
    "Draft",
    "EdgeComposeError",
    "Edit",
    "InputError",
    "PhraseSet",
    "PiiSpan",
    "ProfileError",
    "Session",
    "Stats",
    "Suggestion",
    "View",
    "find_pii",
    "prepare",
    "suggest",
]
