"""Fits "memory.correction", which corrects a confidence under a profile.

    python tools/fit_memory_correction.py MAIL.jsonl [--bundle DIR]

Each writer with enough mail learns some of it, and types the mail that follows.
"""

import argparse
import itertools
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from edge_compose import prepare
from edge_compose.mail import Mail, read_mail
from edge_compose.shared import native, runtime
from edge_compose.shared.progress import Progress
from edge_compose_export.trigger.fitting import TYPED_THROUGH
from edge_compose_export.trigger.network import Doubles, Trigger, log_loss, sigmoid
from edge_compose_export.trigger.stops import Stops, find_stops
from edge_compose_export.writing.manifest import read_manifest

HISTORIES = (40, 150, 150, 400)
TYPED = 12
MAX_BODY = 600
RIDGE = 20.0


@dataclass(frozen=True)
class Corrected(Trigger):
    correction: list[float] = field(default_factory=list)

    def log_odds(self, probability: Doubles, features: Doubles) -> Doubles:
        plain = super().confidence(probability, features[:, : len(self.direct)])
        plain = plain.clip(1e-6, 1 - 1e-3)
        result: Doubles = np.log(plain / (1 - plain))
        return result

    def confidence(self, probability: Doubles, features: Doubles) -> Doubles:
        more = features[:, len(self.direct) :] @ self.correction if self.correction else 0
        return sigmoid(self.log_odds(probability, features) + more)


def periods(path: Path) -> Iterator[tuple[list[Mail], list[Mail]]]:
    """Mail to learn, and mail to type."""
    writers = defaultdict(list)
    for mail in read_mail(path):
        writers[mail.writer].append(mail)
    for sent, history in zip(writers.values(), itertools.cycle(HISTORIES), strict=False):
        sent.sort(key=lambda mail: mail.date)
        later = [mail for mail in sent[history:] if len(mail.body) <= MAX_BODY][:TYPED]
        if len(later) == TYPED:
            yield sent[:history], later


def personal_stops(model: native.Model, learned: list[Mail], typed: list[Mail]) -> Stops:
    with tempfile.TemporaryDirectory() as folder:
        native.Store(Path(folder)).learn_new([(m.body, m.subject, "", m.to) for m in learned])
        return find_stops(model, typed, Progress(False), Path(folder))


def joined(parts: list[Stops]) -> Stops:
    starts = np.cumsum([0] + [part.mail_ends[-1] for part in parts[:-1]])
    return Stops(
        *(
            np.concatenate(
                [
                    getattr(part, name) + start
                    if name in ("mail_ends", "place")
                    else getattr(part, name)
                    for part, start in zip(parts, starts, strict=True)
                ]
            )
            for name in (one.name for one in fields(Stops))
        )
    )


def fit(stops: Stops, trigger: Corrected) -> list[float]:
    """Ridge logistic regression, weighted as the trigger's own fit is."""
    rows = stops.features[:, len(trigger.direct) :]
    offsets = trigger.log_odds(stops.probability, stops.features)
    is_typed = stops.replay(trigger).is_typed[stops.place]
    weights = stops.weights() * np.where(is_typed, 1, TYPED_THROUGH)

    def loss_and_gradient(values: Doubles) -> tuple[float, Doubles]:
        loss, errors = log_loss(offsets + rows @ values, stops.is_right, weights)
        return loss + RIDGE / 2 * float(values @ values), errors @ rows + RIDGE * values

    values = minimize(loss_and_gradient, np.zeros(rows.shape[1]), jac=True, method="L-BFGS-B").x
    return [round(float(value), 2) for value in values]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mail", type=Path)
    parser.add_argument("--bundle", type=Path)
    arguments = parser.parse_args()
    bundle = arguments.bundle or prepare()
    model = runtime.open_model(bundle)
    stops = joined([personal_stops(model, *period) for period in periods(arguments.mail)])
    saved = read_manifest(bundle)["trigger"]
    correction = fit(stops, Corrected(**saved))
    for name, trigger in (("before", []), ("after", correction)):
        replay = stops.replay(Corrected(**saved, correction=trigger))
        share = replay.saved.sum() / stops.mail_ends[-1]
        print(f"{name}: {share:.1%} saved at {replay.precision():.1%} precision")
    print(correction)


if __name__ == "__main__":
    main()
