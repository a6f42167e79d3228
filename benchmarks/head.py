"""The vocabulary head's three modes on the same keys, and CSV-Decode's published bound.

The modes take turns mail by mail. Times are the head's own, between real passes, so its tables
are as far from the processor's caches as they are in use.
"""

import contextlib
from collections import Counter, defaultdict
from dataclasses import asdict
from pathlib import Path

import numpy as np

import edge_compose
from common import draft_for, read_arguments
from edge_compose.evaluation.typist import type_mail
from edge_compose.mail import Mail
from edge_compose.shared.progress import Progress
from edge_compose.shared.runtime import open_model
from edge_compose_export.arrays import Floats
from edge_compose_export.quantising.head import kmeans
from edge_compose_export.writing.manifest import read_table

MODES = ("full", "certified", "bounded")
PUBLISHED_CLUSTERS = 750
MOST_STATES = 1500


def compare_typing(bundle: Path, mails: list[Mail]) -> None:
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    with contextlib.ExitStack() as stack:
        composers = {
            mode: stack.enter_context(
                edge_compose.Composer(bundle, threads=1, power="saver", tuning={"vocabulary": mode})
            )
            for mode in MODES
        }
        for mail in mails:
            with draft_for(composers["full"], mail) as draft:
                typed = type_mail(draft, mail.body)
                totals["full"].update(asdict(draft.stats), same=len(typed.keys))
            expected = {one.at: one.text for one in typed.shown}
            for mode in MODES[1:]:
                with draft_for(composers[mode], mail) as draft:
                    found = {at: draft.suggest(mail.body[:at]) for at in typed.keys}
                    same = sum(str(s or "") == expected.get(at, "") for at, s in found.items())
                    totals[mode].update(asdict(draft.stats), same=same)

    full = totals["full"]
    print(f"{full['calls']} keys. For each distribution, with the begun words scored from it:")
    for mode, total in totals.items():
        calls = total["head_calls"]
        print(
            f"  {mode:<10}{total['head_seconds'] / calls * 1e3:5.2f} ms, "
            f"{full['head_seconds'] / total['head_seconds']:.2f}x as fast, "
            f"{total['head_rows'] / calls:.0f} rows, {total['head_bytes'] / calls / 1e6:.1f} MB, "
            f"fallbacks {total['head_fallbacks'] / calls:.2%}, "
            f"the same suggestion on {total['same'] / total['calls']:.2%} of keys"
        )


def compare_states(bundle: Path, mails: list[Mail]) -> None:
    models = {mode: open_model(bundle, vocabulary=mode) for mode in MODES}
    full, states = models["full"], []
    for mail in mails:
        context = full.encode_context(mail.subject, mail.previous, mail.to, mail.sender)
        states += list(full.hidden_states(context + full.encode(mail.body)[:60])[len(context) :])
    states = states[:MOST_STATES]
    exact = [full.scores(state) for state in states]
    print(f"{len(states)} states, whole vocabulary:")
    for mode in MODES[1:]:
        pairs = list(zip(exact, map(models[mode].scores, states), strict=True))
        errors = [abs(np.expm1(found["log_mass"] - true["log_mass"])) for true, found in pairs]
        print(
            f"  {mode:<10}"
            f"same top token {np.mean([a['top'][0] == b['top'][0] for a, b in pairs]):.2%}, "
            f"same top 16 {np.mean([a['top'] == b['top'] for a, b in pairs]):.2%}, "
            f"normaliser off by {np.mean(errors):.2%} on average and {max(errors):.2%} at most"
        )
    opened, fallbacks = published_bound(bundle, np.stack(states))
    print(
        f"  published bound: opens {opened:.2%} of rows, and over half in {fallbacks:.2%} of states"
    )


def published_bound(bundle: Path, states: Floats) -> tuple[float, float]:
    """Centroid x state + radius x |state|, at its best: cut at the true top logit."""
    scales = read_table(bundle, "head_scales")
    rows = read_table(bundle, "head").reshape(len(scales), -1) * scales[:, None]
    centroids, clusters = kmeans(rows, PUBLISHED_CLUSTERS, Progress(False))
    radii = np.zeros(len(centroids))
    np.maximum.at(radii, clusters, np.linalg.norm(rows - centroids[clusters], axis=1))
    bounds = states @ centroids.T + np.outer(np.linalg.norm(states, axis=1), radii)
    is_open = bounds >= (states @ rows.T).max(axis=1, keepdims=True)
    shares = is_open @ np.bincount(clusters, minlength=len(centroids)) / len(rows)
    return float(shares.mean()), float(np.mean(shares > 0.5))


if __name__ == "__main__":
    arguments = read_arguments(__doc__, limit=40)
    compare_typing(*arguments)
    compare_states(*arguments)
