"""The figures as rows of text, for the terminal and the page."""

from collections.abc import Sequence

from .evaluate import Summary
from .figures import Figure

_ROWS = {
    "saved": ("Keystrokes saved", ".1%"),
    "foreseen": ("Words foreseen", ".1%"),
    "first": ("Slips: meant word first", ".1%"),
    "in_bar": ("Slips: meant word in the bar", ".1%"),
    "mended": ("Slips mended", ".1%"),
    "worsened": ("Slips worsened", ".1%"),
    "harmed": ("Clean words harmed", ".1%"),
    "precision": ("Precision", ".1%"),
    "first_word": ("First word right", ".1%"),
    "coverage": ("Coverage", ".1%"),
    "exact_match_1": ("ExactMatch@1", ".1%"),
    "exact_match_2": ("ExactMatch@2", ".1%"),
    "exact_match_3": ("ExactMatch@3", ".1%"),
    "exact_match_4": ("ExactMatch@4 and longer", ".1%"),
    "chars_per_accepted": ("Characters per accepted suggestion", ".2f"),
    "multi_word_share": ("Suggestions of several words", ".1%"),
    "long_share": ("Suggestions of three words or more", ".1%"),
    "wrong_per_100_chars": ("Wrong suggestions per 100 characters", ".2f"),
    "calibration_error": ("Expected calibration error", ".3f"),
    "first_word_calibration_error": ("The same, of the first word", ".3f"),
    "perplexity": ("Perplexity", ".1f"),
    "p50_ms": ("Latency, median (ms)", ".2f"),
    "p90_ms": ("Latency, p90 (ms)", ".2f"),
    "p99_ms": ("Latency, p99 (ms)", ".1f"),
    "first_ms": ("First answer, median (ms)", ".0f"),
    "passes_per_key": ("Passes per key", ".2f"),
    "cpu_ms_per_key": ("CPU per key (ms)", ".1f"),
}


def scope(result: Summary) -> str:
    return f"{result.scope()} In brackets: 95% intervals, from resampling mails."


def rows(results: Sequence[Summary]) -> list[list[str]]:
    """The first row is the heading."""
    body = [
        [label, *(_cell(result.figures[name], style) for result in results)]
        for name, (label, style) in _ROWS.items()
        if name in results[0].figures
    ]
    return [["", *(result.bundle for result in results)], *body]


def as_text(results: Sequence[Summary]) -> str:
    table = rows(results)
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = ("   ".join(map(str.ljust, row, widths)).rstrip() for row in table)
    return "\n".join([scope(results[0]), "", *lines])


def _cell(figure: Figure | None, style: str) -> str:
    if figure is None:
        return "none"
    return f"{figure.value:{style}} ({figure.low:{style}} to {figure.high:{style}})"
