"""An adapter that a run goes on from."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from peft import set_peft_model_state_dict
from safetensors.torch import load_file

from edge_compose.shared.errors import InputError

from .. import adapter
from ..models.source import Source
from .examples import Example
from .model import Student
from .storage import REPORT, trained_weights


@dataclass(frozen=True)
class PreviousRun:
    """What the runs before this one did, together."""

    mails: int = 0
    seconds: float = 0.0


def read_previous_run(folder: Path) -> PreviousRun:
    """An adapter that peft saved has no report, and counts as having read nothing."""
    try:
        report = json.loads((folder / REPORT).read_text("utf-8"))
        runs = [report["training"], report.get("earlier") or vars(PreviousRun())]
        return PreviousRun(
            sum(int(r["mails"]) for r in runs), sum(float(r["seconds"]) for r in runs)
        )
    except (OSError, ValueError, LookupError, TypeError):
        return PreviousRun()


def unread_first(batches: list[list[Example]], earlier: PreviousRun) -> list[list[Example]]:
    """The same mailbox and seed give the same order, so this skips what was read before."""
    read = _batches_with(batches, earlier.mails)
    return batches[read:] + batches[:read]


def _batches_with(batches: Sequence[Sequence[Example]], mails: int) -> int:
    for count, batch in enumerate(batches):
        if mails <= 0:
            return count
        mails -= len(batch)
    return 0


def load_weights(folder: Path, student: Student, source: Source) -> None:
    adapter.check_base(folder, source)
    gain, factors = adapter.read(folder)
    own = trained_weights(student)
    weights = load_file(folder / adapter.WEIGHTS)
    if {k: w.shape for k, w in weights.items()} != {k: w.shape for k, w in own.items()}:
        rank = len(next(iter(factors.values()))[0])
        raise InputError(
            f"The adapter in {folder} has rank {rank}, or other matrices than this run trains. "
            "Give that --rank, and an adapter that `edge-compose adapt` made for this model."
        )
    lora = student.peft.peft_config["default"]
    ratio = gain * lora.r / lora.lora_alpha
    scaled = {k: w.float() * (ratio if "lora_B" in k else 1) for k, w in weights.items()}
    set_peft_model_state_dict(student.peft, scaled)
