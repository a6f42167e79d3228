"""Each pruning lever on the base model, at about 14 MB, without recovery and with a short one.

It needs the export extra. Bundles are kept in WORK, so a run that is cut short goes on.
"""

import argparse
import json
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path

from accelerate import Accelerator

from edge_compose.mail import Mail, read_mail
from edge_compose.shared import native
from edge_compose.shared.paths import MODEL, REVISION
from edge_compose.shared.progress import Progress
from edge_compose.shared.runtime import open_model
from edge_compose_export import export, pruning
from edge_compose_export.building import build
from edge_compose_export.models.llama import Llama
from edge_compose_export.models.source import find_model
from edge_compose_export.pruning import Amounts, figures, surgery
from edge_compose_export.pruning.choosing import Survey
from edge_compose_export.ranker.limits import Typist, fit_limits
from edge_compose_export.ranker.typist import Task, log_proposals
from edge_compose_export.training import corpus, loop, recovery, storage
from edge_compose_export.training.settings import Settings
from edge_compose_export.writing import publishing

LEVERS = {"vocabulary": 0.5, "channels": 0.18, "groups": 0.53, "layers": 0.13, "rank": 0.135}
QUIET = Progress(False)


@cache
def take_survey() -> Survey:
    model, vocabulary = export.load(find_model(MODEL, REVISION, QUIET), None, QUIET)
    return pruning.survey(model, vocabulary, Amounts(**LEVERS), QUIET)


def recover(pruned: recovery.Pruned, mail: corpus.Corpus, steps: int, folder: Path) -> Llama:
    """The training loop of `adapt`, without its checks of the result."""
    settings = Settings(steps=steps, anchor_every=0)
    student = recovery.PrunedStudent(pruned, settings.rank)
    batches, _ = corpus.arrange(mail, pruned.encoder(), settings)
    trainer = loop.Trainer(Accelerator(cpu=True), student, settings)
    trainer.run(loop.Material(batches, [], []), lambda _: None)
    storage.write_adapter(folder, student, find_model(MODEL, REVISION, QUIET))
    return surgery.merge_recovery(pruned.model, folder)


def write_row(folder: Path, pruned: recovery.Pruned, mails: list[Mail]) -> None:
    model = pruning.exportable(
        pruned.model, pruned.vocabulary, pruned.whole_vocabulary, pruned.plan
    )
    with publishing.staged(folder) as staging:
        build(staging, model, QUIET, certified=False)
    log = log_proposals(open_model(folder), [Task(mail) for mail in mails], QUIET)
    typist = Typist(native.Replay(log, log.confidences()), range(len(mails)), "cautious")
    saved = typist.figures(fit_limits(typist, 0.8)).saved
    folder.with_suffix(".json").write_text(json.dumps(saved))


def run_lever(
    name: str, work: Path, mails: list[Mail], training: Callable[[], corpus.Corpus], steps: int
) -> list[Path]:
    rows = [work / name, work / f"{name}-recovered"] if name in LEVERS else [work / name]
    if not rows[-1].with_suffix(".json").exists():
        survey = take_survey()
        plan = survey.plan(Amounts(**{name: LEVERS[name]}) if name in LEVERS else Amounts())
        whole = survey.model, survey.vocabulary, plan
        pruned = recovery.Pruned(*whole, *surgery.prune(*whole, QUIET))
        write_row(rows[0], pruned, mails)
        if name in LEVERS:
            mended = recover(pruned, training(), steps, work / f"{name}-adapter")
            write_row(rows[1], replace(pruned, model=mended), mails)
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mail", type=Path, help="to type")
    parser.add_argument("training", type=Path, help="other mail, for the recovery")
    parser.add_argument("work", type=Path)
    parser.add_argument("--limit", type=int, default=50)
    parser.add_argument("--steps", type=int, default=20)
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    mails = list(islice(read_mail(arguments.mail), arguments.limit))
    training = cache(lambda: corpus.read_corpus([arguments.training]))
    bundles = [
        bundle
        for name in ("unpruned", *LEVERS)
        for bundle in run_lever(name, arguments.work, mails, training, arguments.steps)
    ]
    for bundle, row in zip(bundles, figures.side_by_side(*bundles), strict=True):
        saved = json.loads(bundle.with_suffix(".json").read_text())
        print(f"{bundle.name:<22}{row.bytes / 1e6:6.1f} MB{row.pass_ms:6.1f} ms{saved:7.1%}")


if __name__ == "__main__":
    main()
