"""One bundle on some mail."""

import math
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, astuple, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ..mail import Mail
from ..shared import checks, runtime
from ..shared.progress import Progress
from .figures import Bin, Figure, Resampler, reliability, typing_figures
from .protocols import Composer, Draft
from .typist import Shown, Typed, type_mail

CURVE_THRESHOLDS = (0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95)
WINDOW_TOKENS = 256
EXAMPLE_LEAD = 60  # characters


@dataclass(frozen=True)
class Settings:
    open: Callable[[Path], AbstractContextManager[Composer]]  # given a bundle
    pace_ms: float = 0
    limits: dict[str, Any] = field(default_factory=dict)  # options of suggest()
    draws_curve: bool = False
    examples: int = 0


@dataclass(frozen=True)
class Point:
    threshold: float
    saved: float
    precision: float


@dataclass(frozen=True, repr=False)
class Example:
    """A wrong suggestion. The only mail text in a result."""

    typed: str
    suggested: str
    written: str
    confidence: float


@dataclass(frozen=True)
class Summary:
    """What every replay gives."""

    bundle: str
    mails: int
    characters: int
    figures: dict[str, Figure | None]

    def scope(self) -> str:
        return f"{self.mails:,} mails, {self.characters:,} characters."

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Result(Summary):
    curve: list[Point]
    reliability: list[Bin]
    latency_percentiles_ms: list[float]
    examples: list[Example]


def draft_for(composer: Composer, mail: Mail) -> AbstractContextManager[Draft]:
    return composer.draft(
        subject=mail.subject, previous=mail.previous, to=mail.to, sender=mail.sender
    )


def evaluate(bundle: Path, mails: Sequence[Mail], settings: Settings, progress: Progress) -> Result:
    typed, others = _replay(bundle, mails, settings, progress)
    resampler = Resampler(len(mails))
    figures = typing_figures(typed, resampler)
    figures["perplexity"] = _perplexity(bundle, mails, resampler, progress)
    # The lowest threshold shows the widest range of confidence.
    widest = next(iter(others.values()), typed)
    latencies = [ms for mail in typed for ms in mail.latencies_ms[1:]]
    return Result(
        bundle=bundle.resolve().name,
        mails=len(mails),
        characters=sum(len(mail.body) for mail in typed),
        figures=figures,
        curve=[point for item in others.items() if (point := _point(*item))],
        reliability=reliability([one for mail in widest for one in mail.shown]),
        latency_percentiles_ms=np.percentile(latencies, range(1, 100)).tolist()
        if latencies
        else [],
        examples=_surest_mistakes(typed, settings.examples),
    )


def _replay(
    bundle: Path, mails: Sequence[Mail], settings: Settings, progress: Progress
) -> tuple[list[Typed], dict[float, list[Typed]]]:
    typed = []
    others: dict[float, list[Typed]] = {
        gate: [] for gate in CURVE_THRESHOLDS if settings.draws_curve
    }
    with settings.open(bundle) as composer:
        for mail in progress.track("Typing", mails):
            body = checks.normalised(mail.body)
            with draft_for(composer, mail) as draft:
                typed.append(type_mail(draft, body, settings.pace_ms, **settings.limits))
                # These are not timed, so they may profit from the draft's cache.
                for gate, records in others.items():
                    records.append(type_mail(draft, body, **settings.limits | {"threshold": gate}))
    return typed, others


def _point(threshold: float, typed: Sequence[Typed]) -> Point | None:
    shown = [one.is_right for mail in typed for one in mail.shown]
    saved = sum(one.keys_saved for mail in typed for one in mail.shown) / sum(
        len(mail.body) for mail in typed
    )
    return Point(threshold, saved, sum(shown) / len(shown)) if shown else None


def _perplexity(
    bundle: Path, mails: Sequence[Mail], resampler: Resampler, progress: Progress
) -> Figure | None:
    """Of the bodies, each read after its context, in windows as long as the runtime's."""
    model = runtime.open_model(bundle)
    losses, counts = [], []
    for mail in progress.track("Scoring", mails):
        fields = mail.subject, mail.previous, mail.to, mail.sender
        context = model.encode_context(*map(checks.utf8, fields))
        body, loss = model.encode(checks.normalised(mail.body)), 0.0
        for start in range(0, len(body), WINDOW_TOKENS):
            window = body[start : start + WINDOW_TOKENS]
            states = model.hidden_states(context + window)[len(context) - 1 : -1]
            for logits, token in zip(map(model.logits, states), window, strict=True):
                peak = logits.max()
                loss += float(peak + np.log(np.exp(logits - peak).sum()) - logits[token])
        losses.append(loss)
        counts.append(len(body))
    mean = resampler.ratio(losses, counts)
    return mean and Figure(*map(math.exp, astuple(mean)))


def _surest_mistakes(typed: Sequence[Typed], count: int) -> list[Example]:
    # One mistake stays on show for several keys, and ends in the same place at each.
    mistakes: dict[tuple[int, int], tuple[str, Shown]] = {}
    for number, mail in enumerate(typed):
        for one in mail.shown:
            if not one.is_right:
                mistakes.setdefault((number, one.at + len(one.text)), (mail.body, one))
    surest = sorted(mistakes.values(), key=lambda entry: -entry[1].confidence)[:count]
    return [
        Example(
            body[max(one.at - EXAMPLE_LEAD, 0) : one.at],
            one.text,
            body[one.at : one.at + len(one.text) + 10],
            one.confidence,
        )
        for body, one in surest
    ]
