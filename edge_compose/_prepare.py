"""The default bundle, built once in the user's cache folder."""

import logging
import os
from pathlib import Path
from typing import TYPE_CHECKING

from . import _checks, _native
from ._errors import BundleError
from ._progress import Callback, Progress

if TYPE_CHECKING:
    from edge_compose_export.export import Recipe

MODEL = "HuggingFaceTB/SmolLM2-135M"
REVISION = "93efa2f097d58c2a74874c7e644dbc9b0cee75a2"
# Raise it when an export of the default model would differ, so that users get the new one.
_EDITION = 3

_log = logging.getLogger("edge_compose")


def chosen_home() -> Path | None:
    home = os.environ.get("EDGE_COMPOSE_HOME")
    return _checks.path("EDGE_COMPOSE_HOME", home).absolute() if home else None


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return chosen_home() or user_cache_path("edge_compose", appauthor=False)


def default_bundle() -> Path:
    return cache_folder() / f"default-{_EDITION}"


def default_recipe() -> "Recipe":
    from edge_compose_export import adapter, export

    return export.Recipe(MODEL, REVISION, adapter.DEFAULT)


def mobile_recipe() -> "Recipe":
    from edge_compose_export import adapter, export

    # The K/V cache is most of a process's private memory. This many slots hold two full drafts.
    return export.Recipe(
        MODEL, REVISION, adapter.MOBILE_BASE, pruning=adapter.MOBILE, certified=False, slots=1280
    )


def prepare(progress: Callback | bool | None = None) -> Path:
    """Return the default bundle's folder, first building it if it is missing or damaged.

    Building downloads the model (270 MB). This is the only call that may use the network.
    `progress` is True for bars, False for none, None for bars on a terminal, or a callable that
    takes a stage's name, the steps done and the steps in all.
    """
    reporter, bundle = Progress(progress), default_bundle()
    if _is_sound(bundle):
        return bundle

    from edge_compose_export import export, publishing

    with publishing.locked(bundle):
        if not _is_sound(bundle):  # another process may have built it meanwhile
            _log.warning("Downloading %s and building the default bundle in %s.", MODEL, bundle)
            export.export_locked(default_recipe(), bundle, reporter)
    return bundle


def _is_sound(bundle: Path) -> bool:
    try:
        _native.check_bundle(bundle)
    except BundleError:
        return False
    return True
