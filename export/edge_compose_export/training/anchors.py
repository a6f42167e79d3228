"""Text that the base model writes itself, on which the adapter must agree with it.

The prompts are about what office mail lacks, which is where an adapter would otherwise drift.
The hidden states of the sampling are kept, so the teacher never has to run again.
"""

import json
import random
from importlib import resources

import torch

from edge_compose.mail import Mail
from edge_compose.shared.progress import Progress

from .batches import Batch
from .examples import NOTHING, Encoder
from .model import Student

WRITTEN_TOKENS = 56
TEMPERATURE = 0.9
ROWS = 5


@torch.no_grad()
def write_anchors(
    student: Student, encoder: Encoder, count: int, seed: int, progress: Progress
) -> list[Batch]:
    """`count` batches, each of continuations of several prompts of nearly one length."""
    text = resources.files(__package__).joinpath("anchor_prompts.json").read_text("utf-8")
    encoded = (encoder.encode(Mail(**prompt)) for prompt in json.loads(text))
    prompts = sorted((context + body for context, body in encoded), key=len)
    groups = [prompts[start : start + ROWS] for start in range(0, len(prompts), ROWS)]
    shares = [(group, len(range(at, count, len(groups)))) for at, group in enumerate(groups)]
    chance = torch.Generator(student.device).manual_seed(seed)
    controls = torch.tensor([not piece for piece in encoder.pieces], device=student.device)
    batches = []
    with student.as_base():
        for group, copies in progress.track("Sampling the base model", shares[:count]):
            # Cut to one length, the prompts need no padding.
            openings = torch.tensor([prompt[: len(group[0])] for prompt in group])
            tokens, states = _continue(student, openings.repeat(copies, 1), controls, chance)
            targets = tokens[:, 1:].clone()
            targets[:, :-WRITTEN_TOKENS] = NOTHING
            parts = (tensor.chunk(copies) for tensor in (tokens[:, :-1], targets, states))
            batches += [Batch(*part) for part in zip(*parts, strict=True)]
    random.Random(0).shuffle(batches)
    return batches


def _continue(
    student: Student, openings: torch.Tensor, banned: torch.Tensor, chance: torch.Generator
) -> tuple[torch.Tensor, torch.Tensor]:
    read = student.reader()
    tokens, states = [openings.to(student.device)], []
    for _ in range(WRITTEN_TOKENS):
        states.append(read(tokens[-1])[:, -1])
        weights = (student.log_chances(states[-1]) / TEMPERATURE).exp().masked_fill(banned, 0)
        tokens.append(torch.multinomial(weights, 1, generator=chance))
    return torch.cat(tokens, dim=1).cpu(), torch.stack(states, dim=1).cpu()
