"""The report: one page that loads nothing."""

from collections.abc import Sequence
from html import escape
from importlib import resources
from string import Template

from . import plot, table
from .evaluate import Result

_CLASSES = ("first", "second")


def page(results: Sequence[Result]) -> str:
    named = list(zip(_CLASSES, results, strict=False))
    heading, *rows = table.rows(results)
    template = resources.files(__package__).joinpath("report.html").read_text("utf-8")
    return Template(template).substitute(
        scope=table.scope(results[0]),
        legend=" ".join(f'<b class="{css}">● {escape(result.bundle)}</b>' for css, result in named),
        curve=plot.saved_against_precision(results),
        calibration=plot.calibration(results),
        latency=plot.latency(results),
        figures=_table(heading, rows),
        examples="".join(map(_examples, results)),
    )


def _examples(result: Result) -> str:
    if not result.examples:
        return ""
    rows = [[e.typed, e.suggested, e.written, f"{e.confidence:.0%}"] for e in result.examples]
    return (
        f"<h2>The surest mistakes of {escape(result.bundle)}</h2><p>This is text of the mail.</p>"
        + _table(["Typed", "Suggested", "Written", "Confidence"], rows)
    )


def _table(heading: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>\n"

    return f"<table>{row('th', heading)}{''.join(row('td', cells) for cells in rows)}</table>"
