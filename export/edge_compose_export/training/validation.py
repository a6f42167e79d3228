"""How well the held-out mail is predicted, names and all, without the adapter and with it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import torch

from edge_compose.mail import Mail
from edge_compose.shared.progress import Progress

from ..cleaning import Disguised
from .batches import Batch, by_turns, group
from .examples import NOTHING, Encoder
from .model import Student

MAILS = 120
BATCH_TOKENS = 512
SURE = 0.75


@dataclass(frozen=True)
class Figures:
    perplexity: float
    top_token: float  # the share of tokens that were the first guess
    sure_and_right: float  # the share that were the first guess, with a chance of SURE or more
    sure_and_wrong: float


@dataclass(frozen=True)
class Validation:
    mails: int
    tokens: int
    base: Figures
    adapted: Figures


def validate(
    student: Student, encoder: Encoder, mails: Sequence[Mail], progress: Progress
) -> Validation | None:
    """None if no mail was held out."""
    whole = ((mail.writer, encoder.example(Disguised(mail, [], []))) for mail in mails)
    examples = by_turns(whole, seed=0)[:MAILS]
    if not examples:
        return None
    batches = [Batch.of(rows) for rows in group(examples, BATCH_TOKENS, seed=0)]
    with student.as_base():
        base = _measure(student, batches, progress, "Validating the base model")
    adapted = _measure(student, batches, progress, "Validating the adapter")
    return Validation(len(examples), sum(example.learned() for example in examples), base, adapted)


@torch.no_grad()
def _measure(student: Student, batches: list[Batch], progress: Progress, stage: str) -> Figures:
    rows = []
    for batch in progress.track(stage, batches):
        targets = batch.targets.to(student.device)
        scored = targets != NOTHING
        chances, wanted = student.log_chances(student.hidden(batch.tokens)[scored]), targets[scored]
        best, guess = chances.max(dim=-1)
        right, sure = guess == wanted, best.exp() >= SURE
        loss = -chances.gather(1, wanted[:, None])[:, 0]
        rows.append(torch.stack([loss, right, sure & right, sure & ~right], dim=1))
    mean_loss, *shares = torch.cat(rows).mean(dim=0).tolist()
    return Figures(math.exp(mean_loss), *shares)
