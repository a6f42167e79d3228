"""The default bundle, built once in the user's cache folder."""

import logging
from pathlib import Path

from . import _native
from ._errors import BundleError
from ._paths import MODEL, default_bundle
from ._progress import Callback, Progress

_log = logging.getLogger("edge_compose")


def prepare(progress: Callback | bool | None = None) -> Path:
    """Return the default bundle's folder, first building it if it is missing or damaged.

    Building downloads the model (270 MB). This is the only call that may use the network.
    `progress` is True for bars, False for none, None for bars on a terminal, or a callable that
    takes a stage's name, the steps done and the steps in all.
    """
    reporter, bundle = Progress(progress), default_bundle()
    if _is_sound(bundle):
        return bundle

    from edge_compose_export import export, presets
    from edge_compose_export.writing import publishing

    with publishing.locked(bundle):
        if not _is_sound(bundle):  # another process may have built it meanwhile
            _log.warning("Downloading %s and building the default bundle in %s.", MODEL, bundle)
            export.export_locked(presets.DEFAULT, bundle, reporter)
    return bundle


def _is_sound(bundle: Path) -> bool:
    try:
        _native.check_bundle(bundle)
    except BundleError:
        return False
    return True
