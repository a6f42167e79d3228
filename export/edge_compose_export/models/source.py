"""Finding a model: a local folder, or a download from the Hugging Face hub."""

import contextlib
import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from edge_compose._errors import BundleError
from edge_compose._progress import Progress

HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")
DESCRIPTION_FILES = ["config.json", "tokenizer.json", "README.md", "model.safetensors.index.json"]
WEIGHT_FILES = ["model.safetensors", "model-*.safetensors"]


@dataclass(frozen=True)
class Source:
    name: str
    folder: Path
    revision: str | None  # None for a local folder

    def read_json(self, file: str) -> dict[str, Any]:
        try:
            content = json.loads((self.folder / file).read_text(encoding="utf-8-sig"))
        except FileNotFoundError:
            raise BundleError(
                f"The model {self.name} has no {file}. Export needs config.json, tokenizer.json "
                "and weights in safetensors."
            ) from None
        except (OSError, ValueError):
            content = None
        if not isinstance(content, dict):
            raise BundleError(f"{file} of {self.name} is not a JSON object. Copy the model again.")
        return content

    def weight_files(self, progress: Progress) -> list[Path]:
        """Fetched last, so that an unsupported model is refused before a long download."""
        if self.revision:
            _download(self.name, self.revision, WEIGHT_FILES, progress)
        files = sorted(file for pattern in WEIGHT_FILES for file in self.folder.glob(pattern))
        if not files:
            raise BundleError(
                f"The model {self.name} has no model.safetensors. Save it in that format."
            )
        return files

    def description(self) -> dict[str, Any]:
        """What the manifest says of the model. Licence and languages come from its card."""
        from huggingface_hub.repocard import metadata_load
        from yaml import YAMLError

        try:
            card = metadata_load(self.folder / "README.md") or {}
        except (OSError, ValueError, YAMLError):
            card = {}
        languages = card.get("language") or []
        return {
            "source": {
                "model": self.name,
                "revision": self.revision,
                "licence": str(card.get("license", "unknown")),
            },
            "languages": list(map(str, languages if isinstance(languages, list) else [languages])),
        }


def find_model(model: str, revision: str | None, progress: Progress) -> Source:
    folder = Path(model).expanduser()
    if folder.is_dir():
        return Source(folder.resolve().name, folder, None)
    if folder.exists() or not HUB_NAME.fullmatch(model):
        raise BundleError(
            f"{model} is not a folder. Give a folder that holds config.json, or a hub name such "
            "as HuggingFaceTB/SmolLM2-135M."
        )
    snapshot = _download(model, revision, DESCRIPTION_FILES, progress)
    return Source(model, snapshot, snapshot.name)


@contextlib.contextmanager
def _no_progress_bars() -> Iterator[None]:
    """The hub's own switch is no context manager in the version that optimum asks for."""
    from huggingface_hub.utils.tqdm import (
        are_progress_bars_disabled,
        disable_progress_bars,
        enable_progress_bars,
    )

    were_disabled = are_progress_bars_disabled()
    if not were_disabled:
        disable_progress_bars()
    try:
        yield
    finally:
        if not were_disabled:
            enable_progress_bars()


def _download(name: str, revision: str | None, patterns: list[str], progress: Progress) -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import errors, snapshot_download

    progress.report("Downloading", 0, 1)
    try:
        with contextlib.nullcontext() if progress.shows_bars else _no_progress_bars():
            folder = snapshot_download(name, revision=revision, allow_patterns=patterns)
    except (errors.RepositoryNotFoundError, errors.RevisionNotFoundError) as error:
        raise BundleError(
            f"{name} is neither a folder nor a model that the hub serves. Check the name and "
            "revision, and run `hf auth login` if the model is private."
        ) from error
    except Exception as error:  # the hub passes on the errors of its HTTP client as they are
        raise BundleError(
            f"Could not download {name} ({type(error).__name__}). Check the network and the free "
            "disk space and try again, or use a bundle exported on another machine."
        ) from error
    progress.report("Downloading", 1, 1)
    return Path(folder)
