"""Making a Llama smaller. docs/internals/export.md has the method."""

import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

from edge_compose.shared.progress import Progress

from .. import adapter, sample_mail
from ..building import ExportableLlama, build
from ..language import ENGLISH, Language
from ..models.llama import Llama
from ..models.streams import with_first_kv
from ..models.vocabulary import Vocabulary
from ..quantising.calibration import calibrate, calibrate_on
from .choosing import Survey
from .figures import side_by_side
from .plan import Amounts, Plan
from .surgery import merge_recovery, prune, text_after_pruning

__all__ = ["Amounts", "build_pruned"]

TEXT_TOKENS = 160  # for each opening


def survey(
    model: Llama,
    vocabulary: Vocabulary,
    amounts: Amounts,
    progress: Progress,
    language: Language = ENGLISH,
) -> Survey:
    first_token = vocabulary.token_of(model.shape.first_token)
    openings = sample_mail.calibration_openings(vocabulary.tokenizer(), language)
    mail = calibrate(model, first_token, openings, progress, TEXT_TOKENS)
    return Survey.of(with_first_kv(model, first_token), vocabulary, mail, amounts, progress)


def exportable(
    model: Llama,
    vocabulary: Vocabulary,
    whole: Vocabulary,
    plan: Plan,
    layout: str = "fused",
    weights: str = "int8",
) -> ExportableLlama:
    """The model with or without its pruning, calibrated on the plan's text."""
    text = plan.text if vocabulary is whole else text_after_pruning(whole, plan)
    if weights == "int8":  # which needs only the ranges
        text = text[::2]
    calibration = calibrate_on(model, vocabulary.token_of(model.shape.first_token), text)
    return ExportableLlama(model, vocabulary, calibration, layout, weights)


def build_pruned(
    folder: Path,
    model: Llama,
    vocabulary: Vocabulary,
    pruning: Amounts | Path,
    layout: str,
    progress: Progress,
    weights: str,
    certified: bool,
    lexicon: bool | None,
    language: Language,
) -> dict[str, Any]:
    """`pruning` is what to remove, or the folder of a recovery. Returns the manifest."""
    model = with_first_kv(model, vocabulary.token_of(model.shape.first_token))
    recovery = None
    if isinstance(pruning, Path):
        plan, recovery = Plan.read(pruning, model), adapter.description(pruning)
    else:
        plan = survey(model, vocabulary, pruning, progress, language).plan(pruning)
    pruned, kept = prune(model, vocabulary, plan, progress)
    if isinstance(pruning, Path):
        pruned = merge_recovery(pruned, pruning)
    plan.write(folder)
    manifest = build(
        folder,
        exportable(pruned, kept, vocabulary, plan, layout, weights),
        progress,
        weights=weights,
        certified=certified,
        lexicon=lexicon,
        language=language,
    )
    with tempfile.TemporaryDirectory(prefix=f"{folder.name}.", dir=folder.parent) as whole:
        unpruned = exportable(model, vocabulary, vocabulary, plan, layout)
        build(Path(whole), unpruned, progress, language=language)
        before, after = map(asdict, side_by_side(Path(whole), folder, language=language))
    report = {
        "amounts": asdict(plan.amounts),
        "recovery": recovery,
        "before": before,
        "after": after,
    }
    return manifest | {"pruning": report}
