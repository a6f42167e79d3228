"""A model as transformers loads it."""

from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForCausalLM
from transformers.utils import logging

from edge_compose.shared.errors import BundleError

from . import adapter
from .models.source import Source


def load_pretrained(source: Source, lora: Path | None = None, name: str | None = None) -> Any:
    """In float32, with the adapter merged. The weights must have been fetched."""
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        loaded: Any = AutoModelForCausalLM.from_pretrained(
            source.folder,
            dtype=torch.float32,
            use_safetensors=True,
            local_files_only=True,
            trust_remote_code=False,
            output_loading_info=True,
        )
        model, report = loaded
        if report["missing_keys"]:  # transformers would go on with random ones
            raise LookupError
    except Exception as error:  # transformers passes on the errors of every reader under it
        raise BundleError(
            f"Cannot load {name or source.name} ({type(error).__name__}). Copy the model again."
        ) from error
    if lora:
        adapter.check_base(lora, source)
        weights = {key.removeprefix("model."): value for key, value in model.named_parameters()}
        tensors = {key: value.detach().numpy() for key, value in weights.items()}
        adapter.merge(tensors, lora)
        for key, value in weights.items():
            value.data = torch.from_numpy(tensors[key])
    return model
