"""The base model with a LoRA adapter, and its losses."""

import functools
import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from peft import LoraConfig, get_peft_model
from torch.nn import functional
from transformers import DynamicCache

from ..models.source import Source
from ..pretrained import load_pretrained
from .batches import Batch
from .examples import NOTHING, SOME_NAME

MATRICES = ["q_proj", "k_proj", "v_proj", "o_proj", "gate_proj", "up_proj", "down_proj"]


class Student(torch.nn.Module, ABC):
    """A model in training, and the base model that it is compared with."""

    peft: Any

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @abstractmethod
    def as_base(self) -> AbstractContextManager[None]:
        """Inside this block it is the base model."""

    @abstractmethod
    def hidden(self, tokens: torch.Tensor) -> torch.Tensor: ...

    @abstractmethod
    def reader(self) -> Callable[[torch.Tensor], torch.Tensor]:
        """Like `hidden`, but each call goes on from the one before."""

    @abstractmethod
    def log_chances(self, hidden: torch.Tensor) -> torch.Tensor: ...

    @abstractmethod
    def forward(self, batch: Batch) -> torch.Tensor:
        """The loss at each place that teaches something."""

    def base_log_chances(self, hidden: torch.Tensor) -> torch.Tensor:
        return self.log_chances(hidden)

    def divergence(self, chances: torch.Tensor, teacher: torch.Tensor) -> torch.Tensor:
        """From the base model's distribution at its hidden states `teacher`."""
        with torch.no_grad():
            taught = self.base_log_chances(teacher.flatten(end_dim=-2))
        return functional.kl_div(chances, taught, reduction="none", log_target=True).sum(-1)


def with_lora(model: torch.nn.Module, rank: int, matrices: Sequence[str]) -> Any:
    config = LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=list(matrices))
    return get_peft_model(model, config)


class MailStudent(Student):
    """Learns the mail's own words."""

    name_starts: torch.Tensor

    def __init__(self, source: Source, rank: int, name_starts: NDArray[np.bool_]) -> None:
        super().__init__()
        self.peft = with_lora(load_pretrained(source), rank, MATRICES)
        self.register_buffer("name_starts", torch.from_numpy(name_starts))

    def as_base(self) -> AbstractContextManager[None]:
        manager: AbstractContextManager[None] = self.peft.disable_adapter()
        return manager

    def hidden(self, tokens: torch.Tensor, **options: Any) -> torch.Tensor:
        decoder = self.peft.get_base_model().model
        options.setdefault("use_cache", False)
        states: torch.Tensor = decoder(tokens.to(self.device), **options).last_hidden_state
        return states

    def reader(self) -> Callable[[torch.Tensor], torch.Tensor]:
        # transformers has renamed the argument, and ignores one that it does not know.
        known = inspect.signature(self.peft.get_base_model().model.forward).parameters
        cache: dict[str, Any] = {"cache" if "cache" in known else "past_key_values": DynamicCache()}
        return functools.partial(self.hidden, use_cache=True, **cache)

    def log_chances(self, hidden: torch.Tensor) -> torch.Tensor:
        logits = self.peft.get_base_model().lm_head(hidden.to(self.device))
        return functional.log_softmax(logits.float(), dim=-1)

    def forward(self, batch: Batch) -> torch.Tensor:
        """The loss at each target. The head, a fifth of the work, runs nowhere else."""
        tokens, targets = batch.tokens.to(self.device), batch.targets.to(self.device)
        rows, columns = torch.nonzero(targets != NOTHING, as_tuple=True)
        chances = self.log_chances(self.hidden(tokens)[rows, columns])
        if batch.teacher is not None:
            return self.divergence(chances, batch.teacher)

        wanted = targets[rows, columns]
        losses = functional.nll_loss(chances, wanted.clamp(min=0), reduction="none")
        # With no loss at all where names stand, the model would learn that none ever comes, and
        # be too sure of other words. So it learns that one comes which the mail has not used.
        (names,) = torch.nonzero(wanted == SOME_NAME, as_tuple=True)
        unused = self.name_starts.repeat(len(names), 1).scatter_(1, tokens[rows[names]], False)
        any_name = chances[names].masked_fill(~unused, -1e4).logsumexp(-1)
        return losses.index_put((names,), -any_name * unused.any(-1))
