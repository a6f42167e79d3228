"""The output folder: a checkpoint while the run lasts, and the adapter once it is accepted."""

import json
import pickle
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from peft import get_peft_model_state_dict, set_peft_model_state_dict
from safetensors.torch import save

from edge_compose.shared.errors import BundleError, InputError

from ..adapter import CONFIG, WEIGHTS
from ..models.source import Source
from .batches import Batch
from .loop import Position, Trainer
from .model import Student

REPORT = "training.json"
CHECKPOINT = "checkpoint"
STATE = "state.pt"


def check_output(output: Path, resume: bool) -> None:
    has_checkpoint = (output / CHECKPOINT / STATE).is_file()
    if resume and not has_checkpoint:
        raise InputError(f"{output} holds no checkpoint. Leave out --resume to start a run.")
    if has_checkpoint and not resume:
        raise InputError(f"{output} holds an unfinished run. Add --resume, or choose a new folder.")
    if not resume and output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise InputError(f"{output} exists and is not an empty folder. Choose a new folder.")
    with _writing(output):
        output.mkdir(parents=True, exist_ok=True)


def write_adapter(folder: Path, student: Student, source: Source) -> None:
    """In peft's format and float16. peft's own writer would record the model's local path."""
    lora = student.peft.peft_config["default"]
    config = {
        "peft_type": "LORA",
        "task_type": "CAUSAL_LM",
        "base_model_name_or_path": source.name,
        "revision": source.revision,
        "r": lora.r,
        "lora_alpha": lora.lora_alpha,
        "target_modules": sorted(lora.target_modules),
    }
    weights = {name: weight.half().cpu() for name, weight in trained_weights(student).items()}
    with _replacing(folder / WEIGHTS) as partial:
        partial.write_bytes(save(weights, {"format": "pt"}))
    _write_json(folder / CONFIG, config)


def publish(output: Path, student: Student, source: Source, report: dict[str, Any]) -> None:
    _write_json(output / REPORT, report)
    write_adapter(output, student, source)
    shutil.rmtree(output / CHECKPOINT, ignore_errors=True)


def withdraw(output: Path, report: dict[str, Any]) -> None:
    """Leave the figures, and nothing that `export` would take."""
    for name in (CONFIG, WEIGHTS):
        (output / CHECKPOINT / name).unlink(missing_ok=True)
    _write_json(output / REPORT, report)


def write_checkpoint(
    output: Path, trainer: Trainer, anchors: list[Batch], source: Source, fingerprint: str
) -> None:
    state = {
        "fingerprint": fingerprint,
        "position": asdict(trainer.position),
        "weights": trained_weights(trainer.student),
        "optimizer": trainer.optimizer.state_dict(),
        "anchors": [vars(batch) for batch in anchors],
    }
    with _replacing(output / CHECKPOINT / STATE) as partial, partial.open("wb") as file:
        torch.save(state, file)
    write_adapter(output / CHECKPOINT, trainer.student, source)


def read_checkpoint(output: Path, trainer: Trainer, fingerprint: str) -> list[Batch]:
    """Put `trainer` where the checkpoint was taken, and return the anchors."""
    path = output / CHECKPOINT / STATE
    try:
        state = torch.load(path, map_location="cpu", weights_only=True)
        matches = state["fingerprint"] == fingerprint
    except (OSError, RuntimeError, EOFError, LookupError, pickle.UnpicklingError) as error:
        raise BundleError(f"{path} is damaged. Start again in a new folder.") from error
    if not matches:
        raise InputError(
            f"The checkpoint in {output} comes from other mail, another model or other options. "
            "Resume with the same ones, or choose a new folder."
        )
    set_peft_model_state_dict(trainer.student.peft, state["weights"])
    trainer.optimizer.load_state_dict(state["optimizer"])
    trainer.position = Position(**state["position"])
    return [Batch(**batch) for batch in state["anchors"]]


def trained_weights(student: Student) -> dict[str, torch.Tensor]:
    return dict(get_peft_model_state_dict(student.peft, save_embedding_layers=False))


def _write_json(path: Path, content: dict[str, Any]) -> None:
    with _replacing(path) as partial:
        partial.write_text(json.dumps(content, indent=2) + "\n", encoding="utf-8")


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    """A run that is killed while it writes leaves the last whole file."""
    partial = path.with_suffix(".partial")
    with _writing(path):
        path.parent.mkdir(exist_ok=True)
        yield partial
        partial.replace(path)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror}. Choose a writable folder with free space."
        ) from error
