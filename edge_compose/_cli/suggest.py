"""edge-compose suggest"""

import argparse
import json
import sys
from dataclasses import asdict

from .._api.suggestion import Proposal, Suggestion
from ..shared.errors import InputError
from ..shared.printable import printable
from . import options


def add_parser(commands: options.Commands) -> None:
    parser = commands.add_parser("suggest", help="complete one text")
    parser.add_argument("text", metavar="TEXT", help="what stands before the cursor")
    parser.add_argument("--after", default="", metavar="TEXT", help="what stands behind it")
    listing = parser.add_mutually_exclusive_group()
    listing.add_argument("--candidates", type=int, metavar="N", help="list N alternatives, ungated")
    listing.add_argument(
        "--explain", action="store_true", help="list the best proposals, and what became of each"
    )
    parser.add_argument(
        "--correct", action="store_true", help="let a candidate replace a mistyped word"
    )
    # Whoever asks for one completion wants to see even a short one.
    options.add_draft_options(parser, min_chars=1, style="phrase")
    options.add_json_option(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    if arguments.correct and arguments.candidates is None:
        raise InputError("Only candidates correct a word. Add --candidates N.")
    limits = options.given(arguments, "after", "max_words")
    gate = options.given(arguments, "style", "threshold", "min_chars")
    gate.setdefault("style", "phrase")
    with options.open_composer(arguments) as composer:
        draft = composer.draft(**options.context(arguments))
        if arguments.explain:
            _print_proposals(draft.explain(arguments.text, **limits, **gate), arguments)
        elif arguments.candidates is not None:
            found = draft.candidates(
                arguments.text, arguments.candidates, correct=arguments.correct, **limits
            )
            _print_suggestions(found, arguments)
        else:
            best = draft.suggest(arguments.text, **limits, **gate)
            _print_suggestions([best] if best else [], arguments)


def _print_proposals(proposals: list[Proposal], arguments: argparse.Namespace) -> None:
    if arguments.json:
        print(json.dumps([asdict(proposal) for proposal in proposals]))
        return
    for one in proposals:
        # In quotes, since a space at its start matters.
        text = f'"{printable(one.text)}"' if one.text else "(withheld)"
        print(f"{one.verdict:<13} {one.confidence:>4.0%}  {one.source:<8} {text}")
    if not proposals:
        print("No source has a proposal for this place.", file=sys.stderr)


def _print_suggestions(found: list[Suggestion], arguments: argparse.Namespace) -> None:
    if arguments.json:
        records = [_record(suggestion) for suggestion in found]
        print(json.dumps(records if arguments.candidates else next(iter(records), None)))
    elif not sys.stdout.isatty():
        for suggestion in found:
            replaced = _split(arguments.text, suggestion)[1]
            rest = _rest(arguments, suggestion)
            print(
                (f"{printable(replaced)}\t" if arguments.correct else "")
                + _shown(suggestion.text)
                + (f"\t{printable(rest)}" if rest else "")
            )
    elif found:
        for suggestion in found:
            kept, replaced = _split(arguments.text, suggestion)
            replaced += _rest(arguments, suggestion)
            note = f"  replaces {printable(replaced)}" if replaced else ""
            print(_shown(kept) + _styled(suggestion) + note)
    else:
        print("No suggestion is likely enough. --threshold 0 shows the best.", file=sys.stderr)


def _split(text: str, suggestion: Suggestion) -> tuple[str, str]:
    """What the suggestion keeps of the text, and what it replaces."""
    cut = len(text) - suggestion.replaces
    return text[:cut], text[cut:]


def _rest(arguments: argparse.Namespace, suggestion: Suggestion) -> str:
    """What it replaces behind the cursor."""
    return str(arguments.after or "")[: suggestion.replaces_after]


def _styled(suggestion: Suggestion) -> str:
    """The sure words in bold, with their confidence, and the rest faint."""
    sure = "".join(suggestion.words[: suggestion.sure])
    chance = suggestion.confidences[suggestion.sure - 1]
    rest = suggestion.text[len(sure) :]
    return f"\x1b[1m{_shown(sure)}\x1b[0;2m{_shown(rest)}\x1b[0m  ({chance:.0%})"


def _shown(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def _record(suggestion: Suggestion) -> dict[str, object]:
    names = "text", "fragment", "words", "confidence", "confidences", "sure", "source"
    return {name: getattr(suggestion, name) for name in (*names, "replaces", "replaces_after")}
