"""The training loop. Every process runs it on its own share of each step's batches."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from accelerate import Accelerator

from edge_compose.shared.errors import BundleError

from .batches import Batch
from .examples import NOTHING, Example
from .model import Student
from .settings import Settings

WARM_UP = 0.02
ANCHOR_WEIGHT = 2.0
LAST_PLANTED = 0.8  # after this share of the run, the learning rate is too low for a fair test


@dataclass
class Position:
    """How far a run has come. Counts of batches and tokens are of all processes together."""

    steps: int = 0
    seconds: float = 0.0
    mail_batches: int = 0
    planted_batches: int = 0
    anchor_batches: int = 0
    mails: int = 0
    tokens: int = 0
    learned_tokens: int = 0
    loss: float = 0.0  # a running mean, on mail


@dataclass(frozen=True, repr=False)
class Material:
    mail: Sequence[Sequence[Example]]  # of all epochs
    planted: Sequence[Sequence[Example]]
    anchors: Sequence[Batch]


class Trainer:
    def __init__(self, accelerator: Accelerator, student: Student, settings: Settings) -> None:
        self.student = student
        self.position = Position()
        self._accelerator = accelerator
        self._settings = settings
        self._weights = [weight for weight in student.parameters() if weight.requires_grad]
        optimizer = torch.optim.AdamW(self._weights, betas=(0.9, 0.99), weight_decay=0)
        self._model, self.optimizer = accelerator.prepare(student, optimizer)

    def run(self, material: Material, after_step: Callable[[float], None]) -> None:
        """Train to the end. `after_step` is told the share that is done."""
        while (done := self._done(material)) < 1 or self._planted_is_due(material, done):
            start = time.monotonic()
            batch, is_mail = self._next_batch(material, done)
            loss = self._step(batch, done)
            self._record(batch, is_mail, loss, time.monotonic() - start)
            after_step(min(self._done(material), 1))

    def leave_group(self) -> None:
        """Part from the other processes. No step can follow."""
        # The wrapped model goes first. As the group's last owner, it would join Gloo's threads
        # while it holds the GIL, which they need to free their last tensors.
        del self._model
        self._accelerator.free_memory()
        self._accelerator.end_training()

    def _done(self, material: Material) -> float:
        settings, position = self._settings, self.position
        return max(
            position.mail_batches / len(material.mail),
            position.steps / settings.steps if settings.steps else 0,
            position.seconds / 60 / settings.minutes if settings.minutes else 0,
        )

    def _planted_is_due(self, material: Material, done: float) -> bool:
        read, planted = self.position.planted_batches, len(material.planted)
        return read < planted and done >= LAST_PLANTED * (read + 1) / planted

    def _next_batch(self, material: Material, done: float) -> tuple[Batch, bool]:
        position, every = self.position, self._settings.anchor_every
        processes, own = self._accelerator.num_processes, self._accelerator.process_index
        if self._planted_is_due(material, done):
            place = position.planted_batches + own
            position.planted_batches += processes
            return Batch.of(material.planted[place % len(material.planted)]), True
        if material.anchors and position.steps % every == every - 1:
            place = position.anchor_batches + own
            position.anchor_batches += processes
            return material.anchors[place % len(material.anchors)], False
        place = position.mail_batches + own
        position.mail_batches += processes
        return Batch.of(material.mail[place % len(material.mail)]), True

    def _step(self, batch: Batch, done: float) -> float:
        rate = min((done + WARM_UP / 10) / WARM_UP, max(1 - done, 0.02))
        for group in self.optimizer.param_groups:
            group["lr"] = self._settings.learning_rate * rate
        losses = self._model(batch)
        weight = 1 if batch.teacher is None else ANCHOR_WEIGHT
        # A fixed divisor gives a token the same weight in a batch that is mostly context.
        self._accelerator.backward(weight * losses.sum() / self._settings.batch_tokens)
        self._accelerator.clip_grad_norm_(self._weights, 1.0)
        self.optimizer.step()
        self.optimizer.zero_grad()
        return float(losses.detach().sum())

    def _record(self, batch: Batch, is_mail: bool, loss: float, seconds: float) -> None:
        """Summed over the processes, so that all agree on the schedule and on the end."""
        learned = int((batch.targets != NOTHING).sum())
        own = [seconds, loss, len(batch.tokens), batch.tokens.numel(), learned]
        totals = self._accelerator.reduce(torch.tensor(own, device=self.student.device), "sum")
        seconds, loss, mails, tokens, learned = totals.tolist()
        if not math.isfinite(loss):
            raise BundleError("The loss is not finite. Train again with a lower --learning-rate.")
        position = self.position
        position.steps += 1
        position.seconds += seconds / self._accelerator.num_processes
        position.tokens += int(tokens)
        if is_mail:
            position.mails += int(mails)
            position.learned_tokens += int(learned)
            position.loss += (loss / learned - position.loss) / min(position.steps, 50)
