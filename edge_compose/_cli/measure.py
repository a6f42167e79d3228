"""edge-compose eval, and edge-compose bench"""

import argparse
import functools
import itertools
import json
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..shared import checks
from ..shared.errors import InputError, needing_extra
from ..shared.progress import Progress
from . import bar_options, options
from .output import say, write_whole

if TYPE_CHECKING:
    from ..evaluation.evaluate import Summary
    from ..mail import Tally

_log = logging.getLogger("edge_compose")


def add_parser(commands: options.Commands) -> None:
    parser = commands.add_parser("eval", help="replay a mailbox key by key, and print the figures")
    parser.add_argument("mail", metavar="MAIL", help="mbox, Maildir, .eml or JSON Lines")
    options.add_encoding_option(parser)
    options.add_composer_options(parser)
    options.add_gate_options(parser, min_chars=3, style="cautious")
    parser.add_argument("--limit", type=int, metavar="N", help="type only the first N mails")
    parser.add_argument("--compare", metavar="DIR", help="a second bundle, for the same mail")
    parser.add_argument(
        "--power", choices=("balanced", "saver"), help="default: saver, unless there is a pace"
    )
    parser.add_argument(
        "--pace-ms", type=float, default=0, metavar="MS", help="between keys; a person: 120"
    )
    parser.add_argument("--report", metavar="FILE", help="write an HTML page with plots")
    parser.add_argument(
        "--examples",
        type=int,
        metavar="N",
        help="add N mistakes, as mail text, to the page and the JSON",
    )
    bar_options.add(parser)
    options.add_json_option(parser)
    # Unset, --min-chars is the API's default, and --bar can tell that it was not given.
    parser.set_defaults(run=run_eval, min_chars=None)

    parser = commands.add_parser("bench", help="time this machine; needs no data")
    options.add_composer_options(parser)
    options.add_json_option(parser)
    parser.set_defaults(run=run_bench)


def run_eval(arguments: argparse.Namespace) -> None:
    from .._api.composer import Composer
    from ..evaluation.evaluate import Settings, evaluate
    from ..evaluation.evaluate_bar import evaluate_bar
    from ..mail import Tally

    bar = bar_options.read(arguments)
    settings = Settings(
        open=functools.partial(
            Composer,
            device=arguments.device,
            threads=arguments.threads,
            power=arguments.power or ("balanced" if arguments.pace_ms else "saver"),
            stock_phrases=not arguments.no_stock_phrases,
        ),
        pace_ms=_pace_ms(arguments.pace_ms),
        limits=options.given(arguments, "style", "threshold", "min_chars", "max_words"),
        draws_curve=arguments.report is not None,
        examples=checks.count("--examples", arguments.examples or 0, 0),
    )
    limit = None if arguments.limit is None else checks.count("--limit", arguments.limit, 1)
    page = None if arguments.report is None else _report_path(arguments)
    if page:
        with needing_extra("report", "--report", InputError):
            from ..evaluation import report
    tally = Tally()
    read = options.read_mailbox(checks.path("MAIL", arguments.mail), arguments, tally)
    mails = list(itertools.islice((m for m in read if m.body.strip() and not m.automatic), limit))
    if summary := tally.summary():
        _log.warning("%s", summary)
    if not mails:
        raise InputError(f"{arguments.mail} holds no text that a person wrote. Give sent mail.")
    bundles = [options.bundle_folder(arguments)]
    if arguments.compare is not None:
        bundles.append(checks.path("--compare", arguments.compare))
        Composer(bundles[1], device="cpu").close()  # a wrong path should not cost the first replay

    if bar:
        bars = [evaluate_bar(bundle, mails, settings, bar, Progress()) for bundle in bundles]
        _print_results(bars, tally, arguments.json)
        return
    results = [evaluate(bundle, mails, settings, Progress()) for bundle in bundles]
    _print_results(results, tally, arguments.json)
    if page:
        write_whole(page, report.page(results))


def _print_results(results: Sequence["Summary"], tally: "Tally", as_json: bool) -> None:
    from ..evaluation import table

    if as_json:
        records = [result.as_json() for result in results]
        say(json.dumps({"results": records, "skipped": tally.skipped}))
    else:
        say(*table.as_text(results).split("\n"))


def run_bench(arguments: argparse.Namespace) -> None:
    from .bench_times import LABELS, measure

    figures = measure(
        options.bundle_folder(arguments), arguments.device, arguments.threads, Progress()
    )
    if arguments.json:
        say(json.dumps(figures))
        return
    for name, value in figures.items():
        say(
            f"{LABELS[name]:<48}{value:>9.2f}"
            if isinstance(value, float)
            else f"{LABELS[name]:<48}{value:>9}"
        )


def _report_path(arguments: argparse.Namespace) -> Path:
    path, mail = checks.path("--report", arguments.report), checks.path("MAIL", arguments.mail)
    if path.is_dir() or not path.parent.is_dir() or path.resolve() == mail.resolve():
        raise InputError(
            f"Cannot write the report to {path}. Name a new file in a folder that exists."
        )
    return path


def _pace_ms(value: float) -> float:
    if not 0 <= value <= 60_000:
        raise InputError("--pace-ms must be a number from 0 to 60000.")
    return value
