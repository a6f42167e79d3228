"""Sentence completion as a person types, wholly on the device."""

import pkgutil

# In a checkout Python finds this folder first, but the compiled module is in the installed one.
__path__ = pkgutil.extend_path(__path__, __name__)

from ._api.composer import Composer, Device
from ._api.default import suggest
from ._api.draft import Draft
from ._api.field import Stats
from ._api.phrases import PhraseSet
from ._api.pii import PiiSpan, find_pii
from ._api.prepare import prepare
from ._api.profile import Changes, Entry, Profile, StoredMail
from ._api.session import Edit, Session, View
from ._api.suggestion import Proposal, Suggestion
from .shared.errors import BundleError, DeviceError, EdgeComposeError, InputError, ProfileError

__version__ = "0.1.0"

__all__ = [
    "BundleError",
    "Changes",
    "Composer",
    "Device",
    "DeviceError",
    "Draft",
    "EdgeComposeError",
    "Edit",
    "Entry",
    "InputError",
    "PhraseSet",
    "PiiSpan",
    "Profile",
    "ProfileError",
    "Proposal",
    "Session",
    "Stats",
    "StoredMail",
    "Suggestion",
    "View",
    "find_pii",
    "prepare",
    "suggest",
]
