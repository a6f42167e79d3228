"""The base model with a LoRA adapter, and its losses."""

from contextlib import AbstractContextManager
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from peft import LoraConfig, get_peft_model
from torch.nn import functional
from transformers import AutoModelForCausalLM
from transformers.utils import logging

from edge_compose._errors import BundleError

from ..source import Source
from .batches import Batch
from .examples import NOTHING, SOME_NAME

MATRICES = ["q_proj", "k_proj", "v_proj", "o_proj", "gate_proj", "up_proj", "down_proj"]


class Student(torch.nn.Module):
    name_starts: torch.Tensor

    def __init__(self, source: Source, rank: int, name_starts: NDArray[np.bool_]) -> None:
        super().__init__()
        config = LoraConfig(
            r=rank, lora_alpha=2 * rank, target_modules=MATRICES, task_type="CAUSAL_LM"
        )
        self.peft: Any = get_peft_model(_load(source), config)
        self.register_buffer("name_starts", torch.from_numpy(name_starts))

    @property
    def device(self) -> torch.device:
        return self.name_starts.device

    def as_base(self) -> AbstractContextManager[None]:
        """Inside this block the adapter is off."""
        manager: AbstractContextManager[None] = self.peft.disable_adapter()
        return manager

    def hidden(self, tokens: torch.Tensor, **options: Any) -> torch.Tensor:
        decoder = self.peft.get_base_model().model
        options.setdefault("use_cache", False)
        states: torch.Tensor = decoder(tokens.to(self.device), **options).last_hidden_state
        return states

    def log_chances(self, hidden: torch.Tensor) -> torch.Tensor:
        logits = self.peft.get_base_model().lm_head(hidden.to(self.device))
        return functional.log_softmax(logits.float(), dim=-1)

    def forward(self, batch: Batch) -> torch.Tensor:
        """The loss at each target. The head, a fifth of the work, runs nowhere else."""
        tokens, targets = batch.tokens.to(self.device), batch.targets.to(self.device)
        rows, columns = torch.nonzero(targets != NOTHING, as_tuple=True)
        chances = self.log_chances(self.hidden(tokens)[rows, columns])
        if batch.teacher is not None:
            taught = self.log_chances(batch.teacher.flatten(end_dim=-2))
            return functional.kl_div(chances, taught, reduction="none", log_target=True).sum(-1)

        wanted = targets[rows, columns]
        losses = functional.nll_loss(chances, wanted.clamp(min=0), reduction="none")
        # With no loss at all where names stand, the model would learn that none ever comes, and
        # be too sure of other words. So it learns that one comes which the mail has not used.
        (names,) = torch.nonzero(wanted == SOME_NAME, as_tuple=True)
        unused = self.name_starts.repeat(len(names), 1).scatter_(1, tokens[rows[names]], False)
        any_name = chances[names].masked_fill(~unused, -1e4).logsumexp(-1)
        return losses.index_put((names,), -any_name * unused.any(-1))


def _load(source: Source) -> Any:
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        return AutoModelForCausalLM.from_pretrained(
            source.folder, dtype=torch.float32, use_safetensors=True, local_files_only=True
        )
    except Exception as error:  # transformers passes on the errors of every reader under it
        raise BundleError(
            f"Cannot load {source.name} ({type(error).__name__}). Copy the model again."
        ) from error
