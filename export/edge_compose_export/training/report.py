"""What a run says of itself: counts and figures, and no text or path of the mail."""

from dataclasses import asdict, dataclass
from typing import Any

from .exposure import Exposure
from .loop import Position
from .previous_run import PreviousRun
from .settings import Settings
from .validation import Validation


@dataclass(frozen=True)
class Report:
    settings: Settings
    processes: int
    cleaning: dict[str, int]
    earlier: PreviousRun | None
    training: Position
    validation: Validation | None
    exposure: Exposure

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    def summary(self) -> str:
        done = self.training
        lines = [
            f"Trained on {done.mails:,} mails: {done.tokens:,} tokens in {done.steps:,} steps and "
            f"{done.seconds / 60:.1f} minutes."
        ]
        if self.validation:
            base, adapted = self.validation.base, self.validation.adapted
            lines.append(
                f"On {self.validation.mails} held-out mails, perplexity is "
                f"{adapted.perplexity:.1f} and {adapted.top_token:.1%} of first guesses are right. "
                f"The original model has {base.perplexity:.1f} and {base.top_token:.1%}."
            )
        return "\n".join([*lines, f"Exposure test: {self.exposure.summary()}."])
