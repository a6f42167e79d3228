"""One bundle's candidate bar on some mail."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..mail import Mail
from ..shared import checks
from ..shared.progress import Progress
from .bar import bar_figures, tap_mail
from .evaluate import Settings, Summary, draft_for
from .figures import Resampler
from .mending import ask, mending_figures, score
from .slips import sample_trials


@dataclass(frozen=True)
class Bar:
    size: int
    correct: bool
    slips: int  # how many to make, or 0


@dataclass(frozen=True)
class BarResult(Summary):
    candidates: int
    correct: bool
    slips: int
    clean_words: int

    def scope(self) -> str:
        bar = f"A bar of {self.candidates}, with corrections {'on' if self.correct else 'off'}."
        words = f" Slips: {self.slips:,}. Clean words: {self.clean_words:,}."
        return f"{super().scope()} {bar}{words if self.clean_words else ''}"


def evaluate_bar(
    bundle: Path, mails: Sequence[Mail], settings: Settings, bar: Bar, progress: Progress
) -> BarResult:
    bodies = [checks.normalised(mail.body) for mail in mails]
    resampler, tapped, scores = Resampler(len(mails)), [], []
    with settings.open(bundle) as composer:
        for mail, body in zip(progress.track("Typing", mails), bodies, strict=True):
            with draft_for(composer, mail) as draft:
                tapped.append(tap_mail(draft, body, bar.size, bar.correct, settings.pace_ms))
        figures = bar_figures(tapped, resampler)
        if bar.slips:
            composer.power = "saver"  # these are not timed, and no key follows them
            sample = sample_trials(bodies, bar.slips)
            for mail, trials in zip(progress.track("Mending", mails), sample, strict=True):
                with draft_for(composer, mail) as draft:
                    scores.append(score((one, ask(draft, one, bar.size)) for one in trials))
            figures |= mending_figures(scores, resampler)
    counts = sum(scores, Counter())
    return BarResult(
        bundle=bundle.resolve().name,
        mails=len(mails),
        characters=sum(map(len, bodies)),
        figures=figures,
        candidates=bar.size,
        correct=bar.correct,
        slips=counts["slips"],
        clean_words=counts["clean"],
    )
