"""A bundle's size, speed and quality, for telling what pruning did to them."""

import statistics
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from edge_compose.shared import runtime

from .. import sample_mail
from ..arrays import log_softmax
from ..language import ENGLISH, Language

_CONTEXT = 64
_PASSES = 30


@dataclass(frozen=True)
class Figures:
    bytes: int
    pass_ms: float
    # Unlike perplexity, it can be compared between vocabularies.
    bits_per_character: float


def side_by_side(*bundles: Path, language: Language = ENGLISH) -> list[Figures]:
    """Their passes take turns, so that the machine's moods touch all alike."""
    models = [runtime.open_model(bundle) for bundle in bundles]
    mails = language.check_mail()
    # Repeated, since a language's mail may be short.
    text = " ".join(mail["body"] for mail in mails)
    tokens = [model.encode(text) * (_CONTEXT + _PASSES) for model in models]
    times: list[list[float]] = [[] for _ in models]
    for model, own in zip(models, tokens, strict=True):
        model.hidden_states(own[:_CONTEXT])
    for past in range(_CONTEXT, _CONTEXT + _PASSES):
        for model, own, taken in zip(models, tokens, times, strict=True):
            start = time.perf_counter()
            model.scores(model.hidden_states(own[past : past + 1], past)[0])
            taken.append(1000 * (time.perf_counter() - start))

    figures = []
    for bundle, model, taken in zip(bundles, models, times, strict=True):
        loss = 0.0
        for mail in mails:
            context = model.encode_context(*(mail.get(f, "") for f in sample_mail.FIELDS))
            body = model.encode(mail["body"])
            states = model.hidden_states(context + body)[len(context) - 1 : -1]
            chances = log_softmax(np.stack([model.logits(state) for state in states]))
            loss -= float(chances[np.arange(len(body)), body].sum() / np.log(2))
        size = sum(file.stat().st_size for file in bundle.iterdir())
        characters = sum(len(mail["body"]) for mail in mails)
        figures.append(Figures(size, statistics.median(taken), loss / characters))
    return figures
