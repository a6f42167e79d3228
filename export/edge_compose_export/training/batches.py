"""The order in which mail is read. A short run reads only its start, so that must be the best."""

import itertools
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import torch
from torch.nn.utils.rnn import pad_sequence

from .examples import NOTHING, Example

SORTED_TOGETHER = 512


@dataclass(frozen=True, repr=False)
class Batch:
    """Padded on the right, where causal attention needs no mask."""

    tokens: torch.Tensor
    targets: torch.Tensor
    teacher: torch.Tensor | None = None  # the base model's hidden state at each target

    @staticmethod
    def of(examples: Sequence[Example]) -> "Batch":
        tokens = [torch.from_numpy(example.tokens) for example in examples]
        targets = [torch.from_numpy(example.targets) for example in examples]
        return Batch(
            pad_sequence(tokens, batch_first=True),
            pad_sequence(targets, batch_first=True, padding_value=NOTHING),
        )


def by_turns(examples: Iterable[tuple[str, Example]], seed: int) -> list[Example]:
    """One mail of each writer in turn, so that prolific writers do not set the style.

    Mails with little context for their text tend to come first: context costs time and teaches
    nothing.
    """
    chance = random.Random(seed)
    writers: dict[str, list[tuple[float, Example]]] = defaultdict(list)
    for writer, example in examples:
        if share := example.learned() / len(example):
            writers[writer].append((chance.expovariate(share), example))
    queues = [sorted(queue, key=lambda entry: entry[0]) for queue in writers.values()]
    return [entry[1] for turn in itertools.zip_longest(*queues) for entry in turn if entry]


def group(examples: Sequence[Example], tokens: int, seed: int) -> list[list[Example]]:
    """Groups of about `tokens` tokens, each of examples of nearly one length."""
    chance = random.Random(seed)
    groups = []
    for start in range(0, len(examples), SORTED_TOGETHER):
        part = list(_fill(sorted(examples[start : start + SORTED_TOGETHER], key=len), tokens))
        chance.shuffle(part)
        groups += part
    return groups


def mixed(
    mailboxes: Sequence[list[list[Example]]], weights: Sequence[float] | None
) -> list[list[Example]]:
    """Each mailbox's batches, spread evenly at a rate that is its weight, until they run out.

    With no weights, all run out together.
    """
    rates = weights or [len(batches) for batches in mailboxes]
    timed = [
        ((place + 0.5) / rate, batch)
        for batches, rate in zip(mailboxes, rates, strict=True)
        for place, batch in enumerate(batches)
    ]
    return [batch for _, batch in sorted(timed, key=lambda entry: entry[0])]


def _fill(examples: list[Example], tokens: int) -> Iterator[list[Example]]:
    rows: list[Example] = []
    for example in examples:
        if rows and (len(rows) + 0.5) * len(example) > tokens:
            yield rows
            rows = []
        rows.append(example)
    if rows:
        yield rows
